"""Steps: the elements that each line of a future template has to take, record by record."""

from __future__ import annotations

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace

from msgspec import structs

from core.page.snapshot import TEXT, Node
from core.structures.table import Record, Value
from core.templates.elements import Elements
from core.templates.fields import attribute_value, items_of, text_pieces, text_value
from core.templates.language import ANY_TAG, TEXT_TAG, AttributeField, Line, TextField
from core.templates.line_parser import ATTRIBUTE, TAG
from core.text.reading import Reading

Places = dict[int, tuple[Node, ...]]  # by the index of the record
_MOST_LEVELS = 6  # above a value's source, in which an element may still have just that value


@dataclass(frozen=True, eq=False)
class Step:
    line: Line  # still without hints and children
    places: Places

    @property
    def nodes(self) -> list[Node]:
        return [node for nodes in self.places.values() for node in nodes]

    def flagged(self, **flags: bool) -> Step:
        return replace(self, line=structs.replace(self.line, **flags))

    def holds(self, other: Step) -> bool:
        return all(
            any(mine.id < node.id < mine.end for mine in self.places.get(index, ()))
            for index, nodes in other.places.items()
            for node in nodes
        )


def tag_for(nodes: Iterable[Node]) -> str:
    tags = {TEXT_TAG if node.tag == TEXT else node.tag for node in nodes}
    return tags.pop() if len(tags) == 1 and re.fullmatch(TAG, min(tags)) else ANY_TAG


def gives(line: Line, node: Node, reading: Reading) -> list[Value]:
    """The values that a line would read from an element."""
    values: list[Value] = [attribute_value(node, f.attribute, reading) for f in line.attributes]
    if line.text:
        values.append(text_value(line.text, text_pieces(node, line, reading), node, reading, {}))
    return [value for value in values if value]


def steps_for(name: str, records: list[Record], elements: Elements) -> list[Step]:
    """How to read one column. Each value is read in the way that suits most of the others."""
    cells = {
        index: list(_ways_per_item(name, record, elements)) for index, record in enumerate(records)
    }
    votes = Counter(
        (line, elements.path[node.id])
        for items in cells.values()
        for ways in items
        for line, node in ways
    )
    repeated = any(len(items) > 1 for items in cells.values())
    groups: dict[Line, Places] = defaultdict(dict)
    for index, items in cells.items():
        for ways in items:
            line, node = max(ways, key=lambda way: votes[way[0], elements.path[way[1].id]])
            places = groups[structs.replace(line, tag=tag_for([node]), repeated=repeated)]
            places[index] = (*places.get(index, ()), node)
    return [Step(line, places) for line, places in groups.items()]


def _ways_per_item(
    name: str, record: Record, elements: Elements
) -> Iterator[list[tuple[Line, Node]]]:
    sources = sorted(record.sources.get(name, ()))
    for item in items_of(record.values.get(name)):
        for source in sources:
            if ways := list(_ways(name, item, elements.nodes[source], record, elements.reading)):
                sources = [i for i in sources if i >= ways[0][1].end] or sources
                yield ways
                break


def _ways(
    name: str, value: str, source: Node, record: Record, reading: Reading
) -> Iterator[tuple[Line, Node]]:
    """The lines and elements that give the value, best first."""
    chain = [source]
    while chain[-1].id not in record.nodes and len(chain) <= _MOST_LEVELS and chain[-1].parent >= 0:
        chain.append(reading.page.nodes[chain[-1].parent])
    above = [node for node in chain if node.is_element]
    field = TextField(name)
    # `whole` comes first because it stays right where another record marks up a word.
    ways = [(Line(ANY_TAG, text=field, whole=True), node) for node in above]
    ways += [(Line(ANY_TAG, text=field), node) for node in above[:1]]
    ways += [(Line(TEXT_TAG, text=field), source)] if source.tag == TEXT else []
    ways += [
        (Line(ANY_TAG, attributes=(AttributeField(name, attribute),)), node)
        for node in above[:1]
        for attribute in dict.fromkeys(("href", "src", *node.attrs, "rating"))
        if re.fullmatch(ATTRIBUTE, attribute)
    ]
    exact = [(line, node) for line, node in ways if gives(line, node, reading) == [value]]
    yield from exact
    for line, node in ways if not exact else ():
        if line.text and (
            pattern := pattern_for(value, " ".join(text_pieces(node, line, reading)))
        ):
            part = structs.replace(line, text=TextField(name, "pattern", pattern))
            if gives(part, node, reading) == [value]:
                yield part, node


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


def merged(steps: list[Step], reading: Reading) -> list[Step]:
    """The steps, with those that take the same elements joined into one line."""
    kept: list[Step] = []
    for step in steps:
        for index, other in enumerate(kept):
            if both := joined(other, step, reading):
                kept[index] = both
                break
        else:
            kept.append(step)
    return kept


def joined(one: Step, two: Step, reading: Reading) -> Step | None:
    shared = one.places.keys() & two.places.keys()
    if (
        not shared
        or (one.line.text and two.line.text)
        or one.line.repeated != two.line.repeated
        or any(_ids(one.places[i]) != _ids(two.places[i]) for i in shared)
        or any(
            gives(step.line, node, reading)
            for step, other in ((one, two), (two, one))
            for index in other.places.keys() - shared
            for node in other.places[index]
        )
    ):
        return None
    line = structs.replace(
        two.line if two.line.text else one.line,
        tag=tag_for(one.nodes + two.nodes),
        attributes=one.line.attributes + two.line.attributes,
        strict=one.line.strict or two.line.strict,
    )
    return Step(line, one.places | two.places)


def _ids(nodes: tuple[Node, ...]) -> list[int]:
    return [node.id for node in nodes]


_pattern = pattern_for
