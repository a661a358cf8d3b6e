"""A template's lines, prepared for one page: where each may sit, and what it earns there."""

from __future__ import annotations

from bisect import bisect_left
from functools import cached_property

from msgspec import Struct
from msgspec.structs import replace

from core.page.snapshot import TEXT, Node
from core.semantics.markup import HEADINGS
from core.table.table import Row
from core.templates.matching.context import is_contextual
from core.templates.matching.elements import Elements, between
from core.templates.matching.fields import Functions, attribute_value, text_pieces, text_value
from core.templates.syntax.ast import ANY_TAG, TEXT_TAG, Hint, Template, TemplateLine, walk

# A redesign swaps these for one another without a change of meaning.
_FAMILIES = (HEADINGS, ("ul", "ol"), ("del", "s", "strike"))
_KIN = {tag: family for family in _FAMILIES for tag in family}
_MOST_KNOWN = 200  # lines


class Scoring:
    """The points and levels that a template's options give."""

    def __init__(self, template: Template) -> None:
        options = template.options
        unit = 2 * options.min_depth * options.tag_score
        self.tag = options.tag_score
        self.text = unit if options.tag_text_score is None else options.tag_text_score
        self.attribute = unit if options.tag_attr_score is None else options.tag_attr_score
        self.type = 2 * unit if options.tag_text_type_score is None else options.tag_text_type_score
        self.hint = max(self.type, 1)
        limit = options.min_depth + len(list(walk(template.lines)))
        self._bonus, level = [], 0
        while level <= limit:
            self._bonus.append(limit - level)
            level = int(level * options.complete_coef + 0.5) or 1
        self.reach = len(self._bonus)  # the last step that a move may end on

    def bonus(self, step: int) -> int:
        """What a line earns for being only so many steps from the top."""
        return self._bonus[step] if step < self.reach else 0


class Fit(Struct, frozen=True, gc=False):
    """How well one line suits one element, wherever the two are."""

    points: int
    values: Row
    held: tuple[Hint, ...]
    anchored: bool  # a hint picks the element out, so it is found at any depth


