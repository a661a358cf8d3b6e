"""The best way to lay a template's lines on the elements of one record, in polynomial time.

Sibling lines take separate subtrees in document order, which is weighted interval scheduling.
Each line sinks on its own through wrappers, and a whole list may move up a row. Either move costs
a step, steps only rise, and every (line, element, step) is solved once.
"""

from __future__ import annotations

from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterator
from operator import itemgetter
from time import monotonic
from typing import NamedTuple

from msgspec import Struct

from core.errors import PageError
from core.page.snapshot import Node
from core.templates.elements import Elements
from core.templates.rules import Fit, Rule, Scoring

_MOST_SINKING_COST = 3  # for a line that a hint anchors
_PER_ITEM = 1e-7  # makes a `list` line take all it can, and is lost in rounding


class TooSlow(PageError):
    def __init__(self) -> None:
        super().__init__("Matching ran out of time. Simplify the template or raise @executionTime.")


class Placement(Struct, gc=False):
    """One line on one element. Without a fit, the line only lends its children a place."""

    rule: Rule
    node: Node
    fit: Fit | None
    own: int  # what the line earns itself
    score: float  # with its children
    children: tuple[Placement, ...]

    @property
    def delivers(self) -> bool:
        """Whether the line suits the element and, if it has fields, fills one."""
        return self.fit is not None and bool(self.fit.values or not self.rule.names)

    def walk(self) -> Iterator[Placement]:
        yield self
        for child in self.children:
            yield from child.walk()


class Match(Struct, frozen=True):
    """One record."""

    rules: list[Rule]  # the template's, at the margin
    root: Node
    top: tuple[Placement, ...]
    placements: list[Placement]  # every line that sits on an element which suits it
    score: int
    max_score: int

    @property
    def filled(self) -> list[Placement]:
        return [each for each in self.placements if each.fit and each.fit.values]


class Scope(NamedTuple):
    """A row of siblings with their subtrees."""

    start: int
    stop: int
    depth: int


Layout = tuple[float, tuple[Placement, ...]]
Barred = set[tuple[Rule, int]]  # lines, each with an element that it may not take
NOTHING: Layout = (0, ())


