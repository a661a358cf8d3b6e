"""GET requests, made with aiohttp."""
