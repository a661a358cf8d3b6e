"""The DevTools protocol without a port: through a hidden page that stands in for the inspector."""

import json
import re
from collections.abc import Callable
from concurrent.futures import Future
from itertools import count
from typing import Any

from PySide6.QtWebEngineCore import (
    QWebEnginePage,
    QWebEngineUrlRequestInfo,
    QWebEngineUrlRequestInterceptor,
)

import resources
from core.errors import PageError
from gui.browser.dispatch import Dispatcher
from gui.browser.faults import error_for

Json = dict[str, Any]
_REPLY = re.compile(r'\{"id":(\d+),"(result|error)":')


class ProtocolError(PageError):
    """Chromium refused a request, usually because its node or document has gone."""


class _NoFrontEnd(QWebEngineUrlRequestInterceptor):
    """A running front end would freeze the inspected page at every `debugger` statement."""

    def interceptRequest(self, info: QWebEngineUrlRequestInfo) -> None:
        info.block(not info.requestUrl().path().endswith(".html"))


class DevTools(QWebEnginePage):
    def __init__(self, inspected: QWebEnginePage, on_event: Callable[[str, Json], None]) -> None:
        super().__init__(inspected.profile(), inspected)
        self._on_event = on_event
        self._dispatcher = Dispatcher(self)
        self._ids = count(1)
        self._waiting: dict[int, Future[str]] = {}
        self._early: list[str] | None = []  # requests made before the bridge has loaded
        self._blocker = _NoFrontEnd(self)  # Qt does not keep it alive
        self.setUrlRequestInterceptor(self._blocker)
        self.loadFinished.connect(self._connect)
        inspected.setDevToolsPage(self)

    def request(self, method: str, params: Json) -> Future[str]:
        """Send a request from any thread. Its result comes as unparsed JSON."""
        number = next(self._ids)
        reply = self._waiting[number] = Future()
        message = json.dumps({"id": number, "method": method, "params": params})
        self._dispatcher.post(lambda: self._send(message))
        return reply

    def fail_all(self, reason: str) -> None:
        while self._waiting:
            self._waiting.popitem()[1].set_exception(error_for(reason))

    def javaScriptConsoleMessage(
        self, level: QWebEnginePage.JavaScriptConsoleMessageLevel, text: str, line: int, source: str
    ) -> None:
        if text.startswith('{"method"'):
            event = json.loads(text)
            self._on_event(event["method"], event.get("params", {}))
        elif (head := _REPLY.match(text)) and (reply := self._waiting.pop(int(head[1]), None)):
            body = text[head.end() : -1]
            if head[2] == "result":
                reply.set_result(body)
            else:
                reply.set_exception(ProtocolError(json.loads(body)["message"]))

    def _connect(self) -> None:
        self.runJavaScript(resources.script("bridge"))
        early, self._early = self._early or [], None
        for message in early:
            self._send(message)

    def _send(self, message: str) -> None:
        if self._early is None:
            self.runJavaScript(f"send({message})")
        else:
            self._early.append(message)