class Matcher:
    """Solves one record. `row` is its top row, which no move leaves."""

    def __init__(
        self, elements: Elements, scoring: Scoring, row: Scope, barred: Barred, deadline: float
    ) -> None:
        self.elements, self.scoring = elements, scoring
        self.row, self.barred, self.deadline = row, barred, deadline
        self._highest = row.depth + 1  # the depth of the highest row that child lines may take
        self._layouts: dict[tuple[Rule, int, int], Layout] = {}

    def on_root(self, rules: list[Rule]) -> Layout:
        """The first line on the row's first element, and the others on its siblings."""
        root = self.elements.nodes[self.row.start]
        first = self._place(rules[0], root, rules[0].fit(root.id), 0)
        rest = Scope(root.end, self.row.stop, self.row.depth)
        score, others = self._align(rules[1:], rest, 0, sinks_before=0)
        return first.score + score, (first, *others)

    def from_root(self, rules: list[Rule]) -> Layout:
        """The lines on the row, or anywhere inside its first element."""
        self._highest = self.row.depth
        return self._align(rules, self.row, 0, self.elements.nodes[self.row.start].end)

    def _place(
        self, rule: Rule, node: Node, fit: Fit | None, step: int, cost: int = 0
    ) -> Placement:
        own = fit.points if fit else 0
        if fit and (own > 0 or (own == 0 and fit.values)):
            own = max(own + self.scoring.bonus(step) - cost, 1)
        score, children = self._inside(rule, node, step + 1) if rule.children else NOTHING
        return Placement(rule, node, fit, own, own + score, children)

    def _inside(self, rule: Rule, node: Node, step: int) -> Layout:
        """The child lines in the element, or in a row above it if that is better."""
        key = rule, node.id, step
        if key not in self._layouts:
            depth = self.elements.depth[node.id]
            best = self._align(
                rule.children, Scope(node.id + 1, node.end, depth + 1), step, node.end
            )
            if (
                not rule.confines
                and depth >= self._highest
                and step < self.scoring.reach
                and best[0] < sum([child.ceiling(step + 1) for child in rule.children])
            ):
                if depth == self.row.depth:
                    above = self._align(rule.children, self.row, step + 1, self.row.stop)
                else:
                    above = self._inside(rule, self.elements.nodes[node.parent], step + 1)
                best = max(best, above, key=itemgetter(0))
            self._layouts[key] = best
        return self._layouts[key]

    def _align(self, rules: list[Rule], scope: Scope, step: int, sinks_before: int) -> Layout:
        if monotonic() >= self.deadline:
            raise TooSlow
        ordered = [rule for rule in rules if not (rule.line.anywhere or rule.line.above)]
        score, placed = self._in_order(ordered, scope, step, sinks_before)
        for rule in rules:
            if rule.line.above:
                more, others = self._nearest(rule, step)
            elif rule.line.anywhere:
                more, others = self._in_order([rule], scope, step, sinks_before)
            else:
                continue
            score, placed = score + more, placed + others
        return score, placed

    def _nearest(self, rule: Rule, step: int) -> Layout:
        """For an `above` line: the last of its elements up to the record's end."""
        if not (count := bisect_left(rule.sure, self.row.stop)):
            return NOTHING
        node = self.elements.nodes[rule.sure[count - 1]]
        placed = self._place(rule, node, rule.fit(node.id), step)
        return (placed.score, (placed,)) if placed.score > 0 else NOTHING

    def _in_order(self, rules: list[Rule], scope: Scope, step: int, sinks_before: int) -> Layout:
        """The best layout. Of equal ones, that which ends first."""
        ends, layouts = [scope.start], [NOTHING]  # the best up to each end; scores rise
        for rule in rules:
            offers = self._offers(rule, scope, step, sinks_before)
            if not offers:
                continue
            entries = list(zip(ends, layouts, strict=True))
            before = [layouts[bisect_right(ends, offer.node.id) - 1] for offer in offers]
            if rule.line.repeats:
                entries += self._runs(offers, before)
            else:
                for offer, (score, placed) in zip(offers, before, strict=True):
                    entries.append((offer.node.end, (score + offer.score, (*placed, offer))))
            entries.sort(key=itemgetter(0))
            ends, layouts = [scope.start], [NOTHING]
            for end, layout in entries:
                if layout[0] > layouts[-1][0]:
                    ends.append(end)
                    layouts.append(layout)
        return layouts[-1]

    def _offers(self, rule: Rule, scope: Scope, step: int, sinks_before: int) -> list[Placement]:
        """Every worthwhile place for one line."""
        nodes, depths, line = self.elements.nodes, self.elements.depth, rule.line
        reach = 0 if rule.counted else max(self.scoring.reach - step, 0)
        offers, taken = [], set()
        fits, are_sure = rule.fits_between(scope.start, scope.stop)
        for i, fit in fits:
            sunk = depths[i] - scope.depth
            if (sunk and i >= sinks_before) or (self.barred and (rule, i) in self.barred):
                continue
            if fit.anchored:
                offer = self._place(rule, nodes[i], fit, step, min(sunk, _MOST_SINKING_COST))
            elif sunk <= reach:
                offer = self._place(rule, nodes[i], fit, step + sunk)
            else:
                continue
            taken.add(i)
            if offer.score > 0:
                offers.append(offer)
        if rule.children and not (line.strict or are_sure):
            i = scope.start
            while i < sinks_before:
                node = nodes[i]
                if i not in taken and node.is_element:
                    offer = self._place(rule, node, None, step)
                    if offer.score > 0:
                        offers.append(offer)
                i = node.end
        return offers

    def _runs(self, offers: list[Placement], before: list[Layout]) -> list[tuple[int, Layout]]:
        """For a `list` line: runs of elements that are alike, each scored as its best item."""
        runs: dict[object, tuple[Layout, float, tuple[Placement, ...]]] = {}
        entries = []
        for offer, fresh in zip(offers, before, strict=True):
            node, fit = offer.node, offer.fit
            place = () if fit and fit.anchored else (self.elements.path[node.id], self._home(node))
            family = fit and fit.points, place
            start, top, items = runs.get(family, (fresh, 0, ()))
            if items and node.id < items[-1].node.end:
                continue
            top = max(top, offer.score)
            if fresh[0] + offer.score > start[0] + top + len(items) * _PER_ITEM:
                start, top, items = fresh, offer.score, ()
            items = (*items, offer)
            runs[family] = start, top, items
            entries.append((node.end, (start[0] + top + len(items) * _PER_ITEM, start[1] + items)))
        return entries

    def _home(self, node: Node) -> str:
        return self.elements.nodes[node.parent].attrs.get("class", "")


def without_double_use(solve: Callable[[Barred], Layout], barred: Barred) -> Layout:
    """Solve until no text or attribute fills two fields; the weaker line has to look elsewhere."""
    while True:
        layout = solve(barred)
        placed = [each for top in layout[1] for each in top.walk() if each.fit and each.fit.values]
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
    return text + [field.attribute for field in line.attributes]
