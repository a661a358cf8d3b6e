"""Steps: the elements that each line of a future template has to take, record by record."""

from __future__ import annotations

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from itertools import islice

from msgspec import structs

from core.page.snapshot import TEXT, Node
from core.table.table import Record, Value
from core.templates.matching.elements import Elements
from core.templates.matching.fields import (
    attribute_value,
    items_of,
    joined_text,
    text_pieces,
    text_value,
)
from core.templates.syntax.ast import ANY_TAG, TEXT_TAG, AttributeField, TemplateLine, TextField
from core.templates.syntax.line_parser import ATTRIBUTE, TAG
from core.text.page_text import PageText

NodesByRecord = dict[int, tuple[Node, ...]]  # by the index of the record
Accessor = tuple[TemplateLine, Node]  # how to read a value, and from where
_OWN_FLAGS = ("repeated", "joined", "above")  # lines that differ in these cannot be one
_MOST_SKIPPED = 20  # sources, between two items of a list
_MOST_LEVELS = 6  # above a value's source, in which an element may still have just that value


@dataclass(frozen=True, eq=False)
class Target:
    line: TemplateLine  # still without hints and children
    by_record: NodesByRecord

    @property
    def nodes(self) -> list[Node]:
        return [node for nodes in self.by_record.values() for node in nodes]

    def with_flags(self, **flags: bool) -> Target:
        return replace(self, line=structs.replace(self.line, **flags))

    def contains(self, other: Target) -> bool:
        return all(
            any(mine.id < node.id < mine.end for mine in self.by_record.get(index, ()))
            for index, nodes in other.by_record.items()
            for node in nodes
        )


def tag_for(nodes: Iterable[Node]) -> str:
    tags = {TEXT_TAG if node.tag == TEXT else node.tag for node in nodes}
    return tags.pop() if len(tags) == 1 and re.fullmatch(TAG, min(tags)) else ANY_TAG


def read_values(line: TemplateLine, node: Node, page_text: PageText) -> list[Value]:
    """The values that a line would read from an element."""
    values: list[Value] = [attribute_value(node, f.attribute, page_text) for f in line.attributes]
    if line.text:
        values.append(
            text_value(line.text, text_pieces(node, line, page_text), node, page_text, {})
        )
    return [value for value in values if value]


