"""Which of a page's requests are its list's, and how those have fared.

An endpoint is the list's once an answer from it has held the rows that then appeared. Until then,
any new request that is not plainly about something else is suspected of being one.
"""

import logging
import re
from collections import Counter
from collections.abc import Sequence
from urllib.parse import urlsplit

from core.errors import ErrorKind, PageError
from core.jobs.collect.payload import JsonPath, Payload, find_items, read_payload
from core.net.retry import http_error
from core.net.urls import continue_series
from core.page.network import DataRequest
from core.page.tab import Tab
from core.semantics.lexicon import compile_words
from core.semantics.markup import split_words
from core.semantics.urls import site_of
from core.table.table import Row

# A parameter that asks for a batch after the first.
_LATER_BATCH = re.compile(
    r"""(?:^|[?&"{,])\W?(?:p|pg|paged?|page_?(?:no|num\w*|index|token)|offset|start\w*|skip|from"""
    r"""|after|before|\w*cursor|max_id)\W?[=:]\s?"?(?![01]\b|null|["&]|$)|/page/(?!1\b)\d""",
    re.IGNORECASE,
)
_TRACKING = compile_words(
    "analytic* collect track* beacon pixel metric* telemetry ping stats ad ads"
)
# These are about something else too, unless they are what the list is of.
_CHATTER = compile_words(
    "log event* error* report poll* notification* heartbeat socket presence consent session cart"
)
_CACHE_BUSTER = re.compile(
    r"""\b(?:_|t|ts|r|rnd|rand|draw|timestamp|nocache)"?[=:]"?[\w.]+|\b1\d{12}\b"""
)
_IDENTIFIER = re.compile(r"(?<=/)[^/]*\d[^/]*|(?<=/)[\w=-]{20,}")
_OPERATION = re.compile(r"""operationName\W+(\w+)""")
_ANSWERS_TRIED = 10
_ROWS_SAMPLED = 7
log = logging.getLogger(__name__)


