"""What a click in Point mode does to the template, and the row in which that is chosen."""

from collections.abc import Callable
from typing import Any

from PySide6.QtWidgets import QComboBox, QWidget

from core.templates.induction.interactive import Edit
from core.workspace.queries import templates as queries
from core.workspace.queries.nodes import Selection
from gui.window.session import ClickQueue, Session
from gui.window.shell import Shell
from gui.window.tasks import Failed
from gui.window.widgets import choice_box, row, tool_button

TIP = """What a click on the page does in Point mode.
To correct a field, click the value that it should have, or a value that it should not have."""


class Clicks(QWidget):
    def __init__(
        self, session: Session, shell: Shell, then: Callable[[Edit], object], failed: Failed
    ) -> None:
        super().__init__()
        self._queue = ClickQueue(session, lambda: session.workspace.template_plan, then, failed)
        self._queries: dict[str, tuple[Any, ...]] = {}  # by the words of each choice
        self.purpose = choice_box("What a click does", tip=TIP)
        self.purpose.setSizeAdjustPolicy(
            QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon
        )
        self.purpose.activated.connect(lambda: shell.point.setChecked(True))
        layout = row(tool_button(shell.point, with_text=True), self.purpose)
        layout.setStretch(1, 1)
        self.setLayout(layout)

    def offer(self, fields: list[str], records: str) -> None:
        offered: dict[str, tuple[Any, ...]] = {"A click adds a field": (queries.add_at,)}
        offered |= {f"A click corrects “{name}”": (queries.correct_at, name) for name in fields}
        if fields and records == "all":
            offered["A click leaves a record out"] = (queries.leave_out_at,)
        if offered != self._queries:
            self._queries, chosen = offered, self.purpose.currentText()
            self.purpose.clear()
            self.purpose.addItems(list(offered))
            self.purpose.setCurrentIndex(max(self.purpose.findText(chosen), 0))

    def take(self, selection: Selection) -> None:
        function, *more = self._queries[self.purpose.currentText()]
        piece = selection.piece if function is queries.add_at else 0
        self._queue.add(function, piece or selection.nodes[0], *more)
