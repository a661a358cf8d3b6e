"""Content that is folded away inside records: accordions, detail rows, columns that do not fit."""
