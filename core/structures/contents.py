"""A record's contents as they come, for those who would rather do the aligning themselves."""

from msgspec import Struct

from core.page.snapshot import TEXT
from core.semantics.urls import has_picture, image_address, link_address
from core.structures.settings import Contents
from core.table.table import Column, Record, Table, Value
from core.table.transforms import unused_name
from core.text.page_text import PageText


class Part(Struct, frozen=True):
    type: str  # "link", "image" or "text"
    value: str
    classes: list[str]

    def __str__(self) -> str:
        return f"{'.'.join([self.type, *self.classes])}: {self.value}"


def parts_of(page_text: PageText, table: Table) -> list[list[Part]]:
    """For each record, its links, images and texts in reading order."""
    page, found = page_text.page, []
    for extents in _extents(page_text, table):
        parts = []
        for node in (node for first, end in extents for node in page.nodes[first:end]):
            if page_text.present[node.id]:
                element = page.nodes[node.parent] if node.tag == TEXT else node
                values = {
                    "link": link_address(page, node),
                    "image": has_picture(node) and node.is_element and image_address(page, node),
                    "text": page_text.content[node.id].strip(),
                }
                classes = element.attrs.get("class", "").split()
                parts += [Part(type, value, classes) for type, value in values.items() if value]
        found.append(parts)
    return found


def with_contents(page_text: PageText, table: Table, contents: Contents) -> Table:
    """The table with one more column at its end, if any is wanted."""
    if contents == "none":
        return table
    values: list[Value]
    if contents == "text":
        values = [
            " ".join(filter(None, (page_text.text_between(*extent) for extent in extents)))
            for extents in _extents(page_text, table)
        ]
    else:
        values = [list(map(str, parts)) for parts in parts_of(page_text, table)]
    wanted = "full_text" if contents == "text" else "parts"
    name = unused_name(wanted, {column.name for column in table.columns})
    records = [
        Record(record.nodes, record.values | {name: value}, record.sources | {name: record.nodes})
        for record, value in zip(table.records, values, strict=True)
    ]
    return Table([*table.columns, Column(name)], records)


def _extents(page_text: PageText, table: Table) -> list[list[tuple[int, int]]]:
    """A record ends where the next begins, also if that is a reply inside it."""
    nodes = page_text.page.nodes
    firsts = [record.nodes[0] for record in table.records]
    return [
        sorted(
            [(record.nodes[0], min(nodes[record.nodes[-1]].end, following))]
            + [(part, nodes[part].end) for part in record.parts]
        )
        for record, following in zip(table.records, [*firsts[1:], len(nodes)], strict=False)
    ]
