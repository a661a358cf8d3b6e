"""The places on a page where data stands: fields, code, and the columns of lists."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import chain, islice
from typing import NamedTuple
from urllib.parse import parse_qsl

from core.page.snapshot import Node, Snapshot
from core.semantics.grid import (
    is_cell,
    is_data_cell,
    is_header_cell,
    is_header_row,
    is_row,
    table_around,
)
from core.semantics.regions import Region, declared_region
from core.structures.detect import find_structures
from core.structures.signature import DetectedList
from core.text.page_text import PageText
from core.text.runs import TextRun
from core.text.visibility.fields import BUTTONS

_LITERAL_TAGS = ("code", "pre", "kbd", "samp", "var", "time", "address", "blockquote")
_CAPTION_TAGS = ("label", "legend", "caption", "dt", "summary")
_AROUND_CONTENT = (Region.MENU, Region.FOOTER)
_MANY_OPTIONS = 10
_NEAR = 4  # ancestors


class _List(NamedTuple):
    records: Sequence[tuple[int, ...]]
    is_table: bool
    is_main: bool = False


def is_literal(page: Snapshot, node: Node) -> bool:
    """Whether the markup says that the text is not to be translated, or is the user's own."""
    for outer in chain([node], page.ancestors(node)):
        attrs = outer.attrs
        if outer.tag in ("body", "html") or attrs.get("translate") == "yes":
            break  # on the whole page, the mark only keeps the browser's translator away
        if outer.tag in _LITERAL_TAGS or attrs.get("contenteditable", "false") != "false":
            return True
        is_marked = attrs.get("translate") == "no" or "notranslate" in attrs.get("class", "")
        if is_marked and 2 * (outer.end - outer.id) < len(page.nodes):
            return True
    return False


def is_given_value(page: Snapshot, element: Node, text: str) -> bool:
    """What a field holds, or a link that filters by its own text."""
    if element.tag in ("input", "textarea"):
        return bool(element.text) and element.attrs.get("type", "").lower() not in BUTTONS
    query = element.attrs.get("href", "").partition("?")[2]
    return bool(query) and any(value == text for _, value in parse_qsl(query))


def find_columns(page_text: PageText, runs: list[TextRun]) -> dict[int, str]:
    """By their index, the runs that stand where a list has its values."""
    page = page_text.page
    lists = [*_detected_lists(page_text), *_tables(page), *_choices(page)]
    owners = {
        root: (number, position)
        for number, found in enumerate(lists)
        for position, record in enumerate(found.records)
        for root in record
    }
    slots: dict[int, dict[str, list[int]]] = defaultdict(lambda: defaultdict(list))
    for index, run in enumerate(runs):
        if (way := _way_to_record(page, run, owners)) and not _is_caption(way, run):
            slots[owners[way[-1].id][0]][f"{_name_slot(page, way)} {run.kind}"].append(index)
    return {
        index: f"{number} {name}"
        for number, by_name in slots.items()
        for name in _value_slots(page, lists[number], runs, by_name)
        for index in by_name[name]
    }


def _detected_lists(page_text: PageText) -> Iterator[_List]:
    page = page_text.page
    for structure in find_structures(page_text):
        records = [record.nodes + record.parts for record in structure.table.records]
        above = page.ancestors(page.nodes[records[0][0]])
        is_menu = any(declared_region(node) in _AROUND_CONTENT for node in above)
        if isinstance(structure.source, DetectedList) and (structure.main or not is_menu):
            yield _List(records, is_row(page.nodes[records[0][0]]), structure.main)


def _tables(page: Snapshot) -> Iterator[_List]:
    """A table with headers holds data even while it has too few rows to be detected."""
    rows: dict[int, list[Node]] = defaultdict(list)
    for row in filter(is_row, page.nodes):
        rows[table_around(page, row).id].append(row)
    for own in rows.values():
        body = [(row.id,) for row in own if not is_header_row(page, row)]
        has_headers = any(is_header_cell(cell) for cell in page.elements_in(own[0]))
        if body and (has_headers or own[0].tag != "tr"):
            yield _List(body, True)


