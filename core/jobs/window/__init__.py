"""What the window asks of its worker process, which holds the page."""
