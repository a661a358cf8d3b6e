"""A table that has left its page: the rows of a run or of a file, column by column."""

import pickle
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from itertools import islice
from typing import Self

from core.table.cells import cell_text
from core.table.typed import AnyRow

_PART = 1000  # rows


@dataclass(frozen=True)
class Dataset:
    columns: dict[str, Sequence[object]] = field(default_factory=dict)  # all of one length
    is_complete: bool | None = None  # the run that gave it; None where nothing says
    retyped: frozenset[str] = frozenset()  # where a spreadsheet may have made 7 of "007"

    @classmethod
    def of(cls, names: Iterable[str], rows: Iterable[AnyRow], is_complete: bool | None) -> Self:
        """Large runs are taken a part at a time, so that their rows need not all exist at once."""
        columns: dict[str, list[object]] = {name: [] for name in names}
        remaining = iter(rows)
        while part := list(islice(remaining, _PART)):
            for name, cells in columns.items():
                cells += [row.get(name) for row in part]
        # The garbage collector goes through a tuple of texts once, and through a list every time.
        return cls({name: tuple(columns.pop(name)) for name in list(columns)}, is_complete)

    def __reduce__(self) -> tuple[object, ...]:
        """A column at a time: unpickling all of them in one call would stall the window."""
        packed = {name: pickle.dumps(tuple(cells)) for name, cells in self.columns.items()}
        return _unpack, (packed, self.is_complete, self.retyped)

    def __len__(self) -> int:
        return len(next(iter(self.columns.values()), ()))

    def texts(self, name: str) -> list[str]:
        return [cell if type(cell) is str else cell_text(cell) for cell in self.columns[name]]

    def rows(self, indexes: Sequence[int]) -> list[dict[str, object]]:
        """An empty cell is None, whatever the format made of it."""
        columns = (
            [None if (cell := cells[at]) == "" else cell for at in indexes]
            for cells in self.columns.values()
        )
        names = list(self.columns)
        return [dict(zip(names, row, strict=True)) for row in zip(*columns, strict=True)]


def _unpack(packed: dict[str, bytes], is_complete: bool | None, retyped: frozenset[str]) -> Dataset:
    return Dataset({name: pickle.loads(one) for name, one in packed.items()}, is_complete, retyped)
