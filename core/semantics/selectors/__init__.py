"""Short CSS selectors that tend to outlast changes to the page."""
