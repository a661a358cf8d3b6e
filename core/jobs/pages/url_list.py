"""Lists of URLs as people save them: one to a line, or a column of a CSV file."""

import csv
import re
import sys
from collections import Counter
from pathlib import Path

from core.errors import BadInput
from core.files import read_text
from core.page.source import take_password

_ADDRESS = re.compile(
    r"(?:https?|file)://\S.*|(?:[\w-]+\.)+[a-z]{2,}(?::\d+)?(?:[/?#].*)?"
    r"|(?:localhost|\d+(?:\.\d+){3})(?::\d+)?(?:/.*)?|[^,;\t]*\.(?:x?html?|mhtml?|pagelens)",
    re.IGNORECASE,
)
_ATTEMPT = re.compile(r"\w+:?//|\w+:/\w|www\W", re.IGNORECASE)  # at an address, perhaps mistyped
_HEADER = re.compile(r"(?:\w+[ _-])?(?:urls?|links?|href)", re.IGNORECASE)
_NEXT_ADDRESS = re.compile(r"[\s,;]+(?=https?://)", re.IGNORECASE)


def load_urls(path: Path) -> list[str]:
    if str(path) == "-":
        return parse_urls(sys.stdin.buffer.read().decode("utf-8-sig", "replace"), "Standard input")
    return parse_urls(read_text(path), str(path))


def parse_urls(text: str, origin: str) -> list[str]:
    """Blank lines, comments, and titles above the first address are passed over.

    Any other line is kept, so that one which is no address fails by name.

    >>> parse_urls("Shops\\nname;link\\nOne;https://example.org/1\\n", "list.csv")
    ['https://example.org/1']
    """
    lines = [line for line in text.splitlines() if line.strip() and not _is_comment(line)]
    cells = _find_column(lines) or [
        part.strip('"') for line in lines if line.strip()[0] != "#" for part in _split(line.strip())
    ]
    starts = (
        at for at, cell in enumerate(cells) if _ADDRESS.fullmatch(cell) or _ATTEMPT.match(cell)
    )
    if (first := next(starts, None)) is None:
        raise BadInput(f"{origin} holds no URLs. Write one on each line.")
    return list(dict.fromkeys(map(take_password, filter(None, cells[first:]))))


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
        earlier = [row[column] for row in rows[:first] if _ATTEMPT.match("".join(row[column:][:1]))]
        # A row that is too short, or has nothing there, gives what it has.
        return earlier + [
            "".join(row[column:][:1]) or (row[places[0]] if places else " ".join(row).strip())
            for row, places in zip(rows[first:], found[first:], strict=True)
        ]
    return []
