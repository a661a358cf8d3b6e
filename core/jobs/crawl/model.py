"""Links, and what became of the URLs that they lead to."""

from collections.abc import Mapping, Sequence, Set
from typing import TYPE_CHECKING, Literal, NamedTuple

from msgspec import Struct

from core.export.report.model import Picture
from core.table.table import Column

if TYPE_CHECKING:
    from core.jobs.crawl.markup import Markup

# "listed" is a page that a sitemap names, and "sitemap" a sitemap itself. An "action" may change
# something; a "form" is for another method than GET, unless a plain link leads there too.
Via = Literal["link", "resource", "redirect", "listed", "sitemap", "action", "form", "nofollow"]
UNSAFE: tuple[Via, ...] = ("action", "form")

# Only "broken" is known to be dead: "blocked", "throttled" and "failed" may work for a person.
Result = Literal["queued", "ok", "redirect", "broken", "blocked", "throttled", "failed", "skipped"]
UNCHECKED: tuple[Result, ...] = ("blocked", "throttled", "failed")

LANGUAGE = ""  # as a key in a stored record, where no column has this name
PAGE_TYPES = ("text/html", "application/xhtml+xml")

# The depth of what only a sitemap leads to. It is fetched last, and reported without a depth.
UNLINKED = 1_000_000


class Link(NamedTuple):
    url: str
    via: Via
    text: str = ""


class Document(NamedTuple):
    links: list[Link]
    title: str = ""
    scripted: bool = False
    heading: str = ""
    canonical: str = ""
    ids: Set[str] = frozenset()  # the places that a fragment can name
    fragments: Mapping[str, Set[str]] = {}  # those that its links name, by URL
    markup: "Markup | None" = None  # of a page
    lines: Sequence[str] = ()  # of a rendered page

    def read_source_lines(self, is_main: bool = False) -> list[str]:
        return self.markup.read_lines(is_main) if self.markup else []


class RenderedPage(NamedTuple):
    document: Document
    texts: Sequence[
        tuple[str, str, str]
    ] = ()  # each with why it is hidden and its selector, if it is
    records: Sequence[str] = ()  # as JSON, each with the page's language under LANGUAGE
    columns: Sequence[Column] = ()  # of all records so far
    warning: str = ""
    notice: str = ""  # with which it says that it does not exist
    pictures: Mapping[str, Picture] = {}  # by `Finding.identity`
    screen: bytes = b""  # for the localisation check


class FetchResult(Struct, gc=False):
    result: Result
    status: int | None = None
    type: str = ""
    size: int | None = None
    title: str = ""
    redirect: str = ""
    reason: str = ""
    bounded: bool = False  # a limit kept the crawl from reading or following all of this URL
    same_as: str = ""  # the URL that this one is a variant of, or that its page calls canonical
    mark: Literal["", "soft 404", "sampled"] = ""

    def cut_short(self, reason: str) -> None:
        self.bounded, self.reason = True, reason

    def reject(self, how: str) -> None:
        """The status says that all is well, but there is no such page."""
        self.result, self.mark, self.reason = "broken", "soft 404", how


class Visit(NamedTuple):
    outcome: FetchResult
    document: Document = Document([])
    private: bool = False  # it came from a private address


class Entry(Struct, gc=False):
    """One URL of a crawl, and how the crawl came to it."""

    id: int
    url: str
    depth: int
    role: Via  # never "redirect": a redirect hands its own role on
    trusted: bool  # named by the user or by a private host, so it may be private itself
    redirects: int  # in a row, on the way here
    calendar_steps: int  # in a row, on the way here
    outcome: FetchResult
