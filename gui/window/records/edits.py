"""The user's changes to the columns of one table, with undo."""

from collections.abc import Callable, Sequence

from core.table.table import Column
from core.table.transforms import Arrangement, fit_columns

Maker = Callable[[Arrangement], object]  # for a table whose recipe keeps the changes
_Change = tuple[Arrangement, Arrangement]


class Edits:
    def __init__(self, maker: Maker | None = None) -> None:
        self.maker = maker
        self.made: Arrangement = ()  # what is to be applied to the table as it comes
        self.undoable: list[_Change] = []
        self.redoable: list[_Change] = []

    def of(self, columns: Sequence[Column]) -> Arrangement:
        """With a choice for each of these columns, and for no other."""
        names = {column.name for column in columns}
        return fit_columns(tuple(c for c in self.made if names.intersection(c.parts)), columns)

    def change(self, before: Arrangement, after: Arrangement) -> None:
        if after != before:
            self.undoable.append((before, after))
            self.redoable.clear()
            self._apply(before, after)

    def undo(self) -> None:
        self.redoable.append(self.undoable.pop())
        self._apply(*self.redoable[-1][::-1])

    def redo(self) -> None:
        self.undoable.append(self.redoable.pop())
        self._apply(*self.undoable[-1])

    def _apply(self, before: Arrangement, after: Arrangement) -> None:
        self.made = after
        if self.maker:
            self.maker(after)
