"""Every signal that speaks for or against a list, and what it is worth.

Weights multiply, each raised to the degree to which its signal holds: usually 1, and for those
marked "per ...", the number of such steps. They are set by hand. After changing one, see what
`python -m tests.corpus.list_scores` says.
"""

import math
from enum import Enum, unique


@unique
class Signal(Enum):
    """Its words, its weight in a list's rank, and its weight in making the best list main."""

    RECORDS = "many records", 1.74, 1  # per doubling
    LETTERS = "long records", 2, 1  # per doubling, from 100 letters
    UNLIKE = "records that differ", 0.25, 1  # per halving of their likeness
    VARIED = "varied", 1, 0.5
    SEVERAL_FIELDS = "several fields each", 1, 1
    TWO_FIELDS = "two fields each", 0.6, 1
    ONE_LINK = "one link each", 0.4, 0.53
    PLAIN_TEXT = "plain text", 0.1, 0.2
    MENU = "only short links, like a menu", 0.08, 0.2
    SHORT_LINKS = "full of short links", 0.15, 0.27
    HEADED_LINKS = "short links under linked headings", 0.7, 1
    DOCUMENTS = "links to documents", 2, 1
    FORM = "the fields of a form", 0.2, 0
    IN_MAIN = "in the main content", 1.3, 1
    OUTSIDE = "in a menu, header, footer, sidebar or dialog", 0.1, 0
    SEEMS_OUTSIDE = "seems to be in a menu, footer, sidebar or dialog", 0.35, 0.48
    ONE_ROW = "a single row", 0.7, 1
    CAROUSEL = "a carousel", 0.4, 0.53
    SIDE_COLUMN = "in a narrow side column", 0.3, 0.43
    ABOVE_TITLE = "above the page's title", 0.5, 1
    AROUND_TITLE = "the parts of the page, around its title", 0.2, 0.32
    UNDER_TITLE = "right under the page's title", 1.22, 1
    WITH_TITLE = "in the part of the page that has its title", 1.7, 1  # from 0 to 1
    # Known once the fields are lined up:
    PAGED = "has a pager", 1.6, 2
    COUNTED = "as many as the page announces", 1.6, 2
    PRICES = "has prices", 1.3, 1
    NO_FIGURES = "has no figures", 0.75, 1
    NO_DATA = "has neither figures nor a link each", 1, 0.4
    UNTIDY = "its fields differ from record to record", 0.55, 0.32  # per halving of tidiness
    ADVERTS = "marked as adverts", 0.5, 1
    CONSENT = "a cookie notice", 0.1, 0
    SUGGESTIONS = "headed as suggestions", 0.4, 0.53
    ONE_SUBJECT = "on a page that says it is about one thing", 1, 0.5

    def __init__(self, words: str, rank: float, main: float) -> None:
        self.words, self.rank, self.main = words, rank, main


Signals = dict[Signal, float]  # the degree of each that holds
# The most by which the signals of its table can raise a list's rank. A paged one is not counted.
MOST_TABLE_GAIN = max(Signal.PAGED.rank, Signal.COUNTED.rank) * Signal.PRICES.rank
_MEASURES = (Signal.RECORDS, Signal.LETTERS, Signal.UNLIKE, Signal.WITH_TITLE)


def score_rank(signals: Signals) -> float:
    return math.prod(math.pow(signal.rank, degree) for signal, degree in signals.items())


def score_main(signals: Signals) -> float:
    return math.prod(math.pow(signal.main, degree) for signal, degree in signals.items())


def list_reasons(signals: Signals) -> list[str]:
    """The weightiest first, without the measures that every list has."""
    told = [signal for signal in signals if signal not in _MEASURES]
    return [one.words for one in sorted(told, key=lambda one: -abs(one.rank ** signals[one] - 1))]
