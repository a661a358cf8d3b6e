"""Small facts about tags, styles and the names that authors give to elements."""

import re

from core.page.style import Style

CONTROLS = frozenset(("a", "button", "label", "summary"))
HEADINGS = frozenset(("h1", "h2", "h3", "h4", "h5", "h6"))
COUNT_BADGE = re.compile("(?i)badge|count(?!ry)")  # in a class
_WORD = re.compile(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])|[^\W\d_]+")


def is_bold(style: Style) -> bool:
    return float(style.font_weight) >= 600


def split_words(name: str) -> list[str]:
    """
    >>> split_words("btnNext SKU-2 page_link")
    ['btn', 'next', 'sku', 'page', 'link']
    """
    return [word.lower() for word in _WORD.findall(name)]
