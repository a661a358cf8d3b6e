"""What the fields of a list's records are, and what they are called."""
