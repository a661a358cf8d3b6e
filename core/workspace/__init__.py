"""The window's model, without Qt."""
