"""Laying a template on a page."""
