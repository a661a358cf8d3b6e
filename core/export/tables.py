"""Rows as JSON, JSON Lines, CSV, XLSX or clipboard text, one row at a time; or into SQLite."""

import csv
import io
import re
from collections.abc import Callable, Container, Iterable, Iterator, Mapping, Sequence
from pathlib import Path

import msgspec

from core.errors import BadInput
from core.export.completeness import is_complete_in, note_completeness
from core.export.documents import JSON
from core.files import replacing
from core.table.cells import cell_text
from core.table.dataset import Dataset
from core.table.table import Column
from core.table.typed import AnyRow, Language, typed_columns, with_typed_values
from core.table.values.amount_grammar import DIGITS

FORMATS = {
    ".xlsx": "Excel workbook",
    ".csv": "CSV",
    ".json": "JSON",
    ".jsonl": "JSON Lines",
    ".sqlite": "SQLite database",
}
SPREADSHEETS = (".xlsx", ".csv", ".sqlite")  # their cells are flat, and may be numbers
_OTHER_SUFFIXES = {"": ".json", ".ndjson": ".jsonl", ".db": ".sqlite", ".sqlite3": ".sqlite"}
_FORMULA = re.compile(r"\s*[-=+@＝＋－＠]")
_NEGATIVE = re.compile(rf"-(?:{DIGITS})(?: ?%)?")
# Where Excel splits at semicolons or tabs, only the first cell's quotes hold, so text starts anew.
_INNER_FORMULA = re.compile(
    r'[;\t\r\n](?:"|[^\S\t\r\n])*+(?=[-=+@＝＋－＠])(?!-\d[\d.]*(?:[;\t\r\n]|\Z))'
)
_DEFUSED = re.compile(r"""(^|[;\t\r\n](?:"|[^\S\t\r\n])*+)'(?=\s*[-=+@＝＋－＠])""")


def format_of(path: Path) -> str:
    """The key in FORMATS that a file's name asks for. Ask before long work, to fail early."""
    suffix = _OTHER_SUFFIXES.get(path.suffix.lower(), path.suffix.lower())
    if suffix not in FORMATS:
        raise BadInput(f"Cannot tell the format of {path}. End its name in {', '.join(FORMATS)}.")
    return suffix


def write_table(
    path: Path,
    columns: Sequence[Column],
    rows: Iterable[AnyRow],
    *,
    typed: bool | None = None,
    without: Container[str] = (),
    language: Language = "",
    about: Mapping[str, object] | None = None,
    key: Sequence[str] = (),
) -> None:
    """Write the enabled columns in the format that the file's name asks for.

    `typed` adds numbers, currencies and ISO dates; by default spreadsheets get them. `without`
    names those to leave out. `rows` is then read more than once, so it cannot be a generator.
    `about` holds further members of the JSON object, beside "records". A database's rows are
    updated by `key`, or else by the one that is found.
    """
    suffix = format_of(path)
    typed = suffix in SPREADSHEETS if typed is None else typed
    names, cells = shape_rows(columns, rows, typed, language, without)
    is_complete = is_complete_in(about or {})
    if suffix == ".sqlite":
        from core.export.database import write_database

        write_database(path, Dataset.of(names, cells, is_complete), key)
        return
    with replacing(path) as stream:
        if suffix == ".xlsx":
            from core.export.workbook import write_workbook

            write_workbook(stream, names, cells, is_complete)
        elif suffix == ".csv":
            stream.write("\ufeff".encode())  # without the mark, Excel guesses a legacy encoding
            stream.writelines(line.encode() for line in _delimit(names, cells, comma=True))
        elif suffix == ".jsonl":
            stream.writelines(JSON.encode(row) + b"\n" for row in cells)
        else:
            write_json(stream.write, cells, about or {})
    if suffix in (".csv", ".jsonl"):
        note_completeness(path, is_complete)


def shape_rows(
    columns: Sequence[Column],
    rows: Iterable[AnyRow],
    typed: bool,
    language: Language = "",
    without: Container[str] = (),
) -> tuple[list[str], Iterator[AnyRow]]:
    """The names of the columns to write, and rows that have exactly those."""
    enabled = [column for column in columns if column.enabled]
    added = typed_columns(enabled, rows, language) if typed else []
    return with_typed_values(enabled, [one for one in added if one.name not in without], rows)


def write_json(
    write: Callable[[bytes], object], rows: Iterable[AnyRow], about: Mapping[str, object]
) -> None:
    """One object: "records", with a line for each, and then the members of `about`."""
    write_json_lists(write, {"records": rows}, about)


def write_json_lists(
    write: Callable[[bytes], object],
    lists: Mapping[str, Iterable[AnyRow]],
    about: Mapping[str, object],
) -> None:
    pending = bytearray(b"{")
    for name, rows in lists.items():
        pending += b'\n  "%b": [' % name.encode()
        for index, row in enumerate(rows):
            pending += b",\n    " if index else b"\n    "
            pending += msgspec.json.format(JSON.encode(row), indent=0)
            if len(pending) > io.DEFAULT_BUFFER_SIZE:
                write(bytes(pending))
                pending.clear()
        pending += b"\n  ],"
    members = b"," + msgspec.json.format(JSON.encode(about))[1:] if about else b"\n}"
    write(bytes(pending[:-1]) + members + b"\n")


def clipboard_text(columns: Sequence[Column], rows: Iterable[AnyRow], header: bool = True) -> str:
    """Tab-separated text, which spreadsheets paste as cells."""
    lines = list(_delimit(*shape_rows(columns, rows, typed=False), comma=False))
    return "".join(lines if header else lines[1:])


def _delimit(names: list[str], rows: Iterable[AnyRow], comma: bool) -> Iterator[str]:
    line = io.StringIO()
    writer = csv.writer(line, quoting=csv.QUOTE_ALL) if comma else csv.writer(line, csv.excel_tab)

    def to_line(cells: Iterable[object]) -> str:
        line.seek(0)
        line.truncate()
        writer.writerow(map(defuse, cells))
        return line.getvalue()

    yield to_line(names)
    yield from (to_line(row.values()) for row in rows)


def defuse(value: object) -> str:
    """Text that a spreadsheet will not run: an apostrophe goes before what starts a formula."""
    text = _INNER_FORMULA.sub(r"\g<0>'", cell_text(value))
    return f"'{text}" if _FORMULA.match(text) and not _NEGATIVE.fullmatch(text) else text


def undefuse(text: str) -> str:
    """
    >>> undefuse(defuse("=1; +2"))
    '=1; +2'
    """
    return _DEFUSED.sub(r"\1", text)
