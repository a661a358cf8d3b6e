"""Collecting a whole list from the window."""