def _choices(page: Snapshot) -> Iterator[_List]:
    """A drop-down of records, which go by their ids, rather than of a few named choices."""
    for select in (node for node in page.nodes if node.tag == "select"):
        options = [node for node in page.subtree(select) if node.tag == "option"]
        values = [value for option in options if (value := option.attrs.get("value"))]
        if len(options) >= _MANY_OPTIONS or all(re.search(r"\d", value) for value in values):
            yield _List([(node.id,) for node in (select, *options)], True, True)


def _way_to_record(page: Snapshot, run: TextRun, owners: dict[int, tuple[int, int]]) -> list[Node]:
    """From the run's element up to the innermost record that it is in, if any."""
    way = []
    for node in chain([element := page.nodes[run.element]], page.ancestors(element)):
        way.append(node)
        if node.id in owners:
            return way
    return []


def _is_caption(way: list[Node], run: TextRun) -> bool:
    if way[0].tag == "option" and way[0].attrs.get("value") == "":  # "Choose one"
        return True
    is_field_label = any(node.tag in _CAPTION_TAGS for node in way[:_NEAR])
    return is_field_label or way[0].tag == "input" or run.string.endswith((":", "："))


def _name_slot(page: Snapshot, way: list[Node]) -> str:
    if way[-1].tag in ("select", "option"):
        return "option"
    steps = []
    for node in way[:-1]:
        siblings = page.elements_in(page.nodes[node.parent]) if is_cell(node) else []
        place = siblings.index(node) if siblings else node.attrs.get("class", "").partition(" ")[0]
        steps.append(f"{node.tag}.{place}")
    return " ".join(reversed(steps))


def _value_slots(
    page: Snapshot, found: _List, runs: list[TextRun], slots: dict[str, list[int]]
) -> list[str]:
    """What is the same in all records belongs to the interface, unless it is a plain cell.

    Records that differ in one text alone are the items of a menu, unless they go by ids.
    """
    varied, cells = [], []
    for name, indexes in slots.items():
        first = runs[indexes[0]]
        distinct = len({runs[index].text for index in indexes})
        element = page.nodes[first.element]
        near = [element, *islice(page.ancestors(element), _NEAR)]
        is_button = any(n.tag == "button" or n.attrs.get("role") == "button" for n in near)
        is_control = is_button or any(node.tag == "a" for node in near)
        repeats = len(indexes) > 1 and (
            distinct == 1 or (is_control and 3 * distinct < len(indexes))
        )
        is_heading = len(found.records) > 1 and distinct == 1 and any(map(is_header_cell, near))
        if not (repeats or is_heading or (is_button and distinct == 1)):
            varied.append(name)
        elif found.is_table and not is_control and any(map(is_data_cell, near)):
            cells.append(name)
    shown = [name for name in varied + cells if runs[slots[name][0]].kind == "text"]
    links = ([runs[index] for index in slots[name]] for name in varied)
    is_data = found.is_main or len(shown) > 1 or any(_link_to_records(page, own) for own in links)
    return [name for name in varied + cells if is_data and not _are_row_labels(found, name, shown)]


def _link_to_records(page: Snapshot, runs: list[TextRun]) -> bool:
    """Whether their addresses differ in nothing but a number."""
    elements = (page.nodes[run.element] for run in runs)
    near = (node for one in elements for node in (one, *islice(page.ancestors(one), 2)))
    addresses = {node.attrs["href"] for node in near if "href" in node.attrs}
    shapes = {re.sub(r"[\da-f-]*\d[\da-f-]*", "0", address) for address in addresses}
    return len(addresses) > 1 and len(shapes) == 1 and not any("#" in shape for shape in shapes)


def _are_row_labels(found: _List, name: str, slots: list[str]) -> bool:
    """The left of a table of names and values."""
    return found.is_table and name.startswith("th.0") and " a." not in name and len(slots) <= 2
