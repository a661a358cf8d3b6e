"""Keeping a field that a record lacks from being filled with another, or with something else."""

from collections import defaultdict
from collections.abc import Callable
from itertools import islice

from core.page.snapshot import Node
from core.semantics.grid import span_of
from core.templates.matching.elements import Elements, between
from core.templates.matching.matcher import Barred, Layout, Match, Placement
from core.templates.matching.rules import Rule
from core.templates.syntax.ast import walk

_SAMPLE = 20  # records that show what else a record holds


def find_false_matches(matches: list[Match], elements: Elements) -> Barred:
    """An element is something else if its like stands beside the real field in other records."""
    nodes, kind = elements.nodes, elements.kind
    uses: dict[Rule, list[tuple[Placement, Node]]] = defaultdict(list)
    for match in matches:
        for each in match.filled:
            if each.node is not match.root:
                uses[each.rule].append((each, match.root))
    barred: Barred = set()
    for rule, used in uses.items():
        most = max(each.own for each, _ in used)
        sure = {root.id: root for each, root in used if each.own == most}
        if any(root.id not in sure for _, root in used):
            others = {
                kind(nodes[i])
                for root in islice(sure.values(), _SAMPLE)
                for i in between(rule.candidates, root.id, root.end)
            } - {kind(each.node) for each, root in used if root.id in sure}
            barred.update((rule, i) for i in rule.candidates if kind(nodes[i]) in others)
    return barred


def without_double_use(solve: Callable[[Barred], Layout], barred: Barred) -> Layout:
    """Solve until no text or attribute fills two fields; the weaker line has to look elsewhere."""
    while True:
        layout = solve(barred)
        placed = [each for each in walk(layout[1]) if each.values]
        users: dict[tuple[int, str], Rule] = {}
        losers = {
            (each.rule, each.node.id)
            for each in sorted(placed, key=lambda each: -each.own)
            for part in _parts_read(each)
            if users.setdefault((each.node.id, part), each.rule) is not each.rule
        }
        if losers <= barred:
            return layout
        barred = barred | losers


def _parts_read(placement: Placement) -> list[str]:
    line = placement.rule.line
    # Patterns pick parts of a text, so several may share one.
    text = [line.text.argument if line.text.type == "pattern" else ""] if line.text else []
    parts = text + [field.attribute for field in line.attributes]
    # So may the columns that a cell spans.
    is_spanning = span_of(placement.node, "colspan") > 1
    columns = [hint.name for hint in line.hints if is_spanning and hint.kind == "label"]
    return [" ".join((*columns, part)) for part in parts]
