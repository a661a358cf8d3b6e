"""The parents of a tree's rows, where they have scrolled away or stood on the page before."""

from msgspec.structs import replace

from core.jobs.collect.list_page import ListPage
from core.structures.columns.context import PARENT_KEY
from core.table.table import Value

_Line = dict[int, Value]  # the keys of a row and of those above it, by their depth


class Lineage:
    def __init__(self) -> None:
        self._lines: dict[tuple[str, int], _Line] = {}  # of the rows seen last, by key and depth
        self._last: tuple[ListPage, _Line] | None = None  # with the line of its last row

    def add_parents(self, page: ListPage) -> ListPage:
        """A row that was in the last view ties this one to the parents that have scrolled away."""
        names = page.signature.schema.added if page.signature else {}
        if "parent" not in names or not page.rows:
            return page
        line = self._last[1] if self._last and _follows(page, self._last[0]) else {}
        rows, lines = [], {}
        for row in page.rows:
            key, depth = (
                row.values.get(names[PARENT_KEY]),
                int(str(row.values.get(names["depth"]) or 0)),
            )
            known = self._lines.get((str(key), depth), {}) | line
            line = {at: known[at] for at in known if at < depth} | {depth: key}
            lines[str(key), depth] = line
            parent = row.values.get(names["parent"]) or line.get(depth - 1)
            rows.append(
                replace(row, values=row.values | {names["parent"]: parent}) if parent else row
            )
        self._lines, self._last = lines, (page, line)
        return replace(page, rows=rows)


def _follows(page: ListPage, last: ListPage) -> bool:
    is_linked = any(pager.href == page.url != last.url for pager in last.paging.pagers[:1])
    return is_linked or page.paging.number == last.paging.number + 1 > 1
