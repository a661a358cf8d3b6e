"""The best way to lay a template's lines on the elements of one record, in polynomial time.

Sibling lines take separate subtrees in document order, which is weighted interval scheduling.
Each line sinks on its own through wrappers, and a whole list may move up a row. Either move costs
a step, steps only rise, and every (line, element, step) is solved once.
"""

from __future__ import annotations

from bisect import bisect_left, bisect_right
from operator import attrgetter, itemgetter
from time import monotonic
from typing import NamedTuple

from msgspec import Struct

from core.errors import PageError
from core.page.snapshot import Node
from core.table.table import Row
from core.templates.matching.elements import Elements
from core.templates.matching.rules import Fit, Rule, Scoring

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
    def values(self) -> Row:
        return self.fit.values if self.fit else {}

    @property
    def delivers(self) -> bool:
        """Whether the line suits the element and, if it has fields, fills one."""
        return self.fit is not None and bool(self.fit.values or not self.rule.names)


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
        return [each for each in self.placements if each.values]


class Scope(NamedTuple):
    """A row of siblings with their subtrees."""

    start: int
    stop: int
    depth: int


Layout = tuple[float, tuple[Placement, ...]]
_Option = tuple[Node, Fit | None, int, int]  # for a line: what it earns there, and the step
Barred = set[tuple[Rule, int]]  # lines, each with an element that it may not take
NOTHING: Layout = (0, ())


class _Chain(NamedTuple):
    """A layout that shares its beginning with others."""

    score: float
    end: int
    last: Placement | None = None
    rest: _Chain | None = None

    def layout(self) -> Layout:
        placed, link = [], self
        while link.last and link.rest:
            placed.append(link.last)
            link = link.rest
        return self.score, tuple(reversed(placed))


