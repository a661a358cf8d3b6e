"""Trying a template on the records that it came from, and sharpening the lines that err."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator
from itertools import chain

from msgspec.structs import replace

from core.table.table import Record
from core.templates.induction.accessors import read_alike
from core.templates.induction.counterparts import find_counterparts
from core.templates.induction.targets import (
    NodesByRecord,
    Target,
    group_nodes,
    merge_targets,
    tag_for,
)
from core.templates.matching.elements import Elements
from core.templates.matching.fields import items_of
from core.templates.syntax.ast import TemplateLine, TextField

_EFFORT = 150_000  # lines times records, over all the trials


def count_errors(wanted: list[Record], found: Iterable[Record], names: list[str]) -> Counter[str]:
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
    """The targets after every change that lessens the errors of a trial, simplest changes first."""
    wrong, trials = trial(targets), _EFFORT // (len(targets) * max(len(scopes), 30) + 1)
    hopeless: set[Target] = set()
    wrong_before = wrong.total()
    while trials > 0:
        erring = [s for s in targets if s not in hopeless and wrong.keys() & set(s.line.names)]
        if not erring and wrong.total() < wrong_before and wrong:
            wrong_before = wrong.total()  # a line may be mended now that its neighbour is
            hopeless.clear()
            continue
        if not erring:
            break
        target, before = erring[0], targets
        claims = _claims(target, targets, scopes, elements)
        for change in chain(_changes(target, scopes, elements), claims):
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
    """What might take a target's place."""
    strict = target.with_flags(strict=True)
    if not target.line.strict:
        yield [strict]
    own_text = replace(strict.line, whole=False, multiline=False)
    if target.line.whole and read_alike(
        own_text, target.line, target.all_nodes, elements.page_text
    ):
        yield [Target(own_text, target.nodes)]
    if (text := target.line.text) and not text.type and _meets_dashes(target, scopes, elements):
        for pattern in (r"\w", "[^-–—−]"):
            typed = TextField(text.name, "pattern", pattern)
            yield [Target(replace(strict.line, text=typed), target.nodes)]
    if text and not text.type and target.line.repeated:  # its empty items keep lists in step
        yield [Target(replace(strict.line, text=TextField(text.name, "str")), target.nodes)]
    containers = _containers(target, scopes, elements)
    for container in containers[:1] + containers[:0:-1][:4]:
        yield [container, target]
        yield [container.with_flags(strict=True), strict]
    if len(containers) > 1:
        yield [*(each.with_flags(strict=True) for each in (containers[0], containers[-1])), strict]
        yield [*(each.with_flags(strict=True) for each in containers), strict]
    yield [target.with_flags(strict=True, anywhere=True)]
    if not (target.line.repeats or target.line.is_outside):
        yield [target.with_flags(strict=True, first=True)]
    keys = elements.kind, lambda node: (elements.path(node), elements.position(node))
    splits = [
        group_nodes((key(n), at, n) for at, nodes in target.nodes.items() for n in nodes)
        for key in keys
    ]
    for is_last_resort in (False, True):
        yield from [[replace(strict, is_last_resort=True)]] * is_last_resort
        for parts in (each for each in splits if 1 < len(each) <= 4):
            yield [Target(strict.line, nodes, is_last_resort) for nodes in parts.values()]


def _claims(
    target: Target, targets: list[Target], scopes: NodesByRecord, elements: Elements
) -> Iterator[list[Target]]:
    """With a line for an element like its own that holds another field, which it then leaves."""
    kinds = {elements.kind(node) for node in target.all_nodes}
    for other in (one for one in targets if one is not target):
        for container in _containers(other, scopes, elements):
            if elements.kind(container.all_nodes[0]) in kinds:
                yield [target.with_flags(strict=True, anywhere=False), container]


def _meets_dashes(target: Target, scopes: NodesByRecord, elements: Elements) -> bool:
    """Whether records that lack the value have a dash or the like in such an element."""
    paths = {elements.path(node) for node in target.all_nodes}
    lacking = (root for at in scopes.keys() - target.nodes.keys() for root in scopes[at])
    alike = (n for root in lacking for n in elements.find(target.line.tag, root.id, root.end))
    texts = (elements.page_text.text(n) for n in alike if elements.path(n) in paths)
    return any(re.fullmatch(r"\W+", text) for text in texts)


def _containers(target: Target, scopes: NodesByRecord, elements: Elements) -> list[Target]:
    """A target for each level of the elements around this one, from the nearest outwards."""
    levels: dict[int, NodesByRecord] = defaultdict(dict)
    for index, nodes in target.nodes.items():
        around = [
            node
            for node in elements.page.ancestors(nodes[0])
            if node.is_element and node.contains(nodes[-1].id)
            if any(scope.contains(node.id) for scope in scopes.get(index, ()))
        ]
        for level, node in enumerate(reversed(around)):
            levels[level][index] = (node,)
    containers = []
    for known in (each for each in reversed(levels.values()) if len(each) == len(target.nodes)):
        own = [node for (node,) in known.values()]
        if len(known) < len(scopes):  # with its counterparts, other fields can share the line
            alike = find_counterparts(own[0], scopes, elements)
            known = {index: found for index, found in alike.items() if len(found) == 1} | known
        containers.append(Target(TemplateLine(tag_for(own)), known))
    return containers
