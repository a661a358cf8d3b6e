"""What reading one page gives, whichever command reads it."""

from collections import defaultdict
from collections.abc import Iterable
from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from core.jobs.receipt import Failure
from core.table.table import Column, Row


class PageResult(Struct, frozen=True, omit_defaults=True, kw_only=True):
    url: str = ""  # as it was asked for; the runner fills this in, and the time and language
    time: str = ""
    language: str = ""
    failure: Failure | None = None
    columns: list[Column] = []
    rows: list[Row] = []
    document: dict[str, Any] | str | None = None  # the JSON or plain text, if not just the rows
    warning: str = ""  # why the result is suspect, which makes the exit status 3
    note: str = ""  # something to know, though the result is sound
    next_page: str | None = None  # where its pager leads; empty if that has no address
    screen: bytes = b""  # a `localisation.screen.Screen` in MessagePack, for a report

    is_inferred: bool = False  # its fields are whatever the page has, as an error page has too
    is_slight: bool = False  # and they are no more than any page has, such as a heading

    @property
    def has_values(self) -> bool:
        return any(any(row.values()) for row in self.rows)


def join_columns(results: Iterable[PageResult]) -> list[Column]:
    """A column takes its type from the first page on which it has a value."""
    columns: dict[str, Column] = {}
    languages: defaultdict[str, set[str]] = defaultdict(set)
    for result in results:
        for column in result.columns:
            if not languages[column.name]:
                columns[column.name] = column
            if any(row.get(column.name) for row in result.rows):
                languages[column.name].add(result.language)
    # Among pages of several languages, none may decide what "1.299" means.
    return [
        replace(column, language="".join(languages[name]) if len(languages[name]) < 2 else "mul")
        for name, column in columns.items()
    ]
