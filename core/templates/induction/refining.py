"""Trying a template on the records that it came from, and sharpening the lines that err."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator

from core.page.snapshot import Node
from core.table.table import Record
from core.templates.induction.targets import NodesByRecord, Target, merge_targets, tag_for
from core.templates.matching.elements import Elements
from core.templates.matching.fields import items_of
from core.templates.syntax.ast import TemplateLine

_EFFORT = 150_000  # lines times records, over all the trials


def count_errors(wanted: list[Record], found: list[Record], names: list[str]) -> Counter[str]:
    """By field, the records whose value differs."""
    by_root = {record.nodes[0]: record.values for record in found}
    return Counter(
        name
        for record in wanted
        for name in names
        if items_of(record.values.get(name)) != items_of(by_root.get(record.nodes[0], {}).get(name))
    )


def refine(
    targets: list[Target],
    scopes: NodesByRecord,
    elements: Elements,
    trial: Callable[[list[Target]], Counter[str]],
) -> list[Target]:
    """The steps after every change that lessens the errors of a trial, simplest changes first."""
    wrong, trials = trial(targets), _EFFORT // (len(targets) * max(len(scopes), 30) + 1)
    hopeless: set[Target] = set()
    while trials > 0:
        erring = [s for s in targets if s not in hopeless and wrong.keys() & set(s.line.names)]
        if not erring:
            break
        target, before = erring[0], targets
        for change in _changes(target, scopes, elements):
            at = before.index(target)
            attempt = merge_targets([*before[:at], *change, *before[at + 1 :]], elements.page_text)
            trials -= 1
            if (left := trial(attempt)).total() < wrong.total():
                targets, wrong = attempt, left
            if trials <= 0 or not wrong.keys() & set(target.line.names):
                break
        if targets is before:
            hopeless.add(target)
    return targets


def _changes(target: Target, scopes: NodesByRecord, elements: Elements) -> Iterator[list[Target]]:
    """What might take a step's place."""
    strict = target.with_flags(strict=True)
    if not target.line.strict:
        yield [strict]
    containers = _containers(target, scopes, elements)
    for container in containers[:1] + containers[:0:-1][:4]:
        yield [container, target]
        yield [container.with_flags(strict=True), strict]
    if len(containers) > 1:
        yield [*(each.with_flags(strict=True) for each in (containers[0], containers[-1])), strict]
        yield [*(each.with_flags(strict=True) for each in containers), strict]
    yield [target.with_flags(strict=True, anywhere=True)]
    for key in (elements.kind, lambda node: (elements.path[node.id], elements.position[node.id])):
        parts: dict[object, NodesByRecord] = defaultdict(dict)
        for index, nodes in target.by_record.items():
            for node in nodes:
                parts[key(node)][index] = (*parts[key(node)].get(index, ()), node)
        if 1 < len(parts) <= 4:
            yield [Target(strict.line, by_record) for by_record in parts.values()]


def _containers(target: Target, scopes: NodesByRecord, elements: Elements) -> list[Target]:
    """A step for each level of the elements around this one, from the nearest outwards."""
    levels: dict[int, NodesByRecord] = defaultdict(dict)
    for index, nodes in target.by_record.items():
        around = [
            node
            for node in elements.page.ancestors(nodes[0])
            if node.is_element and node.contains(nodes[-1].id)
            if any(scope.contains(node.id) for scope in scopes.get(index, ()))
        ]
        for level, node in enumerate(reversed(around)):
            levels[level][index] = (node,)
    return [
        Target(
            TemplateLine(tag_for(node for (node,) in by_record.values())),
            _spread(by_record, scopes, elements),
        )
        for _, by_record in sorted(levels.items(), reverse=True)
        if len(by_record) == len(target.by_record)
    ]


def _spread(by_record: NodesByRecord, scopes: NodesByRecord, elements: Elements) -> NodesByRecord:
    """With the like elements of the other records, so that other fields can share the line."""

    def likeness(node: Node) -> object:
        return elements.path[node.id], elements.position[node.id], elements.kind(node)

    known = {likeness(node) for (node,) in by_record.values()}
    tags = {node.tag for (node,) in by_record.values()}
    spread = dict(by_record)
    for index in scopes.keys() - by_record.keys():
        inside = [node for scope in scopes[index] for node in elements.page.subtree(scope)]
        alike = [node for node in inside if node.tag in tags and likeness(node) in known]
        if len(alike) == 1:
            spread[index] = (alike[0],)
    return spread
