"""Template text and its parsed form."""
