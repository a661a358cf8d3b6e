"""What all clean-up steps have in common, and what they work on."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import ClassVar, Self, TypeVar

from msgspec import Struct
from msgspec.structs import replace

from core.table.cells import cell_text
from core.table.table import Column, Record, Value
from core.table.typed import Language

T = TypeVar("T")
Naming = Callable[[str], str]  # from a field's name to another
_BETWEEN_PAUSES = 50  # rows


@dataclass(frozen=True)
class Context:
    """What steps need that a recipe never stores."""

    language: Language = ""
    lists: tuple[str, ...] = ()  # the fields that change where another list begins
    find_files: Callable[[list[str]], Mapping[str, str]] = lambda links: {}  # their paths
    pause: Callable[[], object] = lambda: None  # called often; it may raise to give up

    def paced(self, items: Iterable[T]) -> Iterator[T]:
        for count, item in enumerate(items, 1):
            if count % _BETWEEN_PAUSES == 0:
                self.pause()
            yield item


@dataclass
class WorkingCopy:
    """A copy of a table's records for one step to change, and what it has done to them."""

    records: list[Record]
    columns: Sequence[Column]
    context: Context
    changed: int = 0
    misfits: dict[int, str] = field(default_factory=dict)  # the cell's text, by the record's id

    def __iter__(self) -> Iterator[Record]:
        return self.context.paced(self.records)

    def put(self, record: Record, name: str, value: Value) -> None:
        """An empty value is no value."""
        self.changed += (value or None) != (record.values.get(name) or None)
        if value:
            record.values[name] = value
        else:
            record.values.pop(name, None)

    def note_misfit(self, record: Record, name: str) -> None:
        self.misfits[id(record)] = cell_text(record.values.get(name))

    def rewrite(self, name: str, into: str, change: Callable[[Record, str], str | None]) -> None:
        """Each text of a field, also those in a list. None is for one that does not fit."""
        for record in self:
            if value := record.values.get(name):
                texts = [change(record, text) for text in texts_of(value)]
                if None in texts:
                    self.note_misfit(record, name)
                self.put(
                    record, into, texts[0] if isinstance(value, str) else list(filter(None, texts))
                )


class Step(Struct, frozen=True, tag_field="do", omit_defaults=True, forbid_unknown_fields=True):
    """It names fields, so renaming, moving or hiding a column does not disturb it."""

    removes_rows: ClassVar[bool] = False
    misfit_words: ClassVar[str] = "did not fit"

    @property
    def reads(self) -> tuple[str, ...]:
        raise NotImplementedError

    @property
    def adds(self) -> tuple[str, ...]:
        return ()

    @property
    def shows_misfits_in(self) -> str:
        return (self.adds or self.reads)[-1]

    def describe(self, name: Naming) -> str:
        """In plain words, with the names that its columns have now."""
        raise NotImplementedError

    def rename(self, name: Naming) -> Self:
        raise NotImplementedError

    def change_columns(self, columns: list[Column]) -> list[Column]:
        """Those that it adds follow the one that it reads."""
        at = max(at for at, column in enumerate(columns, 1) if column.name in self.reads)
        new = [name for name in self.adds if all(name != column.name for column in columns)]
        return [*columns[:at], *map(Column, new), *columns[at:]]

    def apply(self, copy: WorkingCopy) -> None:
        raise NotImplementedError


class FieldStep(Step, frozen=True):
    field: str

    def __post_init__(self) -> None:
        if len({self.field, *self.adds}) <= len(self.adds):
            raise ValueError("Each new field needs a name of its own")

    @property
    def reads(self) -> tuple[str, ...]:
        return (self.field,)

    def rename(self, name: Naming) -> Self:
        return replace(self, field=name(self.field))


class FieldsStep(Step, frozen=True):
    fields: tuple[str, ...]

    def __post_init__(self) -> None:
        if not self.fields or len(set(self.fields)) < len(self.fields):
            raise ValueError("Name one field or more, each once")

    @property
    def reads(self) -> tuple[str, ...]:
        return self.fields

    def rename(self, name: Naming) -> Self:
        return replace(self, fields=tuple(map(name, self.fields)))


def texts_of(value: Value) -> list[str]:
    return [value] if isinstance(value, str) else value or []


def quoted(text: str) -> str:
    """
    >>> quoted(", "), quoted(" ")
    ('“, ”', 'a space')
    """
    names = {"": "nothing", " ": "a space", "\n": "a line break"}
    return names.get(text) or f"“{text[:40]}{'…' * (len(text) > 40)}”".replace("\n", " ")
