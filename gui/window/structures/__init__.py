"""The Structures panel: the lists that a page holds, and the controls of their detection."""
