"""The selected record's JSON and the request that brought it. Without any, it is hidden."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QFontDatabase
from PySide6.QtWidgets import QPlainTextEdit, QSizePolicy, QWidget

from core.workspace.queries.nodes import Selection
from core.workspace.queries.page_data import RecordData, find_record_data
from gui.window.session import Session
from gui.window.widgets import column, label, named, plain_tip


class RecordDataView(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self.request = label(role="muted")
        self.request.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self.request.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self.json = named(QPlainTextEdit(readOnly=True), "The record's JSON")
        self.json.setFont(QFontDatabase.systemFont(QFontDatabase.SystemFont.FixedFont))
        self.setLayout(column(label("Data behind this record", "heading"), self.request, self.json))
        self.hide()
        session.selection_changed.connect(self._follow)
        session.page_left.connect(self.hide)

    def _follow(self, selection: Selection) -> None:
        if selection.nodes:
            self._session.ask(find_record_data, selection.nodes[0], then=self._show)

    def _show(self, data: RecordData | None) -> None:
        self.setVisible(data is not None)
        if data:
            self.request.setText(data.request)
            self.request.setToolTip(plain_tip(data.request))
            self.json.setPlainText(data.json)
