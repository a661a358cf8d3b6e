"""One line of controls for each kind of step."""

import re
from collections.abc import Callable
from typing import Any, Generic, NamedTuple, TypeVar, get_args

from msgspec.structs import replace
from PySide6.QtCore import QSignalBlocker, Signal
from PySide6.QtWidgets import QCheckBox, QComboBox, QLineEdit, QMenu, QPushButton, QSpinBox, QWidget

from core.errors import BadInput
from core.table.cells import cell_text
from core.table.cleanup.cell_steps import TYPE_NAMES, ChangeType, Merge, Replace, Split, Trim
from core.table.cleanup.editing import MOST_PARTS, count_parts
from core.table.cleanup.readers import READERS
from core.table.cleanup.row_steps import COMPARISONS, DropDuplicates, KeepRows, Test
from core.table.cleanup.run import AnyStep
from core.table.transforms import Arrangement, unused_name
from gui.window.widgets import Part, action, choice_box, label, named, row

S = TypeVar("S", bound=AnyStep)
_NAMED_SEPARATORS = {"space": " ", "line break": "\n", "nothing": ""}


class Target(NamedTuple):
    """The column that a step is about, as it is before that step."""

    name: str
    cells: list[str]  # some
    language: str
    shown: Arrangement  # all the columns that steps can read
    taken: frozenset[str]  # names that a new field cannot have
    is_new: bool  # the step is


class Form(QWidget, Generic[S]):
    changed = Signal()
    is_busy = False  # `read` does not have all that was typed yet

    def __init__(self, step: S, target: Target) -> None:
        super().__init__()
        self.step, self.target = step, target
        self.setLayout(row(*self.build()))

    def build(self) -> list[Part]:
        return [label(self.step.describe(lambda _: self.target.name))]

    def read(self) -> S | None:
        """None while more must be typed."""
        return self.step

    def add_text(self, name: str, text: str, hint: str = "") -> QLineEdit:
        box = named(QLineEdit(text, placeholderText=hint), name)
        box.textChanged.connect(self.changed)
        self._offer_focus(box)
        return box

    def add_choice(self, name: str, choices: dict[str, str], chosen: str) -> QComboBox:
        box = choice_box(name, choices)
        box.setCurrentIndex(box.findData(chosen))
        box.currentIndexChanged.connect(self.changed)
        return box

    def add_separator(self, separator: str, *usual: str) -> Callable[[], str]:
        """Those that cannot be seen go by their names."""
        self.separator = box = named(QComboBox(editable=True), "Separator")
        box.setCompleter(None)  # type: ignore[arg-type]
        box.setInsertPolicy(QComboBox.InsertPolicy.NoInsert)
        box.setMinimumContentsLength(8)
        box.addItems(usual)
        names = {text: name for name, text in _NAMED_SEPARATORS.items()}
        box.setCurrentText(names.get(separator, separator))
        self._offer_focus(box)
        return lambda: _NAMED_SEPARATORS.get(box.currentText(), box.currentText())

    def _offer_focus(self, widget: QWidget) -> None:
        if self.focusProxy() is None:
            self.setFocusProxy(widget)


class SplitForm(Form[Split]):
    def build(self) -> list[Part]:
        self._at = self.add_separator(
            self.step.at, ",", ";", "|", "/", " - ", "space", "line break"
        )
        self.count = named(QSpinBox(minimum=2, maximum=MOST_PARTS), "Number of columns")
        self.count.setValue(len(self.step.into))
        self.count.valueChanged.connect(self.changed)
        self.separator.currentTextChanged.connect(self._recount)
        if self.target.is_new:
            self._recount()
        words = label(f"Split {self.target.name} at")
        return [words, self.separator, label("into"), self.count, label("columns"), None]

    def read(self) -> Split | None:
        kept = () if self.target.is_new else self.step.into[: self.count.value()]
        taken = {*self.target.taken, *kept}
        numbers = range(len(kept) + 1, self.count.value() + 1)
        into = (*kept, *(unused_name(f"{self.target.name}_{n}", taken) for n in numbers))
        return replace(self.step, at=self._at(), into=into) if self._at() else None

    def _recount(self) -> None:
        if self._at():
            with QSignalBlocker(self.count):
                self.count.setValue(count_parts(self.target.cells, self._at()))
        self.changed.emit()


