"""What the user decides about a crawl."""

from msgspec import Struct

from core.page.settings import BrowserSettings

MAX_CONCURRENCY = 64
MAX_CRAWL_DELAY = 30  # seconds; robots.txt gets no more


class CrawlOptions(Struct, frozen=True):
    url: str
    subdomains: bool = False
    prefix: str = ""  # of the path
    include: tuple[str, ...] = ()  # regular expressions, searched for in the whole URL
    exclude: tuple[str, ...] = ()
    allow: tuple[str, ...] = ()  # for the URLs that look like actions, but are not
    depth: int | None = None
    limit: int = 500_000  # URLs to fetch
    time_limit: float | None = None  # seconds for one sitting
    sample: bool = True  # whether to leave out variants, and families that show nothing new
    nofollow: bool = False  # whether to heed it
    check_foreign: bool = False
    robots: bool = True
    login: bool = False  # whether to use the logins made in the window
    concurrency: int = 3
    delay: float | None = None  # seconds between two requests to one host; None to follow it
    timeout: float = 30.0
    render: bool = False
    functions: str = ""  # the user's file of functions for the recipe
    recipe_pages: str = ""  # a regular expression for the pages that a recipe applies to
    strings: tuple[str, ...] = ()  # string tables, and folders of them
    browser: BrowserSettings = BrowserSettings()
