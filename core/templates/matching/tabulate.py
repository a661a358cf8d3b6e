"""Matches into a table."""

from collections import defaultdict
from typing import cast

from core.page.snapshot import TEXT
from core.table.table import Column, ColumnType, Record, Row, Table
from core.table.values import kind_of_column
from core.templates.matching.context import Context
from core.templates.matching.fields import LINK_ATTRIBUTES, items_of, joined_text
from core.templates.matching.matcher import Match, Placement
from core.templates.syntax.ast import Template, TemplateLine, walk


def tabulate(template: Template, matches: list[Match]) -> Table:
    records = [record_of(match) for match in matches]
    if matches:
        page_text = matches[0].rules[0].elements.page_text
        records = Context(page_text, records).fill(template.lines[0].attributes)
    columns: dict[str, Column] = {}
    for line in walk(template.lines):
        for name in line.names:
            if name not in columns:
                columns[name] = Column(name, _column_type(name, line, records))
    return Table(list(columns.values()), records)


def record_of(match: Match) -> Record:
    """If several lines share a name, the last that matched gives the value; lists add up."""
    values: Row = {}
    sources: dict[str, tuple[int, ...]] = {}
    lists: dict[str, list[tuple[int, str]]] = defaultdict(list)
    joining: dict[str, dict[int, tuple[Placement, str]]] = defaultdict(dict)
    for each in match.placements:
        for name, value in each.values.items():
            if each.rule.joined:
                joining[name][each.node.id] = each, " ".join(items_of(value))
            elif each.rule.listed:
                lists[name].append((each.node.id, " ".join(items_of(value))))
            else:
                values[name], sources[name] = value, (each.node.id,)
    for name, items in lists.items():
        sources[name], values[name] = tuple(i for i, _ in items), [text for _, text in items]
    for name, parts in joining.items():
        sources[name] = _unread(sorted(parts), match)
        placed, texts = zip(*(parts[i] for i in sources[name]), strict=True)
        rule, nodes = placed[0].rule, [each.node for each in placed]
        values[name] = joined_text(nodes, rule.line, list(texts), rule.elements.page_text)
    outside = [each.node.id for each in match.top if not match.root.contains(each.node.id)]
    return Record((match.root.id, *outside), values, sources)


def _unread(numbers: list[int], match: Match) -> tuple[int, ...]:
    """Without the pieces of text that another line has read whole, unless that is all of them."""
    nodes = match.rules[0].elements.nodes
    read = [one.node for one in match.filled if one.rule.line.whole and not one.rule.joined]
    left = (i for i in numbers if nodes[i].tag != TEXT or not any(n.contains(i) for n in read))
    return tuple(left) or tuple(numbers)


def _column_type(name: str, line: TemplateLine, records: list[Record]) -> ColumnType:
    attribute = line.attribute_of(name)
    if attribute in LINK_ATTRIBUTES:
        return "image" if line.tag == "img" or attribute == "poster" else "url"
    if not attribute and line.text_type in ("price", "number", "date", "url"):
        return cast(ColumnType, line.text_type)
    return kind_of_column(item for record in records for item in items_of(record.values.get(name)))
