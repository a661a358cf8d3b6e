"""Labels with their values, however a page marks them up."""

import re
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterator
from itertools import pairwise, takewhile
from typing import NamedTuple

from core.page.snapshot import Node
from core.semantics.element_values import trim_separators, value_of
from core.semantics.grid import is_header_row
from core.semantics.labels import COLONS, TERMS, as_label, column_header, is_term, label_key
from core.semantics.lexicon import fold
from core.semantics.markup import HEADINGS
from core.semantics.regions import Region
from core.structures.facts.lines import Line
from core.structures.facts.model import Fact, Origin
from core.structures.facts.subject import Subject, words_in_names
from core.structures.facts.words import APPEAL
from core.structures.zones import CONTENT_REGIONS
from core.table.values import kind_of

_LONGEST_VALUE = 400
_MOST_WORDS = 5  # of a label
_MOST_PARTS = 40  # nodes after a label, among which its value is
_REPEATS = 3  # a label that comes this often belongs to the records of a list
_LEAD = re.compile(
    r"([^\W\d][^:：.!?]{0,38}\.?) ?(?:: |：|:(?=[^\d/])|(?<=\D):(?=\d)|(?<=#) ?)(\S.*)"
)
_LABEL_NAMES = frozenset(("label", "key", "term", "lbl"))
_SUGGESTING = frozenset(("related", "recommended", "recommendations", "similar"))
_SHORT_SECTION = 90  # letters
_CONTROLS = ("input", "select", "textarea")


class Pair(NamedTuple):
    label: str
    fact: Fact


def find_pairs(subject: Subject) -> list[Pair]:
    """In the order of the page."""
    pairs: list[Pair] = []
    taken = 0  # the end of the last value, within which nothing is a label
    for line in subject.lines:
        if line.first >= taken and _may_hold_pairs(subject, line):
            found = list(_within(subject, line)) or list(_apart(subject, line))
            pairs += found
            if found and line.block.tag not in ("th", *HEADINGS):
                taken = found[-1].fact.nodes[-1] + 1
    above, values = subject.index.tree.tags_above, defaultdict(set)
    keys = [(label_key(label), above(fact.nodes[0])) for label, fact in pairs]
    for key, pair in zip(keys, pairs, strict=True):
        values[key].add(str(pair.fact.value))
    return [pair for key, pair in zip(keys, pairs, strict=True) if len(values[key]) < _REPEATS]


def _may_hold_pairs(subject: Subject, line: Line) -> bool:
    """A sidebar may, since boxes of facts often stand there."""
    if subject.heading and line.ids[-1] in subject.heading.ids:
        return False
    if subject.index.linked[line.ids[-1]] and APPEAL.search(fold(line.text[:60])):
        return False
    if not subject.is_own(line.first):
        regions = {subject.zones.landmark(line.first), subject.zones.hint(line.first)}
        if line.block.tag in ("td", "th") and line.text.endswith(COLONS):
            regions.discard(Region.MENU)  # only by its name
        names = (word for node in subject.around(line.first, 12) for word in words_in_names(node))
        if not regions <= {*CONTENT_REGIONS, Region.ASIDE} or not _SUGGESTING.isdisjoint(names):
            return False
    return not subject.is_teaser(line.first)


def _within(subject: Subject, line: Line) -> Iterator[Pair]:
    """Those of one line: "Weight: 2 kg", or a bold lead and what follows it."""
    content, ids = subject.page_text.content, line.ids
    if len(line.text) > _LONGEST_VALUE:
        return
    marked = [
        at
        for at, (one, after) in enumerate(pairwise(ids))
        if content[one].rstrip().endswith(COLONS) or content[after].lstrip().startswith(COLONS)
        if _is_label(content[one])
    ]
    if len(ids) == 2 and subject.nodes[ids[1]].tag in _CONTROLS and _is_label(content[ids[0]]):
        marked = [0]
    if not marked and (lead := _LEAD.fullmatch(line.text)):
        is_link = subject.index.linked[line.first] or line.block.tag in HEADINGS
        if _is_label(lead[1]) and not is_link:
            yield Pair(as_label(lead[1]), _fact(lead[2], ids))
        return
    if not marked and len(ids) > 1 and _is_label(content[ids[0]]):
        term, value = subject.nodes[subject.nodes[ids[0]].parent], subject.nodes[ids[1]]
        is_apart = not term.contains(ids[1]) and len(line.text) < 120
        is_set = is_term(subject.page_text, term, _outer(subject, ids[:1]), value, True)
        marked = [0] if is_apart and (is_set or _is_named_label(term)) else []
    for at, stop in pairwise([*marked, len(ids)]):
        if at + 1 < stop:
            yield from _pair(subject, content[ids[at]], ids[at + 1], ids[stop - 1] + 1)