class ReplaceForm(Form[Replace]):
    def build(self) -> list[Part]:
        self.text = self.add_text("Text to replace", self.step.text, "empty cells")
        self.by = self.add_text("Replacement", self.step.by, "nothing")
        self.whole = QCheckBox("Whole cells only")
        self.whole.setChecked(self.step.whole)
        self.whole.toggled.connect(self.changed)
        words = label(f"In {self.target.name}, replace")
        return [words, self.text, label("with"), self.by, self.whole]

    def read(self) -> Replace | None:
        step = Replace(self.step.field, self.text.text(), self.by.text(), self.whole.isChecked())
        return step if step.text or step.by else None


class TrimForm(Form[Trim]):
    def build(self) -> list[Part]:
        self.characters = self.add_text("Characters to trim", self.step.characters, "such as ,:()")
        return [label(f"Trim spaces from {self.target.name}, and also"), self.characters, None]

    def read(self) -> Trim:
        return replace(self.step, characters=self.characters.text())


class TypeForm(Form[ChangeType]):
    def build(self) -> list[Part]:
        self.to = self.add_choice("Type", {str(k): v for k, v in TYPE_NAMES.items()}, self.step.to)
        self._offer_focus(self.to)
        return [label(f"Read {self.target.name} as"), self.to, None]

    def read(self) -> ChangeType:
        return replace(self.step, to=self.to.currentData())


class MergeForm(Form[Merge]):
    def build(self) -> list[Part]:
        self._between = self.add_separator(
            self.step.separator, "space", ", ", " - ", "line break", "nothing"
        )
        self.separator.currentTextChanged.connect(self.changed)
        return [label(f"Merge into {self.target.name}, with this between:"), self.separator, None]

    def read(self) -> Merge:
        return replace(self.step, separator=self._between())


class KeepForm(Form[KeepRows]):
    def build(self) -> list[Part]:
        verbs = {"keep": "Keep", "remove": "Remove"}
        self.verb = self.add_choice("Keep or remove", verbs, list(verbs)[self.step.opposite])
        self.test = self.add_choice("Test", {one: one for one in get_args(Test)}, self.step.test)
        self.value = self.add_text(
            "Value to test for", "" if self.target.is_new else self.step.value
        )
        return [self.verb, label(f"rows where {self.target.name}"), self.test, self.value]

    def read(self) -> KeepRows | None:
        test, value = self.test.currentData(), self.value.text().strip()
        self.value.setEnabled(test != "is empty")
        if test == "is empty":
            value = ""
        elif not value:
            return None
        elif test in COMPARISONS and (self.target.is_new or value != self.step.value):
            value = self._read_bound(value)
        return KeepRows(self.step.field, test, value, self.verb.currentData() == "remove")

    def _read_bound(self, typed: str) -> str:
        """As the page's language would have it; the step's words then show how it was read."""
        if not self.target.is_new and re.fullmatch(r"-?\d+\.\d+", typed):
            return typed
        for kind in ("date", "number"):
            if (bound := READERS[kind]([typed], self.target.language or "en")(typed)) is not None:
                return cell_text(bound)
        raise BadInput("Type a number, or a date such as 2024-03-31.")


class DuplicatesForm(Form[DropDuplicates]):
    def build(self) -> list[Part]:
        self.columns = named(QPushButton(), "Columns to compare")
        self.columns.setMenu(menu := QMenu(self))
        self.switches = {
            spec.parts[0]: action(
                menu,
                spec.column.name.replace("&", "&&"),
                self.changed.emit,
                checked=spec.parts[0] in self.step.fields,
            )
            for spec in self.target.shown
        }
        menu.addActions(list(self.switches.values()))
        self._offer_focus(self.columns)
        return [label("Drop rows that repeat an earlier one in"), self.columns, None]

    def read(self) -> DropDuplicates | None:
        chosen = {field: one.text() for field, one in self.switches.items() if one.isChecked()}
        unseen = [field for field in self.step.fields if field not in self.switches]
        self.columns.setText(", ".join([*chosen.values(), *unseen])[:60] or "Choose columns")
        return DropDuplicates((*chosen, *unseen)) if chosen or unseen else None


FORMS: dict[type, type[Form[Any]]] = {
    Split: SplitForm,
    Replace: ReplaceForm,
    Trim: TrimForm,
    ChangeType: TypeForm,
    Merge: MergeForm,
    KeepRows: KeepForm,
    DropDuplicates: DuplicatesForm,
}
