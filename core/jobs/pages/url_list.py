"""Lists of URLs as people save them: one to a line, or a column of a CSV file."""

import csv
import re

from core.errors import BadInput

_ADDRESS = re.compile(
    r"(?:https?|file)://\S.*|(?:[\w-]+\.)+[a-z]{2,}(?::\d+)?(?:[/?#].*)?"
    r"|(?:localhost|\d+(?:\.\d+){3})(?::\d+)?(?:/.*)?|[^,;\t]*\.(?:x?html?|mhtml?|pagelens)",
    re.IGNORECASE,
)
_HEADER = re.compile(r"(?:\w+[ _-])?(?:urls?|links?|address(?:es)?|href)", re.IGNORECASE)


def read_urls(text: str, origin: str) -> list[str]:
    """Blank lines, comments and what stands above the first address are passed over.

    >>> read_urls("Shops\\nname;link\\nOne;https://example.org/1\\n", "list.csv")
    ['https://example.org/1']
    """
    lines = [line for line in text.splitlines() if line.strip() and line.strip()[0] != "#"]
    cells = _column(lines) or [_unquoted(line) for line in lines]
    first = next((index for index, cell in enumerate(cells) if _ADDRESS.fullmatch(cell)), None)
    if first is None:
        raise BadInput(f"{origin} holds no URLs. Write one on each line.")
    return list(dict.fromkeys(filter(None, cells[first:])))


def _column(lines: list[str]) -> list[str]:
    """The addresses of a table. Commas may be part of a URL, so only clear signs make one."""
    for delimiter in "\t;,":
        try:
            rows = [
                [cell.strip() for cell in row]
                for row in csv.reader(lines, delimiter=delimiter, skipinitialspace=True)
            ]
        except csv.Error:
            continue
        for number, row in enumerate(rows):
            named = [index for index, cell in enumerate(row) if _HEADER.fullmatch(cell)]
            found = [index for index, cell in enumerate(row) if _ADDRESS.fullmatch(cell)]
            has_header = number > 0 and len(rows[number - 1]) == len(row)
            is_plain = found == [0] and delimiter != "\t" and not has_header
            if len(row) > 1 and (named or (found and not is_plain)):
                index = (named or found)[0]
                return [row[index] for row in rows[number:] if index < len(row)]
            if found:
                break
    return []


def _unquoted(line: str) -> str:
    line = line.strip()
    return line[1:-1] if len(line) > 1 and line[0] == line[-1] == '"' else line
