"""The records by their scores, weakest first, and why each line matched in the chosen one."""

from PySide6.QtCore import QSignalBlocker, Qt, Signal
from PySide6.QtWidgets import QHeaderView, QSplitter, QTreeWidget, QTreeWidgetItem

from core.jobs import templating
from core.jobs.questions import Selected
from core.jobs.templating import Scored
from core.templates.explaining import Verdict
from gui.window.session import Session
from gui.window.theme import icon
from gui.window.widgets import named, plain_tip

MOST_LISTED = 100
_RIGHT = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter


class Scores(QSplitter):
    line_chosen = Signal(int)

    def __init__(self, session: Session) -> None:
        super().__init__(Qt.Orientation.Vertical, childrenCollapsible=False)
        self._session = session
        self._scored: list[Scored] = []
        self._listed: list[Scored] = []
        self._verdicts: list[Verdict] = []
        self.records = _scored_list("Records, weakest first", "Score")
        self.lines = _scored_list("Why each line matched, or did not", "Points")
        self.lines.setWordWrap(True)
        self.addWidget(self.records)
        self.addWidget(self.lines)
        self.setSizes([110, 230])
        self.records.currentItemChanged.connect(self._choose_record)
        self.lines.currentItemChanged.connect(self._choose_line)
        session.selection_changed.connect(self._follow)

    def show_records(self, scored: list[Scored]) -> None:
        self._scored = scored
        self._list(self._holding(self._session.selection))

    def _holding(self, selection: Selected) -> Scored | None:
        around = set(selection.lineage)
        return next((each for each in self._scored if around.intersection(each.nodes)), None)

    def _list(self, chosen: Scored | None) -> None:
        self._listed = self._scored[:MOST_LISTED]
        self._listed += [chosen] if chosen and chosen not in self._listed else []
        with QSignalBlocker(self.records):
            self.records.clear()
            for each in self._listed:
                texts = [f"{each.index + 1}.  {each.title}", f"{each.score} / {each.max_score}"]
                QTreeWidgetItem(self.records, texts).setTextAlignment(1, _RIGHT)
            if item := self.records.topLevelItem(self._listed.index(chosen) if chosen else 0):
                self.records.setCurrentItem(item)
        if self._listed:
            self._explain(chosen or self._listed[0])
        else:
            self._show([])

    def _follow(self, selection: Selected, origin: object) -> None:
        if origin is not self and (chosen := self._holding(selection)):
            self._list(chosen)

    def _choose_record(self) -> None:
        if (row := self.records.currentIndex().row()) >= 0:
            self._explain(self._listed[row])
            self._session.select(self._listed[row].nodes, self)

    def _choose_line(self) -> None:
        if (row := self.lines.currentIndex().row()) >= 0:
            self.line_chosen.emit(self._verdicts[row].line)
            if nodes := self._verdicts[row].nodes:
                self._session.select(nodes, self)

    def _explain(self, record: Scored) -> None:
        self._session.ask(templating.verdicts, record.index, then=self._show)

    def _show(self, verdicts: list[Verdict]) -> None:
        self._verdicts = verdicts
        with QSignalBlocker(self.lines):
            self.lines.clear()
            for each in verdicts:
                texts = [f"{each.subject}: {each.reason}", f"{each.points} / {each.most_points}"]
                item = QTreeWidgetItem(self.lines, texts)
                item.setIcon(0, icon("check", "good") if each.matched else icon("x", "danger"))
                item.setToolTip(0, plain_tip(f"Line {each.line}: {each.text}\n{each.reason}"))
                item.setTextAlignment(1, _RIGHT)


def _scored_list(title: str, unit: str) -> QTreeWidget:
    tree = named(QTreeWidget(), title)
    tree.setRootIsDecorated(False)
    tree.setHeaderLabels([title, unit])
    tree.setMinimumHeight(60)
    tree.header().setStretchLastSection(False)
    tree.header().setSectionResizeMode(0, QHeaderView.ResizeMode.Stretch)
    tree.header().resizeSection(1, tree.fontMetrics().horizontalAdvance("0000 / 0000"))
    tree.headerItem().setTextAlignment(1, _RIGHT)
    return tree
