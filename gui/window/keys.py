"""Shortcuts. Qt reads Ctrl as Command on a Mac, where some of ours then belong to the system."""

import sys

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeySequence

IS_MAC = sys.platform == "darwin"
CONTROL = Qt.KeyboardModifier.MetaModifier if IS_MAC else Qt.KeyboardModifier.ControlModifier
ON_A_MAC = {
    "Ctrl+H": "Ctrl+Shift+H",  # hides the application
    "Ctrl+M": "Meta+M",  # minimises it
    "Ctrl+Tab": "Meta+Tab",  # switches to another
    "Ctrl+Shift+Tab": "Meta+Shift+Tab",
    **{f"Alt+{digit}": f"Ctrl+Alt+{digit}" for digit in "1234"},  # Option alone types # and @
}


def shortcut_for(keys: str | QKeySequence.StandardKey) -> QKeySequence:
    """Never give Ctrl+Alt: on Windows that is AltGr, which types characters."""
    return QKeySequence(ON_A_MAC.get(keys, keys) if IS_MAC and isinstance(keys, str) else keys)