class Rule:
    def __init__(
        self,
        line: TemplateLine,
        elements: Elements,
        scoring: Scoring,
        functions: Functions,
        parent: Rule | None = None,
    ) -> None:
        self.line, self.elements, self.scoring, self.functions = line, elements, scoring, functions
        # What the record's place gives is filled in later, and is no matter for its line.
        placed = {field.name for field in line.attributes if not parent and is_contextual(field)}
        self.names = [name for name in line.names if name not in placed]
        self.joined: bool = line.joined or bool(parent and parent.joined)
        self.listed: bool = line.repeats or bool(parent and parent.listed)
        self.children = [Rule(child, elements, scoring, functions, self) for child in line.children]
        # Whether the child lines must stay inside this line's element.
        self.confines = self.listed or line.strict or any(c.strict for c in line.children)
        # A position that must hold is one among the children of the parent line's element.
        self.counted = line.strict and any(hint.kind == "nth" for hint in line.hints)
        self._naming = [hint for hint in line.hints if hint.names_element]
        self._labels = [hint.name for hint in line.hints if hint.kind == "label"]
        self.most_points = scoring.tag + (len(line.attributes) - len(placed)) * scoring.attribute
        self.most_points += (len(line.hints) + line.required) * scoring.hint
        if line.text:
            self.most_points += scoring.type if line.text.type else scoring.text
        self._is_anchored = line.is_anchored
        self._fits: dict[int, Fit | None] = self._known_fits()
        self._ceilings: dict[int, int] = {}

    def ceiling(self, step: int) -> int:
        """The score of this line and its children if everything passes."""
        return self.most_points + self.scoring.bonus(step) + self.ceiling_below(step)

    def ceiling_below(self, step: int) -> int:
        if step not in self._ceilings:
            self._ceilings[step] = sum(child.ceiling(step + 1) for child in self.children)
        return self._ceilings[step]

    def fit(self, node_id: int) -> Fit | None:
        """For one of `candidates`; None if the line cannot sit there after all."""
        if node_id not in self._fits:
            self._fits[node_id] = self._fit(self.elements.nodes[node_id])
        return self._fits[node_id]

    def fits_between(self, start: int, stop: int) -> tuple[list[tuple[int, Fit]], bool]:
        """The candidates there. If all hints hold for some, just those, and True."""
        line, ids = self.line, between(self.candidates, start, stop)
        if self._is_anchored:
            likely = between(self._named, start, stop) if self._naming else ids
            for label in self._labels:
                likely = self.elements.labelled(likely, label, line.whole)
            sure = [
                (i, fit)
                for i in likely
                if (fit := self.fit(i)) and len(fit.held) == len(line.hints)
            ]
            if sure or line.strict:
                return sure, True
        return [(i, fit) for i in ids if (fit := self.fit(i))], False

    @cached_property
    def sure(self) -> list[int]:
        """All the elements of the page with the tag, for which every hint holds."""
        ids, hints = self.elements.tagged(self.line.tag), len(self.line.hints)
        present = self.elements.page_text.present
        return [
            i
            for i in ids
            if (present[i] or self.line.hidden) and (fit := self.fit(i)) and len(fit.held) == hints
        ]

    def sure_beside(self, root: Node) -> int | None:
        """The first of those outside the record whose middle is level with it."""
        if not (box := root.box):
            return None
        start, stop = (bisect_left(self._by_height, (edge, 0)) for edge in (box.top, box.bottom))
        return min(
            (i for _, i in self._by_height[start:stop] if not root.contains(i)), default=None
        )

    @cached_property
    def _by_height(self) -> list[tuple[float, int]]:
        boxes = ((self.elements.nodes[i].box, i) for i in self.sure)
        return sorted(((box.top + box.bottom) / 2, i) for box, i in boxes if box)

    def _known_fits(self) -> dict[int, Fit | None]:
        """A keystroke changes one line; what was worked out for the others still holds."""
        line, scoring, known = self.line, self.scoring, self.elements.fits
        if line.text_type == "func":
            return {}
        if len(known) > _MOST_KNOWN:
            known.clear()
        bare = replace(line, children=(), number=0, anywhere=False)
        return known.setdefault(
            (bare, scoring.tag, scoring.text, scoring.attribute, scoring.type), {}
        )

    @cached_property
    def candidates(self) -> list[int]:
        """The elements with the tag, with a kindred one, or with the hinted names."""
        line, elements = self.line, self.elements
        ids = elements.tagged(line.tag)
        if line.tag == TEXT_TAG or line.strict:
            return ids
        others = self._named + [i for tag in _KIN.get(line.tag, ()) for i in elements.tagged(tag)]
        return sorted({*ids, *others}) if others else ids

    @cached_property
    def _named(self) -> list[int]:
        """The elements, of any tag, for which all the hints that name an element hold."""
        if not self._naming:
            return []
        elements, first = self.elements, self._naming[0]
        is_class = first.kind == "class"
        ids = elements.by_class.get(first.name, []) if is_class else elements.tagged(ANY_TAG)
        for hint in self._naming[is_class:]:
            ids = [i for i in ids if elements.satisfies(elements.nodes[i], hint, self.line)]
        return ids

    def _fit(self, node: Node) -> Fit | None:
        line, scoring, page_text = self.line, self.scoring, self.elements.page_text
        if node.tag == TEXT and not node.text.strip():
            return None
        has_tag = line.tag in (node.tag, ANY_TAG) or node.tag == TEXT
        held = tuple([hint for hint in line.hints if self.elements.satisfies(node, hint, line)])
        if line.strict and not (len(held) == len(line.hints) and has_tag):
            return None
        points = len(held) * scoring.hint + has_tag * scoring.tag
        values: Row = {}
        if line.text:
            pieces = text_pieces(node, line, page_text)
            value = text_value(line.text, pieces, node, page_text, self.functions)
            if value is not None:
                values[line.text.name] = value
                points += scoring.type if line.text.type else scoring.text
            elif line.text.type:
                points -= scoring.type
        for field in line.attributes:
            if value := attribute_value(node, field.attribute, page_text):
                values[field.name] = value
                points += scoring.attribute
        if line.attributes and node.style.display == "none" and not line.hidden:
            points -= 1  # of two copies of a link, the one on show
        if line.required and (values or not self.names):
            points += scoring.hint
        return Fit(points, values, held, any(hint.locates for hint in held))