class Traffic:
    def __init__(self, tab: Tab, url: str) -> None:
        self._tab, self._url = tab, url
        self._endpoints: dict[str, JsonPath] = {}  # the list's, each with where its items are
        self._background: set[str] = set()  # the others
        self._earlier: set[str] = set()  # the requests from before the last move
        self._shown: set[str] = set()  # those from before the last new rows
        self._samples: list[list[str]] = []  # of those rows
        self._reported: set[str] = set()  # failed requests, by identity
        self._excused: set[str] = set()  # the same, and their endpoints unless they are the list's
        self._payloads: dict[str, Payload] = {}
        self.is_served_whole = False  # the first rows stood in the document as it was sent

    @property
    def feeds_list(self) -> bool:
        return bool(self._endpoints)

    def start_move(self) -> None:
        self._earlier = {request.id for request in self._tab.data_requests()}
        self._payloads = {key: p for key, p in self._payloads.items() if key in self._earlier}

    def learn(self, rows: Sequence[Row]) -> None:
        """These rows have just come, and the page is whole."""
        requests, samples = self._tab.data_requests(), _sample_texts(rows)
        if samples and not self._samples:
            document = self._tab.read_body(self._tab.document_request()) or ""
            self.is_served_whole = find_items(document, samples) is not None
        self._shown, self._samples = {one.id for one in requests}, samples
        answered = [one for one in requests if one.is_done and not one.has_failed]
        if samples and not any(map(self._is_known, self._since_move(answered))):
            for request in answered[: -_ANSWERS_TRIED - 1 : -1]:
                if (path := find_items(self._tab.read_body(request) or "", samples)) is not None:
                    log.info("The rows come from %s", _endpoint(request))
                    self._endpoints[_endpoint(request)] = path
                    self._payloads.clear()
                    break
        self._background |= set(map(_endpoint, requests))

    def note_shown(self) -> None:
        """The rows of all answers so far have come, though they have not been read."""
        self._shown = {one.id for one in self._tab.data_requests()}

    def foretell(self) -> tuple[DataRequest, str] | None:
        """The last request for rows and the address of the next, if a page's number counts up."""
        last = self._list_requests()[-3:]
        are_plain = all((one.method, one.status) == ("GET", 200) for one in last)
        # A cookie may hold the place, and an answer that came early would move it on.
        if len(last) < 3 or not are_plain or any(one.sets_cookie for one in last):
            return None
        first, second, third = (one.url for one in last)
        # Any other number may only count requests, while the server keeps the place.
        changed = set(re.split("[?&]", third)) - set(re.split("[?&]", second))
        is_paging = continue_series(first, second) == third and _LATER_BATCH.search(min(changed))
        return (last[2], continue_series(second, third)) if is_paging else None

    def answer_time(self) -> float:
        """That of the last move's slowest request for rows; 0 without any."""
        return max((one.seconds for one in self._since_move(self._list_requests())), default=0)

    def is_waiting(self, surely: bool = False) -> bool:
        """Whether rows may be on their way; with `surely`, whether they are."""
        waiting = (
            one for one in self._tab.data_requests() if not one.is_done and self._is_suspected(one)
        )
        return any(not surely or self._is_known(one) or _asks_for_more(one) for one in waiting)

    def find_failure(self, surely: bool = False) -> tuple[DataRequest, PageError] | None:
        """A request for rows that failed, and has not been made good by its like since."""
        latest = {
            _identity(one): one for one in self._tab.data_requests() if self._is_suspected(one)
        }
        for identity, request in latest.items():
            is_known = self._is_known(request)
            if identity in self._excused or (surely and not is_known):
                continue
            if not (error := self._error_of(request)):
                continue
            # Of other requests, only a new one counts, and not for being absent.
            is_new = request.id not in self._earlier or identity in self._reported
            if is_known or _asks_for_more(request) or (is_new and not error.is_absence):
                self._reported.add(identity)
                return request, error
        return None

    def was_cancelled(self) -> bool:
        """Whether the page itself gave up on its last request for rows."""
        return any(one.is_cancelled for one in self._list_requests()[-1:])

    def has_unshown_rows(self) -> bool:
        """Whether an answer has come since the last new rows, with others than those."""
        later = [
            one
            for one in self._list_requests()
            if one.id not in self._shown and self._is_known(one)
        ]
        return bool(self._samples) and any(
            self._payload(one).has_items
            and find_items(self._tab.read_body(one) or "", self._samples) is None
            for one in later
            if one.is_done and not one.has_failed
        )

    def excuse(self, request: DataRequest) -> None:
        self._excused |= {_identity(request), _endpoint(request)}

    def last_payload(self, of_this_move: bool = False) -> Payload | None:
        requests = self._list_requests()[-1:]
        for request in self._since_move(requests) if of_this_move else requests:
            if request.is_done and not (request.has_failed or request.is_cancelled):
                return self._payload(request)
        return None

    def _list_requests(self) -> list[DataRequest]:
        requests = self._tab.data_requests()
        if self._endpoints:
            return list(filter(self._is_known, requests))
        return [
            one
            for one in self._since_move(requests)
            if self._is_suspected(one) and _asks_for_more(one)
        ]

    def _since_move(self, requests: list[DataRequest]) -> list[DataRequest]:
        return [request for request in requests if request.id not in self._earlier]

    def _is_known(self, request: DataRequest) -> bool:
        return _endpoint(request) in self._endpoints

    def _is_suspected(self, request: DataRequest) -> bool:
        if self._is_known(request):
            return True
        endpoint = _endpoint(request)
        words = " ".join(split_words(endpoint))
        if endpoint in self._excused or _TRACKING.search(words) or request.url[:4] != "http":
            return False
        is_near = self._url.startswith("http") and site_of(request.url) == site_of(self._url)
        if _asks_for_more(request):
            return not _CHATTER.search(words) or (is_near and request.method == "GET")
        return is_near and not (_CHATTER.search(words) or endpoint in self._background)

    def _error_of(self, request: DataRequest) -> PageError | None:
        if (request.status or 0) >= 400:
            return http_error(request.status or 0, request.headers.get("retry-after", ""))
        if request.has_failed:
            return PageError("The request for more rows got no answer.", ErrorKind.NETWORK)
        is_readable = request.is_done and (self._is_known(request) or _asks_for_more(request))
        return self._payload(request).error if is_readable else None

    def _payload(self, request: DataRequest) -> Payload:
        if request.id not in self._payloads:
            body = "" if request.status == 204 else self._tab.read_body(request)
            if body is None and request.headers.get("content-length") == "0":
                body = ""
            path = self._endpoints.get(_endpoint(request))
            self._payloads[request.id] = (
                Payload() if body is None else read_payload(body, request.headers, path)
            )
        return self._payloads[request.id]


def _endpoint(request: DataRequest) -> str:
    url = urlsplit(request.url)
    operation = _OPERATION.search(request.url + request.post_data)
    path = _IDENTIFIER.sub("*", url.path)
    return f"{request.method} {url.hostname}{path} {operation[1] if operation else ''}".strip()


def _identity(request: DataRequest) -> str:
    return _CACHE_BUSTER.sub("", f"{request.method} {request.url} {request.post_data}")


def _asks_for_more(request: DataRequest) -> bool:
    return bool(_LATER_BATCH.search(request.url) or _LATER_BATCH.search(request.post_data))


def _sample_texts(rows: Sequence[Row]) -> list[list[str]]:
    """For some of the rows, the texts that no other row has."""
    texts = [
        {v.casefold() for v in row.values() if isinstance(v, str) and len(v) > 3} for row in rows
    ]
    counts = Counter(text for own in texts for text in own)
    samples = [[text[:60] for text in own if counts[text] == 1] for own in texts]
    return list(filter(None, samples[:: len(samples) // _ROWS_SAMPLED + 1]))
