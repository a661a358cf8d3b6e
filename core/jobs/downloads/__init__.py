"""Saving the pictures or files that a column links to."""
