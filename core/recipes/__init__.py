"""The recipe, its file, and the one function that reads a page with it."""
