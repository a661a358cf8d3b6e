"""Every panel of the window, in the order of their tabs and menu entries."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from gui.window.inspector import Inspector
from gui.window.text.panel import TextPanel

if TYPE_CHECKING:
    from gui.window.main_window import MainWindow


def install_panels(window: MainWindow) -> dict[str, Any]:
    """Each part plugs itself into the window when it is made."""
    parts: dict[str, Any] = {}
    # records
    # structures
    parts["text"] = TextPanel(window)
    # template
    parts["inspector"] = Inspector(window)
    # site
    # collect
    return parts
