"""Decoding a page's JSON without the secrets in it."""

import json
import re
from typing import Any

_SECRET_KEY = re.compile(
    r"passw|passphrase|pwd|secret|token|csrf|xsrf|nonce|cookie|session|credential|authori[sz]ation"
    r"|(?:api|private|access).?key|\bjwt\b",
    re.IGNORECASE,
)


def _without_secrets(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    return {key: value for key, value in pairs if not is_secret(key, value)}


def is_secret(key: str, value: object) -> bool:
    """A list of sessions, or a count of tokens, is data."""
    return isinstance(value, str) and _SECRET_KEY.search(key) is not None


_DECODER = json.JSONDecoder(object_pairs_hook=_without_secrets, strict=False)


def decode_json(text: str, start: int = 0) -> tuple[Any, int]:
    """The value that begins there, and where it ends; None and the start if there is none."""
    try:
        return _DECODER.raw_decode(text, start)
    except (ValueError, RecursionError):
        return None, start
