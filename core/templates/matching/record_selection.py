"""Of all the places where a template fits somehow, which are records."""

from bisect import bisect_right
from collections import defaultdict

from core.templates.matching.elements import Elements, Kind
from core.templates.matching.matcher import Match
from core.templates.matching.rules import Fit, Rule
from core.templates.syntax.ast import ANY_TAG

MatchContext = tuple[tuple[str, str], Kind]  # the tag path, and the kind of the parent


class RecordSelector:
    def __init__(self, rules: list[Rule], elements: Elements, hints_held: int) -> None:
        """`hints_held` is how many of the first line's hints hold for the candidates."""
        self.elements, self.hints_held = elements, hints_held
        self.doubtful = not hints_held and rules[0].line.is_anchored
        self.is_strict = rules[0].line.strict
        names_element = any(hint.names_element for hint in rules[0].line.hints)
        self._is_named = hints_held and (rules[0].line.tag != ANY_TAG or names_element)
        self.capturing = [rule for rule in rules if rule.names and not rule.line.is_outside]

    def records(self, matches: list[Match]) -> list[Match]:
        """A poor match is a record only if it stands in the same place as a good one."""
        matches = self._apart(matches)
        if self.is_strict:
            return matches
        best: dict[MatchContext, float] = defaultdict(float)
        for match in matches:
            if not self.doubtful or self._is_convincing(match):
                context = self._context(match)
                best[context] = max(best[context], self._strength(match))
        enough = max(best.values(), default=1) * (0.5 if self.hints_held else 0.8)
        good = {context for context, strength in best.items() if strength >= enough}
        good.update(map(self._context, filter(self._lacks_only_optional, matches)))
        return [match for match in matches if self._context(match) in good]

    def with_empty(self, records: list[Match], tried: list[Match]) -> list[Match]:
        """The records, and whatever stands in their places but fills no field."""
        contexts = {self._context(match) for match in records}
        taken = {each.node.id for match in records for each in match.top}
        empty = [
            match
            for match in tried
            if match.root.id not in taken and not self._strength(match)
            if self._is_named or not records or self._context(match) in contexts
        ]
        return sorted(records + empty, key=lambda match: match.root.id)

    def _context(self, match: Match) -> MatchContext:
        parent = () if self.hints_held else self.elements.kind(match.root)[2:]
        return self.elements.path(match.root), parent

    def _strength(self, match: Match) -> float:
        """From 0 to 1: how much of what the fields could earn, they did."""
        if not self.capturing:
            return match.score / (match.max_score or 1)
        earned = [fit.points + 1 for fit in _fits_in_record(match).values()]
        most = sum(rule.most_points + 1 for rule in self.capturing)
        return sum(earned) / most

    def _apart(self, matches: list[Match]) -> list[Match]:
        """The best choice of records that do not overlap.

        Squaring makes a whole record beat its halves, while two records beat their container.
        """
        spans = [(max(each.node.end for each in match.top), match) for match in matches]
        ends, totals = [0], [0.0]
        chosen: list[tuple[int, Match]] = []  # each with the index of the total that it builds on
        for end, match in sorted(spans, key=lambda span: (span[0], -span[1].root.id)):
            if strength := self._strength(match):
                earlier = bisect_right(ends, match.root.id) - 1
                total = totals[earlier] + strength**2 + 1e-4 * match.score / (match.max_score or 1)
                if total > totals[-1] + 1e-9:
                    ends.append(end)
                    totals.append(total)
                    chosen.append((earlier, match))
        kept, index = [], len(chosen)
        while index:
            index, match = chosen[index - 1]
            kept.append(match)
        return kept[::-1]

    def _lacks_only_optional(self, match: Match) -> bool:
        """Every other line has found its element by all of its hints, as has the first."""
        filled = _fits_in_record(match)
        expected = [rule for rule in self.capturing if not rule.line.strict]
        return bool(self.hints_held and expected) and all(
            rule in filled and 0 < len(filled[rule].held) == len(rule.line.hints)
            for rule in expected
        )

    def _is_convincing(self, match: Match) -> bool:
        """Whether a match stands without the first line's hints, or may be any menu item."""
        filled = _fits_in_record(match)
        expected = [rule for rule in self.capturing if not rule.line.strict]
        signs = sum(1 + len(fit.held) + bool(rule.line.text_type) for rule, fit in filled.items())
        return signs >= 2 and len(filled) >= 0.75 * len(expected)


def _fits_in_record(match: Match) -> dict[Rule, Fit]:
    return {
        each.rule: each.fit for each in match.filled if each.fit and not each.rule.line.is_outside
    }
