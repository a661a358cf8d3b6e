"""Targets into lines: nested as their elements are, in their usual order, and given hints."""

from collections import defaultdict
from functools import cache
from itertools import permutations
from operator import itemgetter

from msgspec.structs import replace

from core.page.snapshot import Node
from core.templates.induction.accessors import read_values
from core.templates.induction.hint_selection import add_type, hints_for
from core.templates.induction.targets import NodesByRecord, Target
from core.templates.matching.elements import Elements, between
from core.templates.syntax.ast import Hint, TemplateLine

_SAMPLE = 10  # rivals of one kind
_SHARED_BY = 3  # values, from which a word that they all have is no chance


class LineBuilder:
    """Lays out any choice of targets within the same elements, remembering the hints it chose."""

    def __init__(self, scopes: NodesByRecord, elements: Elements) -> None:
        """`scopes` are the sibling elements that the outermost lines may take or sink into."""
        self.scopes, self.elements = scopes, elements
        self._described: dict[tuple[Target, Target | None], TemplateLine] = {}
        self._sort_of = cache(self._find_sort)  # each line of a wide table asks about every cell

    def lines(self, targets: list[Target], parent: Target | None = None) -> list[TemplateLine]:
        top = [target for target in targets if not any(_nests(target, other) for other in targets)]
        inside: dict[Target, list[Target]] = {target: [] for target in top}
        for target in targets:
            if target not in inside:
                inside[next((t for t in top if _nests(target, t)), top[0])].append(target)
        lines, ordered = [], list[Target]()
        for target in _in_usual_order(top):
            is_late = any(_times_late(earlier, target) for earlier in ordered)
            free = target.line.anywhere or (is_late and not target.line.is_outside)
            ordered += [] if free or target.line.is_outside else [target]
            if (target, parent) not in self._described:
                self._described[target, parent] = self._describe(target, parent)
            children = tuple(self.lines(inside[target], target))
            lines.append(replace(self._described[target, parent], anywhere=free, children=children))
        return lines

    def _describe(self, target: Target, parent: Target | None) -> TemplateLine:
        elements, line, nodes = self.elements, target.line, target.all_nodes
        scopes = parent.nodes if parent else self.scopes
        inner = 1 if parent else 0  # a parent line's own element is not on offer
        rows = {i: elements.depth[scopes[i][0].id] + inner for i in target.nodes if i in scopes}
        has_sunk = any(elements.depth[n.id] > rows[i] for i in rows for n in target.nodes[i])
        has_sunk = has_sunk and not line.first  # which reaches any depth by itself
        is_far = line.is_outside or has_sunk
        floor = 2 if line.is_outside else min(rows.values(), default=1) - 1
        rivals = [] if line.first else self._rivals(target, scopes, inner)
        hints = hints_for(line, nodes, rivals, elements, floor=floor, far=is_far)
        if is_far and not any(hint.locates for hint in hints):  # a position alone needs its parent
            hints = tuple(hint for hint in hints if hint.kind != "nth")
        # A line that some records lack must not make do with another element there.
        optional = (
            len(target.nodes) < len(scopes) and bool(line.names or hints) and not line.is_outside
        )
        depths = {elements.depth[n.id] - rows[i] for i in rows for n in target.nodes[i]}
        if has_sunk and 0 in depths and not any(hint.locates for hint in hints):
            # Elements at several depths need a hint to count as alike, if only the record's name.
            hints += hints_for(line, nodes, [], elements, floor=floor - 1, far=True)
        line = replace(line, hints=hints, strict=line.strict or optional or line.joined)
        return self._add_type(line, target, rivals) if line.strict else line

    def _add_type(self, line: TemplateLine, target: Target, rivals: list[Node]) -> TemplateLine:
        """In place of a position from the end, if it does as well: it says more."""
        elements, page_text = self.elements, self.elements.page_text
        fewest = 1 if target.is_last_resort else _SHARED_BY

        def typed(hints: tuple[Hint, ...]) -> tuple[TemplateLine, int]:
            left = [
                node for node in rivals if all(elements.satisfies(node, h, line) for h in hints)
            ]
            best = add_type(replace(line, hints=hints), target.all_nodes, left, page_text, fewest)
            return best, sum(bool(read_values(best, node, page_text)) for node in left)

        plain = tuple(hint for hint in line.hints if hint.kind != "nth" or int(hint.name) > 0)
        return min(map(typed, dict.fromkeys((plain, line.hints))), key=itemgetter(1))[0]

    def _rivals(self, target: Target, scopes: NodesByRecord, inner: int) -> list[Node]:
        """The other elements that the line might take."""
        elements, line = self.elements, target.line
        if line.beside:
            spans = {0: len(elements.nodes)}.items()
        elif line.above:
            starts = {i: target.nodes[i][0].id if i in target.nodes else 0 for i in scopes}
            spans = {start: scopes[i][-1].end for i, start in starts.items()}.items()
        else:
            among = scopes if line.names else target.nodes
            spans = {each.id + inner: each.end for i in among for each in scopes.get(i, ())}.items()
        ids = {i for span in spans for i in between(elements.tagged(line.tag), *span)}
        alike: dict[object, list[Node]] = defaultdict(list)
        for i in sorted(ids - {node.id for node in target.all_nodes}):
            alike[self._sort_of(i)].append(elements.nodes[i])
        sample = (node for nodes in alike.values() for node in nodes[:: len(nodes) // _SAMPLE + 1])
        return [n for n in sample if not line.names or read_values(line, n, elements.page_text)]

    def _find_sort(self, number: int) -> int:
        elements, node = self.elements, self.elements.nodes[number]
        return hash((elements.kind(node), elements.path(node), min(elements.position(node), 9)))


def _nests(target: Target, other: Target) -> bool:
    is_apart = target.line.is_outside or other.line.is_outside or other.line.joined
    may = other is not target and not is_apart and (target.line.repeated or not other.line.repeated)
    return may and other.contains(target)


def _times_late(first: Target, second: Target) -> int:
    """In how many records `first` does not end before `second` starts."""
    shared = first.nodes.keys() & second.nodes.keys()
    return sum(first.nodes[i][-1].end > second.nodes[i][0].id for i in shared)


def _in_usual_order(targets: list[Target]) -> list[Target]:
    late = {pair: _times_late(*pair) for pair in permutations(targets, 2)}
    left, ordered = {one: sum(late.get((one, two), 0) for two in targets) for one in targets}, []
    while left:
        ordered.append(first := min(left, key=left.__getitem__))
        left = {one: times - late[one, first] for one, times in left.items() if one is not first}
    return ordered
