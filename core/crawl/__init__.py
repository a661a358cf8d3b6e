"""Fetching, scope, robots, sitemaps and retries."""
