"""Answers that are fetched before the page asks for them, and handed to it when it does."""

import json
from collections.abc import Callable
from concurrent.futures import Future
from functools import partial
from typing import NamedTuple

import resources
from core.page.network import DataRequest
from gui.browser.devtools import Json
from gui.browser.network import PREFETCH_MARK, NetworkLog, own_headers

_OF_THE_WIRE = ("content-encoding", "content-length", "transfer-encoding")


class _Ahead(NamedTuple):
    headers: dict[str, str]  # of the request
    reply: Future[str]


class Prefetcher:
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
        self._ahead[url] = _Ahead(like.sent_headers, reply)

    def forget(self) -> None:
        self._ahead = {}

    def serve(self, paused: Json) -> None:
        """Any other request goes on to the server, as does one whose answer did not come."""
        request = paused["request"]
        ahead, sent = self._ahead.get(request["url"]), request["headers"]
        is_ours = request.get("urlFragment") == PREFETCH_MARK
        if not ahead or is_ours or request["method"] != "GET" or ahead.headers != own_headers(sent):
            self._send("Fetch.continueRequest", requestId=paused["requestId"])
        else:
            self._ahead.pop(request["url"], None)
            ahead.reply.add_done_callback(partial(self._fulfil, paused))

    def _fulfil(self, paused: Json, reply: Future[str]) -> None:
        result = {} if reply.exception() else json.loads(reply.result())["result"]
        if not (answer := result.get("value")):
            self._send("Fetch.continueRequest", requestId=paused["requestId"])
            return
        self._network.note_time(paused.get("networkId", ""), answer["seconds"])
        headers = answer["headers"].items()
        self._send(
            "Fetch.fulfillRequest",
            requestId=paused["requestId"],
            responseCode=answer["status"],
            responseHeaders=[{"name": k, "value": v} for k, v in headers if k not in _OF_THE_WIRE],
            body=answer["body"],
        )
