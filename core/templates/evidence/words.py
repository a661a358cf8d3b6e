"""Comparing values by their shape, and labels by their meaning."""

import re
from collections.abc import Sequence
from functools import lru_cache

from core.semantics.lexicon import MEANINGS
from core.semantics.markup import split_words
from core.table.values import kind_of

_STEM = 6  # letters; enough to tell words apart, and few enough to drop most endings
_FILLERS = {"the", "and", "for", "first", "last"}
_RANGE = re.compile(
    r"(?P<start>.{1,20}?)(?P<mark> ?[–—~] ?| (?:-|to|bis|à|a|tot) |-)(?P<end>.{1,20})"
)
_RUN = re.compile(r"(\d+)|([^\W\d_]+)")


def _stem(word: str) -> str:
    return word.casefold().removesuffix("s")[:_STEM]


_MEANING = {_stem(word): _stem(words[0]) for words in MEANINGS for word in words}
_OF_WORD = {word: _stem(words[0]) for words in MEANINGS for word in words}  # stems may be shared


@lru_cache(maxsize=8192)
def meanings(*texts: str) -> frozenset[str]:
    """The words of labels or class names, such that like words come out the same.

    >>> meanings("productCost") == meanings("Product prices:")
    True
    >>> meanings("Published") == meanings("Publisher")
    False
    """
    found = (word.casefold() for text in texts for word in split_words(text))
    stems = (_OF_WORD.get(word) or _stem(word) for word in found)
    words = (_MEANING.get(stem, stem) for stem in stems if stem in _MEANING or stem[2:])
    return frozenset(words) - _FILLERS


def meanings_of_label(texts: Sequence[str]) -> frozenset[str]:
    """Those of the first text, if it is short enough to name something."""
    return meanings(*(text for text in texts[:1] if text.count(" ") < 3))


class Topic:
    """What a field is about, by the user's name for it and the label that it had."""

    def __init__(self, name: str, label: str) -> None:
        self._name, self._label = meanings(name), meanings(label)

    def is_in(self, *names: str) -> bool:
        return not meanings(*names).isdisjoint(self._name | self._label)

    def is_named_by(self, label: str) -> bool:
        """
        >>> topic = Topic("size", "Listed height")
        >>> [topic.is_named_by(label) for label in ("Size", "Height", "Listed weight")]
        [True, True, False]
        """
        words, old = meanings_of_label([label]), self._label
        return bool(words & self._name or (words and old and (words <= old or old <= words)))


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


@lru_cache(maxsize=8192)
def one_end(text: str) -> str:
    """A range is judged as one value, since a field that has the one may have the other.

    >>> one_end("$12.50-$20"), one_end("3 to 5"), one_end("555-0100")
    ('$12.50', '3', '555-0100')
    """
    found = _RANGE.fullmatch(text)
    ends = {kind_of(end): end for end in (found["end"], found["start"])} if found else {}
    if not found or not ends.keys() <= {"price", "number"}:
        return text
    return ends.get("price") or (text if found["mark"] == "-" else found["start"])
