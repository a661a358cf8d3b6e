"""Recording what the user does in a page, across its frames and navigations."""

from collections.abc import Callable

import msgspec

import resources
from core.recipes.steps import Step
from gui.browser.connection import Connection
from gui.browser.devtools import Json

_WORLD, _BINDING = "pagelens-recorder", "pagelensRecord"


class Recording:
    """Start and stop it on any thread but Qt's. `take` is called on Qt's.

    It gets None for what was left out because it belongs to a login.
    """

    def __init__(self, connection: Connection, take: Callable[[Step | None], object]) -> None:
        self._connection, self._take = connection, take
        self._script = ""

    def start(self, deadline: float) -> None:
        connection = self._connection
        connection.listeners["Runtime.bindingCalled"] = self._receive
        connection.call("Runtime.enable", deadline)  # or new documents would lack the binding
        connection.call("Runtime.addBinding", deadline, name=_BINDING, executionContextName=_WORLD)
        self._script = connection.call(
            "Page.addScriptToEvaluateOnNewDocument",
            deadline,
            source="\n".join(map(resources.script, ("page", "controls", "record"))),
            worldName=_WORLD,
            runImmediately=True,
        )["identifier"]

    def stop(self) -> None:
        connection = self._connection
        connection.listeners.pop("Runtime.bindingCalled", None)
        connection.send("Page.removeScriptToEvaluateOnNewDocument", identifier=self._script)
        connection.send("Runtime.removeBinding", name=_BINDING)
        connection.send("Runtime.disable")

    def _receive(self, event: Json) -> None:
        if event["name"] == _BINDING:
            self._take(msgspec.json.decode(event["payload"], type=Step | None))
