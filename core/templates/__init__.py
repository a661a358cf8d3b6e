"""Fuzzy templates, in stages: syntax, matching, evidence, induction."""
