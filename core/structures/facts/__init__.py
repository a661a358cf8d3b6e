"""The facts of a page about one thing, as one record."""
