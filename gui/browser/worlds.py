"""Calling Pagelens's page scripts, which live in an isolated world in each frame."""

import json
from contextlib import suppress
from threading import RLock
from typing import Any

import resources
from gui.browser.connection import Connection
from gui.browser.devtools import Json, ProtocolError

_NO_CONTEXT = "Cannot find context"


class _Replaced(ProtocolError):
    """A new document came before the call did, so the call has not run."""


class Worlds:
    def __init__(self, connection: Connection, scripts: tuple[str, ...]) -> None:
        self._connection = connection
        self._source = "\n".join([*map(resources.script, scripts), "null"])
        self._contexts: dict[tuple[str, str], int] = {}  # by frame and document
        self._as_of = -1  # so many changes of frames
        # Held by whoever changes the page, and by a capture, which must see no such change.
        self.turn = RLock()

    def contexts(self, deadline: float) -> list[int]:
        """One for each frame, the top one first."""
        changes, (number, document) = (
            self._connection.frame_changes,
            self._connection.last_navigation,
        )
        # The news of a document often comes just after the tree that has it was asked for.
        is_old_news = 0 < changes == number == self._as_of + 1 and document in self._contexts
        if (changes == self._as_of or is_old_news) and self._contexts:
            return list(self._contexts.values())
        pending = [self._connection.call("Page.getFrameTree", deadline)["frameTree"]]
        self._connection.main_frame = pending[0]["frame"]["id"]
        contexts: dict[tuple[str, str], int] = {}
        for tree in pending:
            pending += tree.get("childFrames", [])
            key = tree["frame"]["id"], tree["frame"]["loaderId"]
            try:
                contexts[key] = self._contexts.get(key) or self._create(key[0], deadline)
            except ProtocolError:
                changes = -1  # that frame may yet be reached
                if not contexts:
                    raise
        self._contexts, self._as_of = contexts, changes
        return list(contexts.values())

    def forget(self) -> None:
        self._as_of = -1

    def call_everywhere(
        self, function: str, deadline: float, *args: object, nodes: bool = False
    ) -> list[Any]:
        """The results of `pagelens.function(*args)` from every frame that is still there.

        With `nodes`, they come in the protocol's deep form, in which nodes have their handles.
        """
        form: Json = {"returnByValue": True}
        if nodes:
            limits = {"maxNodeDepth": 0}
            form = {
                "serializationOptions": {"serialization": "deep", "additionalParameters": limits}
            }
        with suppress(_Replaced):
            return self._evaluate(_call(function, args), form, deadline)
        return self._evaluate(_call(function, args), form, deadline)

    def tell_everywhere(self, function: str, *args: object) -> None:
        """For putting things back: it waits for nothing, so it also works after a stop."""
        for context in list(self._contexts.values()):
            self._connection.send(
                "Runtime.evaluate", expression=_call(function, args), contextId=context
            )

    def call_on(self, handle: int, function: str, deadline: float, *args: object) -> Any:
        """The result of `pagelens.function(node, *args)`, in the frame that holds the node."""
        context, node = self.find(handle, self.contexts(deadline), deadline)
        return self.call_with(context, function, deadline, [node], *args)

    def find(self, handle: int, contexts: list[int], deadline: float) -> tuple[int, str]:
        """The context of the frame that holds a node, and a reference to the node there."""
        for context in contexts:
            with suppress(ProtocolError):
                node = self.resolve(handle, context, deadline)
                if len(contexts) == 1 or self.call_with(context, "owns", deadline, [node]):
                    return context, node
        raise ProtocolError("That part of the page has gone.")

    def resolve(self, handle: int, context: int, deadline: float) -> str:
        found = self._connection.call(
            "DOM.resolveNode", deadline, backendNodeId=handle, executionContextId=context
        )
        if "objectId" not in found["object"]:
            raise ProtocolError("The node is in another frame.")
        return str(found["object"]["objectId"])

    def call_with(
        self, context: int, function: str, deadline: float, nodes: list[str], *args: object
    ) -> Any:
        with self.turn:
            reply = self._connection.call(
                "Runtime.callFunctionOn",
                deadline,
                executionContextId=context,
                functionDeclaration=f"(...args) => pagelens.{function}(...args)",
                arguments=[{"objectId": node} for node in nodes] + [{"value": arg} for arg in args],
                returnByValue=True,
            )
        return _value(reply)

    def _evaluate(self, expression: str, form: Json, deadline: float) -> list[Any]:
        replies = [
            self._connection.send(
                "Runtime.evaluate",
                expression=expression,
                contextId=context,
                awaitPromise=True,
                **form,
            )
            for context in self.contexts(deadline)
        ]
        results = []
        for reply in replies:
            try:
                results.append(_value(json.loads(self._connection.wait(reply, deadline))))
            except ProtocolError as error:
                self._contexts = {}
                if not results:
                    raise _Replaced(str(error)) if _NO_CONTEXT in str(error) else error from None
        return results

    def _create(self, frame: str, deadline: float) -> int:
        world = self._connection.call(
            "Page.createIsolatedWorld", deadline, frameId=frame, worldName="pagelens"
        )
        context: int = world["executionContextId"]
        self._connection.send("Runtime.evaluate", expression=self._source, contextId=context)
        return context


def _call(function: str, args: tuple[object, ...]) -> str:
    return f"pagelens.{function}(...{json.dumps(args)})"


def _value(reply: Json) -> Any:
    if problem := reply.get("exceptionDetails"):
        raise ProtocolError(problem.get("exception", {}).get("description", problem["text"]))
    return reply["result"].get("deepSerializedValue", reply["result"]).get("value")
