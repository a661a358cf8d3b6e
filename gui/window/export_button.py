"""The toolbar's Export, which exports what is in front: a crawl's results, or else the table."""

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QMenu, QToolButton

from gui.window.changes.panel import ChangesPanel
from gui.window.site.panel import SitePanel
from gui.window.widgets import action


class ExportButton(QToolButton):
    def __init__(self, records: QAction, changes: ChangesPanel, site: SitePanel) -> None:
        super().__init__()
        self._records, self._changes, self._site = records, changes, site
        self._export = action(self, "Export", self._choose, "export", "Ctrl+E", records.toolTip())
        self.setDefaultAction(self._export)
        self.setIconSize(QSize(18, 18))
        self.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
        self.choices = QMenu(self)
        self.choices.addActions(list(site.exports.values()))
        self.choices.addSeparator()
        self._table = self.choices.addAction("The Table &Below…", self._export_table)
        records.enabledChanged.connect(self._enable)
        changes.export.visibleChanged.connect(self._enable)
        site.changed.connect(self._enable)
        self._enable()

    def _enable(self) -> None:
        self._table.setEnabled(self._records.isEnabled() or self._changes.export.isVisible())
        self._export.setEnabled(self._table.isEnabled() or self._site.shows_results)

    def _choose(self) -> None:
        if self._site.shows_results:
            self.choices.popup(self.mapToGlobal(self.rect().bottomLeft()))
        else:
            self._export_table()

    def _export_table(self) -> None:
        (self._changes.export if self._changes.is_on_show else self._records).trigger()
