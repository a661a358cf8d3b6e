"""The amounts of money that a page shows, each with the words that belong to it."""

import re
from collections.abc import Iterator
from itertools import groupby, pairwise
from typing import NamedTuple

from core.page.snapshot import Node
from core.semantics.labels import COLONS, TERMS
from core.semantics.lexicon import fold
from core.semantics.metadata import value_key
from core.structures.facts.lines import FIGURE, Line
from core.structures.facts.subject import Subject, words_in_names
from core.structures.facts.words import PRICE
from core.table.values import find_price, kind_of, western_digits

_UNSPACED = re.compile("(?![元円원万萬만])[\u3040-\u9fff\uac00-\ud7af]")  # words that touch a price
_LONGEST = 120  # letters of a text that states a price
_LONGEST_LABEL = 30
_CENTS_APART = re.compile(
    r"(?P<before>\D{0,18}?)\|?(?P<whole>\d{1,3}(?:[ .,]\d{3})+|\d+)\|?[.,]?\|[.,]?(?P<cents>\d\d)"
    r"\|?(?P<after>[^\d%|]{0,5})"
)
_PRICE_NAMES = re.compile(r"price|money|currency|\bcost\b")
_CENTS_NAMES = frozenset(("cents", "cent", "fraction", "decimal", "decimals", "dec", "pence"))
_WITH_ODD_CURRENCY = re.compile(r"(?:[A-Z][A-Za-z]{0,2}\.? ?)?([\d., ]*\d)(?: ?[A-Z]{2,3})?")


class Mention(NamedTuple):
    text: str
    ids: tuple[int, ...]
    before: str = ""  # its own words on its line
    after: str = ""
    above: str = ""  # a short line that may be its label
    has_term: bool = False  # that line is marked as a label


def find_mentions(subject: Subject, declared: str) -> list[Mention]:
    """In the order of the page. `declared` is the key of a number that needs no currency."""
    by_line = groupby(_find_amounts(subject, declared), lambda one: subject.line_at(one.ids[0]))
    return [one for at, some in by_line for one in _with_words(subject, at, list(some))]


def is_named_price(node: Node) -> bool:
    names = " ".join((node.tag, *words_in_names(node)))
    return bool(_PRICE_NAMES.search(names) or (node.attrs and PRICE.search(names)))


def _find_amounts(subject: Subject, declared: str) -> Iterator[Mention]:
    content, taken = subject.page_text.content, 0
    for number in subject.index.texts:
        own = content[number]
        if number < taken or len(own) > _LONGEST or not FIGURE.search(own):
            continue
        own = western_digits(own)
        if spread := _spread_price(subject, number, own):
            taken = spread.ids[-1] + 1
            yield spread
        elif prices := list(_prices_in(own, number)):
            yield from prices
        elif bare := _bare_price(subject, number, own, declared):
            yield Mention(bare, (number,))


def _prices_in(text: str, number: int) -> Iterator[Mention]:
    """Each has the words before it, and the last also those after it."""
    price = _find_price(text)
    while price:
        before, _, text = text.partition(price)
        following = _find_price(text)
        yield Mention(price, (number,), before, "" if following else text)
        price = following


def _find_price(text: str) -> str | None:
    return find_price(_UNSPACED.sub("|", text))


def _spread_price(subject: Subject, number: int, own: str) -> Mention | None:
    """One whose sign, figures and cents are in several elements."""
    found, part, seen = None, "", 1
    for box in subject.around(number, 4):
        if subject.index.letters(box.id, box.end) > len(own) + 16:
            break
        ids = tuple(i for i in range(box.id, box.end) if subject.page_text.content[i].strip())
        if len(ids) == seen:
            continue
        seen, part = len(ids), part or _find_price(own) or own
        whole = western_digits(subject.page_text.text(box))
        wider = _find_price(re.sub(r"(?<=\d) ?([.,]) ?(?=\d\d(?!\d))", r"\1", whole)) or ""
        if price := _join_cents(subject, ids) or wider * _completes(wider, part):
            found, part = _mention_in(subject, ids, price), price
    return found


def _mention_in(subject: Subject, ids: tuple[int, ...], price: str) -> Mention:
    """Without the texts that only stand beside the price."""
    texts = {number: western_digits(subject.page_text.content[number]) for number in ids}
    signs = re.sub(r"[\d ]", "", price).strip(".,")
    ids = tuple(
        i
        for i, text in texts.items()
        if FIGURE.search(text) or text in price or (signs and signs in text)
    )
    before = re.split(r"\d", texts[ids[0]])[0].rstrip().removesuffix(signs)
    return Mention(
        price, ids, before, re.split(r"\d", texts[ids[-1]])[-1].lstrip().removeprefix(signs)
    )


