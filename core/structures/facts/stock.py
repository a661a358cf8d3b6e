"""Whether a product can be bought: its buttons, and what the page says of its stock."""

import re

from core.page.snapshot import Node
from core.semantics.lexicon import fold
from core.structures.facts.model import Fact, Origin
from core.structures.facts.subject import Subject, per_subject, words_in_names
from core.structures.facts.words import BUY, IN_STOCK, OUT_OF_STOCK

_GONE = re.compile("out ?_?of|sold|discontinued|oos", re.IGNORECASE)
_NAMED_BUY = re.compile(r"(?:add|to|add ?2) ?(?:cart|basket|bag)|(?:cart|basket) ?add|\bbuy\b")
_NAMED_GONE = re.compile(r"out ?of ?stock|sold ?out")
_PATHS = ("offers.availability", "availability", "hasVariant.offers.availability")
_NEAR_BUTTON = 80  # lines from the heading
_BESIDE = 15  # lines


@per_subject
def buy_buttons(subject: Subject) -> list[int]:
    """The texts that offer to buy, and the controls whose markup does."""
    content, by_tag = subject.page_text.content, subject.index.tree.by_tag
    texts = (i for line in subject.own_lines for i in line.ids if len(content[i]) < 40)
    worded = [number for number in texts if BUY.search(fold(content[number]))]
    controls = (subject.nodes[i] for tag in ("button", "input", "a") for i in by_tag.get(tag, ()))
    named = [
        node.id
        for node in controls
        if subject.page_text.present[node.id] and subject.is_own(node.id) and _is_named_buy(node)
        if not OUT_OF_STOCK.search(fold(subject.page_text.text(node)[:60]))
    ]
    return [number for number in sorted({*worded, *named}) if not subject.is_teaser(number)]


def own_buttons(subject: Subject) -> list[int]:
    """Those near the heading."""
    return [one for one in buy_buttons(subject) if -5 < subject.distance(one) < _NEAR_BUTTON]


def find_availability(subject: Subject) -> Fact | None:
    """ "InStock" or "OutOfStock". Beside a button that buys, "sold out" may be of one size only."""
    button = next((one for one in own_buttons(subject) if _is_usable(subject, one)), None)
    for line in subject.near_heading:
        if len(line.text) < 60 and not subject.index.linked[line.first]:
            names = " ".join(w for n in subject.around(line.first, 2) for w in words_in_names(n))
            if OUT_OF_STOCK.search(text := fold(line.text)) or _NAMED_GONE.search(names):
                if (
                    not button
                    or abs(subject.line_at(button) - subject.line_at(line.first)) > _BESIDE
                ):
                    return Fact("OutOfStock", line.ids)
            elif IN_STOCK.search(text):
                return Fact("InStock", line.ids)
    return _declared_availability(subject) or (Fact("InStock", (button,)) if button else None)


def _declared_availability(subject: Subject) -> Fact | None:
    """A product is in stock as long as one of its sizes or colours is."""
    for item in subject.accounts:
        values = (value for path in _PATHS for value in item.values(path))
        if offered := next((one for one in values if not _GONE.search(one.text)), None):
            return Fact("InStock", (offered.node.id,), Origin(item.syntax))
    said = subject.declared(*_PATHS, meta="product:availability og:availability")
    state = "OutOfStock" if said and _GONE.search(str(said.value)) else "InStock"
    return said and Fact(state, said.nodes, said.origin)


def _is_named_buy(node: Node) -> bool:
    attrs = node.attrs
    if node.tag == "input" and attrs.get("type") not in ("submit", "image", "button"):
        return False
    said = attrs.get("alt") or attrs.get("aria-label") or ""
    names = " ".join(words_in_names(node))
    return bool(_NAMED_BUY.search(names) or (0 < len(said) < 40 and BUY.search(fold(said))))


def _is_usable(subject: Subject, button: int) -> bool:
    around = [subject.nodes[button], *subject.around(button, 3)]
    is_control = any(
        node.clickable
        or node.tag in ("button", "input")
        or not {"button", "btn", "buy"}.isdisjoint(words_in_names(node))
        for node in around
    )
    return is_control and not any("disabled" in node.attrs for node in around)
