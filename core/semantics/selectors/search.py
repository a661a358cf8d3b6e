"""A beam search for the cheapest selector that matches some elements and no others."""

import math
from collections.abc import Iterator
from itertools import islice, pairwise, takewhile
from typing import NamedTuple

from core.page.snapshot import Node
from core.semantics.selectors.conditions import (
    FIXED_PLACES,
    PLAIN_TAGS,
    POSITION,
    WEAK_NAME,
    Condition,
    escape,
    price_names,
    price_tag,
    write_compound,
)
from core.semantics.selectors.tree import ElementTree, Ids, among

_ROUNDS, _BEAM, _LEVELS = 7, 8, 40
_MOST_EFFORT = 15_000_000  # ids looked at; after that, only the best selector so far is refined
_MOST_NAMES = 8  # of one element
_DESCENDANTS = 12  # of one element, to be tried in :has()
_RIVALS = 3  # that are studied for what sets them apart
_COMMON_TAGS = PLAIN_TAGS | FIXED_PLACES | {"a", "p", "b", "i", "img", "strong", "ul", "font"}
_CHILD, _FIXED_CHILD, _UNNAMED, _RELATION, _WRAPPER = 2.0, 0.4, 1.3, 1.2, 0.5
Options = dict[frozenset[Condition], float]


class Step(NamedTuple):
    level: int  # of the first target's lineage that it describes; 0 is the target
    compound: frozenset[Condition] = frozenset()
    is_parent: bool = False  # of the next step, and not just an ancestor


class Candidate(NamedTuple):
    steps: tuple[Step, ...]  # outermost first
    matches: Ids
    cost: float

    @property
    def css(self) -> str:
        """Within roots, the first step stands for them and is not written."""
        words = (
            word
            for step in self.steps
            for word in (write_compound(step.compound), ">" * step.is_parent)
        )
        return " ".join(filter(None, words))


