"""Lists of search terms as people save them: one to a line, or a column of a table.

Whatever is left out, but for blank lines, is told.
"""

import csv
import re
import sys
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path

from core.errors import BadInput
from core.files import read_text
from core.table.dataset import Dataset
from core.wording import counted

Tell = Callable[[str], object]
_TEXT_TABLES = (".csv", ".tsv")
_OTHER_TABLES = (".xlsx", ".json", ".jsonl", ".ndjson", ".sqlite", ".sqlite3", ".db")
_TERM_HEADING = re.compile(
    r"(?:search[ _]?)?(?:terms?|quer(?:y|ies)|keywords?)|search(?:es)?", re.I
)
_HEADING = re.compile(r"(?:\w+[ _])?(?:name|title|product|item|code|sku|isbn|id|value)s?", re.I)
_LOGIN = re.compile(r"[^\s/:]+:[^\s/]+@")  # in an address
_QUOTED = 3  # lines that a note shows


def load_terms(path: Path, column: str, tell: Tell) -> list[str]:
    """In a text file, every line is a term: "#12" may well be one."""
    cells = _read_terms(path, column, tell) if is_table(path) or column else None
    terms = tidy_terms(read_lines(path) if cells is None else cells, name_of(path), tell)
    if not terms:
        raise BadInput(f"{name_of(path)} holds no search terms. Write one on each line.")
    return terms


def tidy_terms(lines: Iterable[str], origin: str, tell: Tell) -> list[str]:
    """
    >>> tidy_terms([" red  mug", "", "#12", "red mug"], "a.txt", print)
    a.txt: passed over 1 repeat: “red mug”.
    ['red mug', '#12']
    """
    terms = (" ".join(line.strip("\ufeff\u200b").split()) for line in lines)
    return drop_repeats(terms, origin, tell)


def drop_repeats(values: Iterable[str], origin: str, tell: Tell) -> list[str]:
    counts = Counter(filter(None, values))
    tell_skipped(
        [one for one, count in counts.items() for _ in range(1, count)], "repeat", origin, tell
    )
    return list(counts)


def tell_skipped(lines: Sequence[str], what: str, origin: str, tell: Tell) -> None:
    if lines:
        shown = [f"“{_LOGIN.sub('', line).strip()[:60]}”" for line in lines[:_QUOTED]]
        shown += ["…"] * (len(lines) > _QUOTED)
        tell(f"{origin}: passed over {counted(len(lines), what)}: {', '.join(shown)}.")


def is_table(path: Path, is_text: bool = True) -> bool:
    return path.suffix.lower() in (*_OTHER_TABLES, *_TEXT_TABLES * is_text)


def name_of(path: Path) -> str:
    return "Standard input" if str(path) == "-" else str(path)


def read_lines(path: Path) -> list[str]:
    if str(path) != "-":
        return read_text(path).split("\n")
    try:
        return sys.stdin.buffer.read().decode("utf-8-sig").splitlines()
    except UnicodeDecodeError as error:
        raise BadInput("Standard input is not UTF-8.") from error


def read_dataset(path: Path) -> Dataset:
    from core.export.reading import read_table

    if not is_table(path):
        raise BadInput(f"{name_of(path)} has no columns. A table is a CSV, XLSX or JSON file.")
    return read_table(path)


def read_column(table: Dataset, column: str, origin: str, tell: Tell) -> list[str]:
    names = [name for name in table.columns if name.casefold() == column.casefold()]
    if not names:
        raise BadInput(f"{origin} has no column {column}. It has: {', '.join(table.columns)}.")
    cells = table.texts(column if column in names else names[0])
    empty = sum(not cell.strip() for cell in cells)
    lacking = f", and passed over {counted(empty, 'row')} with nothing there" * bool(empty)
    tell(f"{origin}: read what is below the heading “{names[0]}”{lacking}.")
    return cells


class WhichColumn(BadInput):
    def __init__(self, origin: str, names: Iterable[str]) -> None:
        self.names = list(names)
        super().__init__(
            f"{origin} has several columns: {', '.join(self.names[:12])}. Name one with --column, "
            "or save the terms as a .txt file with one on each line."
        )


def _read_terms(path: Path, column: str, tell: Tell) -> list[str]:
    origin = name_of(path)
    if not column and path.suffix.lower() in _TEXT_TABLES and (cells := _read_one_column(path)):
        return _drop_heading(cells, origin, tell)
    table = read_dataset(path)
    names = [column] if column else [*filter(_TERM_HEADING.fullmatch, table.columns)]
    if len(names := names or list(table.columns)) != 1:
        raise WhichColumn(origin, table.columns)
    if not column and path.suffix.lower() == ".xlsx" and len(table.columns) == 1:
        return _drop_heading([names[0], *table.texts(names[0])], origin, tell)
    return read_column(table, names[0], origin, tell)


def _read_one_column(path: Path) -> list[str]:
    """Nothing if it has several. A mark that only some lines have is part of their terms."""
    records = re.findall(r'(?m)^(?:"(?:[^"]|"")*"(?=[,;\t]*$))?.*', read_text(path))
    cells = [one for one in records if one.strip(' \t,;"') and not re.fullmatch('"?sep=."?', one)]
    for mark in ",;\t":  # spreadsheets write empty columns too
        if all(cell.startswith(mark) for cell in cells):
            cells = [cell.lstrip(mark) for cell in cells]
        if 2 * sum(cell.rstrip(" ").endswith(mark) for cell in cells) > len(cells):
            cells = [cell.rstrip(f" {mark}") for cell in cells]
    cells = [cell.strip() for cell in cells]
    bare = [re.sub(r'"[^"]*"', "", cell) for cell in cells]
    if any(2 * sum(mark in cell for cell in bare) > len(bare) for mark in ",;\t|"):
        return []
    return [next(csv.reader([c]))[0] if re.fullmatch(r'"(?:[^"]|"")*"', c) else c for c in cells]


def _drop_heading(cells: list[str], origin: str, tell: Tell) -> list[str]:
    """One column may lack a heading, so only a word that is usual for one counts as that."""
    named = (at for at, cell in enumerate(cells[:5]) if _TERM_HEADING.fullmatch(cell.strip()))
    top = next(named, 0 if _HEADING.fullmatch(cells[0].strip()) else -1) + 1
    tell_skipped(cells[:top], "heading", origin, tell)
    return cells[top:]
