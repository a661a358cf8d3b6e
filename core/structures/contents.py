"""A record's contents as they come, for those who would rather do the aligning themselves."""

from msgspec import Struct

from core.page.snapshot import TEXT
from core.structures.addresses import has_picture, image_address, link_address
from core.structures.arrangement import unused_name
from core.structures.settings import Contents
from core.structures.table import Column, Record, Table, Value
from core.text.reading import Reading


class Part(Struct, frozen=True):
    type: str  # "link", "image" or "text"
    value: str
    classes: list[str]

    def __str__(self) -> str:
        return f"{'.'.join([self.type, *self.classes])}: {self.value}"


def parts_of(reading: Reading, table: Table) -> list[list[Part]]:
    """For each record, its links, images and texts in reading order."""
    page, found = reading.page, []
    for first, end in _extents(reading, table):
        parts = []
        for node in page.nodes[first:end]:
            if reading.present[node.id]:
                element = page.nodes[node.parent] if node.tag == TEXT else node
                values = {
                    "link": link_address(page, node),
                    "image": has_picture(node) and node.is_element and image_address(page, node),
                    "text": reading.content[node.id].strip(),
                }
                classes = element.attrs.get("class", "").split()
                parts += [Part(type, value, classes) for type, value in values.items() if value]
        found.append(parts)
    return found


def with_contents(reading: Reading, table: Table, contents: Contents) -> Table:
    """The table with one more column at its end, if any is wanted."""
    if contents == "none":
        return table
    values: list[Value]
    if contents == "text":
        values = [reading.text_between(*extent) for extent in _extents(reading, table)]
    else:
        values = [list(map(str, parts)) for parts in parts_of(reading, table)]
    wanted = "full_text" if contents == "text" else "parts"
    name = unused_name(wanted, {column.name for column in table.columns})
    records = [
        Record(record.nodes, record.values | {name: value}, record.sources | {name: record.nodes})
        for record, value in zip(table.records, values, strict=True)
    ]
    return Table([*table.columns, Column(name)], records)


def _extents(reading: Reading, table: Table) -> list[tuple[int, int]]:
    """A record ends where the next begins, also if that is a reply inside it."""
    nodes = reading.page.nodes
    firsts = [record.nodes[0] for record in table.records]
    return [
        (record.nodes[0], min(nodes[record.nodes[-1]].end, following))
        for record, following in zip(table.records, [*firsts[1:], len(nodes)], strict=False)
    ]
