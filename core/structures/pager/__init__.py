"""Finding the way to more of a list, and how long it says that it is."""
