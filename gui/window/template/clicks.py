"""What a click in Point mode does to the template, and the row in which that is chosen."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QComboBox, QWidget

from core.templates.induction.interactive import Edit
from core.workspace.queries import templates as template_queries
from core.workspace.queries.nodes import Selected
from gui.window.template.recipes import Recipes
from gui.window.widgets import named, row, tool_button

if TYPE_CHECKING:
    from gui.window.main_window import MainWindow

TIP = """What a click on the page does in Point mode.
To correct a field, click the value that it should have, or a value that it should not have."""


class Clicks(QWidget):
    taught = Signal(object)
    failed = Signal(str)

    def __init__(self, window: MainWindow, recipes: Recipes) -> None:
        super().__init__()
        self._window, self._recipes = window, recipes
        self._questions: dict[str, tuple[Any, ...]] = {}  # by the words of each choice
        self._waiting: list[int] = []  # each click builds on what the one before it taught
        self.purpose = named(QComboBox(), "What a click does")
        self.purpose.setToolTip(TIP)
        self.purpose.setSizeAdjustPolicy(
            QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon
        )
        self.purpose.activated.connect(lambda: window.pointing.switch(True))
        layout = row(tool_button(window.pointing.point, with_text=True), self.purpose)
        layout.setStretch(1, 1)
        self.setLayout(layout)
        window.session.pointed.connect(self._clicked)
        window.session.page_left.connect(self._waiting.clear)

    def offer(self, fields: list[str], records: str) -> None:
        questions: dict[str, tuple[Any, ...]] = {"A click adds a field": (template_queries.add_at,)}
        questions |= {
            f"A click corrects “{name}”": (template_queries.correct_at, name) for name in fields
        }
        if fields and records == "all":
            questions["A click leaves a record out"] = (template_queries.leave_out_at,)
        if questions != self._questions:
            self._questions, chosen = questions, self.purpose.currentText()
            self.purpose.clear()
            self.purpose.addItems(list(questions))
            self.purpose.setCurrentIndex(max(self.purpose.findText(chosen), 0))

    def _clicked(self, selection: Selected) -> None:
        collect = self._window.parts.get("collect")
        if self.isVisible() and selection.nodes and not (collect and collect.is_pointing):
            self._waiting.append(selection.nodes[0])
            if len(self._waiting) == 1:
                self._ask()

    def _ask(self) -> None:
        question, *more = self._questions[self.purpose.currentText()]
        work = self._recipes.work

        def done(taught: Edit) -> None:
            if self._recipes.work.source.template == work.source.template:  # no typing since
                self.taught.emit(taught)
            self._next()

        def failed(message: str) -> None:
            self.failed.emit(message)
            self._next()

        self._window.session.ask(question, work, self._waiting[0], *more, then=done, failed=failed)

    def _next(self) -> None:
        del self._waiting[:1]
        if self._waiting:
            self._ask()
