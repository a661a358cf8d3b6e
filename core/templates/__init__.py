"""Parse, match and learn templates; the recipe file."""
