"""Finding, in the other records, the element that plays the same part as a given one."""

from core.page.snapshot import Node
from core.table.table import Record
from core.templates.induction.hint_selection import label_of, lasting_classes
from core.templates.matching.elements import Elements, between
from core.templates.syntax.ast import ANY_TAG


def find_counterparts(
    node: Node, records: list[Record], elements: Elements
) -> dict[int, list[Node]]:
    """By the index of the record. Several each only where records differ in how many they have."""
    home = next(record for record in records if contains_node(record, node, elements))
    chain, label = _chain(node, home, elements), label_of(node, elements)
    stands_alone = node.tag == "a" or bool(lasting_classes(node))  # it is known without its label
    found: dict[int, list[Node]] = {}
    scores: dict[int, tuple[int, int]] = {}
    for index, record in enumerate(records):
        start, stop = record.nodes[0], elements.nodes[record.nodes[-1]].end
        tagged = elements.tagged(node.tag if node.is_element else ANY_TAG)
        for other in (elements.nodes[i] for i in between(tagged, start, stop)):
            if (
                not contains_node(record, other, elements)
                or not elements.page_text.present[other.id]
            ):
                continue
            theirs = label_of(other, elements) if label else ""
            if theirs != label and (theirs or not stands_alone):
                continue
            if score := _likeness(chain, _chain(other, record, elements), bool(theirs), elements):
                scores[other.id] = score
                found.setdefault(index, []).append(other)
    own = next((nodes for nodes in found.values() if node in nodes), [node])
    if node.tag not in ("td", "th", "p", "div") and _is_list(found, own):
        return found
    # If the example's record has several that look the same, only their position tells them apart.
    best = scores.get(node.id, (0, 0))
    twins = sum(scores.get(other.id, (0, 0))[0] == best[0] for other in own) > 1
    chosen = {i: max(nodes, key=lambda each: scores[each.id]) for i, nodes in found.items()}
    return {
        index: [each]
        for index, each in chosen.items()
        if not twins or scores[each.id][1] == best[1]
    } | {records.index(home): [node]}


def contains_node(record: Record, node: Node, elements: Elements) -> bool:
    return any(elements.nodes[i].contains(node.id) for i in record.nodes)


def _chain(node: Node, record: Record, elements: Elements) -> list[Node]:
    """From the element up to the record's own."""
    chain = [node]
    while chain[-1].id not in record.nodes:
        chain.append(elements.nodes[chain[-1].parent])
    return chain


def _likeness(
    ours: list[Node], theirs: list[Node], labelled: bool, elements: Elements
) -> tuple[int, int] | None:
    """How many levels agree in their names, and how many in position; None if too unlike."""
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
    return agreeing, sum(
        elements.position[one.id] == elements.position[two.id] for one, two in pairs
    )


def _is_list(found: dict[int, list[Node]], own: list[Node]) -> bool:
    counts = {len(nodes) for nodes in found.values()}
    alike = all(len({node.attrs.get("class") for node in nodes}) == 1 for nodes in found.values())
    return alike and len(counts) > 1 and (len(own) > 1 or max(counts) > 2)
