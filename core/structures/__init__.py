"""Find lists, rank them, align their columns and find the pager."""
