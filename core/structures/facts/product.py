"""A product's brand, pictures and description."""

import re
from collections.abc import Iterator
from itertools import chain, takewhile

from msgspec.structs import replace

from core.page.snapshot import Node
from core.semantics.labels import label_key
from core.semantics.lexicon import essence, fold
from core.semantics.markup import HEADINGS
from core.semantics.urls import image_address
from core.structures.facts.lines import paragraphs
from core.structures.facts.model import Fact, Origin
from core.structures.facts.pairs.pair import Pair
from core.structures.facts.subject import Subject, words_in_names
from core.structures.facts.words import (
    BRAND_LABEL,
    DESCRIPTION,
)

_BRAND_PAGE = re.compile(
    r"[/?&](?:brands?|manufacturers?|vendors?|mar(?:ques?|cas?|ken?|ka|chi)|merk(?:en)?|hersteller"
    r"|producent|vyrobc[ea]|znack[ay])[/=?_-].",
    re.IGNORECASE,
)
_SMALLEST_PICTURE = 150
_LONGEST_BRAND = 50
_MOST_PICTURES = 20


def find_brand(subject: Subject, pairs: list[Pair]) -> Fact | None:
    labelled = (fact for label, fact in pairs if BRAND_LABEL.fullmatch(fold(label_key(label))))
    declared = subject.declared("brand", "manufacturer", meta="product:brand og:brand")
    found = chain(labelled, [subject.as_shown(declared), subject.named("brand")], _brands(subject))
    return next((one for one in found if one and _is_name(one.value)), None)


def _is_name(value: str | list[str]) -> bool:
    """Not an address, nor a template's variable that the site failed to fill in."""
    return (
        isinstance(value, str)
        and len(value) < _LONGEST_BRAND
        and not re.match(r"[${]|https?:|.*\n", value)
    )


def _brands(subject: Subject) -> Iterator[Fact]:
    """A link to a brand's page, or a logo, whose name the heading has or that stands beside it."""
    heading = f" {essence(subject.heading.text)} " if subject.heading else ""
    by_tag, found = subject.index.tree.by_tag, []
    for node in (subject.nodes[i] for tag in ("a", "img") for i in by_tag.get(tag, ())):
        link = node if node.tag == "a" else subject.nodes[node.parent]
        is_brands = _BRAND_PAGE.search(link.attrs.get("href", ""))
        if not (is_brands or "alt" in node.attrs):
            continue
        name = node.attrs.get("alt", "").strip() or subject.page_text.text(node)
        is_own = subject.is_own(node.id) and not subject.is_teaser(node.id)
        is_in_heading = 1 < len(name) < 30 and f" {essence(name)} " in heading
        distance = abs(subject.distance(node.id))
        opens_heading = heading.startswith(f" {essence(name)} ") and 2 * len(name) < len(heading)
        is_logo = is_in_heading and opens_heading and is_own and distance < 20
        if is_logo or (
            is_brands and (is_in_heading or (is_own and distance < 4 and 1 < len(name) < 30))
        ):
            origin = Origin.SHOWN if node.tag == "a" else Origin.MARKUP
            found.append((not is_in_heading, distance, Fact(name, (node.id,), origin)))
    yield from (fact for *_, fact in sorted(found, key=lambda one: one[:2]))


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
            below = lines[at + 1 : at + 30]
            above = subject.page.ancestors(line.block)
            box = next((node for node in above if below and node.contains(below[0].first)), None)
            inside = (one for one in below if box and box.contains(one.first))
            section = takewhile(lambda one: one.block.tag not in HEADINGS, inside)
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
