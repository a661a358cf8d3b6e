"""Gathering one list over all of its pages."""
