"""The Inspector: the tree of the page, its selected node, and selectors and scripts to copy."""
