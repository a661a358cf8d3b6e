"""The Records panel: the table on show, to sort, filter, copy and rearrange."""
