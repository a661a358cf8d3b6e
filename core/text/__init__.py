"""Visibility, text runs, value types and string tables."""
