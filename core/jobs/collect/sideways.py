"""Reading a grid that draws only the columns in view, by scrolling from one side to the other."""

import logging
from collections.abc import Callable

from msgspec.structs import replace

from core.jobs.collect.list_page import ListPage
from core.jobs.collect.overlap import SeenRow
from core.jobs.collect.scrolling import TO_THE_END
from core.page.tab import Tab
from core.semantics.grid import ROW_INDEX
from core.structures.signature import ListSignature
from core.table.cells import cell_text
from core.table.table import Row

_MOST_STEPS = 400
log = logging.getLogger(__name__)


def sweep_sideways(
    tab: Tab, page: ListPage, look: Callable[[ListSignature | None], ListPage]
) -> ListPage:
    """The page with the cells of all its columns. `look` reads it as it is then."""
    assert page.across
    scroll, views = page.across, [page]
    if scroll.offset and tab.scroll(scroll.handle, -TO_THE_END, sideways=True):
        views.append(look(page.signature))
    while len(views) < _MOST_STEPS and tab.scroll(scroll.handle, scroll.screens, sideways=True):
        views.append(look(views[-1].signature))
    tab.scroll(scroll.handle, -TO_THE_END, sideways=True)
    last = look(views[-1].signature)
    cells: dict[object, Row] = {}
    placed: set[str] = set()
    for view in (last, *views, last):
        for row in view.rows:
            _merge(cells.setdefault(_identify(row), {}), row.values, placed)
        placed.update(name for row in view.rows for name in row.values if name in view.unlabelled)
    ours = set(map(_identify, last.rows))
    are_joined = all(
        2 * len(ours.intersection(map(_identify, view.rows))) > len(ours) for view in views
    )
    count = len(last.signature.schema.grid) if last.signature else 0
    has_moved = not scroll.is_wheeled or any(view.contents != page.contents for view in views)
    is_whole = are_joined and has_moved and len(views) < _MOST_STEPS
    is_whole = is_whole and count >= page.declared_columns
    log.debug("Read %d columns in %d views", count, len(views))
    rows = [replace(row, values=cells[_identify(row)]) for row in last.rows]
    columns = {column.name: column for view in (last, *views) for column in view.columns}
    return replace(
        last,
        rows=rows,
        columns=list(columns.values()),
        collapsed=[name for name in last.collapsed if all(name in v.collapsed for v in views)],
        busy=any(view.busy for view in views),
        unread=[] if is_whole else last.unread,
    )


def reuse_sweep(swept: ListPage, page: ListPage) -> ListPage | None:
    """The page with the cells that the last sweep found, if it still shows the same rows."""
    if not swept.across or swept.busy != page.busy or len(swept.rows) != len(page.rows):
        return None
    pairs = list(zip(swept.rows, page.rows, strict=True))
    if any(_identify(a) != _identify(b) or a.values | b.values != a.values for a, b in pairs):
        return None
    rows = [replace(new, values=old.values) for old, new in pairs]
    known = {name: getattr(swept, name) for name in ("columns", "signature", "unread", "collapsed")}
    return replace(page, rows=rows, **known)


def _merge(known: Row, values: Row, placed: set[str]) -> None:
    """A cell that has slid partly under a frozen column shows less than it has.

    The fields in `placed` were read in an earlier view, by lines that may now take another column.
    """
    for name, value in values.items():
        old, new = cell_text(known.get(name)), cell_text(value)
        if (bool(old) and old in new) if name in placed else len(new) >= len(old):
            known[name] = value


def _identify(row: SeenRow) -> object:
    return row.keys.get(ROW_INDEX) or round(row.top)
