"""Steps into lines: nested as their elements are, in their usual order, and given hints."""

from msgspec.structs import replace

from core.templates.elements import Elements, between
from core.templates.induction.describing import hints_for
from core.templates.induction.steps import Places, Step, gives
from core.templates.language import Line

_NEAR = 1  # wrappers that a line without hints passes safely


class Outline:
    """Lays out any choice of steps within the same elements, remembering the hints it chose."""

    def __init__(self, scopes: Places, elements: Elements) -> None:
        """`scopes` are the sibling elements that the outermost lines may take or sink into."""
        self.scopes, self.elements = scopes, elements
        self._described: dict[tuple[Step, Step | None], Line] = {}

    def lines(self, steps: list[Step], parent: Step | None = None) -> tuple[Line, ...]:
        top = [step for step in steps if not any(_nests(step, other) for other in steps)]
        inside: dict[Step, list[Step]] = {step: [] for step in top}
        for step in steps:
            if step not in inside:
                inside[next((t for t in top if _nests(step, t)), top[0])].append(step)
        lines, ordered = [], list[Step]()
        for step in _in_usual_order(top):
            free = step.line.anywhere or any(_times_late(earlier, step) for earlier in ordered)
            ordered += [] if free else [step]
            children = self.lines(inside[step], step)
            lines.append(replace(self._describe(step, parent), anywhere=free, children=children))
        return tuple(lines)

    def _describe(self, step: Step, parent: Step | None) -> Line:
        if (step, parent) in self._described:
            return self._described[step, parent]
        elements, line, targets = self.elements, step.line, step.nodes
        scopes = parent.places if parent else self.scopes
        inner = 1 if parent else 0  # a parent line's own element is not on offer
        wanted = {node.id for node in targets}
        rivals = [
            node
            for index in (scopes if line.names else step.places)
            for scope in scopes.get(index, ())
            for i in between(elements.tagged(line.tag), scope.id + inner, scope.end)
            if (node := elements.nodes[i]).id not in wanted
            if not line.names or gives(line, node, elements.reading)
        ]
        floors = {
            i: elements.depth[scopes[i][0].id] + inner - 1 for i in step.places if i in scopes
        }
        sunk = max(
            (
                elements.depth[n.id] - floor - 1
                for i, floor in floors.items()
                for n in step.places[i]
            ),
            default=0,
        )
        floor = next(iter(floors.values()), 0)
        hints = hints_for(
            line, targets, rivals, elements, floor=floor, far=sunk > _NEAR, counted=not sunk
        )
        # A line that some records lack must not make do with another element there.
        optional = len(step.places) < len(scopes) and bool(line.names or hints)
        self._described[step, parent] = replace(line, hints=hints, strict=line.strict or optional)
        return self._described[step, parent]


def _nests(step: Step, other: Step) -> bool:
    return (
        other is not step and (step.line.repeated or not other.line.repeated) and other.holds(step)
    )


def _times_late(first: Step, second: Step) -> int:
    """In how many records `first` does not end before `second` starts."""
    shared = first.places.keys() & second.places.keys()
    return sum(first.places[i][-1].end > second.places[i][0].id for i in shared)


def _in_usual_order(steps: list[Step]) -> list[Step]:
    late = {(one, two): _times_late(one, two) for one in steps for two in steps if one is not two}
    left, ordered = list(steps), []
    while left:
        first = min(left, key=lambda one: sum(late.get((one, two), 0) for two in left))
        ordered.append(first)
        left.remove(first)
    return ordered
