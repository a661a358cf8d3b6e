"""Steps into lines: nested as their elements are, in their usual order, and given hints."""

from collections import defaultdict

from msgspec.structs import replace

from core.page.snapshot import Node
from core.templates.induction.hint_selection import hints_for, typed
from core.templates.induction.targets import Places, Step, gives
from core.templates.matching.elements import Elements, between
from core.templates.matching.hints import is_satisfied
from core.templates.syntax.ast import TemplateLine

_SAMPLE = 10  # rivals of one kind


class Outline:
    """Lays out any choice of steps within the same elements, remembering the hints it chose."""

    def __init__(self, scopes: Places, elements: Elements) -> None:
        """`scopes` are the sibling elements that the outermost lines may take or sink into."""
        self.scopes, self.elements = scopes, elements
        self._described: dict[tuple[Step, Step | None], TemplateLine] = {}

    def lines(self, steps: list[Step], parent: Step | None = None) -> tuple[TemplateLine, ...]:
        top = [step for step in steps if not any(_nests(step, other) for other in steps)]
        inside: dict[Step, list[Step]] = {step: [] for step in top}
        for step in steps:
            if step not in inside:
                inside[next((t for t in top if _nests(step, t)), top[0])].append(step)
        lines, ordered = [], list[Step]()
        for step in _in_usual_order(top):
            is_late = any(_times_late(earlier, step) for earlier in ordered)
            free = step.line.anywhere or (is_late and not step.line.above)
            ordered += [] if free or step.line.above else [step]
            if (step, parent) not in self._described:
                self._described[step, parent] = self._describe(step, parent)
            children = self.lines(inside[step], step)
            lines.append(replace(self._described[step, parent], anywhere=free, children=children))
        return tuple(lines)

    def _describe(self, step: Step, parent: Step | None) -> TemplateLine:
        elements, line, targets = self.elements, step.line, step.nodes
        scopes = parent.places if parent else self.scopes
        inner = 1 if parent else 0  # a parent line's own element is not on offer
        rows = {i: elements.depth[scopes[i][0].id] + inner for i in step.places if i in scopes}
        is_far = line.above or any(
            elements.depth[n.id] > rows[i] for i in rows for n in step.places[i]
        )
        floor = 2 if line.above else min(rows.values(), default=1) - 1
        rivals = self._rivals(step, scopes, inner)
        hints = hints_for(line, targets, rivals, elements, floor=floor, far=is_far)
        if is_far and not any(hint.locates for hint in hints):  # a position alone needs its parent
            hints = tuple(hint for hint in hints if hint.kind != "nth")
        rivals = [
            node for node in rivals if all(is_satisfied(h, node, line, elements) for h in hints)
        ]
        # A line that some records lack must not make do with another element there.
        optional = len(step.places) < len(scopes) and bool(line.names or hints) and not line.above
        line = replace(line, hints=hints, strict=line.strict or optional or line.joined)
        return typed(line, targets, rivals, elements.page_text) if line.strict else line

    def _rivals(self, step: Step, scopes: Places, inner: int) -> list[Node]:
        """The other elements that the line might take."""
        elements, line = self.elements, step.line
        if line.above:
            starts = {i: step.places[i][0].id if i in step.places else 0 for i in scopes}
            spans = {start: scopes[i][-1].end for i, start in starts.items()}.items()
        else:
            among = scopes if line.names else step.places
            spans = {each.id + inner: each.end for i in among for each in scopes.get(i, ())}.items()
        ids = {i for span in spans for i in between(elements.tagged(line.tag), *span)}
        alike: dict[object, list[Node]] = defaultdict(list)
        for i in sorted(ids - {node.id for node in step.nodes}):
            node = elements.nodes[i]
            alike[elements.kind(node), elements.path[i], min(elements.position[i], 9)].append(node)
        sample = (node for nodes in alike.values() for node in nodes[:: len(nodes) // _SAMPLE + 1])
        return [node for node in sample if not line.names or gives(line, node, elements.page_text)]


def _nests(step: Step, other: Step) -> bool:
    is_apart = step.line.above or other.line.above or other.line.joined
    may = other is not step and not is_apart and (step.line.repeated or not other.line.repeated)
    return may and other.contains(step)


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
