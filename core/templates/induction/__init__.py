"""Writing templates from values that are already known, as in a detected table."""
