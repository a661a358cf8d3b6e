"""The requests that a page makes for its own data."""

from msgspec import Struct


class DataRequest(Struct, frozen=True):
    """A fetch, an XHR or a frame's document. It may hold secrets: never store or show it."""

    id: str
    method: str
    url: str
    post_data: str = ""
    sent_headers: dict[str, str] = {}  # those that the page's script has set, in lower case
    status: int | None = None
    headers: dict[str, str] = {}  # of the answer, in lower case
    sets_cookie: bool = False
    seconds: float = 0  # until the answer began
    is_done: bool = False
    network_error: str = ""
    is_cancelled: bool = False  # by the page itself

    @property
    def has_failed(self) -> bool:
        return (self.status or 0) >= 400 or bool(self.network_error and not self.is_cancelled)
