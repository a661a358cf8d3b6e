"""Trying a template on the records that it came from, and sharpening the lines that err."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator

from core.page.snapshot import Node
from core.table.table import Record
from core.templates.induction.targets import Places, Step, merged, tag_for
from core.templates.matching.elements import Elements
from core.templates.matching.fields import items_of
from core.templates.syntax.ast import TemplateLine

_EFFORT = 150_000  # lines times records, over all the trials


def errors(wanted: list[Record], found: list[Record], names: list[str]) -> Counter[str]:
    """By field, the records whose value differs."""
    by_root = {record.nodes[0]: record.values for record in found}
    return Counter(
        name
        for record in wanted
        for name in names
        if items_of(record.values.get(name)) != items_of(by_root.get(record.nodes[0], {}).get(name))
    )


def refined(
    steps: list[Step],
    scopes: Places,
    elements: Elements,
    trial: Callable[[list[Step]], Counter[str]],
) -> list[Step]:
    """The steps after every change that lessens the errors of a trial, simplest changes first."""
    wrong, trials = trial(steps), _EFFORT // (len(steps) * max(len(scopes), 30) + 1)
    hopeless: set[Step] = set()
    while trials > 0:
        erring = [s for s in steps if s not in hopeless and wrong.keys() & set(s.line.names)]
        if not erring:
            break
        step, before = erring[0], steps
        for change in _changes(step, scopes, elements):
            at = before.index(step)
            attempt = merged([*before[:at], *change, *before[at + 1 :]], elements.page_text)
            trials -= 1
            if (left := trial(attempt)).total() < wrong.total():
                steps, wrong = attempt, left
            if trials <= 0 or not wrong.keys() & set(step.line.names):
                break
        if steps is before:
            hopeless.add(step)
    return steps


def _changes(step: Step, scopes: Places, elements: Elements) -> Iterator[list[Step]]:
    """What might take a step's place."""
    strict = step.flagged(strict=True)
    if not step.line.strict:
        yield [strict]
    containers = _containers(step, scopes, elements)
    for container in containers[:1] + containers[:0:-1][:4]:
        yield [container, step]
        yield [container.flagged(strict=True), strict]
    if len(containers) > 1:
        yield [*(each.flagged(strict=True) for each in (containers[0], containers[-1])), strict]
        yield [*(each.flagged(strict=True) for each in containers), strict]
    yield [step.flagged(strict=True, anywhere=True)]
    for key in (elements.kind, lambda node: (elements.path[node.id], elements.position[node.id])):
        parts: dict[object, Places] = defaultdict(dict)
        for index, nodes in step.places.items():
            for node in nodes:
                parts[key(node)][index] = (*parts[key(node)].get(index, ()), node)
        if 1 < len(parts) <= 4:
            yield [Step(strict.line, places) for places in parts.values()]


def _containers(step: Step, scopes: Places, elements: Elements) -> list[Step]:
    """A step for each level of the elements around this one, from the nearest outwards."""
    levels: dict[int, Places] = defaultdict(dict)
    for index, nodes in step.places.items():
        around = [
            node
            for node in elements.page.ancestors(nodes[0])
            if node.is_element and node.contains(nodes[-1].id)
            if any(scope.contains(node.id) for scope in scopes.get(index, ()))
        ]
        for level, node in enumerate(reversed(around)):
            levels[level][index] = (node,)
    return [
        Step(
            TemplateLine(tag_for(node for (node,) in places.values())),
            _spread(places, scopes, elements),
        )
        for _, places in sorted(levels.items(), reverse=True)
        if len(places) == len(step.places)
    ]


def _spread(places: Places, scopes: Places, elements: Elements) -> Places:
    """With the like elements of the other records, so that other fields can share the line."""

    def likeness(node: Node) -> object:
        return elements.path[node.id], elements.position[node.id], elements.kind(node)

    known = {likeness(node) for (node,) in places.values()}
    tags = {node.tag for (node,) in places.values()}
    spread = dict(places)
    for index in scopes.keys() - places.keys():
        inside = [node for scope in scopes[index] for node in elements.page.subtree(scope)]
        alike = [node for node in inside if node.tag in tags and likeness(node) in known]
        if len(alike) == 1:
            spread[index] = (alike[0],)
    return spread
