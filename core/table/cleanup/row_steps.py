"""The steps that remove rows."""

import operator
from collections import Counter
from collections.abc import Callable
from datetime import date
from decimal import Decimal
from itertools import compress
from typing import Any, ClassVar, Literal

from core.table.cells import cell_text
from core.table.cleanup.readers import READERS, read_field
from core.table.cleanup.step import FieldsStep, FieldStep, Naming, WorkingCopy, quoted, texts_of
from core.table.table import Record
from core.table.values import plain
from core.wording import counted

Test = Literal[
    "contains", "is", "starts with", "ends with", "is empty",
    "is above", "is at least", "is below", "is at most",
]  # fmt: skip
COMPARISONS: dict[str, Callable[[Any, Any], bool]] = {
    "is above": operator.gt,
    "is at least": operator.ge,
    "is below": operator.lt,
    "is at most": operator.le,
}
_TEXT_TESTS: dict[str, Callable[[str, str], bool]] = {
    "contains": operator.contains,
    "is": operator.eq,
    "starts with": str.startswith,
    "ends with": str.endswith,
    "is empty": lambda text, _: not text,
}


class KeepRows(FieldStep, frozen=True, tag="keep-rows"):
    """Text is compared without its letter case. A list passes if one of its items does."""

    removes_rows: ClassVar[bool] = True
    test: Test
    value: str = ""  # for a comparison, a number such as 1299.5 or a date such as 2024-03-31
    opposite: bool = False  # keep the rows that fail the test

    def __post_init__(self) -> None:
        if self.test in COMPARISONS:
            _parse_bound(self.value)

    def describe(self, name: Naming) -> str:
        value = self.value if self.test in COMPARISONS else quoted(self.value)
        test = self.test if self.test == "is empty" else f"{self.test} {value}"
        return f"{'Remove' if self.opposite else 'Keep'} rows where {name(self.field)} {test}"

    def apply(self, copy: WorkingCopy) -> None:
        passes = self._compare(copy) if self.test in COMPARISONS else self._match_text()
        copy.records = [record for record in copy if passes(record) != self.opposite]

    def _match_text(self) -> Callable[[Record], bool]:
        test, wanted = _TEXT_TESTS[self.test], plain(self.value).casefold()
        return lambda record: any(
            test(plain(text).casefold(), wanted)
            for text in texts_of(record.values.get(self.field)) or [""]
        )

    def _compare(self, copy: WorkingCopy) -> Callable[[Record], bool]:
        bound, compare = _parse_bound(self.value), COMPARISONS[self.test]
        read = read_field(copy, self.field, READERS["date" if type(bound) is date else "number"])

        def passes(record: Record) -> bool:
            values = [read(record, text) for text in texts_of(record.values.get(self.field))]
            if None in values:
                copy.note_misfit(record, self.field)
            return any(value is not None and compare(value, bound) for value in values)

        return passes


class DeleteRows(FieldsStep, frozen=True, tag="delete-rows"):
    """Rows are known by their values, so they go wherever they come again."""

    removes_rows: ClassVar[bool] = True
    rows: tuple[tuple[str, ...], ...]  # the texts of each in those fields
    once: bool = False  # each entry deletes one row, and its equals stay

    def __post_init__(self) -> None:
        super().__post_init__()
        if any(len(row) != len(self.fields) for row in self.rows):
            raise ValueError("Each row needs a text for each field")

    def describe(self, name: Naming) -> str:
        first = next((quoted(text) for row in self.rows for text in row if text), "empty")
        return f"Delete {counted(len(self.rows), 'row')}: {first}{', …' * (len(self.rows) > 1)}"

    def apply(self, copy: WorkingCopy) -> None:
        names = {column.name for column in copy.columns}
        present = [name in names for name in self.fields]  # those of detail pages may be missing
        fields = tuple(compress(self.fields, present))
        left, kept = Counter(tuple(compress(row, present)) for row in self.rows), []
        for record in copy:
            if left[key := key_of(record, fields)]:
                left[key] -= self.once
            else:
                kept.append(record)
        copy.records = kept


class DropDuplicates(FieldsStep, frozen=True, tag="drop-duplicates"):
    """The first stays. Rows that are empty in all those fields are not known to be alike."""

    removes_rows: ClassVar[bool] = True

    def describe(self, name: Naming) -> str:
        return f"Drop duplicates by {', '.join(map(name, self.fields))}"

    def apply(self, copy: WorkingCopy) -> None:
        seen, kept = set(), []
        for record in copy:
            if (key := key_of(record, self.fields)) not in seen or not any(key):
                seen.add(key)
                kept.append(record)
        copy.records = kept


def key_of(record: Record, fields: tuple[str, ...]) -> tuple[str, ...]:
    return tuple([plain(cell_text(record.values.get(name))) for name in fields])


def _parse_bound(text: str) -> Decimal | date:
    try:
        if text.count("-") == 2:
            return date.fromisoformat(text)
        if (number := Decimal(text)).is_finite():
            return number
    except (ArithmeticError, ValueError):
        pass
    raise ValueError("Compare with a number such as 1299.5, or a date such as 2024-03-31")
