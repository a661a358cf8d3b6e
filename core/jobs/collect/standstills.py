"""What the earlier lists of a run tell of whether a later one may still grow."""

from collections import defaultdict
from urllib.parse import urlsplit

from core.jobs.collect.list_page import ListPage

_ENOUGH = 3  # lists, so that it is no chance that they filled just one batch


class Standstills:
    """By site, the lengths of the lists that were given time to grow, and did not."""

    def __init__(self) -> None:
        self._lengths: dict[str, list[int]] = defaultdict(list)
        self._growing: set[str] = set()

    def note(self, page: ListPage, has_grown: bool) -> None:
        if has_grown:
            self._growing.add(urlsplit(page.url).netloc)
        else:
            self._lengths[urlsplit(page.url).netloc].append(len(page.rows))

    def vouch_for(self, page: ListPage) -> bool:
        """Whether several were at least as long, on a site where none has ever grown."""
        site = urlsplit(page.url).netloc
        as_long = sum(length >= len(page.rows) for length in self._lengths[site])
        return as_long >= _ENOUGH and site not in self._growing
