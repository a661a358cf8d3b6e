"""Checking what screens show against string tables, and the report of that."""
