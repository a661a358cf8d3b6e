"""Answers that are fetched before the page asks for them, and handed to it when it does."""

import json
from collections.abc import Callable
from concurrent.futures import Future
from dataclasses import dataclass
from functools import partial

import resources
from core.net.retry import BUSY
from core.page.network import DataRequest
from gui.browser.devtools import Json
from gui.browser.network import PREFETCH_MARK, NetworkLog, own_headers

_OF_THE_WIRE = ("content-encoding", "content-length", "transfer-encoding")


@dataclass
class _Ahead:
    reply: Future[str]
    sent: tuple[dict[str, str], str] | None = None  # its own headers and its cookies


class Prefetcher:
    """An answer that the page could not be given stays here, so that the job can give up."""

    def __init__(self, send: Callable[..., Future[str]], network: NetworkLog) -> None:
        self._send, self._network = send, network
        self._ahead: dict[str, _Ahead] = {}  # by address

    def __contains__(self, url: str) -> bool:
        return url in self._ahead

    def fetch(self, url: str, like: DataRequest, context: int) -> None:
        arguments = json.dumps([url + PREFETCH_MARK, like.sent_headers])
        reply = self._send(
            "Runtime.evaluate",
            expression=f"{resources.script('prefetch')}(...{arguments})",
            contextId=context,
            awaitPromise=True,
            returnByValue=True,
        )
        self._ahead[url] = _Ahead(reply)

    def forget(self) -> None:
        self._ahead = {}

    def serve(self, paused: Json) -> None:
        """Any request but the very same goes on to the server."""
        request = paused["request"]
        ahead, headers = self._ahead.get(request["url"]), request["headers"]
        sent = own_headers(headers), headers.get("Cookie", "")
        if ahead and request.get("urlFragment") == PREFETCH_MARK:
            ahead.sent = sent
        elif ahead and (request["method"], sent) == ("GET", ahead.sent):
            ahead.reply.add_done_callback(partial(self._fulfil, paused))
            return
        self._send("Fetch.continueRequest", requestId=paused["requestId"])

    def _fulfil(self, paused: Json, reply: Future[str]) -> None:
        """A refusal may be of a request that came too early. A plea for a rest is passed on."""
        result = {} if reply.exception() else json.loads(reply.result())["result"]
        if not (answer := result.get("value")) or answer["status"] not in (200, *BUSY):
            self._send("Fetch.continueRequest", requestId=paused["requestId"])
            return
        self._ahead.pop(paused["request"]["url"], None)
        self._network.note_time(paused.get("networkId", ""), answer["seconds"])
        headers = answer["headers"].items()
        self._send(
            "Fetch.fulfillRequest",
            requestId=paused["requestId"],
            responseCode=answer["status"],
            responseHeaders=[{"name": k, "value": v} for k, v in headers if k not in _OF_THE_WIRE],
            body=answer["body"],
        )
