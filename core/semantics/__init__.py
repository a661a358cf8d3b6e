"""What both engines need to know of a page."""
