"""Which blocks of a page are the records of a list."""
