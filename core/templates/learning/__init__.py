"""Learning fields from example values, and finding them again after a redesign."""
