"""Targets: the elements that each line of a future template has to take, record by record."""

from __future__ import annotations

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from itertools import islice
from typing import TypeVar

from msgspec import Struct
from msgspec.structs import replace

from core.page.snapshot import TEXT, Node
from core.semantics.element_values import value_of
from core.semantics.grid import is_cell
from core.structures.feature_index import feature_index_of
from core.table.table import Record
from core.templates.induction.accessors import Accessor, fit_accessors, read_values
from core.templates.matching.elements import Elements
from core.templates.matching.fields import READERS, items_of, joined_text, text_pieces
from core.templates.syntax.ast import ANY_TAG, TEXT_TAG, TemplateLine, attribute_line, text_line
from core.templates.syntax.line_parser import ATTRIBUTE, TAG
from core.text.page_text import PageText

NodesByRecord = dict[int, tuple[Node, ...]]  # by the index of the record
_Choice = tuple[TemplateLine, int, Node]  # a line, the index of a record, and a node to read there
Key = TypeVar("Key")
_OWN_FLAGS = ("repeated", "joined", "above", "beside")  # lines that differ in these cannot be one
_FONT_TAGS = ("p", "b", "i", "u", "em", "strong", "small", "font", "nobr", "center", "span")
_MOST_SKIPPED = 20  # sources, between two items of a list
_MOST_OTHER_LETTERS = 200  # around a value; a wide row would else be read anew for each cell
_MOST_LEVELS = 6  # above a value's source, in which an element may still have just that value


class Target(Struct, frozen=True, eq=False):
    line: TemplateLine  # still without hints and children
    nodes: NodesByRecord
    is_last_resort: bool = False  # its line may go by a word that only its values on this page have

    @property
    def all_nodes(self) -> list[Node]:
        return [node for nodes in self.nodes.values() for node in nodes]

    def with_flags(self, **flags: bool) -> Target:
        return replace(self, line=replace(self.line, **flags))

    def precedes(self, other: Target) -> bool:
        shared = self.nodes.keys() & other.nodes.keys()
        return any(self.nodes[index][0].id < other.nodes[index][0].id for index in shared)

    def contains(self, other: Target) -> bool:
        return all(
            any(mine.id < node.id < mine.end for mine in self.nodes.get(index, ()))
            for index, nodes in other.nodes.items()
            for node in nodes
        )


def tag_for(nodes: Iterable[Node]) -> str:
    tags = {TEXT_TAG if node.tag == TEXT else node.tag for node in nodes}
    return tags.pop() if len(tags) == 1 and re.fullmatch(TAG, min(tags)) else ANY_TAG


def nodes_by_record(records: list[Record], nodes: list[Node]) -> NodesByRecord:
    return {index: tuple(nodes[i] for i in record.nodes) for index, record in enumerate(records)}


def group_nodes(entries: Iterable[tuple[Key, int, Node]]) -> dict[Key, NodesByRecord]:
    """From each node's key and the index of its record."""
    groups: dict[Key, NodesByRecord] = defaultdict(dict)
    for key, index, node in entries:
        groups[key][index] = (*groups[key].get(index, ()), node)
    return groups


def targets_for(
    name: str,
    records: list[Record],
    elements: Elements,
    on_root: bool = True,
    in_parts: bool | None = None,
) -> list[Target]:
    """How to read one column. Unless `on_root`, no text is read from a record's first element.

    `in_parts` says whether its texts are joined from their pieces. By default they are if any has
    no element to itself.
    """
    sources = (number for record in records for number in record.sources.get(name, ())[:1])
    is_folded = not all(elements.page_text.present[number] for number in sources)
    cells = [list(_accessors_per_item(name, one, elements, on_root, is_folded)) for one in records]
    pairs = list(zip((record.values.get(name) for record in records), cells, strict=True))
    chosen = _by_majority(cells, elements)
    is_scattered = any(value and isinstance(value, str) and not cell for value, cell in pairs)
    if is_scattered if in_parts is None else in_parts:
        chosen = _in_parts(name, records, elements, bool(in_parts), is_folded) or chosen
    repeated = any(isinstance(value, list) and cell[1:] for value, cell in pairs)
    beside = bool(chosen) and all(_is_beside(n, records[at], elements) for _, at, n in chosen)
    above = not beside and any(node.id < records[index].nodes[0] for _, index, node in chosen)

    def complete(line: TemplateLine, node: Node) -> TemplateLine:
        return replace(
            line,
            tag=tag_for([node]),
            repeated=repeated and not line.joined,
            above=above,
            beside=beside,
        )

    groups = group_nodes((complete(line, node), index, node) for line, index, node in chosen)
    return [Target(*group) for group in groups.items()]


def _is_beside(node: Node, record: Record, elements: Elements) -> bool:
    """Whether it is level with the record, but in another container, as a frozen cell is."""
    root = elements.nodes[record.nodes[0]]
    if not (node.box and root.box) or elements.nodes[root.parent].contains(node.id):
        return False
    return root.box.top <= (node.box.top + node.box.bottom) / 2 < root.box.bottom


def _by_majority(cells: list[list[list[Accessor]]], elements: Elements) -> list[_Choice]:
    """Each value is read in the way that suits most of the others."""
    every = [options for cell in cells for options in cell]
    by_tag = Counter(way for some in every for way in {(line, node.tag) for line, node in some})
    by_path = Counter((line, elements.path(node)) for some in every for line, node in some)

    ways = list(dict.fromkeys((line, node.tag) for some in every for line, node in some))
    rank = {way: (by_tag[way], -at) for at, way in enumerate(ways)}  # of equals, the innermost

    def votes(option: Accessor) -> tuple[tuple[int, int], int]:
        line, node = option
        return rank[line, node.tag], by_path[line, elements.path(node)]

    best = ((at, max(options, key=votes)) for at, cell in enumerate(cells) for options in cell)
    return [(line, index, node) for index, (line, node) in best]


