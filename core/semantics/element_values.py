"""What an element says, where that is not just its text."""

import re

from core.page.snapshot import Node
from core.text.page_text import PageText

_EDGES = re.compile(r"^(?:[|·•,;/›»)\]]|[-–—:.] |\s)+|(?:[|·•,;(\[]| [-–—/]|\s)+$")
_SPOKEN = re.compile(
    r"\d(?:[.,]\d+)? ?(?:(?:out of|of|/|von|sur|de|van|su|av|z|из) ?(?:5|10)\b|star|stern|étoile)",
    re.IGNORECASE,
)
_NUMBERS = ("zero", "one", "two", "three", "four", "five")
_CLASS = re.compile(
    rf"(?:stars?|rating|rated)[-_ ]+({'|'.join(_NUMBERS)})\b"
    r"|(?:stars?|rating|rated)[-_]*([0-5](?:[-_]5)?)(?!\S)"
)


def full_tooltip(page_text: PageText, node: Node) -> str | None:
    """The tooltip that gives in full a text which ends in an ellipsis."""
    text, tip = page_text.text(node), " ".join(node.attrs.get("title", "").split())
    is_cut = text.endswith(("...", "…")) and tip.startswith(text.rstrip(".… "))
    return tip if is_cut and tip not in ("", text) else None


def trim_separators(text: str) -> str:
    """The text without the punctuation that only parts it from its neighbours.

    >>> [trim_separators(text) for text in ("| 12 Mar 2026 —", "-5", "12,-")]
    ['12 Mar 2026', '-5', '12,-']
    """
    if text[:1].isalnum() and text[-1:].isalnum():
        return text
    return _EDGES.sub("", text) if len(text) < 2000 else text


def rating_of(node: Node) -> str | None:
    """One that is drawn as stars, and put into words only in an attribute."""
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
