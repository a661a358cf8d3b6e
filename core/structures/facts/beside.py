"""Whether a page that has a list is really about one product, or is one article."""

from collections.abc import Callable, Sequence

from core.structures.blocks import Block
from core.structures.facts.article import find_date
from core.structures.facts.kind import (
    LIKELY_PRICE,
    MUCH_PROSE,
    find_kind,
    letters_of_prose,
)
from core.structures.facts.model import Kind
from core.structures.facts.price.find import shown_prices
from core.structures.facts.stock import own_buttons
from core.structures.facts.subject import Subject, subject_of
from core.text.page_text import PageText

_SHORT_ARTICLE = 300  # letters in paragraphs


def find_kind_beside(page_text: PageText, records: Sequence[Block], has_data: bool) -> Kind | None:
    """Records without data, such as figures or a link each, may be the article's own sections."""
    subject = subject_of(page_text)

    def is_apart(number: int) -> bool:
        return not any(record.first <= number < record.end for record in records)

    if not (subject.heading and is_apart(subject.heading.first)):
        return None
    kind = find_kind(subject)
    if kind == "product":
        return kind if _has_offer(subject, is_apart) else None
    # A table may be all that an article is there to present.
    if kind == "article" and subject.nodes[records[0].first].tag != "tr":
        lines = (line for line in subject.own_lines if not has_data or is_apart(line.first))
        least = _SHORT_ARTICLE if subject.item or find_date(subject) else 2 * MUCH_PROSE
        return kind if letters_of_prose(subject, lines) > least else None
    return None


def _has_offer(subject: Subject, is_apart: Callable[[int], bool]) -> bool:
    """A price of its own, and besides that a button or a declaration."""
    prices = (price for price in shown_prices(subject) if is_apart(price.mention.ids[0]))
    return any(price.score > LIKELY_PRICE for price in prices) and (
        any(map(is_apart, own_buttons(subject)))
        or (subject.item is not None and subject.item.is_product)
    )
