"""The table, its value types, and the edits that users make to it."""
