"""GET over HTTP/1.1, as forgiving as Chromium. Python's clients refuse answers that it shows."""