def _in_parts(
    name: str, records: list[Record], elements: Elements, by_piece: bool, is_folded: bool
) -> list[_Choice]:
    """For texts that no one element holds: several elements, or else several pieces of text."""
    page_text, nodes = elements.page_text, elements.nodes
    sources = {
        at: sorted(r.sources.get(name, ())) for at, r in enumerate(records) if r.values.get(name)
    }
    read = (lambda number: nodes[number].text) if is_folded else page_text.content.__getitem__
    pieces = {at: [nodes[i] for i in sources[at] if read(i).strip()] for at in sources}
    holders = {at: [nodes[i] for i in dict.fromkeys(n.parent for n in pieces[at])] for at in pieces}

    def right(line: TemplateLine, parts: dict[int, list[Node]]) -> int:
        texts = {i: [" ".join(text_pieces(n, line, page_text)) for n in parts[i]] for i in parts}
        return sum(
            joined_text(parts[i], line, texts[i], page_text) == records[i].values[name]
            for i in parts
        )

    joined = replace(text_line(name), joined=True, hidden=is_folded)
    has_one_tag = len({node.tag for some in holders.values() for node in some}) == 1
    options = [
        (replace(joined, whole=parts is holders, trim=trim, multiline=multiline), parts)
        for parts in ((holders, pieces) if has_one_tag and not by_piece else (pieces, holders))
        for multiline in (False, True)
        for trim in (False, True)
    ]
    line, parts = max(options, key=lambda option: right(*option))
    is_good = 2 * right(line, parts) > len(parts)
    return [(line, i, node) for i in parts for node in parts[i]] if is_good else []


def _accessors_per_item(
    name: str, record: Record, elements: Elements, on_root: bool, is_folded: bool
) -> Iterator[list[Accessor]]:
    sources, value = sorted(record.sources.get(name, ())), record.values.get(name)
    is_text = isinstance(value, str)
    is_joined = is_text and len(sources) > 1  # joining is safer than a pattern
    for item in filter(None, items_of(value)):
        for at, source in enumerate(sources[: 1 if is_text else _MOST_SKIPPED]):
            options = [
                (line, node)
                for line, node in _accessors(
                    name, item, elements.nodes[source], record, elements, is_folded
                )
                if on_root or not line.text or node.id != record.nodes[0]
                if not (is_joined and line.text_type)
            ]
            if options:
                sources = [i for i in sources[at:] if i >= options[0][1].end] or sources[at:]
                yield options
                break


def _accessors(
    name: str, value: str, source: Node, record: Record, elements: Elements, is_folded: bool
) -> list[Accessor]:
    """The lines and elements that give the value, best first."""
    chain, letters = [source], feature_index_of(elements.page_text).letters
    for node in islice(elements.page.ancestors(source), _MOST_LEVELS):
        if chain[-1].id in record.nodes or node.id < record.nodes[0] < node.end:
            break
        if chain[1:] and letters(node.id, node.end) > len(value) + _MOST_OTHER_LETTERS:
            break
        chain.append(node)
    above = [node for node in chain if node.is_element]
    if any(map(is_cell, above)):  # a column says more of a value than its font does
        above.sort(key=lambda node: node.tag in _FONT_TAGS and not node.attrs.get("class"))
    # `whole` comes first because it stays right where another record marks up a word.
    plain = [(text_line(name, whole=True), node) for node in above]
    plain += [(text_line(name), node) for node in chain if node.is_element][:1]
    plain += [(replace(text_line(name), tag=TEXT_TAG), source)] if source.tag == TEXT else []
    plain += [
        (replace(line, multiline=True), n) for line, n in plain if line.whole or n.tag == TEXT
    ]
    if is_folded:
        plain += [(replace(line, hidden=True), node) for line, node in plain]
    plain += [
        (attribute_line(name, attribute), source)
        for attribute in dict.fromkeys(("href", "src", *READERS, *source.attrs))
        if source.is_element and re.fullmatch(ATTRIBUTE, attribute)
    ]
    if source.is_element and value_of(elements.page_text, source):
        plain = [(attribute_line(name, "current"), source)]  # not the attribute that it began with
    return fit_accessors(plain, value, elements.page_text)


def merge_targets(targets: list[Target], page_text: PageText) -> list[Target]:
    """The targets, with those that take the same elements joined into one line."""
    kept: list[Target] = []
    for target in targets:
        for index, other in enumerate(kept):
            if both := join_targets(other, target, page_text):
                kept[index] = both
                break
        else:
            kept.append(target)
    return kept


def join_targets(one: Target, two: Target, page_text: PageText) -> Target | None:
    shared = one.nodes.keys() & two.nodes.keys()
    if (
        not shared
        or (one.line.text and two.line.text)
        or any(getattr(one.line, flag) != getattr(two.line, flag) for flag in _OWN_FLAGS)
        or any(one.nodes[i] != two.nodes[i] for i in shared)
        or any(
            read_values(target.line, node, page_text)
            for target, other in ((one, two), (two, one))
            for index in other.nodes.keys() - shared
            for node in other.nodes[index]
        )
    ):
        return None
    line = replace(
        two.line if two.line.text else one.line,
        tag=tag_for(one.all_nodes + two.all_nodes),
        attributes=one.line.attributes + two.line.attributes,
        strict=one.line.strict or two.line.strict,
        first=one.line.first or two.line.first,
    )
    return Target(line, one.nodes | two.nodes, one.is_last_resort or two.is_last_resort)
