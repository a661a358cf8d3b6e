"""The records by their scores, weakest first, and why each line matched in the chosen one."""

from PySide6.QtCore import QSignalBlocker, Qt, Signal
from PySide6.QtWidgets import QHeaderView, QSplitter, QTableWidget, QTableWidgetItem

from core.templates.matching.explain import LineExplanation
from core.workspace.queries import templates as queries
from core.workspace.queries.nodes import Selection
from core.workspace.queries.templates import Scored
from gui.window.session import Session
from gui.window.theme import icon
from gui.window.views import set_up_table
from gui.window.widgets import plain_tip

MOST_LISTED = 100


class Scores(QSplitter):
    line_chosen = Signal(int)

    def __init__(self, session: Session) -> None:
        super().__init__(Qt.Orientation.Vertical, childrenCollapsible=False)
        self._session = session
        self._scored: list[Scored] = []
        self._listed: list[Scored] = []
        self._explanations: list[LineExplanation] = []
        self.records = _scored_list("Records, weakest first", "Score")
        self.lines = _scored_list("Why each line matched, or did not", "Points")
        self.lines.setWordWrap(True)
        self.lines.verticalHeader().setSectionResizeMode(QHeaderView.ResizeMode.ResizeToContents)
        self.addWidget(self.records)
        self.addWidget(self.lines)
        self.setSizes([125, 230])
        self.records.currentCellChanged.connect(self._choose_record)
        self.lines.currentCellChanged.connect(self._choose_line)
        session.selection_changed.connect(self._follow)

    def show_records(self, scored: list[Scored]) -> None:
        self._scored = scored
        self._list(self._find_record(self._session.document.selection))

    def _find_record(self, selection: Selection) -> Scored | None:
        around = set(selection.lineage)
        return next((each for each in self._scored if around.intersection(each.nodes)), None)

    def _list(self, chosen: Scored | None) -> None:
        self._listed = self._scored[:MOST_LISTED]
        self._listed += [chosen] if chosen and chosen not in self._listed else []
        with QSignalBlocker(self.records):
            rows = [(f"{s.index + 1}.  {s.title}", s.score, s.max_score) for s in self._listed]
            _fill(self.records, rows)
            self.records.setCurrentCell(self._listed.index(chosen) if chosen else 0, 0)
        if self._listed:
            self._explain(chosen or self._listed[0])
        else:
            self._show([])

    def _follow(self, selection: Selection, sender: object) -> None:
        if sender is not self and (chosen := self._find_record(selection)):
            self._list(chosen)

    def _choose_record(self) -> None:
        if (row := self.records.currentRow()) >= 0:
            self._explain(self._listed[row])
            self._session.select(self._listed[row].nodes, self)

    def _choose_line(self) -> None:
        if (row := self.lines.currentRow()) >= 0:
            self.line_chosen.emit(self._explanations[row].line)
            if nodes := self._explanations[row].nodes:
                self._session.select(nodes, self)

    def _explain(self, record: Scored) -> None:
        self._session.ask(queries.explain_record, record.index, then=self._show)

    def _show(self, explanations: list[LineExplanation]) -> None:
        self._explanations = explanations
        with QSignalBlocker(self.lines):
            rows = [(f"{v.subject}: {v.reason}", v.points, v.most_points) for v in explanations]
            for item, each in zip(_fill(self.lines, rows), explanations, strict=True):
                item.setIcon(icon("check", "good") if each.matched else icon("x", "danger"))
                item.setToolTip(plain_tip(f"Line {each.line}: {each.text}"))


def _scored_list(title: str, unit: str) -> QTableWidget:
    table = set_up_table(QTableWidget(0, 2), title)
    table.setHorizontalHeaderLabels([title, unit])
    table.setEditTriggers(QTableWidget.EditTrigger.NoEditTriggers)
    table.setSelectionMode(QTableWidget.SelectionMode.SingleSelection)
    table.setVerticalScrollMode(QTableWidget.ScrollMode.ScrollPerPixel)
    header = table.horizontalHeader()
    header.setSectionResizeMode(0, QHeaderView.ResizeMode.Stretch)
    header.resizeSection(1, table.fontMetrics().horizontalAdvance("0000 / 0000"))
    return table


def _fill(table: QTableWidget, rows: list[tuple[str, int, int]]) -> list[QTableWidgetItem]:
    """Each row is a text with its points and the most that it might have."""
    table.setRowCount(0)
    table.setRowCount(len(rows))
    items = [QTableWidgetItem(text) for text, _, _ in rows]
    for at, (_, points, most) in enumerate(rows):
        table.setItem(at, 0, items[at])
        table.setItem(at, 1, QTableWidgetItem(f"{points} / {most}"))
    return items
