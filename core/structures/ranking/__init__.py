"""Which list comes first, and whether it is what its page is about."""
