"""What the user decides about a crawl."""

from msgspec import Struct

from core.page.settings import BrowserSettings

MAX_CONCURRENCY = 64


class CrawlOptions(Struct, frozen=True):
    url: str
    subdomains: bool = False
    prefix: str = ""  # of the path
    include: tuple[str, ...] = ()  # regular expressions, searched for in the whole URL
    exclude: tuple[str, ...] = ()
    allow: tuple[str, ...] = ()  # for the URLs that look like actions, but are not
    depth: int | None = None
    limit: int = 500_000  # URLs to fetch
    check_foreign: bool = False
    robots: bool = True
    login: bool = False  # whether to use the logins made in the window
    concurrency: int = 4
    delay: float = 0.1  # seconds between two requests to one host
    timeout: float = 30.0
    render: bool = False
    functions: str = ""  # the user's file of functions for the recipe
    recipe_pages: str = ""  # a regular expression for the pages that a recipe applies to
    browser: BrowserSettings = BrowserSettings()
