"""Comparing values by their shape, and labels by their meaning."""

import re
import unicodedata
from collections.abc import Sequence
from functools import lru_cache

_STEM = 6  # letters; enough to tell words apart, and few enough to drop most endings
# Words that sites use for one and the same thing.
_SYNONYMS = (
    "title name headline",
    "price cost amount msrp",
    "author by byline writer written",
    "date published posted released",
    "description summary excerpt intro overview about abstract",
    "category categories course genre type section tag term breadcrumb",
    "brand manufacturer maker make vendor publisher",
    "company employer organization organisation",
    "address location place",
    "phone telephone tel",
    "website homepage url",
    "rating score stars",
    "image picture photo thumbnail",
    "sku code mpn reference",
    "stock availability",
    "instructions directions method steps preparation",
)
_FILLERS = {"the", "and", "for", "first", "last"}
_WORD = re.compile(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])|[^\W\d_]+")
_RUN = re.compile(r"(\d+)|([^\W\d_]+)")


def _stem(word: str) -> str:
    return word.casefold().removesuffix("s")[:_STEM]


_MEANING = {_stem(word): _stem(group.split()[0]) for group in _SYNONYMS for word in group.split()}


@lru_cache(maxsize=8192)
def meanings(*texts: str) -> frozenset[str]:
    """The words of labels or class names, such that like words come out the same.

    >>> meanings("productCost") == meanings("Product prices:")
    True
    """
    stems = (_stem(word) for text in texts for word in _WORD.findall(text))
    words = (_MEANING.get(stem, stem) for stem in stems if stem in _MEANING or stem[2:])
    return frozenset(words) - _FILLERS


def meanings_of_label(texts: Sequence[str]) -> frozenset[str]:
    """Those of the first text, if it is short enough to name something."""
    return meanings(*(text for text in texts[:1] if text.count(" ") < 3))


@lru_cache(maxsize=8192)
def shape(text: str) -> str:
    """How a value starts: 9 for a number, A or a for a word, and the marks between them.

    >>> shape("27 City / 36 hwy")
    '9 A / 9 a'
    """
    return _RUN.sub(lambda run: "9" if run[1] else "a" if run[2][0].islower() else "A", text[:60])


@lru_cache(maxsize=8192)
def digit_share(text: str) -> float:
    return sum(map(str.isnumeric, text[:60])) / (len(text[:60]) or 1)


def essence(text: str) -> str:
    """What two spellings of a value have in common: its words and numbers, in lower case.

    >>> essence("“Café”  No. 5"), essence("14.50")
    ('café no 5', '14 50')
    """
    return " ".join(re.findall(r"\w+", unicodedata.normalize("NFKC", text).casefold()))
