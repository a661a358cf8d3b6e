"""The code by which a shop knows a product."""

import re
from collections.abc import Iterator
from itertools import chain, pairwise

from msgspec.structs import replace

from core.semantics.labels import label_key
from core.semantics.lexicon import fold
from core.structures.facts.lines import FIGURE
from core.structures.facts.model import Fact, Origin
from core.structures.facts.pairs.pair import Pair
from core.structures.facts.subject import Subject
from core.structures.facts.words import NOT_A_CODE, NUMBER_LABEL, SKU_LABELS

_CODE = re.compile(r"(?=[^ ]*\d)[^\W_][\w./-]{1,38}[^\W_]")
_LABEL_AND_CODE = re.compile(rf"(\D{{2,30}}?(?: ?[#№]|(?=[ .:])))[ .:]*({_CODE.pattern})")
_ID_NAME = re.compile(
    r"(?:data-)?(?:sku|(?:product|item|article)[-_]?(?:id|sku|code|number))", re.I
)
_NEAR = 20  # lines
_LONG_NUMBER = re.compile(r"(?<![\d%])\d{5,}")


def find_sku(subject: Subject, pairs: list[Pair]) -> Fact | None:
    """The shop's own code for the product; failing that, the maker's."""
    labelled = [*_coded_pairs(subject, pairs), *_coded_lines(subject)]
    labelled.sort(key=lambda pair: abs(subject.distance(pair.fact.nodes[0])))
    sure, vague, makers = (
        next((fact for label, fact in labelled if pattern.search(fold(label_key(label)))), None)
        for pattern in SKU_LABELS
    )
    declared = subject.declared("sku", "offers.sku", meta="product:retailer_item_id product:sku")
    declared = subject.as_shown(declared or subject.marked("sku"))
    is_shown = declared and any(str(declared.value) in line.text for line in subject.own_lines)
    # The sizes and colours of one product may each declare a code of their own.
    has_variants = len({item.text("sku") for item in subject.accounts} - {""}) > 1
    found = (
        (declared if is_shown else None)
        or sure
        or vague
        or (None if has_variants else declared)
        or next(_codes_in_addresses(subject), None)
        or declared
        or subject.as_shown(subject.declared("productID", "productGroupID"))
        or next(_marked_codes(subject), None)
        or subject.as_shown(subject.declared("mpn"))
        or makers
        or next(_numbered(subject, labelled), None)
    )
    return found and replace(found, type="text")


def _coded_pairs(subject: Subject, pairs: list[Pair]) -> Iterator[Pair]:
    for label, fact in pairs:
        if code := _CODE.match(str(fact.value).lstrip("#№ ")):
            texts = (subject.page_text.content[number].split() for number in fact.nodes[:3])
            # With no style sheet, the next text may touch it.
            parts = (words[-1] for words in texts if words and _CODE.fullmatch(words[-1]))
            whole = (one for one in parts if re.match(rf"{re.escape(one)}[^\W\d]", code[0]))
            yield Pair(label, replace(fact, value=next(whole, code[0])))


def _numbered(subject: Subject, labelled: list[Pair]) -> Iterator[Fact]:
    """Whatever the page calls a number or a code, near the heading."""
    for label, fact in labelled:
        is_near = abs(subject.distance(fact.nodes[0])) < _NEAR and len(fact.value) > 4
        if is_near and NUMBER_LABEL.search(fold(label)) and not NOT_A_CODE.search(fold(label)):
            yield fact


def _coded_lines(subject: Subject) -> Iterator[Pair]:
    """A code needs no colon after its label: "Ref. 4711"."""
    content = subject.page_text.content
    for above, line in pairwise(subject.own_lines):
        if not FIGURE.search(line.text):
            continue
        if subject.index.linked[line.first] or subject.is_teaser(line.first):
            continue
        if (
            _CODE.fullmatch(line.text)
            and len(above.text) < 25
            and SKU_LABELS[0].fullmatch(fold(above.text))
        ):
            yield Pair(above.text, Fact(line.text, line.ids, Origin.LABELLED))
        texts = [(line.text, line.ids), *((content[i].strip(), (i,)) for i in line.ids[:4])]
        texts += (
            [(subject.page_text.text_between(line.ids[-2], line.end), line.ids[-2:])]
            if line.ids[2:]
            else []
        )
        for text, ids in texts:
            if len(text) < 60 and (found := _LABEL_AND_CODE.fullmatch(text.strip("()[]| "))):
                yield Pair(found[1], Fact(found[2], ids, Origin.LABELLED))


def _codes_in_addresses(subject: Subject) -> Iterator[Fact]:
    """Numbers shown near the heading that also name the page, or its picture."""
    numbers = _LONG_NUMBER.findall(f"{subject.address} {subject.metadata.content('og:image')}")
    for line in subject.near_heading:
        for code in _CODE.findall(line.text) if len(line.text) < 60 else ():
            digits = re.sub("[./-]", "", code)
            is_price = re.fullmatch(r"\d+\.\d\d", code)
            if len(digits) > 4 and not is_price and any(n.startswith(digits) for n in numbers):
                yield Fact(code, line.ids)


def _marked_codes(subject: Subject) -> Iterator[Fact]:
    """What the markup calls the product's id: near the heading, or as the address has it too."""
    named = subject.named("sku")
    if named and _CODE.fullmatch(str(named.value)):
        yield named
    numbers = set(_LONG_NUMBER.findall(subject.address))
    for node in subject.nodes if numbers else ():
        for value in numbers.intersection(node.attrs.values()):
            yield Fact(value, (node.id,), Origin.MARKUP)
    if not (subject.heading and (near := subject.near_heading)):
        return
    start = subject.nodes[subject.heading.first]
    for node in chain(subject.page.ancestors(start), subject.nodes[start.id : near[-1].end]):
        attrs = node.attrs
        values = {attrs.get("name", ""): attrs.get("value", "")} if node.tag == "input" else attrs
        for name, value in values.items():
            if _ID_NAME.fullmatch(name) and _CODE.fullmatch(value):
                yield Fact(value, (node.id,), Origin.MARKUP)
