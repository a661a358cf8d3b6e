"""Opening the closed groups of a list, so that their records are read with the others."""

from collections.abc import Callable

from msgspec.structs import replace

from core.errors import ErrorKind, PageError
from core.jobs.collect.list_page import ListPage
from core.jobs.collect.overlap import SeenRow
from core.jobs.collect.wait import USUALLY
from core.jobs.receipt import Press
from core.net.throttle import Throttle
from core.page.tab import Tab
from core.structures.doubts import CLOSED_GROUP

Look = Callable[[], ListPage]


class GroupOpener:
    """They stay open. If opening one closes another, the rows that it showed are kept."""

    def __init__(self, tab: Tab, throttle: Throttle) -> None:
        self._tab, self._throttle = tab, throttle
        self._opened: dict[str, ListPage] = {}  # by name, with only the rows that each brought
        self._shown: set[str] = set()  # the rows after the last press

    def open_all(self, page: ListPage, look: Look, note: Callable[[Press], None]) -> ListPage:
        if self._opened and page.rows and self._shown.isdisjoint(map(_identify, page.rows)):
            self._opened = {}  # this is another page
        while due := [(n, h) for n, h in page.closed_groups.items() if h and n not in self._opened]:
            (name, handle), before = due[0], page
            self._throttle.wait_for_turn(page.url)
            note(Press("clicked", "+"))
            self._tab.click(handle)
            self._tab.settle(USUALLY)
            if (page := look()).document != before.document:
                raise PageError("Opening a group left the list.", ErrorKind.ERROR_PAGE)
            known, self._shown = {*map(_identify, before.rows)}, {*map(_identify, page.rows)}
            self._opened[name] = replace(
                page, rows=[r for r in page.rows if _identify(r) not in known]
            )
        return page

    def add_closed(self, page: ListPage) -> ListPage:
        """With the rows of the groups that have closed again, which come before the open one."""
        opened = (self._opened[name] for name in page.closed_groups if name in self._opened)
        kept = [one for one in opened if one.rows and _identify(one.rows[0]) not in self._shown]
        if not kept:
            return page
        columns = {column.name: column for one in (page, *kept) for column in one.columns}
        is_whole = len(kept) == len(page.closed_groups)
        doubts = [
            one for one in page.doubts.rows if not (is_whole and one.startswith(CLOSED_GROUP))
        ]
        return replace(
            page,
            rows=[row for one in (*kept, page) for row in one.rows],
            columns=[*columns.values()],
            doubts=replace(page.doubts, rows=doubts),
        )


def _identify(row: SeenRow) -> str:
    return repr(row.values)
