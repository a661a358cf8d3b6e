"""The same field in the other records: as a known column has it, or by the like of its element."""

from core.page.snapshot import Node
from core.semantics.element_values import trim_separators
from core.semantics.grid import is_cell
from core.semantics.labels import label_of
from core.table.table import Record, Table
from core.templates.induction.accessors import Accessor, control_at, read_values
from core.templates.induction.hint_selection import lasting_classes
from core.templates.induction.targets import NodesByRecord, nodes_by_record, tag_for
from core.templates.matching.elements import Elements
from core.templates.matching.fields import items_of
from core.text.page_text import PageText

_Likeness = tuple[int, int]  # how many levels agree in their names, and how many in position


def record_at(node: Node, records: list[Record], elements: Elements) -> int | None:
    """The index of the first record that holds the node."""
    holders = {node.id, *(each.id for each in elements.page.ancestors(node))}
    return next((at for at, each in enumerate(records) if not holders.isdisjoint(each.nodes)), None)


def column_at(node: Node, table: Table, page_text: PageText) -> str:
    """The column that has this element's text or picture, or what it holds; or ""."""
    control = control_at(node, page_text)
    return column_with(None if control else page_text.text(node) or None, control or node, table)


def columns_from(nodes: list[Node], table: Table) -> tuple[list[str], Record | None]:
    """The enabled columns that these very nodes are read into, in the first record that does so."""
    names, ids = [column.name for column in table.enabled_columns], {node.id for node in nodes}
    for record in table.records:
        if found := [name for name in names if not ids.isdisjoint(record.sources.get(name, ()))]:
            return found, record
    return [], None


def column_with(value: str | None, node: Node, table: Table) -> str:
    """The column that has this value, or with None any, from within the element; or ""."""

    def bare(text: str) -> str:
        return trim_separators(" ".join(text.split()))

    found = (
        name
        for record in table.records
        for name, sources in record.sources.items()
        if any(map(node.contains, sources))
        if value is None or bare(value) in map(bare, items_of(record.values.get(name)))
    )
    return next(found, "")


def copy_column(
    records: list[Record], name: str, table: Table, column: str, elements: Elements
) -> list[Record]:
    """The records, with the values of another table's column that lie inside them."""
    homes = {node: index for index, record in enumerate(records) for node in record.nodes}
    records = list(records)
    for theirs in table.records:
        if sources := theirs.sources.get(column):
            # A section's heading, or a cell that spans rows, lies outside records that have it.
            is_own = elements.owner(sources[0], theirs.nodes) in theirs.nodes
            holder, root = elements.owner(sources[0], homes), theirs.nodes[0]
            best, other = (holder, root) if is_own else (root, holder)
            if (at := homes.get(best, homes.get(other))) is not None:
                records[at] = records[at].with_value(name, theirs.values.get(column), sources)
    return records


def fill_counterparts(
    records: list[Record], accessor: Accessor, elements: Elements
) -> list[Record]:
    """The records, each with what the line reads from the counterparts of its node."""
    (line, node), records = accessor, list(records)
    scopes = nodes_by_record(records, elements.nodes)
    for at, nodes in find_counterparts(node, scopes, elements).items():
        values = (
            (n.id, value) for n in nodes for value in read_values(line, n, elements.page_text)
        )
        if read := {i: value for i, value in values if isinstance(value, str)}:
            records[at] = records[at].with_value(line.names[0], [*read.values()], (*read,))
    return records


def find_counterparts(node: Node, scopes: NodesByRecord, elements: Elements) -> NodesByRecord:
    """Several in a record only where records differ in how many they have."""
    page_text = elements.page_text
    home = next(at for at in scopes if any(each.contains(node.id) for each in scopes[at]))
    ours, label = _chain(node, scopes[home], elements), label_of(page_text, node)
    stands_alone = node.tag == "a" or bool(lasting_classes(node))  # it is known without its label
    found: NodesByRecord = {}
    scores: dict[int, _Likeness] = {}
    for at, roots in scopes.items():
        for other in (n for r in roots for n in elements.find(tag_for([node]), r.id, r.end)):
            theirs = label_of(page_text, other) if label else ""
            if not page_text.present[other.id] or (
                theirs != label and (theirs or not stands_alone)
            ):
                continue
            if score := _likeness(ours, _chain(other, roots, elements), bool(theirs), elements):
                scores[other.id], found[at] = score, (*found.get(at, ()), other)
    own = found.get(home, (node,))
    if (
        node.is_element
        and node.tag not in ("p", "div")
        and not is_cell(node)
        and _is_list(found, own)
    ):
        return found
    # If the example's record has several that look the same, only their position tells them apart.
    best = scores.get(node.id, (0, 0))
    has_twins = sum(scores.get(other.id, (0, 0))[0] == best[0] for other in own) > 1
    chosen = {at: max(nodes, key=lambda each: scores[each.id]) for at, nodes in found.items()}
    kept = {at: (n,) for at, n in chosen.items() if not has_twins or scores[n.id][1] == best[1]}
    return kept | {home: (node,)}


def _chain(node: Node, roots: tuple[Node, ...], elements: Elements) -> list[Node]:
    """From the node up to the record's own."""
    chain = [node]
    while all(chain[-1] is not root for root in roots):
        chain.append(elements.nodes[chain[-1].parent])
    return chain


def _likeness(
    ours: list[Node], theirs: list[Node], labelled: bool, elements: Elements
) -> _Likeness | None:
    """None if they are too unlike."""
    pairs = list(zip(ours[:-1] or ours, theirs[:-1] or theirs, strict=False))
    names = [(lasting_classes(one), lasting_classes(two)) for one, two in pairs]
    same_path = [node.tag for node in ours] == [node.tag for node in theirs]
    related = [one == two or bool(one & two) for one, two in names]
    named = bool(names[0][0]) and names[0][0] <= names[0][1]
    placed = same_path and all(related) and not names[0][0]
    if not (labelled or named or placed):
        return None
    agreeing = 3 * (names[0][0] == names[0][1]) + same_path + sum(one == two for one, two in names)
    agreeing += 5 * labelled
    return agreeing, sum(elements.position(one) == elements.position(two) for one, two in pairs)


def _is_list(found: NodesByRecord, own: tuple[Node, ...]) -> bool:
    counts = {len(nodes) for nodes in found.values()}
    alike = all(len({node.attrs.get("class") for node in nodes}) == 1 for nodes in found.values())
    return alike and len(counts) > 1 and (len(own) > 1 or max(counts) > 2)
