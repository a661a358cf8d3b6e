"""The JSON that a page has fetched, kept within bounds so that a capture can carry it."""

import re

from msgspec.structs import replace

from core.logs import mask_secrets
from core.page.capture import Capture
from core.page.snapshot import Response
from core.page.tab import Tab

MAX_CHARACTERS = 12_000_000  # of all answers together; the latest are kept
_JSON = re.compile(r"\s*(?:\)\]\}',?|while ?\(1\);|for ?\(;;\);)?\s*(?=[{\[])")  # behind any guard


class ResponseReader:
    """It asks the tab for each answer once."""

    def __init__(self, tab: Tab) -> None:
        self._tab = tab
        self._known: dict[str, Response | None] = {}

    def attach(self, capture: Capture) -> Capture:
        return replace(capture, responses=self.read())

    def read(self) -> tuple[Response, ...]:
        known, self._known, room = self._known, {}, MAX_CHARACTERS
        for request in reversed(self._tab.data_requests()):
            if request.has_failed or not request.is_done or room <= 0:
                continue
            if request.id not in known:
                body = self._tab.read_body(request) or ""
                start = _JSON.match(body)
                summary = f"{request.method} {mask_secrets(request.url)}"
                known[request.id] = Response(summary, body[start.end() :]) if start else None
            response = self._known[request.id] = known[request.id]
            room -= len(response.body) if response else 0
        return tuple(filter(None, reversed(self._known.values())))
