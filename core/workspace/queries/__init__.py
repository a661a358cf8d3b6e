"""What the window asks of the worker process that holds the page."""
