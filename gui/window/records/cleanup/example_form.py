"""Typing the wanted part of a cell or two, from which the rest of the column follows."""

from functools import partial

from msgspec.structs import replace

from core.errors import BadInput, Cancelled
from core.table.cleanup.cell_steps import TakePart
from core.table.cleanup.parts import Rule
from core.table.cleanup.step import quoted
from core.table.transforms import unused_name
from gui.window.records.cleanup.forms import Form, Target
from gui.window.records.work import TableWork
from gui.window.tasks import Lane, Tasks
from gui.window.widgets import Part, button, label, plain_tip


class ExampleForm(Form[TakePart]):
    def __init__(self, step: TakePart, target: Target, tasks: Tasks, work: TableWork) -> None:
        self._tasks, self._work = tasks, work
        self._examples, self._cell, self._fault = dict(step.examples), "", ""
        self._lesson: object = None  # that is being learned
        super().__init__(step, target)
        self.destroyed.connect(lambda: setattr(self, "_lesson", None))

    def build(self) -> list[Part]:
        self._prompt = label()
        self.part = self.add_text("The wanted part", "")
        self.part.textChanged.disconnect()
        self.part.textEdited.connect(lambda typed: self._learn(typed.strip() or None))
        self.none = button(
            "Nothing", partial(self._learn, ""), "link", "This cell has no such part"
        )
        self.none.hide()
        self.name = self.add_text("Name of the new column", "", self.step.into)
        self.name.setMaximumWidth(130)
        naming = [label("into"), self.name] if self.target.is_new else []
        self.name.setParent(self)
        self.name.setVisible(self.target.is_new)
        return [self._prompt, self.part, self.none, *naming]

    def show_cell(self, text: str) -> None:
        """The user has moved to another row, whose part may be typed too."""
        if text:
            self._cell = text
            self._prompt.setText(f"Of {quoted(text)}, take")
            self._prompt.setToolTip(plain_tip(text))
            self._show_part()

    def read(self) -> TakePart | None:
        if self._fault:
            raise BadInput(self._fault)
        name = " ".join(self.name.text().split())
        into = unused_name(name, set(self.target.taken)) if name else self.step.into
        return replace(self.step, into=into) if self.step.rules else None

    def _show_part(self) -> None:
        part = self._examples.get(self._cell)
        if self.part.text().strip() != (part or ""):
            self.part.setText(part or "")
        self.part.setPlaceholderText("nothing" if part == "" else "type the part that you want")
        self.none.setHidden(
            not any(one for cell, one in self._examples.items() if cell != self._cell)
        )

    def _learn(self, part: str | None) -> None:
        """None takes the cell's example out."""
        if part is None:
            self._examples.pop(self._cell, None)
        else:
            self._examples[self._cell] = part
        self._show_part()
        self._lesson = examples = tuple(self._examples.items())

        def pause() -> None:
            if self._lesson is not examples:
                raise Cancelled
            self._work.give_way()

        def learn() -> tuple[tuple[Rule, ...], str]:
            from core.table.cleanup.examples import learn_rules

            try:
                return learn_rules(examples, self.target.cells, pause), ""
            except BadInput as error:
                return (), str(error)

        def take(learned: tuple[tuple[Rule, ...], str]) -> None:
            if self._lesson is examples:
                self.step = replace(self.step, rules=learned[0], examples=examples)
                self._fault, self.is_busy = learned[1], False
                self.changed.emit()

        self.is_busy = True
        self._tasks.run(Lane.ANALYSIS, learn, take, channel="examples", harmless=(Cancelled,))
