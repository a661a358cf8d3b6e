"""Lists of URLs as people save them: one to a line, or a column of a table."""

import csv
import re
from collections import Counter
from itertools import filterfalse
from pathlib import Path

from core.errors import BadInput
from core.jobs.pages.value_list import (
    Tell,
    drop_repeats,
    is_table,
    name_of,
    read_column,
    read_dataset,
    read_lines,
    tell_skipped,
)
from core.page.source import take_password

_ADDRESS = re.compile(
    r"(?:https?|file)://\S.*|(?:[\w-]+\.)+[a-z]{2,}(?::\d+)?(?:[/?#].*)?"
    r"|(?:localhost|\d+(?:\.\d+){3})(?::\d+)?(?:/.*)?|[^,;\t]*\.(?:x?html?|mhtml?|pagelens)",
    re.IGNORECASE,
)
_ATTEMPT = re.compile(r"\w+:?//|\w+:/\w|www\W", re.IGNORECASE)  # at an address, perhaps mistyped
_HEADER = re.compile(r"(?:\w+[ _-])?(?:urls?|links?|href)", re.IGNORECASE)
_NEXT_ADDRESS = re.compile(r"[\s,;]+(?=https?://)", re.IGNORECASE)


def load_urls(path: Path, column: str, tell: Tell) -> list[str]:
    """`tell` hears of each line that is left out."""
    origin = name_of(path)
    if not (column or is_table(path, is_text=False)):
        return parse_urls("\n".join(read_lines(path)), origin, tell)
    table = read_dataset(path)
    counts = {name: sum(map(_is_address, [name, *table.texts(name)])) for name in table.columns}
    best = max(
        counts, key=lambda n: bool(counts[n] and _HEADER.fullmatch(n)) * 1e9 + counts[n], default=""
    )
    if not column and _is_address(best):  # the column has no heading
        return _from_first_address([best, *table.texts(best)], origin, tell)
    return _from_first_address(read_column(table, column or best, origin, tell), origin, tell)


def parse_urls(text: str, origin: str, tell: Tell = lambda note: None) -> list[str]:
    """Blank lines, comments, and titles above the first address are passed over.

    Any other line is kept, so that one which is no address fails by name.

    >>> parse_urls("Shops\\nname;link\\nOne;https://example.org/1\\n", "list.csv", print)
    list.csv: passed over 2 headings: “Shops”, “name;link”.
    ['https://example.org/1']
    """
    lines = [line for line in text.splitlines() if line.strip()]
    tell_skipped(list(filter(_is_comment, lines)), "comment", origin, tell)
    lines = list(filterfalse(_is_comment, lines))
    cells = _find_column(lines) or [
        part.strip('"') for line in lines for part in _split(line.strip())
    ]
    return _from_first_address(cells, origin, tell)


def _from_first_address(cells: list[str], origin: str, tell: Tell) -> list[str]:
    if (first := next((at for at, cell in enumerate(cells) if _is_address(cell)), None)) is None:
        raise BadInput(f"{origin} holds no URLs. Write one on each line.")
    cells = [take_password(cell.strip()) for cell in cells]
    tell_skipped([cell for cell in cells[:first] if cell.strip(",; ")], "heading", origin, tell)
    return drop_repeats(cells[first:], origin, tell)


def _is_address(cell: str) -> bool:
    return bool(_ADDRESS.fullmatch(cell.strip()) or _ATTEMPT.match(cell))


def _is_comment(line: str) -> bool:
    """In a table, "#1" may be a row's number."""
    return line.strip()[0] == "#" and not re.match(r"\s*#\w*[,;\t]", line)


def _split(line: str) -> list[str]:
    """Several addresses on a line, unless the later ones are in the first one's query."""
    return _NEXT_ADDRESS.split(line) if _ADDRESS.match(line) and "?" not in line else [line]


def _find_column(lines: list[str]) -> list[str]:
    """The addresses of a table. Commas may be part of a URL, so only clear signs make one."""
    for delimiter in "\t;," if lines else "":
        try:
            reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=True)
            rows = [[cell.strip() for cell in row] for row in reader]
        except csv.Error:
            continue
        found = [[at for at, cell in enumerate(row) if _ADDRESS.fullmatch(cell)] for row in rows]
        first = next((number for number, places in enumerate(found) if places), 0)
        header = rows[first - 1] if first and len(rows[first - 1]) > 1 else []
        is_plain = found[first][:1] == [0] and delimiter != "\t" and not header
        if not found[first] or is_plain or len(header or rows[first]) < 2:
            continue
        counts = Counter(at for places in found for at in places)
        named = {at for at, name in enumerate(header) if _HEADER.fullmatch(name)}
        column = max(counts, key=lambda at: (at in named, counts[at], -at))
        earlier = [
            row[column] if _ATTEMPT.match("".join(row[column:][:1])) else delimiter.join(row)
            for row in rows[:first]
        ]
        # A row that is too short, or has nothing there, gives what it has.
        return earlier + [
            "".join(row[column:][:1]) or (row[places[0]] if places else " ".join(row).strip())
            for row, places in zip(rows[first:], found[first:], strict=True)
        ]
    return []
