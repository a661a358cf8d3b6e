"""Typing as a person does, with real key events."""

from gui.browser.connection import Connection
from gui.browser.devtools import Json, ProtocolError
from gui.browser.worlds import Worlds

_ENTER = {"key": "Enter", "code": "Enter", "windowsVirtualKeyCode": 13}
_BACKSPACE = {"key": "Backspace", "code": "Backspace", "windowsVirtualKeyCode": 8}


def type_over(
    connection: Connection, worlds: Worlds, handle: int, text: str, deadline: float
) -> str:
    """Returns what the field then holds."""
    if worlds.call_on(handle, "takeKeys", deadline):
        _type(connection, text, deadline)
    else:
        worlds.call_on(handle, "fill", deadline, text)
    try:
        return str(worlds.call_on(handle, "readField", deadline))
    except ProtocolError:  # typing has led to another page
        return text


def _type(connection: Connection, text: str, deadline: float) -> None:
    """The text goes in at once, so a box that filters as one types never sees a part of it."""
    key = _key_for(text[-1]) if text else _BACKSPACE
    connection.call("Input.dispatchKeyEvent", deadline, type="rawKeyDown", **key)
    if text:
        connection.call("Input.insertText", deadline, text=text)
    connection.call("Input.dispatchKeyEvent", deadline, type="keyUp", **key)


def press_enter(connection: Connection, deadline: float) -> None:
    for key in ({"type": "keyDown", "text": "\r"}, {"type": "keyUp"}):
        connection.call("Input.dispatchKeyEvent", deadline, **key, **_ENTER)


def _key_for(char: str) -> Json:
    """The codes of other signs are those of keys such as Delete and the arrows."""
    is_plain = char.isascii() and char.isalnum()
    return {"key": char, "windowsVirtualKeyCode": ord(char.upper() if is_plain else "A")}