def _join_cents(subject: Subject, ids: tuple[int, ...]) -> str | None:
    """Cents in an element of their own need no decimal mark, even where no style shrinks them."""
    texts = [western_digits(subject.page_text.content[i]) for i in ids]
    if not (parts := _CENTS_APART.fullmatch("|".join(texts))):
        return None
    at = max(at for at, text in enumerate(texts) if FIGURE.search(text))
    whole, cents = (subject.nodes[i] for i in ids[at - 1 : at + 1])
    holder, shown = subject.nodes[cents.parent], subject.page_text.text_between(ids[0], ids[-1] + 1)
    is_marked = holder.tag == "sup" or not _CENTS_NAMES.isdisjoint(words_in_names(holder))
    if not (is_marked or parts["after"] or subject.page_text.touch(whole, cents)):
        return None
    written = re.search(r"([.,]) ?\d\d\D*$", shown)
    mark = written[1] if written else "," if "." in parts["whole"] else "."
    number = f"{parts['whole']}{mark}{parts['cents']}"
    start, gap = re.split(r"\d", shown)[0], " " * shown.endswith(f" {parts['after']}")
    is_named = any(map(is_named_price, subject.around(ids[0], 3)))
    return _find_price(f"{start}{number}{gap}{parts['after']}") or number * is_named


def _completes(whole: str, part: str) -> bool:
    """Whether it adds a currency or cents, and no figure that merely stands beside it.

    >>> [_completes(whole, "$20") for whole in ("$20.99", "$202", "$20 $60")]
    [True, False, False]
    """
    before, found, after = whole.partition(part)
    if before and part[:1].isdigit() and kind_of(part) == "price":  # the sign of a price before it
        return False
    is_cents = re.match(r"[.,]\d\d|[€$£]\d\d$", after) and not FIGURE.search(before)
    return bool(found) and whole != part and bool(is_cents or not FIGURE.search(before + after))


def _bare_price(subject: Subject, number: int, own: str, declared: str) -> str | None:
    """A number whose currency is a picture, or is unknown."""
    if re.fullmatch(r"\d\d?p", own):  # pence
        return own
    found = _WITH_ODD_CURRENCY.fullmatch(own)
    if not found or kind_of(figures := found[1].strip()) != "number":
        return None
    is_declared = value_key(figures) == declared and len(figures) > 1
    has_sign_and_cents = figures != own and re.search(r"[.,]\d\d$", figures)
    if is_declared or has_sign_and_cents or any(map(is_named_price, subject.around(number, 2))):
        return figures
    label = "".join(subject.page_text.content[i] for i in subject.index.texts_before(number, 1))
    return figures if PRICE.fullmatch(fold(label).strip(" :")) else None


def _with_words(subject: Subject, at: int, mentions: list[Mention]) -> Iterator[Mention]:
    """Words between two amounts go with the one whose element has them. Others go with the
    second, unless the line puts its words after its amounts."""
    line, between = subject.lines[at], subject.page_text.text_between
    befores, afters = [one.before for one in mentions], [one.after for one in mentions]
    befores[0] = f"{between(line.first, mentions[0].ids[0])} {befores[0]}".strip()
    afters[-1] = f"{afters[-1]} {between(mentions[-1].ids[-1] + 1, line.end)}".strip()
    is_trailing = not befores[0] and any(map(str.isalpha, afters[-1]))
    for left, (one, other) in enumerate(pairwise(mentions)):
        start, end = one.ids[-1] + 1, other.ids[0]
        if start > end:
            loose, befores[left + 1] = befores[left + 1], ""
        else:
            first, second = _apart(subject, start - 1, end), _apart(subject, end, start - 1)
            afters[left] += f" {between(start, first.end)}"
            befores[left + 1] = f"{between(second.id, end)} {befores[left + 1]}"
            loose = between(first.end, second.id)
        if is_trailing and not loose.endswith(COLONS):
            afters[left] += f" {loose}"
        else:
            befores[left + 1] = f"{loose} {befores[left + 1]}"
    above, has_term = _label_above(subject, line, subject.lines[at - 1]) if at else ("", False)
    for one, before, after in zip(mentions, befores, afters, strict=True):
        yield Mention(one.text, one.ids, fold(before), fold(after), fold(above), has_term)
        above, has_term = "", False


def _apart(subject: Subject, number: int, other: int) -> Node:
    """The largest node that holds the one and not the other."""
    node = subject.nodes[number]
    while not subject.nodes[node.parent].contains(other):
        node = subject.nodes[node.parent]
    return node


def _label_above(subject: Subject, line: Line, above: Line) -> tuple[str, bool]:
    if len(above.text) > _LONGEST_LABEL or _find_price(above.text):
        return "", False
    if subject.heading and above.first in subject.heading.ids:
        return "", False
    is_near = subject.nodes[line.block.parent].contains(above.first)
    is_term = above.text.endswith(COLONS) or (is_near and above.block.tag in (*TERMS, "td"))
    is_complete = "%" in above.text  # as "Save 20%" is
    return above.text if is_term or (is_near and not is_complete) else "", is_term
