"""Checking a template's values, and finding them again after a redesign."""
