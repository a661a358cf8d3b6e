"""String tables: resource files, and which of their keys a string on screen comes from."""
