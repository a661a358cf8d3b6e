"""A label, and the value that some nodes give for it."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from core.page.snapshot import Node
from core.semantics.element_values import trim_separators, value_of
from core.semantics.labels import COLONS, TERMS, as_label
from core.semantics.lexicon import fold
from core.structures.facts.lines import read_value
from core.structures.facts.model import Fact, Origin
from core.structures.facts.subject import Subject, words_in_names
from core.structures.facts.words import MORE
from core.table.values import kind_of

CONTROLS = ("input", "select", "textarea")
LONGEST_VALUE = 400
_MOST_WORDS = 5  # of a label
_LABEL_NAMES = frozenset(("label", "key", "term", "lbl"))
_HOME = re.compile(r"https?://[^/]+/?")


class Pair(NamedTuple):
    label: str
    fact: Fact


def read_pair(subject: Subject, label: str, first: int, end: int) -> Iterator[Pair]:
    """The pair, if the nodes hold a value."""
    page_text = subject.page_text
    if end - first > LONGEST_VALUE or _is_menu(subject, first, end):
        return
    controls = (
        n for n in subject.nodes[first:end] if n.tag in CONTROLS and page_text.present[n.id]
    )
    if control := next(controls, None):
        if subject.distance(first) >= 0:  # above the heading stand search boxes and menus
            yield from text_pair(label, value_of(page_text, control) or "", (control.id,))
    elif ids := _without_invitation(subject, first, end):
        value = read_value(page_text, first, ids[-1] + 1)
        if isinstance(value, str):
            yield from text_pair(label, value, ids)
        elif not any(item.endswith(COLONS) for item in value):
            yield Pair(as_label(label), Fact(value, ids, Origin.LABELLED))


def text_pair(label: str, value: str, ids: tuple[int, ...]) -> Iterator[Pair]:
    text = trim_separators(value.lstrip(" :：").rstrip(" ▪◆●»›"))
    is_more_labels = text.endswith(COLONS) or text.count(": ") > 2 or ":\n" in text
    if any(map(str.isalnum, text)) and len(text) <= LONGEST_VALUE and not is_more_labels:
        kind = kind_of(text)
        yield Pair(
            as_label(label), Fact(text, ids, Origin.LABELLED, "text" if kind == "url" else kind)
        )


def is_label(text: str) -> bool:
    label = as_label(text)
    is_words = any(map(str.isalpha, label)) and not label[0].isdigit()
    is_byline = re.match("By [A-Z]", label) is not None
    return is_words and label.count(" ") < _MOST_WORDS and not (label[-1] in "?!,|·•" or is_byline)


def is_named_label(node: Node) -> bool:
    return not _LABEL_NAMES.isdisjoint(words_in_names(node))


def outer_node(subject: Subject, ids: tuple[int, ...]) -> Node:
    """The largest node that holds these texts and no other words."""
    node, letters = subject.nodes[ids[0]], subject.index.letters
    own = letters(ids[0], ids[-1] + 1)
    for above in subject.page.ancestors(node):
        if (
            above.parent < 0
            or letters(above.id, above.end) > own
            or node.tag in (*TERMS, "td", "label")
        ):
            break
        node = above
    return node


def parts_of_like_rows(subject: Subject, row: Node) -> list[list[str]]:
    """The texts of several neighbouring rows of two parts, as in a table made of plain boxes."""
    kids, nodes = subject.index.kids, subject.nodes
    if len(kids.get(row.id, ())) != 2 or subject.index.links(row.id, row.end) > 2:
        return []
    rows = [nodes[i] for i in kids.get(row.parent, ())[:12]]
    alike = [one for one in rows if one.tag == row.tag and len(kids.get(one.id, ())) == 2]
    if len(alike) < max(3, 0.7 * len(rows)):
        return []
    ends = ((i, min(nodes[i].end, i + LONGEST_VALUE)) for one in alike for i in kids[one.id])
    texts = [subject.page_text.text_between(*span) for span in ends]
    return [texts[at : at + 2] for at in range(0, len(texts), 2)]


def is_among_labelled_rows(subject: Subject, row: Node) -> bool:
    rows = parts_of_like_rows(subject, row)
    return bool(rows) and all(is_label(first) for first, _ in rows)


def _without_invitation(subject: Subject, first: int, end: int) -> tuple[int, ...]:
    """The texts, without a last link that only offers more: "| Map", "See more »"."""
    content, linked = subject.page_text.content, subject.index.linked
    ids = tuple(i for i in range(first, end) if content[i].strip(" :："))
    for at, number in enumerate(ids[1:], 1):
        if linked[number] and not subject.index.plain_letters(number, end):
            is_apart = content[ids[at - 1]].rstrip().endswith("|") and not linked[ids[0]]
            if is_apart or MORE.fullmatch(fold(content[number][:30]).strip(" ().?…»›>")):
                return ids[:at]
    return ids


def _is_menu(subject: Subject, first: int, end: int) -> bool:
    """Whether it is only links, and stands above the heading or leads to other sites' homes."""
    count = subject.index.links(first, end)
    if count < 3 or subject.index.plain_letters(first, end) > count:
        return False
    homes = sum(bool(_HOME.fullmatch(n.attrs.get("href", ""))) for n in subject.nodes[first:end])
    return subject.distance(first) < 0 or 2 * homes > count
