"""URLs, retries, throttling and cookies."""
