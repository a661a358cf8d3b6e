"""The steps that change cells, or make new ones from them."""

import re
from typing import Annotated, ClassVar

from msgspec import Meta
from msgspec.structs import replace

from core.table.cells import cell_text
from core.table.cleanup.parts import Rule, find_part
from core.table.cleanup.readers import READERS, read_field
from core.table.cleanup.step import FieldsStep, FieldStep, Naming, WorkingCopy, quoted, texts_of
from core.table.table import Column, ColumnType, Record, Value
from core.table.transforms import join_values

Filled = Annotated[str, Meta(min_length=1)]
TYPE_NAMES: dict[ColumnType, str] = {
    "text": "text",
    "number": "a number",
    "price": "a price",
    "date": "a date",
    "url": "a link",
    "image": "a picture",
}
_ADDRESS = re.compile(r"(?i:https?://|file:|data:|mailto:|tel:|www\.)\S")
_UNSEEN = dict.fromkeys(map(ord, "\xad\u200b\u200e\u200f\u2060\ufeff"))


class Split(FieldStep, frozen=True, tag="split"):
    """The last part gets all that is left. A cell with too few parts is a misfit."""

    at: Filled
    into: Annotated[tuple[Filled, ...], Meta(min_length=2)]

    @property
    def adds(self) -> tuple[str, ...]:
        return self.into

    def describe(self, name: Naming) -> str:
        parts = ", ".join(map(name, self.into))
        return f"Split {name(self.field)} at {quoted(self.at)} into {parts}"

    def apply(self, copy: WorkingCopy) -> None:
        separator = compile_text(self.at)
        for record in copy:
            if text := cell_text(record.values.get(self.field)).strip():
                parts = separator.split(text, len(self.into) - 1)
                if len(parts) < len(self.into):
                    copy.note_misfit(record, self.field)
                for name, part in zip(self.into, parts, strict=False):
                    copy.put(record, name, part.strip())


class TakePart(FieldStep, frozen=True, tag="take-part"):
    """The rules were learned from the examples, which are kept only to be shown and edited."""

    into: Filled
    rules: tuple[Rule, ...]
    examples: tuple[tuple[str, str], ...] = ()  # a cell, and its part

    @property
    def adds(self) -> tuple[str, ...]:
        return (self.into,)

    def describe(self, name: Naming) -> str:
        like = next((f", like {quoted(part)}" for _, part in self.examples if part), "")
        return f"Take {name(self.into)} from {name(self.field)}{like}"

    def apply(self, copy: WorkingCopy) -> None:
        if self.rules:
            copy.rewrite(self.field, self.into, lambda _, text: find_part(self.rules, text))


class Replace(FieldStep, frozen=True, tag="replace"):
    text: str
    by: str = ""
    whole: bool = False  # only a cell that is just that text, which may then be empty

    def describe(self, name: Naming) -> str:
        what = f"cells of {quoted(self.text)}" if self.whole else quoted(self.text)
        what = what if self.text else "empty cells"
        return f"Replace {what} with {quoted(self.by)} in {name(self.field)}"

    def apply(self, copy: WorkingCopy) -> None:
        pattern = compile_text(self.text)

        def change(_: Record, text: str) -> str:
            if self.whole:
                return self.by if pattern.fullmatch(text.strip()) else text
            changed, count = pattern.subn(lambda _: self.by, text)
            return changed.strip() if count else text

        if self.text:
            copy.rewrite(self.field, self.field, change)
        else:
            for record in copy:
                copy.put(record, self.field, record.values.get(self.field) or self.by)


class Trim(FieldStep, frozen=True, tag="trim"):
    """Spaces and line breaks go from the ends, and become one space elsewhere."""

    characters: str = ""  # that go from the ends too

    def describe(self, name: Naming) -> str:
        also = f" and {quoted(self.characters)}" * bool(self.characters)
        return f"Trim spaces{also} from {name(self.field)}"

    def apply(self, copy: WorkingCopy) -> None:
        def trim(_: Record, text: str) -> str:
            return " ".join(text.translate(_UNSEEN).split()).strip(" " + self.characters)

        copy.rewrite(self.field, self.field, trim)


