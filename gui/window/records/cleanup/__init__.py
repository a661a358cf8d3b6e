"""Clean-up in the Records panel: its commands, the editor of one step, and the list."""
