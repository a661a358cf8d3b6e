"""Targets: the elements that each line of a future template has to take, record by record."""

from __future__ import annotations

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from itertools import islice

from msgspec import Struct
from msgspec.structs import replace

from core.page.snapshot import TEXT, Node
from core.table.table import Record
from core.templates.induction.accessors import Accessor, fit_accessors, read_values
from core.templates.matching.elements import Elements
from core.templates.matching.fields import items_of, joined_text, text_pieces
from core.templates.syntax.ast import ANY_TAG, TEXT_TAG, TemplateLine, attribute_line, text_line
from core.templates.syntax.line_parser import ATTRIBUTE, TAG
from core.text.page_text import PageText

NodesByRecord = dict[int, tuple[Node, ...]]  # by the index of the record
_OWN_FLAGS = ("repeated", "joined", "above")  # lines that differ in these cannot be one
_MOST_SKIPPED = 20  # sources, between two items of a list
_MOST_LEVELS = 6  # above a value's source, in which an element may still have just that value


class Target(Struct, frozen=True, eq=False):
    line: TemplateLine  # still without hints and children
    by_record: NodesByRecord

    @property
    def nodes(self) -> list[Node]:
        return [node for nodes in self.by_record.values() for node in nodes]

    def with_flags(self, **flags: bool) -> Target:
        return replace(self, line=replace(self.line, **flags))

    def contains(self, other: Target) -> bool:
        return all(
            any(mine.id < node.id < mine.end for mine in self.by_record.get(index, ()))
            for index, nodes in other.by_record.items()
            for node in nodes
        )


def tag_for(nodes: Iterable[Node]) -> str:
    tags = {TEXT_TAG if node.tag == TEXT else node.tag for node in nodes}
    return tags.pop() if len(tags) == 1 and re.fullmatch(TAG, min(tags)) else ANY_TAG


def nodes_by_record(records: list[Record], nodes: list[Node]) -> NodesByRecord:
    return {index: tuple(nodes[i] for i in record.nodes) for index, record in enumerate(records)}


def targets_for(
    name: str, records: list[Record], elements: Elements, on_root: bool = True
) -> list[Target]:
    """How to read one column. Unless `on_root`, no text is read from a record's first element."""
    items = {
        i: list(_accessors_per_item(name, each, elements, on_root))
        for i, each in enumerate(records)
    }
    chosen = _by_majority(items, elements)
    unread = [
        i for i, each in enumerate(records) if len(items[i]) < len(items_of(each.values.get(name)))
    ]
    if any(isinstance(records[i].values[name], str) for i in unread):
        chosen = _in_parts(name, records, elements) or chosen
    repeated = any(
        isinstance(each.values.get(name), list) and items[i][1:] for i, each in enumerate(records)
    )
    above = any(
        node.id < records[i].nodes[0] for i, options in chosen.items() for _, node in options
    )
    groups: dict[TemplateLine, NodesByRecord] = defaultdict(dict)
    for index, options in chosen.items():
        for line, node in options:
            line = replace(
                line, tag=tag_for([node]), repeated=repeated and not line.joined, above=above
            )
            groups[line][index] = (*groups[line].get(index, ()), node)
    return [Target(line, by_record) for line, by_record in groups.items()]


def _by_majority(
    items: dict[int, list[list[Accessor]]], elements: Elements
) -> dict[int, list[Accessor]]:
    """Each value is read in the way that suits most of the others."""
    every = [option for cell in items.values() for options in cell for option in options]
    by_tag = Counter((line, node.tag) for line, node in every)
    by_path = Counter((line, elements.path(node)) for line, node in every)

    def votes(option: Accessor) -> tuple[int, int]:
        return by_tag[option[0], option[1].tag], by_path[option[0], elements.path(option[1])]

    return {index: [max(options, key=votes) for options in cell] for index, cell in items.items()}