_START = _Chain(0, 0)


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
        first = self._place(rules[0], *self._option(root, rules[0].fit(root.id), 0))
        rest = Scope(root.end, self.row.stop, self.row.depth)
        score, others = self._align(rules[1:], rest, 0, sinks_before=0)
        return first.score + score, (first, *others)

    def from_root(self, rules: list[Rule]) -> Layout:
        """The lines on the row, or anywhere inside its first element."""
        self._highest = self.row.depth
        return self._align(rules, self.row, 0, self.elements.nodes[self.row.start].end)

    def _place(self, rule: Rule, node: Node, fit: Fit | None, own: int, step: int) -> Placement:
        score, children = self._inside(rule, node, step + 1) if rule.children else NOTHING
        return Placement(rule, node, fit, own, own + score, children)

    def _option(self, node: Node, fit: Fit | None, step: int, cost: int = 0) -> _Option:
        own = fit.points if fit else 0
        if fit and (own > 0 or (own == 0 and fit.values)):
            own = max(own + self.scoring.bonus(step) - cost, 1)
        return node, fit, own, step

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
                and best[0] < rule.ceiling_below(step)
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
        options = {
            rule: self._options(rule, scope, step, sinks_before)
            for rule in rules
            if not rule.line.is_outside
        }
        score, placed = self._in_order({r: options[r] for r in options if not r.line.anywhere})
        for rule in rules:
            if rule.line.is_outside:
                more, others = self._nearest(rule, step)
            elif rule.line.anywhere:
                more, others = self._in_order({rule: options[rule]})
            else:
                continue
            score, placed = score + more, placed + others
        return score, placed

    def _nearest(self, rule: Rule, step: int) -> Layout:
        """For `above`, the last element up to the record's end; for `beside`, one at its height."""
        if rule.line.beside:
            found = rule.sure_beside(self.elements.nodes[self.row.start])
        else:
            count = bisect_left(rule.sure, self.row.stop)
            found = rule.sure[count - 1] if count else None
        if found is None:
            return NOTHING
        node = self.elements.nodes[found]
        placed = self._place(rule, *self._option(node, rule.fit(node.id), step))
        return (placed.score, (placed,)) if placed.score > 0 else NOTHING

    def _in_order(self, options: dict[Rule, list[_Option]]) -> Layout:
        """The best layout. Mostly each line can simply have its own best place."""
        total, placed, end = 0.0, [], 0
        for rule, own_options in options.items():
            best = None if rule.line.repeats else self._favourite(rule, own_options, end)
            if rule.line.repeats or (best and best.node.id < end):
                return self._schedule(options)
            if best:
                total, end = total + best.score, best.node.end
                placed.append(best)
        return total, tuple(placed)

    def _favourite(self, rule: Rule, options: list[_Option], start: int) -> Placement | None:
        """A line's best place; of equal ones, the first from `start` on."""
        best, rank = None, (0.0, True, 0)
        hopes = [
            ((own + rule.ceiling_below(step), node.id >= start, -node.end), at)
            for at, (node, _, own, step) in enumerate(options)
        ]
        for hope, at in sorted(hopes, key=itemgetter(0), reverse=True):
            if hope <= rank:
                break
            offer = self._place(rule, *options[at])
            if (real := (offer.score, *hope[1:])) > rank:
                best, rank = offer, real
        return best

    def _schedule(self, options: dict[Rule, list[_Option]]) -> Layout:
        """For lines that compete. Of equal layouts, that which ends first."""
        ends, chains = [0], [_START]  # the best up to each end; scores rise
        for rule, own_options in options.items():
            offers = [
                offer for option in own_options if (offer := self._place(rule, *option)).score > 0
            ]
            before = [chains[bisect_right(ends, offer.node.id) - 1] for offer in offers]
            if rule.line.repeats:
                longer = self._runs(offers, before)
            else:
                pairs = zip(offers, before, strict=True)
                longer = [
                    _Chain(chain.score + offer.score, offer.node.end, offer, chain)
                    for offer, chain in pairs
                ]
            chains, every = [_START], chains + longer
            for chain in sorted(every, key=attrgetter("end")):
                if chain.score > chains[-1].score:
                    chains.append(chain)
            ends = [chain.end for chain in chains]
        return chains[-1].layout()

    def _options(self, rule: Rule, scope: Scope, step: int, sinks_before: int) -> list[_Option]:
        """Every place for one line."""
        nodes, depths = self.elements.nodes, self.elements.depth
        reach = 0 if rule.counted else max(self.scoring.reach - step, 0)
        options = {}
        fits, are_sure = rule.fits_between(scope.start, scope.stop)
        for i, fit in fits:
            sunk = depths[i] - scope.depth
            if (sunk and i >= sinks_before) or (self.barred and (rule, i) in self.barred):
                continue
            if rule.line.first:
                if fit.values or not rule.names:
                    return [self._option(nodes[i], fit, step)]
            elif fit.anchored:
                options[i] = self._option(nodes[i], fit, step, min(sunk, _MOST_SINKING_COST))
            elif sunk <= reach:
                options[i] = self._option(nodes[i], fit, step + sunk)
        if rule.children and not (rule.line.strict or are_sure):  # on a wrong tag, too
            i = scope.start
            while i < sinks_before:
                if i not in options and nodes[i].is_element:
                    options[i] = nodes[i], None, 0, step
                i = nodes[i].end
        return list(options.values())

    def _runs(self, offers: list[Placement], before: list[_Chain]) -> list[_Chain]:
        """For a `list` line: runs of elements that are alike, each scored as its best item."""
        runs: dict[object, tuple[_Chain, float]] = {}  # each with the score of that item
        chains = []
        for offer, fresh in zip(offers, before, strict=True):
            node, fit = offer.node, offer.fit
            home = self.elements.nodes[node.parent].attrs.get("class", "")
            place = () if fit and fit.anchored else (self.elements.path(node), home)
            family = fit and fit.points, place
            run, top = runs.get(family, (fresh, 0))
            if node.id < run.end:
                continue
            score = run.score + max(offer.score - top, 0) + _PER_ITEM
            if fresh.score + offer.score > score:
                run, top, score = fresh, 0, fresh.score + offer.score
            chains.append(_Chain(score, node.end, offer, run))
            runs[family] = chains[-1], max(top, offer.score)
        return chains
