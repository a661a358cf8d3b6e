"""Every panel of the window, in the order of their tabs and menu entries."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from gui.window.collect.panel import CollectPanel
from gui.window.inspector import Inspector
from gui.window.records.panel import RecordsPanel
from gui.window.site.panel import SitePanel
from gui.window.structures.panel import StructuresPanel
from gui.window.template.panel import TemplatePanel
from gui.window.text.panel import TextPanel

if TYPE_CHECKING:
    from gui.window.main_window import MainWindow


def install_panels(window: MainWindow) -> dict[str, Any]:
    """Each part plugs itself into the window when it is made."""
    parts: dict[str, Any] = {}
    parts["records"] = RecordsPanel(window)
    parts["structures"] = StructuresPanel(window, parts["records"])
    parts["text"] = TextPanel(window)
    parts["template"] = TemplatePanel(window, parts["structures"])
    parts["inspector"] = Inspector(window)
    parts["site"] = SitePanel(window)
    parts["collect"] = CollectPanel(window, parts["records"])
    return parts