def _apart(subject: Subject, line: Line) -> Iterator[Pair]:
    """A line that is all label, with its value in the next cell, definition, control or block."""
    if not _is_label(line.text):
        return
    page, outer = subject.page, _outer(subject, line.ids)
    holder, has_colon = page.nodes[outer.parent], line.text.endswith(COLONS)
    if outer.tag == "th" and is_header_row(page, holder):
        yield from _under_header(subject, line, holder)
        return
    at = bisect_right(holder.children, outer.id)
    later = (page.nodes[i] for i in holder.children[at : at + _MOST_PARTS])
    following = [node for node in later if _has_value(subject, node)]
    if not following or outer.tag == "tr":
        return
    value = following[0]
    if outer.tag == "dt":
        value = [value, *takewhile(lambda node: node.tag == "dd", following)][-1]
    is_row = _is_like_its_neighbours(subject, holder) and not subject.index.linked[line.first]
    is_cell = outer.tag in (*TERMS, "td", "label") or (
        len(following) == 1 and len(holder.children) < 8
    )
    term = page.nodes[page.nodes[line.first].parent]
    is_plain = line.block.tag not in HEADINGS and not subject.index.linked[line.first]
    if not (
        has_colon
        or outer.tag in TERMS
        or _heads_one_value(subject, line, following)
        or (len(following) == 1 and is_row)
        or (is_plain and is_cell and is_term(subject.page_text, term, outer, value, True))
        or (is_plain and is_cell and _is_named_label(outer))
    ):
        return
    end = value.end
    if not value.is_element or value.style.display == "inline":  # the value is the next line
        end = max(end, subject.lines[min(subject.line_at(value.id), len(subject.lines) - 1)].end)
    yield from _pair(subject, line.text, following[0].id, end)


def _heads_one_value(subject: Subject, line: Line, following: list[Node]) -> bool:
    """Whether it is a minor heading, whose whole section is one short line that is no menu."""
    value, index = following[0], subject.index
    is_all = len(following) == 1 or following[1].tag == line.block.tag
    return (
        line.block.tag in ("h3", "h4", "h5", "h6")
        and is_all
        and not index.linked[line.first]
        and not any(node.clickable or node.tag == "button" for node in subject.page.subtree(value))
        and index.letters(value.id, value.end) < _SHORT_SECTION
        and subject.line_at(value.end) - subject.line_at(value.id) == 1
    )


def _under_header(subject: Subject, line: Line, header: Node) -> Iterator[Pair]:
    """A table with one row under its header is one record."""
    rows = subject.index.tree.grid_of(header).rows
    if len(rows) == 2 and len(rows[header.id]) > 1:
        for cell in rows[max(rows)].values():
            if not header.contains(cell.id) and column_header(subject.page_text, cell) == line.text:
                yield from _pair(subject, line.text, cell.id, cell.end)


def _pair(subject: Subject, label: str, first: int, end: int) -> Iterator[Pair]:
    page_text = subject.page_text
    if end - first > _LONGEST_VALUE:
        return
    ids = tuple(i for i in range(first, end) if page_text.content[i].strip())
    controls = [
        n for n in subject.nodes[first:end] if n.tag in _CONTROLS and page_text.present[n.id]
    ]
    if controls:
        ids, text = (controls[0].id,), value_of(page_text, controls[0]) or ""
    else:
        text = page_text.text_between(first, end)
        if ids and subject.index.linked[ids[-1]] and not subject.index.linked[ids[0]]:
            text = text.partition(" | ")[0]  # what follows is a link to do something
    text = trim_separators(text.lstrip(" :："))
    is_more_labels = text.endswith(COLONS) or text.count(": ") > 2
    if any(map(str.isalnum, text)) and len(text) <= _LONGEST_VALUE and not is_more_labels:
        yield Pair(as_label(label), _fact(text, ids))


def _fact(text: str, ids: tuple[int, ...]) -> Fact:
    kind = kind_of(text)
    return Fact(text, ids, Origin.LABELLED, "text" if kind == "url" else kind)


def _is_label(text: str) -> bool:
    label = as_label(text)
    is_words = any(map(str.isalpha, label)) and not label[0].isdigit()
    return is_words and label.count(" ") < _MOST_WORDS and not label.endswith(("?", "!", ","))


def _is_named_label(node: Node) -> bool:
    return not _LABEL_NAMES.isdisjoint(words_in_names(node))


def _has_value(subject: Subject, node: Node) -> bool:
    is_control = node.tag in _CONTROLS and subject.page_text.present[node.id]
    return is_control or subject.index.letters(node.id, node.end) > 0 or node.tag in ("td", "dd")


def _outer(subject: Subject, ids: tuple[int, ...]) -> Node:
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


def _is_like_its_neighbours(subject: Subject, row: Node) -> bool:
    """Whether it is one of several rows of two short parts, as in a table made of plain boxes."""
    kids, nodes = subject.index.kids, subject.nodes
    rows = [nodes[i] for i in kids.get(row.parent, ())[:12]]
    alike = [one for one in rows if one.tag == row.tag and len(kids.get(one.id, ())) == 2]
    if len(alike) < max(3, 0.7 * len(rows)) or subject.index.links(row.id, row.end) > 2:
        return False
    terms = [nodes[kids[one.id][0]] for one in alike]
    return all(_is_label(subject.page_text.text(term)) for term in terms)