class SelectorSearch:
    """With `roots`, the selector is for use inside each of them, and begins with a `*` for them."""

    def __init__(self, tree: ElementTree, targets: Ids, roots: Ids | None = None) -> None:
        self._tree, self._targets, self._roots = tree, targets, roots
        self._effort = 0
        first = tree.page.nodes[targets[0]]
        if roots is None:
            self._lineage = list(tree.lineage(first))
            self._start: tuple[Step, ...] = (Step(0),)
        else:
            self._lineage = [first, *self._below_roots(first, roots)]
            self._start = (Step(len(self._lineage)), Step(0))
        self._implied = {
            at for at, node in enumerate(self._lineage) if at and self._is_implied(node)
        }
        self._options = [self._describe(level) for level in range(len(self._lineage))[:_LEVELS]]

    def run(self) -> Candidate:
        """If none is exact, one that is both plain and close."""
        start = Candidate(self._start, self._match(self._start), 0)
        beam, found = [start], list[Candidate]()
        for _ in range(_ROUNDS):
            limit = min(map(self._total, filter(self._is_exact, found)), default=math.inf)
            refined = [new for one in beam for new in self._refine(one, limit)]
            found += refined
            # Of those that match the same, only the cheapest goes on.
            ranked = sorted(refined, key=self._estimate, reverse=True)
            distinct = {(one.matches.tobytes(), len(one.steps)): one for one in ranked}.values()
            width = _BEAM if self._effort < _MOST_EFFORT else 1
            beam = sorted(distinct, key=self._estimate)[:width]
        if exact := list(filter(self._is_exact, found)):
            return self._prune(min(exact, key=lambda one: (self._total(one), one.css)))
        if len(self._targets) == 1:
            return self._spell_out()
        return min(found or [start], key=lambda one: self._total(one) + 8 * self._excess(one))

    def _is_exact(self, one: Candidate) -> bool:
        return len(one.matches) == len(self._targets)

    def _excess(self, one: Candidate) -> float:
        return math.log(len(one.matches) / len(self._targets))

    def _prune(self, one: Candidate) -> Candidate:
        """Without the conditions that later ones have made needless."""
        for at, step in enumerate(one.steps):
            for condition in sorted(step.compound):
                rest = step._replace(compound=step.compound - {condition})
                is_linked = step.is_parent or not step.level or (at and one.steps[at - 1].is_parent)
                needs_tag = any(c.needs_tag for c in rest.compound)
                if (is_linked and not rest.compound) or (condition.is_tag and needs_tag):
                    continue
                steps = (*one.steps[:at], *[rest] * bool(rest.compound), *one.steps[at + 1 :])
                new = Candidate(steps, self._match(steps), one.cost)
                if self._is_exact(new) and self._total(new) <= self._total(one):
                    return self._prune(new)
        return one

    def _below_roots(self, node: Node, roots: Ids) -> Iterator[Node]:
        outer = set(roots.tolist())
        return takewhile(lambda up: up.id not in outer, islice(self._tree.lineage(node), 1, None))

    def _estimate(self, one: Candidate) -> float:
        return self._total(one) + (0 if self._is_exact(one) else 1 + 1.5 * self._excess(one))

    def _total(self, one: Candidate) -> float:
        """A selector of common tags alone may be exact, but only by luck."""
        conditions = (c for step in one.steps for c in step.compound)
        is_named = any(not c.needs_tag and c.simple not in _COMMON_TAGS for c in conditions)
        return one.cost + _UNNAMED * (not is_named)

    def _refine(self, base: Candidate, limit: float) -> Iterator[Candidate]:
        """Each selector that says one thing more, and is narrower or sounder for it."""
        is_blank = not base.steps[-1].compound and bool(self._options[0])
        for level, described in enumerate(self._options[: 1 if is_blank else None]):
            options = described if is_blank else described | self._exclude(base, level)
            for compound, price in options.items():
                for steps, extra in self._attach(base.steps, level, compound):
                    if (cost := base.cost + price + extra) >= limit:
                        continue
                    new = Candidate(steps, self._match(steps), cost)
                    is_better = len(new.matches) < len(base.matches)
                    is_better = is_better or is_blank or self._total(new) < self._total(base)
                    if is_better and among(self._targets, new.matches).all():
                        yield new

    def _attach(
        self, steps: tuple[Step, ...], level: int, compound: frozenset[Condition]
    ) -> Iterator[tuple[tuple[Step, ...], float]]:
        """The ways to add it, each with what its child combinators cost."""
        by_level = {step.level: step for step in steps}
        old = by_level.get(level, Step(level))
        new = old.compound | compound
        if sum(c.relation == "after" for c in new) > 1 or sum(c.is_tag for c in new) > 1:
            return
        by_level[level] = old._replace(compound=new)
        yield tuple(sorted(by_level.values(), reverse=True)), 0
        above = min((at for at in by_level if at > level), default=level)
        below = max((at for at in by_level if at < level), default=level)
        for low, high in ((below, level), (level, above)):
            is_near = 0 < high - low <= 3 and self._implied.isdisjoint(range(low, high + 1))
            if is_near and not by_level[high].is_parent:
                chained, cost = dict(by_level), 0.0
                for at in range(low + 1, high + 1):
                    step = chained.get(at) or Step(at, frozenset([self._tag(at)]))
                    chained[at] = step._replace(is_parent=True)
                    cost += _FIXED_CHILD if self._lineage[at - 1].tag in FIXED_PLACES else _CHILD
                yield tuple(sorted(chained.values(), reverse=True)), cost

    def _describe(self, level: int) -> Options:
        """What can be said of this ancestor, and holds for all the targets."""
        if level in self._implied:
            return {}
        tree, node = self._tree, self._lineage[level]
        tag, options = self._tag(level), Options()
        is_vague = level > 0 and node.tag in (*PLAIN_TAGS, "tbody", "html", "body")
        options[frozenset([tag])] = price_tag(node) + is_vague
        for simple, cost in self._best_names(node):
            name = Condition(simple)
            options[frozenset([name, tag] if name.needs_tag else [name])] = cost
        is_fixed = node.tag in FIXED_PLACES
        for position, extra in zip(
            tree.positions(node), (0.1 - 0.2 * is_fixed, 0, 0.3), strict=False
        ):
            options[frozenset([tag, Condition(position)])] = POSITION - is_fixed + extra
        if before := tree.previous(node):
            for simple, cost in (*self._best_names(before)[:2], (escape(before.tag), WEAK_NAME)):
                options[frozenset([tag, Condition(simple, "after")])] = cost + 2 * _RELATION
        for inner in tree.first_descendants(node, _DESCENDANTS if level < 4 else 0):
            for simple, cost in (
                *self._best_names(inner)[:1],
                (escape(inner.tag), price_tag(inner) + 0.5),
            ):
                options[frozenset([tag, Condition(simple, "has")])] = cost + 2 * _RELATION
        # A lone wrapper is the first thing to go in a redesign, and near things move together.
        is_wrapper = level and node.tag in PLAIN_TAGS and len(tree.children[node.id]) == 1
        extra = _WRAPPER * is_wrapper + level / 50
        return {c: cost + extra for c, cost in options.items() if self._holds(level, c)}

    def _exclude(self, base: Candidate, level: int) -> Options:
        """What some of the wrong matches have at this level, and the targets lack."""
        if level > 5 or level in self._implied:
            return {}
        rivals = base.matches[~among(base.matches, self._targets)]
        options = Options()
        for number in rivals[:: max(1, math.ceil(len(rivals) / _RIVALS))]:
            for rival in islice(
                self._tree.lineage(self._tree.page.nodes[number]), level, level + 1
            ):
                ends = [(p, POSITION - 1) for p in self._tree.positions(rival) if "(" not in p]
                for simple, cost in (*self._best_names(rival), *ends):
                    compound = frozenset([self._tag(level), Condition(simple, "not")])
                    options[compound] = cost + 2 * _RELATION
        own = self._lineage[level].id
        return {c: cost for c, cost in options.items() if own in self._tree.match(c)}

    def _spell_out(self) -> Candidate:
        """Every step from the top, by position."""
        steps = [
            Step(at, frozenset([self._tag(at), Condition(self._tree.positions(node)[1])]), at > 0)
            for at, node in enumerate(self._lineage)
        ]
        steps += [step._replace(is_parent=True) for step in self._start[:-1]]
        return Candidate(path := tuple(reversed(steps)), self._match(path), math.inf)

    def _is_implied(self, node: Node) -> bool:
        """The browser may have added it, so a program that reads the page's source will lack it."""
        is_alone = len(self._tree.children[node.parent]) == 1
        return node.tag == "tbody" and is_alone and not node.attrs

    def _holds(self, level: int, compound: frozenset[Condition]) -> bool:
        found = self._tree.match(compound)
        if level == 0:
            return bool(among(self._targets, found).all())
        return len(self._tree.inside(self._targets, found, False)) == len(self._targets)

    def _tag(self, level: int) -> Condition:
        return Condition(escape(self._lineage[level].tag))

    def _match(self, steps: tuple[Step, ...]) -> Ids:
        tree = self._tree
        found = tree.match(steps[0].compound) if self._roots is None else self._roots
        for outer, step in pairwise(steps):
            inner = tree.match(step.compound)
            self._effort += len(found) + len(inner)
            found = tree.inside(inner, found, outer.is_parent)
        return found

    def _best_names(self, node: Node) -> list[tuple[str, float]]:
        costs = price_names(node, self._tree.hashed_prefixes)
        return sorted(costs.items(), key=lambda pair: pair[1])[:_MOST_NAMES]
