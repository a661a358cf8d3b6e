"""What the core needs of a browser. `gui/browser/` implements it."""

from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager
from threading import Event
from typing import NamedTuple, Protocol, TypeVar

from msgspec import Struct

from core.page.capture import Capture
from core.page.controls import PageControl, Role
from core.page.geometry import Box
from core.page.network import DataRequest
from core.page.settings import BrowserSettings

T = TypeVar("T")
VIEWPORTS = {"desktop": (1280, 800), "tablet": (820, 1180), "phone": (390, 844)}
# How the names begin of the activities that a page may not need to be waited for.
PICTURES, LONG_TIMER = "pictures", "a timer of"


class TabOptions(Struct, frozen=True):
    width: int = 1280
    height: int = 800
    timeout: float = 30.0  # seconds for any one step
    online: bool = False  # whether a saved page may use the network
    permits: Callable[[str, str], bool] | None = None  # asked about each request's method and URL
    settings: BrowserSettings = BrowserSettings()


class Scroll(Struct, frozen=True, gc=False):
    """Of an element or a frame's document, by so many pixels."""

    handle: int
    across: float
    down: float


class PixelProbe(Struct, frozen=True, gc=False):
    """A line or word that only rendered pixels can show to be legible."""

    box: Box
    covered: bool  # by something that may have a pattern or words of its own
    scroll: Scroll | None = None  # that brings it out of its pane, and to the box


class Likeness(NamedTuple):
    path: str  # a CSS selector of tags
    text: str  # without digits


class Tab(Protocol):
    """Blocking calls for any thread but Qt's own. Each has a deadline.

    A fault of the page raises PageError and leaves the tab usable; a stop raises Cancelled.
    """

    def open(self, url: str, referrer: str = "") -> None:
        """Load a page and wait until it is ready."""

    def settle(self, patience: float = ...) -> None:
        """Wait until no navigation, request, change or timer of up to `patience` s is pending.

        It returns within a few frames on an idle page. Timers that keep re-arming themselves,
        as clocks do, are not waited for.
        """

    def has_work(self, patience: float) -> bool:
        """Whether `settle` would have anything to wait for."""

    def is_inert(self) -> bool:
        """Whether nothing is left that could change the page: no clock, socket, worker or frame."""

    def request(self, url: str, referrer: str = "") -> Callable[[], None]:
        """Go to an address. The result waits until its document has begun to arrive."""

    def find_referrer(self, url: str) -> str:
        """The page's address, if it links to that one and another tab could follow for it."""

    def prefetch(self, url: str, like: DataRequest) -> None:
        """GET that address as the page did the other. It gets the answer if it asks in that way."""

    def has_prefetched(self, url: str) -> bool:
        """Whether that answer has been asked for, and the page has not taken it yet."""

    def forget_prefetched(self) -> None: ...

    def glance(self, excused: tuple[str, ...]) -> int:
        """As `settle`, but not for a quiet spell, nor for activities whose names begin so.

        The result is another number whenever the page has changed.
        """

    def skip_pictures(self, skip: bool) -> None:
        """Also fonts and media. When that ends, `settle` waits for the pictures that were left."""

    def capture(self) -> Capture:
        """The page as it is now. Cheap to send to another process; `.snapshot()` parses it."""

    def click(self, handle: int) -> None:
        """Click the node with this `Node.handle`, whatever lies over it."""

    def submit(self, handle: int, text: str) -> None:
        """Type a text over that of a field, and press Enter."""

    def type(self, handle: int, text: str) -> str:
        """Type a text over that of a field. Returns what the field then holds."""

    def press_enter(self, handle: int) -> None:
        """In a field."""

    def list_controls(self, roles: Sequence[Role]) -> list[PageControl]:
        """Those of all frames, shown or not."""

    def scroll(self, handle: int, screens: float, sideways: bool = False) -> bool:
        """Scroll an element or a document onward by so many of its sizes; True if it moved."""

    def describe(self, handle: int) -> Likeness:
        """What finds an element of the top document again, even once it has been drawn anew."""

    def find_like(self, likeness: Likeness) -> tuple[int, int | None]:
        """How many elements have that path, and the first usable one that has the text too."""

    def document_request(self) -> DataRequest:
        """The one that brought the page itself."""

    def data_requests(self) -> list[DataRequest]:
        """The latest few hundred of this document, oldest first."""

    def read_body(self, request: DataRequest) -> str | None:
        """The answer, unless it was too large or is too old to have been kept."""

    def show(self, handle: int) -> None:
        """Scroll whatever it takes to bring a node into view."""

    def picture(self, area: Box) -> bytes:
        """A PNG of that part of the page."""

    def pictures(self, areas: list[Box]) -> list[bytes]:
        """As `picture`, and far quicker for many small areas. One that is too large is empty."""

    def sweep(self, thorough: bool = False) -> None:
        """Scroll past what may appear only then; if `thorough`, past everything. `open` sweeps."""

    def ink(self, probes: list[PixelProbe]) -> list[int | None]:
        """For each, how far its text stands out in rendered pixels: 0 to 255, or None."""

    def lay_out(self, handles: list[int]) -> None:
        """Have these elements render what they skip while they are off screen."""

    def light_children(self, hosts: list[int]) -> list[dict[int, str]]:
        """For each shadow host, the text of each of its own children, by handle."""


class Browser(Protocol):
    stopping: Event  # set on Ctrl+C or Stop

    def tab(self, options: TabOptions) -> AbstractContextManager[Tab]: ...


class Launcher(Protocol):
    """Runs a job with a browser that needs no display. Call it once, from the main thread.

    With `profile`, the browser has the logins made in the window. Without `network`, it can
    reach no host at all.
    """

    def __call__(
        self, job: Callable[[Browser], T], profile: bool = False, network: bool = True
    ) -> T: ...
