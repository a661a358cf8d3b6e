"""The JSON that a list was drawn from: finding it, and joining it to the records."""
