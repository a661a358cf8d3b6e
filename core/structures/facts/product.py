"""A product's code, brand, availability, pictures and description."""

import re
from itertools import takewhile

from msgspec.structs import replace

from core.page.snapshot import Node
from core.semantics.labels import label_key
from core.semantics.lexicon import fold
from core.semantics.markup import HEADINGS
from core.semantics.urls import image_address
from core.structures.facts.lines import Line, paragraphs
from core.structures.facts.model import Fact
from core.structures.facts.pairs import Pair
from core.structures.facts.price import buy_buttons
from core.structures.facts.subject import Subject, words_in_names
from core.structures.facts.words import (
    BRAND_LABEL,
    DESCRIPTION,
    IN_STOCK,
    OUT_OF_STOCK,
)

_GONE = re.compile("out ?_?of|sold|discontinued|oos", re.IGNORECASE)
_NEAR_BUTTON = 80  # lines from the heading
_BESIDE = 15  # lines
_SMALLEST_PICTURE = 150
_MOST_PICTURES = 20


def find_brand(subject: Subject, pairs: list[Pair]) -> Fact | None:
    labelled = (fact for label, fact in pairs if BRAND_LABEL.fullmatch(fold(label_key(label))))
    declared = subject.declared("brand", "manufacturer", meta="product:brand og:brand")
    return next(labelled, None) or subject.as_shown(declared) or subject.named("brand")


def find_availability(subject: Subject) -> Fact | None:
    """ "InStock" or "OutOfStock". Beside a button that buys, "sold out" may be of one size only."""
    buttons = [subject.lines[at] for at in buy_buttons(subject)]
    button = next((line for line in buttons if _is_usable(subject, line)), None)
    declared = subject.declared(
        "offers.availability", "availability", meta="product:availability og:availability"
    )
    for line in subject.near_heading:
        if len(line.text) < 60 and not subject.index.linked[line.first]:
            if OUT_OF_STOCK.search(text := fold(line.text)):
                if (
                    not button
                    or abs(subject.distance(button.first) - subject.distance(line.first)) > _BESIDE
                ):
                    return Fact("OutOfStock", line.ids)
            elif IN_STOCK.search(text):
                return Fact("InStock", line.ids)
    if declared:
        return replace(
            declared, value="OutOfStock" if _GONE.search(str(declared.value)) else "InStock"
        )
    return Fact("InStock", button.ids) if button else None


def _is_usable(subject: Subject, button: Line) -> bool:
    around = [subject.nodes[button.first], *subject.around(button.first, 3)]
    is_near = -5 < subject.distance(button.first) < _NEAR_BUTTON
    is_control = any(node.clickable or node.tag in ("button", "input") for node in around)
    return is_near and is_control and not any("disabled" in node.attrs for node in around)


def find_pictures(subject: Subject) -> Fact | None:
    """The large ones beside the heading; or else those that the page declares."""
    shown: dict[str, int] = {}
    for node in _pictures_near_heading(subject):
        if (address := image_address(subject.page, node)) and not address.startswith("data:"):
            shown.setdefault(address, node.id)
    if shown:
        return Fact([*shown][:_MOST_PICTURES], (*shown.values(),)[:_MOST_PICTURES], type="image")
    if not (declared := subject.declared("image", meta="og:image")):
        return None
    address = subject.page.resolve(subject.nodes[declared.nodes[0]], str(declared.value))
    return replace(declared, value=[address], type="image")


def _pictures_near_heading(subject: Subject) -> list[Node]:
    """Those of the smallest element around the heading that has any."""
    pictures = [
        node
        for node in map(subject.nodes.__getitem__, reversed(subject.index.by_tag["img"]))
        if node.box and min(node.box.width, node.box.height) >= _SMALLEST_PICTURE
        if subject.is_own(node.id) and not _leads_to_page(subject, node)
    ]
    above = subject.page.ancestors(subject.nodes[subject.heading.first]) if subject.heading else ()
    groups = ([one for one in pictures if node.contains(one.id)] for node in above)
    return next(filter(None, groups), [])


def _leads_to_page(subject: Subject, picture: Node) -> bool:
    links = (
        node.attrs.get("href", "") for node in subject.around(picture.id, 5) if node.tag == "a"
    )
    return any(
        not re.search(r"^(?:#|javascript|$)|\.(?:jpe?g|png|webp|avif|gif)", h) for h in links
    )


def find_description(subject: Subject) -> Fact | None:
    """The text under such a heading, or in an element of that name; or else the declared one."""
    lines = [line for line in subject.own_lines if subject.distance(line.first) > 0]
    lines = [line for line in lines if not subject.is_teaser(line.first)]
    for at, line in enumerate(lines):
        if len(line.text) < 30 and DESCRIPTION.search(fold(line.text)):
            section = takewhile(lambda one: one.block.tag not in HEADINGS, lines[at + 1 : at + 30])
            found = list(takewhile(lambda one: len(one.text) > 25, section))
        elif len(line.text) > 40:
            named = (n for n in subject.around(line.first, 3) if "description" in words_in_names(n))
            box = next(named, None)
            found = [one for one in lines[at : at + 30] if box.contains(one.first)] if box else []
        else:
            continue
        if found:
            return paragraphs(found)
    return subject.declared("description", meta="og:description description")
