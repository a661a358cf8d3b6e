"""Finding the way to more of a list, and how long it claims to be."""
