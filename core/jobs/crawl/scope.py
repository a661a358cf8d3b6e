"""Which URLs a crawl may fetch, and why it leaves the others."""

from collections.abc import Callable, Sequence
from urllib.parse import unquote

from core.errors import BadInput
from core.jobs.crawl.model import UNLINKED, Entry
from core.jobs.crawl.options import CrawlOptions
from core.net.urls import WEB, host_of, path_of

FOREIGN = "on another site"

_PATTERN_SECONDS = 1.0


def compile_patterns(patterns: Sequence[str]) -> Callable[[str], bool]:
    """A test for whether a URL, as sent or as shown, holds any of the user's patterns."""
    if not patterns:
        return lambda _: False
    import regex

    compiled = []
    for pattern in patterns:
        try:
            compiled.append(regex.compile(pattern))
        except regex.error as error:
            raise BadInput(f"{pattern} is not a regular expression: {error}.") from error

    def matches(url: str) -> bool:
        spellings = {url, unquote(url)}
        try:
            return any(p.search(s, timeout=_PATTERN_SECONDS) for p in compiled for s in spellings)
        except TimeoutError as error:
            raise BadInput(f"A pattern takes too long on {url}. Simplify it.") from error

    return matches


class Scope:
    def __init__(self, options: CrawlOptions) -> None:
        self._options = options
        self._prefix = "/" + unquote(options.prefix).lstrip("/")
        self._included = compile_patterns(options.include)
        self.is_excluded = compile_patterns(options.exclude)
        self.is_allowed = compile_patterns(options.allow)
        self.move_to(options.url)

    def move_to(self, url: str) -> None:
        """The start address redirects there, so that host is the site too."""
        self._hosts = {host_of(start) for start in (self._options.url, url)}
        self._domains = tuple(f".{host.removeprefix('www.')}" for host in self._hosts)

    def is_own(self, url: str) -> bool:
        host = host_of(url)
        return host in self._hosts or (
            self._options.subdomains and f".{host}".endswith(self._domains)
        )

    def is_inside(self, entry: Entry) -> bool:
        """A page outside the prefix is checked if a link leads there, but leads no further."""
        if not self._options.prefix or entry.depth == 0 or entry.role in ("resource", "sitemap"):
            return True
        return unquote(path_of(entry.url)).startswith(self._prefix)

    def skip_reason(self, entry: Entry) -> str:
        """Why the URL is not to be fetched, or "" if it is."""
        url, options = entry.url, self._options
        if not url.startswith(WEB):
            return "not a web address"
        if entry.depth == 0:
            return ""
        if self.is_excluded(url):
            return "matches an exclude pattern"
        if entry.role == "nofollow":
            return "marked nofollow"
        if not self.is_own(url):
            return "" if options.check_foreign else FOREIGN
        if entry.role in ("resource", "sitemap"):  # part of a page, wherever it is kept
            return ""
        if entry.role == "listed" and not self.is_inside(entry):
            return f"outside {self._prefix}"
        if options.include and not self._included(url):
            return "matches no include pattern"
        if options.depth is not None and entry.depth > options.depth:
            return "only in a sitemap" if entry.depth >= UNLINKED else "beyond the depth limit"
        return ""
