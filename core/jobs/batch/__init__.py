"""Reading many URLs in the same way, here or on a cluster."""
