"""The only QtWebEngine code; it works with or without a screen."""
