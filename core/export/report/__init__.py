"""The report of a site audit or a localisation check."""
