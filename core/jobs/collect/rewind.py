"""Going to the first page of a list that has opened on a later one."""

from collections.abc import Callable

from core.errors import PageError
from core.jobs.collect.list_page import ListPage
from core.jobs.collect.navigator import Navigator
from core.structures.pager.locate import Pager, PagingState

_MOST_STEPS = 200  # an agenda has no first page
_NO_START = "The list opens after its first page, and that could not be reached."


def rewind(navigator: Navigator, page: ListPage, check_limits: Callable[[], object]) -> ListPage:
    """The earliest page with rows that can be reached. It notes if that may not be the first."""
    seen = {page.contents}

    def press(pager: Pager, before: ListPage) -> ListPage:
        navigator.paging = PagingState(pager.number or 1, pager.signature)
        return navigator.press(
            pager, before, lambda new: bool(new.rows) and new.contents != before.contents
        )

    is_first = False
    while (back := page.paging.back) and len(seen) < _MOST_STEPS:
        check_limits()
        earlier = None
        try:
            earlier = press(back, page)
        except PageError as error:
            if page.paging.number > 1 or not (error.is_absence and navigator.may_go_back):
                raise
        if earlier and earlier.rows:
            page = earlier
            if is_first := page.contents in seen:  # Previous leads nowhere, or in a circle
                break
            seen.add(page.contents)
            continue
        # Some sites leave Previous switched on, and have an error or an empty page behind it.
        is_first, last_with_rows = not (earlier and earlier.paging.back), page.contents
        if earlier and earlier.paging.pagers:
            page = press(earlier.paging.pagers[0], earlier)
        else:
            page = navigator.open(page.url)
        is_first &= page.contents == last_with_rows
        break
    if page.paging.number > 1 or (page.paging.is_later_page and not is_first):
        navigator.recorder.note_gap(_NO_START)
    navigator.has_scrolled, navigator.has_guessed = True, False
    return page
