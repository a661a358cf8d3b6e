"""Which of the names that a page gives to its elements are likely to last."""

import re
from collections import defaultdict
from collections.abc import Iterable

_MADE_UP = re.compile(r".*\d{3}.*|(css|sc|jsx|svelte|ng)-.*|(?=.*\d[a-zA-Z])\w{5,}")
_PRESENTATIONAL = re.compile(
    r".{1,2}"
    r"|(col|[mp][trblxyse]?|[wh]|d|text|font|bg|border|flex|items|justify|align|gap|pull|float)-.*"
    r"|flex|grid|row|block|clearfix|relative|absolute|left|right|odd|even|first|last|active"
    r"|(.*[-_])?(focus|focused|hover|selected|sorted|sorting.*|hydrated|online|offline)|.*[-_](odd|even|active)"
)
# A word of a name, in which digits or capitals fall where no author would put them.
_HASH = re.compile(
    r"(?=.{5})(?:.*\d[a-zA-Z].*"
    r"|[a-zA-Z]?[a-z]?[A-Z]{2}[a-z]{1,2}(?:[A-Z].*)?"
    r"|[a-zA-Z]{0,3}(?:[A-Z][a-z]?){3}(?<=[a-z].)[a-zA-Z]?)"
)
_COUNTER = re.compile(r"[:«_][rR]\w*[:»_]$|^[a-z]+-\d+-\d+|^_\w{4,7}$")
_MODULE = re.compile(r"([A-Za-z][\w-]*?[a-z](?:_{2,3}|--))(?=.*[\dA-Z])[\w-]{5}")


def is_fleeting(name: str) -> bool:
    """Names that a build tool made up, or that only arrange things, change with every redesign."""
    return bool(_MADE_UP.fullmatch(name) or _PRESENTATIONAL.fullmatch(name))


def is_generated(name: str) -> bool:
    """Whether it may change with every build of the site, or with every visit.

    >>> all(map(is_generated, ["css-1x2y3z", "card-a8f3e", "kXhYtB", "yuRUbf", ":r1:", "row4711"]))
    True
    >>> any(map(is_generated, ["field-amount", "productTitle", "col-6", "h2", "itemURL", "PRICE"]))
    False
    """
    words = re.split("[-_]", name)
    return bool(
        _MADE_UP.fullmatch(name)
        or _COUNTER.search(name)
        or stem_of(name)
        or any(map(_HASH.fullmatch, words))
    )


def find_hashed_prefixes(names: Iterable[str]) -> tuple[str, ...]:
    """Those that mostly begin generated names. They give away a hash that looks like a word.

    >>> find_hashed_prefixes(["x-1a2b3", "x-9k8jq", "x-4tt0p", "x-salad", "btn-big"])
    ('x-',)
    """
    verdicts = defaultdict(list)
    for name in names:
        if found := re.fullmatch(r"([a-zA-Z]+[-_])[a-zA-Z\d]{5,8}", name):
            verdicts[found[1]].append(is_generated(name))
    return tuple(start for start, all_ in verdicts.items() if sum(all_) >= max(3, len(all_) / 2))


def stem_of(name: str) -> str:
    """What the author wrote of a class to which a build tool has added a hash, or "".

    >>> stem_of("Card_title__x7Yz2"), stem_of("card__title")
    ('Card_title__', '')
    """
    found = _MODULE.fullmatch(name)
    return found[1] if found and not re.fullmatch(r"[A-Z]?[a-z-]+\d?", name[-5:]) else ""
