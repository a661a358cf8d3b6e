"""Clean-up: steps that change a table's fields and rows, before its columns are arranged."""
