"""Reading many pages in the same way, here or on a cluster."""
