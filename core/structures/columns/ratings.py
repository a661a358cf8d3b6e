"""Ratings that are drawn as stars, and put into words only in an attribute."""

import re

from core.page.snapshot import Node

_SPOKEN = re.compile(
    r"\d(?:[.,]\d+)? ?(?:(?:out of|of|/|von|sur|de|van|su|av|z|из) ?(?:5|10)\b|star|stern|étoile)",
    re.IGNORECASE,
)
_NUMBERS = ("zero", "one", "two", "three", "four", "five")
_CLASS = re.compile(
    rf"(?:stars?|rating|rated)[-_ ]+({'|'.join(_NUMBERS)})\b"
    r"|(?:stars?|rating|rated)[-_]*([0-5](?:[-_]5)?)(?!\S)"
)


def rating_of(node: Node) -> str | None:
    attrs = node.attrs
    for name in ("aria-label", "title", "alt"):
        if 0 < len(words := attrs.get(name, "")) < 60 and _SPOKEN.search(words):
            return words.strip()
    if "data-rating" in attrs:
        return attrs["data-rating"].strip()
    names = attrs.get("class", "").lower()
    if ("star" in names or "rat" in names) and (found := _CLASS.search(names)):
        return str(_NUMBERS.index(found[1])) if found[1] else re.sub("[-_]", ".", found[2])
    return None