def targets_for(
    name: str, records: list[Record], elements: Elements, on_root: bool = True
) -> list[Target]:
    """How to read one column. Unless `on_root`, no text is read from a record's first element."""
    items = {
        i: list(_ways_per_item(name, each, elements, on_root)) for i, each in enumerate(records)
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
    above = any(node.id < records[i].nodes[0] for i, ways in chosen.items() for _, node in ways)
    groups: dict[TemplateLine, NodesByRecord] = defaultdict(dict)
    for index, ways in chosen.items():
        for line, node in ways:
            line = structs.replace(
                line, tag=tag_for([node]), repeated=repeated and not line.joined, above=above
            )
            groups[line][index] = (*groups[line].get(index, ()), node)
    return [Target(line, by_record) for line, by_record in groups.items()]


def _by_majority(
    items: dict[int, list[list[Accessor]]], elements: Elements
) -> dict[int, list[Accessor]]:
    """Each value is read in the way that suits most of the others."""
    every = [way for cell in items.values() for ways in cell for way in ways]
    by_tag = Counter((line, node.tag) for line, node in every)
    by_path = Counter((line, elements.path[node.id]) for line, node in every)

    def votes(way: Accessor) -> tuple[int, int]:
        return by_tag[way[0], way[1].tag], by_path[way[0], elements.path[way[1].id]]

    return {index: [max(ways, key=votes) for ways in cell] for index, cell in items.items()}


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
    text = TemplateLine(ANY_TAG, text=TextField(name), joined=True)

    def right(line: TemplateLine, parts: dict[int, list[Node]]) -> int:
        texts = {i: [" ".join(text_pieces(n, line, page_text)) for n in parts[i]] for i in parts}
        return sum(
            joined_text(parts[i], line, texts[i], page_text) == records[i].values[name]
            for i in parts
        )

    options = [
        (structs.replace(text, whole=parts is holders, trim=trim), parts)
        for parts in (holders, pieces)
        for trim in (False, True)
    ]
    line, parts = max(options, key=lambda option: right(*option))
    is_good = 2 * right(line, parts) > len(parts)
    return {i: [(line, node) for node in parts[i]] for i in parts} if is_good else {}


def _ways_per_item(
    name: str, record: Record, elements: Elements, on_root: bool
) -> Iterator[list[Accessor]]:
    sources, value = sorted(record.sources.get(name, ())), record.values.get(name)
    for item in items_of(value):
        for at, source in enumerate(
            sources[:1] if isinstance(value, str) else sources[:_MOST_SKIPPED]
        ):
            ways = _ways(name, item, elements.nodes[source], record, elements.page_text)
            ways = [
                (line, n) for line, n in ways if on_root or not line.text or n.id != record.nodes[0]
            ]
            if len(sources) > 1 and isinstance(value, str):  # joining is safer than a pattern
                ways = [(line, node) for line, node in ways if not (line.text and line.text.type)]
            if ways:
                sources = [i for i in sources[at:] if i >= ways[0][1].end] or sources[at:]
                yield ways
                break


def _ways(
    name: str, value: str, source: Node, record: Record, page_text: PageText
) -> list[Accessor]:
    """The lines and elements that give the value, best first."""
    chain = [source]
    for node in islice(page_text.page.ancestors(source), _MOST_LEVELS):
        if chain[-1].id in record.nodes or node.id < record.nodes[0] < node.end:
            break
        chain.append(node)
    above = [node for node in chain if node.is_element]
    field = TextField(name)
    # `whole` comes first because it stays right where another record marks up a word.
    ways = [(TemplateLine(ANY_TAG, text=field, whole=True), node) for node in above]
    ways += [(TemplateLine(ANY_TAG, text=field), node) for node in above[:1]]
    ways += [(TemplateLine(TEXT_TAG, text=field), source)] if source.tag == TEXT else []
    plain = list(ways)
    ways += [(structs.replace(line, trim=True), node) for line, node in plain]
    ways += [
        (TemplateLine(ANY_TAG, attributes=(AttributeField(name, attribute),)), source)
        for attribute in dict.fromkeys(("href", "src", "uncut", "rating", *source.attrs))
        if source.is_element and re.fullmatch(ATTRIBUTE, attribute)
    ]
    if exact := [
        (line, node) for line, node in ways if read_values(line, node, page_text) == [value]
    ]:
        return exact
    parts = [
        (structs.replace(line, text=TextField(name, "pattern", pattern)), node)
        for line, node in plain
        if (pattern := pattern_for(value, " ".join(text_pieces(node, line, page_text))))
    ]
    return [(line, node) for line, node in parts if read_values(line, node, page_text) == [value]]


def pattern_for(value: str, text: str) -> str:
    """A pattern for a value that is a part of a text, going by the words next to it."""
    before, found, after = text.partition(value)
    if not found:
        return ""
    last = "".join(re.findall(r"\S+\s*$", before[-30:]))
    start = ("^" if last == before else "") + _literal(last)
    end = _literal(re.findall(r"^\s*\S+", after[:30])[0]) if after.strip() else "$"
    return f"{start}(.+?){end}"


def _literal(text: str) -> str:
    escaped = re.sub(r"[\\.^$*+?()\[\]{}|]", r"\\\g<0>", text)
    return re.sub(r"\d+", r"\\d+", escaped)


def merge_targets(targets: list[Target], page_text: PageText) -> list[Target]:
    """The steps, with those that take the same elements joined into one line."""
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
        or any(_ids(one.by_record[i]) != _ids(two.by_record[i]) for i in shared)
        or any(
            read_values(target.line, node, page_text)
            for target, other in ((one, two), (two, one))
            for index in other.by_record.keys() - shared
            for node in other.by_record[index]
        )
    ):
        return None
    line = structs.replace(
        two.line if two.line.text else one.line,
        tag=tag_for(one.nodes + two.nodes),
        attributes=one.line.attributes + two.line.attributes,
        strict=one.line.strict or two.line.strict,
    )
    return Target(line, one.by_record | two.by_record)


def _ids(nodes: tuple[Node, ...]) -> list[int]:
    return [node.id for node in nodes]
