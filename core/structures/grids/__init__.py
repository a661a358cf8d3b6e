"""Records that stand in rows and columns, however the page has built them."""