def _in_parts(name: str, records: list[Record], elements: Elements) -> dict[int, list[Accessor]]:
    """For texts that no one element holds: several elements, or else several pieces of text."""
    page_text, nodes = elements.page_text, elements.nodes
    pieces = {
        index: [
            nodes[i] for i in sorted(record.sources.get(name, ())) if page_text.content[i].strip()
        ]
        for index, record in enumerate(records)
        if record.values.get(name)
    }
    holders = {
        i: [nodes[n] for n in dict.fromkeys(each.parent for each in pieces[i])] for i in pieces
    }

    def right(line: TemplateLine, parts: dict[int, list[Node]]) -> int:
        texts = {i: [" ".join(text_pieces(n, line, page_text)) for n in parts[i]] for i in parts}
        return sum(
            joined_text(parts[i], line, texts[i], page_text) == records[i].values[name]
            for i in parts
        )

    options = [
        (replace(text_line(name), joined=True, whole=parts is holders, trim=trim), parts)
        for parts in (holders, pieces)
        for trim in (False, True)
    ]
    line, parts = max(options, key=lambda option: right(*option))
    is_good = 2 * right(line, parts) > len(parts)
    return {i: [(line, node) for node in parts[i]] for i in parts} if is_good else {}


def _accessors_per_item(
    name: str, record: Record, elements: Elements, on_root: bool
) -> Iterator[list[Accessor]]:
    sources, value = sorted(record.sources.get(name, ())), record.values.get(name)
    for item in items_of(value):
        for at, source in enumerate(
            sources[:1] if isinstance(value, str) else sources[:_MOST_SKIPPED]
        ):
            options = _accessors(name, item, elements.nodes[source], record, elements.page_text)
            options = [
                (line, n)
                for line, n in options
                if on_root or not line.text or n.id != record.nodes[0]
            ]
            if len(sources) > 1 and isinstance(value, str):  # joining is safer than a pattern
                options = [
                    (line, node) for line, node in options if not (line.text and line.text.type)
                ]
            if options:
                sources = [i for i in sources[at:] if i >= options[0][1].end] or sources[at:]
                yield options
                break


def _accessors(
    name: str, value: str, source: Node, record: Record, page_text: PageText
) -> list[Accessor]:
    """The lines and elements that give the value, best first."""
    chain = [source]
    for node in islice(page_text.page.ancestors(source), _MOST_LEVELS):
        if chain[-1].id in record.nodes or node.id < record.nodes[0] < node.end:
            break
        chain.append(node)
    above = [node for node in chain if node.is_element]
    # `whole` comes first because it stays right where another record marks up a word.
    plain = [(text_line(name, whole=True), node) for node in above]
    plain += [(text_line(name), node) for node in above[:1]]
    plain += [(replace(text_line(name), tag=TEXT_TAG), source)] if source.tag == TEXT else []
    plain += [
        (attribute_line(name, attribute), source)
        for attribute in dict.fromkeys(("href", "src", "uncut", "rating", *source.attrs))
        if source.is_element and re.fullmatch(ATTRIBUTE, attribute)
    ]
    return fit_accessors(plain, value, page_text)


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
    shared = one.by_record.keys() & two.by_record.keys()
    if (
        not shared
        or (one.line.text and two.line.text)
        or any(getattr(one.line, flag) != getattr(two.line, flag) for flag in _OWN_FLAGS)
        or any(one.by_record[i] != two.by_record[i] for i in shared)
        or any(
            read_values(target.line, node, page_text)
            for target, other in ((one, two), (two, one))
            for index in other.by_record.keys() - shared
            for node in other.by_record[index]
        )
    ):
        return None
    line = replace(
        two.line if two.line.text else one.line,
        tag=tag_for(one.nodes + two.nodes),
        attributes=one.line.attributes + two.line.attributes,
        strict=one.line.strict or two.line.strict,
    )
    return Target(line, one.by_record | two.by_record)
