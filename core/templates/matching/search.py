"""Where a template's records are on a page: at given roots, or wherever it finds them."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import islice
from time import monotonic

from core.page.snapshot import Node
from core.semantics.grid import cells_in, is_row
from core.semantics.tiers import MOST_TIERS, cut_into_tiers, is_tiered
from core.structures.feature_index import feature_index_of
from core.structures.grids.spanning import find_spanning_cell
from core.templates.matching.elements import UNSEEN_TAGS, between, elements_of
from core.templates.matching.false_matches import find_false_matches, without_double_use
from core.templates.matching.fields import Functions
from core.templates.matching.functions import require_functions
from core.templates.matching.matcher import NOTHING, Barred, Layout, Match, Matcher, Scope
from core.templates.matching.record_selection import RecordSelector
from core.templates.matching.rules import Rule, Scoring
from core.templates.syntax.ast import Template, walk
from core.text.page_text import PageText

_MOST_GAPS = 20  # siblings that the lines at the margin may skip


class Search:
    """One template on one page."""

    def __init__(
        self, template: Template, page_text: PageText, functions: Functions | None = None
    ) -> None:
        require_functions(template, functions or {})
        self.elements, self.scoring = elements_of(page_text), Scoring(template)
        self.top = [
            Rule(line, self.elements, self.scoring, functions or {}) for line in template.lines
        ]
        self.rules = list(walk(self.top))
        self.max_score = sum(rule.ceiling(0) for rule in self.top)
        self._deadline = monotonic() + template.options.execution_time / 1000
        self._headings = [rule for rule in self.rules if rule.line.above]
        later = {(line.tag, line.hints) for line in walk(template.lines[1:])}
        # The fields that only a record's first element has: meeting them again ends the record.
        self._opening = {
            rule
            for rule in walk(self.top[:1])
            if rule.names
            and not rule.line.is_outside
            and (rule.line.tag, rule.line.hints) not in later
        }

    def at_roots(self, roots: Sequence[Node], pinned: bool = False) -> list[Match]:
        """A record for each root. Unless pinned to it, the first line may sink into the root."""
        matches = [self._match(root, pinned) for root in roots]
        return self._complete(self._drop_false_matches(matches, pinned))

    def everywhere(self, empty_too: bool = False) -> list[Match]:
        """All the records of the page; with `empty_too`, also those that fill no field."""
        for held, roots in self._roots_by_hints_held() if self.top else ():
            selector = RecordSelector(self.rules, self.elements, held)
            tried = [self._match(root, pinned=True) for root in roots]
            if matches := self._drop_false_matches(selector.records(tried), pinned=True):
                matches = self._complete(matches)
                if empty_too:
                    return selector.with_empty(matches, self._complete(tried))
                return [match for match in matches if match.filled or not selector.capturing]
            if empty_too and held and (empty := selector.with_empty([], self._complete(tried))):
                return empty
        return []

    def best(self) -> list[Match]:
        """The page's one record, if any. Each line at the margin is looked for on its own."""

        def solve(barred: Barred) -> Layout:
            layouts = [self._best_place(rule, barred) for rule in self.top]
            return sum(score for score, _ in layouts), tuple(p for _, top in layouts for p in top)

        layout = without_double_use(solve, set())
        return self._complete([self._as_match(layout[1][0].node, layout)] if layout[1] else [])

    def _best_place(self, rule: Rule, barred: Barred) -> Layout:
        best = NOTHING
        for root in self._roots(rule):
            if (rule, root.id) not in barred:
                layout = self._matcher(root, root.end, barred).on_root([rule])
                best = layout if layout[0] > best[0] else best
                if best[0] >= rule.ceiling(0):
                    break
        return best

    def _match(self, root: Node, pinned: bool, barred: Barred | None = None) -> Match:
        stop = self._record_end(root) if len(self.top) > 1 else root.end

        def solve(barred: Barred) -> Layout:
            matcher = self._matcher(root, stop, barred)
            return matcher.on_root(self.top) if pinned else matcher.from_root(self.top)

        return self._as_match(root, without_double_use(solve, barred or set()))

    def _matcher(self, root: Node, stop: int, barred: Barred) -> Matcher:
        row = Scope(root.id, stop, self.elements.depth[root.id])
        return Matcher(self.elements, self.scoring, row, barred, self._deadline)

    def _as_match(self, root: Node, layout: Layout) -> Match:
        score, top = layout
        placements = [each for each in walk(top) if each.fit]
        return Match(self.top, root, top, placements, int(score), self.max_score)

    def _record_end(self, root: Node) -> int:
        """Several lines at the margin read on through the root's siblings, to the next record."""
        stop, own = root.end, self._opening_points(root)
        for sibling in islice(self._following(root), len(self.top) + _MOST_GAPS):
            if self._is_heading(sibling):
                break
            if own and self._opening_points(sibling) >= own and not self._goes_on(root, sibling):
                break
            stop = sibling.end
        return stop

    def _is_heading(self, node: Node) -> bool:
        """Whether all that it says is what an `above` line reads for the records after it."""
        nodes, text = self.elements.nodes, self.elements.page_text.text
        inner = (i for rule in self._headings for i in between(rule.sure, node.id, node.end))
        return any(text(nodes[i]) == text(node) for i in inner)

    def _goes_on(self, root: Node, sibling: Node) -> bool:
        """Whether a row is the root's next tier, or spans the table under it as a remark does."""
        if not is_row(root):
            return False
        page_text = self.elements.page_text
        if is_tiered(page_text, root):
            rows = [root, *islice(self._following(root), MOST_TIERS)]
            return any(sibling in run for run in cut_into_tiers(page_text, rows)[:1])
        if not page_text.present[sibling.id]:  # a panel that is closed
            return len(page_text.page.elements_in(sibling)) < len(cells_in(page_text.page, root))
        index = feature_index_of(page_text)
        return bool(find_spanning_cell(index, sibling)) and not find_spanning_cell(index, root)

    def _following(self, node: Node) -> Iterable[Node]:
        nodes = self.elements.nodes
        while node.end < nodes[node.parent].end:
            node = nodes[node.end]
            if node.is_element or node.text.strip():
                yield node

    def _opening_points(self, node: Node) -> int:
        """How much an element looks like the first of a record."""
        first = self.top[0]
        fit = first.fit(node.id) if between(first.candidates, node.id, node.id + 1) else None
        if fit and fit.anchored:
            return len(fit.held) * self.max_score
        if not self._opening:
            return 0
        layout = self._matcher(node, node.end, set()).from_root([first])
        filled = self._as_match(node, layout).filled
        return int(layout[0]) if any(each.rule in self._opening for each in filled) else 0

    def _roots(self, rule: Rule) -> list[Node]:
        nodes, present = self.elements.nodes, self.elements.page_text.present
        # One hidden field must not make records of a page's hidden copies of its cards.
        fields = {line.hidden for line in walk([rule.line]) if line.names}
        is_hidden = rule.line.hidden or fields == {True}
        return [
            nodes[i]
            for i in rule.candidates
            if present[i] or is_hidden or nodes[i].tag in UNSEEN_TAGS
            if rule.fit(i)
        ]

    def _roots_by_hints_held(self) -> list[tuple[int, list[Node]]]:
        """The first line's candidates. Those that meet fewer hints count only as a last resort."""
        first = self.top[0]
        binding = {
            hint
            for hint in first.line.hints
            if hint.kind in ("in", "not")
            if 1 in self.elements.within(hint.name)
        }
        binding.update(hint for hint in first.line.hints if hint.kind == "nth")
        tiers = defaultdict(list)
        for root in self._roots(first):
            if (fit := first.fit(root.id)) and binding.issubset(fit.held):
                tiers[sum(hint.locates for hint in fit.held)].append(root)
        return sorted(tiers.items(), key=lambda tier: -tier[0])

    def _drop_false_matches(self, matches: list[Match], pinned: bool) -> list[Match]:
        for _ in range(3):  # a line that loses one false match may turn to the next
            barred = find_false_matches(matches, self.elements)
            wrong = [any((p.rule, p.node.id) in barred for p in m.filled) for m in matches]
            if not any(wrong):
                break
            matches = [
                self._match(match.root, pinned, barred) if again else match
                for match, again in zip(matches, wrong, strict=True)
            ]
        return matches

    def _complete(self, matches: list[Match]) -> list[Match]:
        required = {rule for rule in self.rules if rule.line.required}
        return [
            match
            for match in matches
            if required <= {each.rule for each in match.placements if each.delivers}
        ]
