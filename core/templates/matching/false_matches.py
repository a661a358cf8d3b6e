"""Keeping a record that lacks a field from filling it with something else."""

from collections import defaultdict
from itertools import islice

from core.page.snapshot import Node
from core.templates.matching.elements import Elements, between
from core.templates.matching.matcher import Barred, Match, Placement
from core.templates.matching.rules import Rule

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
