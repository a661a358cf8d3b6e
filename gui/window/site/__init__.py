"""The Site panel."""