class ChangeType(FieldStep, frozen=True, tag="change-type"):
    """Numbers and dates are written in one form. A misfit is emptied, or it could pass for one."""

    to: ColumnType

    @property
    def rewrites(self) -> bool:
        return self.to in ("number", "date")

    def describe(self, name: Naming) -> str:
        return f"Read {name(self.field)} as {TYPE_NAMES[self.to]}"

    def change_columns(self, columns: list[Column]) -> list[Column]:
        return [
            replace(one, type=self.to, language="en" if self.rewrites else one.language)
            if one.name == self.field
            else one
            for one in columns
        ]

    def apply(self, copy: WorkingCopy) -> None:
        if self.to == "text":
            return
        reader = READERS.get(self.to)
        read = read_field(copy, self.field, reader) if reader else lambda _, t: _ADDRESS.match(t)
        if self.rewrites:
            copy.rewrite(self.field, self.field, lambda *cell: cell_text(read(*cell)) or None)
            return
        for record in copy:
            if any(read(record, text) is None for text in texts_of(record.values.get(self.field))):
                copy.note_misfit(record, self.field)


class FillDown(FieldStep, frozen=True, tag="fill-down"):
    """An empty cell with nothing above it in its own list is a misfit."""

    misfit_words: ClassVar[str] = "with nothing above"

    def describe(self, name: Naming) -> str:
        return f"Fill {name(self.field)} down"

    def apply(self, copy: WorkingCopy) -> None:
        above: Value = None
        last_list: list[Value] = []
        for record in copy:
            own_list = [record.values.get(name) for name in copy.context.lists]
            above = record.values.get(self.field) or (above if own_list == last_list else None)
            last_list = own_list
            if above:
                copy.put(record, self.field, above)
            else:
                copy.note_misfit(record, self.field)


class Merge(FieldsStep, frozen=True, tag="merge"):
    """Into the first field. The others go."""

    separator: str = " "

    def describe(self, name: Naming) -> str:
        first, *others = map(name, self.fields)
        return f"Merge {', '.join(others)} into {first}, with {quoted(self.separator)} between"

    def change_columns(self, columns: list[Column]) -> list[Column]:
        first, *others = (column for column in columns if column.name in self.fields)
        merged = replace(first, name=self.fields[0], type=self._type(columns), enabled=True)
        return [merged if column is first else column for column in columns if column not in others]

    def apply(self, copy: WorkingCopy) -> None:
        kind = self._type(list(copy.columns))
        for record in copy:
            values = [record.values.get(name) for name in self.fields]
            copy.put(record, self.fields[0], join_values(values, kind, self.separator))
            for name in self.fields[1:]:
                record.values.pop(name, None)

    def _type(self, columns: list[Column]) -> ColumnType:
        types = {column.type for column in columns if column.name in self.fields}
        return types.pop() if len(types) == 1 else "text"


class Download(FieldStep, frozen=True, tag="download"):
    """It names no folder: where files go is for whoever runs the recipe to say."""

    misfit_words: ClassVar[str] = "without a file"
    into: Filled

    @property
    def adds(self) -> tuple[str, ...]:
        return (self.into,)

    def describe(self, name: Naming) -> str:
        return f"Download the files of {name(self.field)}, with their paths in {name(self.into)}"

    def apply(self, copy: WorkingCopy) -> None:
        links = {link: None for one in copy for link in texts_of(one.values.get(self.field))}
        paths = copy.context.find_files(list(filter(None, links)))
        copy.rewrite(self.field, self.into, lambda _, link: paths.get(link))


def compile_text(text: str) -> re.Pattern[str]:
    """A typed space stands for any that a page may have there, such as one that does not break."""
    return re.compile(
        r"(?<!\s)" * text.startswith(" ") + r"\s+".join(map(re.escape, re.split(" +", text)))
    )
