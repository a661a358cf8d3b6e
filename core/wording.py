"""Small helpers for messages."""

import re

_CONTROLS = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f]")


def printable(text: str) -> str:
    """The text without the control characters that a terminal would obey."""
    return _CONTROLS.sub("\ufffd", text)


def counted(number: int, thing: str, things: str = "") -> str:
    """
    >>> counted(1, "record"), counted(1200, "match", "matches")
    ('1 record', '1,200 matches')
    """
    return f"{number:,} {thing if number == 1 else things or f'{thing}s'}"
