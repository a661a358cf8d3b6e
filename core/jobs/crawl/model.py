"""Links, and what became of the URLs that they lead to."""

from typing import Literal, NamedTuple

from msgspec import Struct

# "listed" is a page that a sitemap names, and "sitemap" a sitemap itself. An "action" may change
# something; a "form" is for another method than GET, unless a plain link leads there too.
Via = Literal["link", "resource", "redirect", "listed", "sitemap", "action", "form"]
UNSAFE: tuple[Via, ...] = ("action", "form")

# Only "broken" is known to be dead: "blocked", "throttled" and "failed" may work for a person.
Result = Literal["queued", "ok", "redirect", "broken", "blocked", "throttled", "failed", "skipped"]
UNCHECKED: tuple[Result, ...] = ("blocked", "throttled", "failed")

PAGE_TYPES = ("text/html", "application/xhtml+xml")

# The depth of what only a sitemap leads to. It is fetched last, and reported without a depth.
UNLINKED = 1_000_000


class Link(NamedTuple):
    url: str
    via: Via
    text: str = ""


class Outcome(Struct, gc=False):
    result: Result
    status: int | None = None
    type: str = ""
    size: int | None = None
    title: str = ""
    redirect: str = ""
    reason: str = ""
    bounded: bool = False  # a limit kept the crawl from reading or following all of this URL


class Entry(Struct, gc=False):
    """One URL of a crawl, and how the crawl came to it."""

    id: int
    url: str
    depth: int
    role: Via  # never "redirect": a redirect hands its own role on
    trusted: bool  # named by the user or by a private host, so it may be private itself
    redirects: int  # in a row, on the way here
    calendar_steps: int  # in a row, on the way here
    outcome: Outcome
