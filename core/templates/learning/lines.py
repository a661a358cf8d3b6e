"""A short template line for one value of a page."""

import re
from collections.abc import Iterator
from itertools import islice

from msgspec.structs import replace

from core.page.snapshot import TEXT, Node
from core.templates.elements import between
from core.templates.fields import items_of, text_pieces
from core.templates.hints import holds
from core.templates.induction.describing import hints_for
from core.templates.induction.pointing import value_at
from core.templates.induction.steps import _pattern as pattern_for
from core.templates.induction.steps import gives, tag_for
from core.templates.language import ANY_TAG, Hint, Line, Template, TextField
from core.templates.learning.spots import Spot
from core.templates.learning.survey import HEADINGS, Survey, names_of, survey_of
from core.templates.learning.words import essence, meanings
from core.templates.records import Search
from core.text.reading import Reading

_MOST_LEVELS = 8


def line_for(reading: Reading, node: Node, name: str) -> Line:
    """A line for the margin that reads what a person means by pointing at the element."""
    return line_to(*value_at(node, name, reading), reading)


def line_to_spot(
    field: Line, name: str, spot: Spot, survey: Survey, last: Node | None = None
) -> Line:
    """A line for the margin that reads a spot's value, as `field` read the one of that name.

    With `last`, it reads a list that runs from the spot to that node.
    """
    how, node = way_to_read(field, name, spot, survey.reading)
    if last is None or last is spot.node:
        return line_to(replace(how, repeated=last is not None), node, survey.reading)
    route = _Route(replace(how, repeated=True), node, survey)
    container = next(up for up in survey.reading.page.ancestors(node) if up.holds(last.id))
    return route.holding(route.described(route.how, node, container, alone=True), container)


def line_in(record: Node, field: Line, name: str, spot: Spot, reading: Reading) -> Line:
    """A line that reads the spot's value anywhere below the line of its record."""
    how, node = way_to_read(field, name, spot, reading)
    route = _Route(replace(how, anywhere=True), node, survey_of(reading, how.hidden))
    return route.described(route.how, node, record)


def way_to_read(field: Line, name: str, spot: Spot, reading: Reading) -> tuple[Line, Node]:
    """A line without hints, and the node from which it reads the spot's value."""
    bare, node = Line(ANY_TAG, hidden=field.hidden), spot.node
    if attributes := tuple(each for each in field.attributes if each.name == name):
        return replace(bare, attributes=attributes), node
    nodes, own = reading.page.nodes, replace(bare, text=TextField(name))
    whole = replace(own, whole=True)
    if node.tag == TEXT:
        ways = [(own, nodes[node.parent]), (own, node), (whole, nodes[node.parent])]
    else:
        ways = [(whole, _holder(spot, nodes))]
    typed = [(replace(line, text=field.text), at) for line, at in ways]
    cut = [
        (replace(line, text=TextField(name, "pattern", pattern)), at)
        for line, at in ways
        if (pattern := pattern_for(spot.value, " ".join(text_pieces(at, line, reading))))
    ]
    exact = (way for way in typed + ways + cut if gives(*way, reading) == [spot.value])
    return next(exact, ways[0])


def _holder(spot: Spot, nodes: list[Node]) -> Node:
    """Prose and headings are read from their block: on another page, a part may be marked up."""
    node = spot.node
    if spot.value.count(" ") > 2 or spot.outer.tag in HEADINGS:
        while node is not spot.outer and node.style.display == "inline":
            if node.tag == "a" or names_of(node):
                break
            node = nodes[node.parent]
    return node


def line_to(how: Line, node: Node, reading: Reading) -> Line:
    """`how` with the tag, the hints and, if need be, the lines around it that lead to the node."""
    tried = []
    for attempt in _Route(how, node, survey_of(reading, how.hidden)).attempts():
        found = Search(Template((attempt,)), reading).best()
        if any(each.node is node for match in found for each in match.filled):
            return attempt
        tried.append(attempt)
    return tried[0]


class _Route:
    """Lines are strict: where one no longer holds, the evidence is a better guide than its tag."""

    def __init__(self, how: Line, node: Node, survey: Survey) -> None:
        self.node, self.survey, self.elements = node, survey, survey.elements
        self.how = replace(how, tag=tag_for([node]), strict=True)
        self.value = " ".join(items_of(next(iter(gives(how, node, survey.reading)), None)))

    def attempts(self) -> Iterator[Line]:
        """Those that last best come first: a label outlives markup, and a name a position."""
        node, top = self.node, self.elements.nodes[0]
        described = self.described(self.how, node, top)
        around = islice(self.elements.page.ancestors(node), _MOST_LEVELS)
        containers = [each for each in around if each.is_element]
        if label := self._label():
            named = [hint for hint in described.hints if hint.kind in ("class", "attribute")]
            yield replace(self.how, hints=(*named[:1], label))
            yield replace(self.how, hints=tuple(dict.fromkeys((*described.hints, label))))
        if described.hints or node.tag == "h1":
            yield described
        for container in containers:
            yield self.holding(self.described(self.how, node, container), container)
        line = self.how
        for container in containers:  # every level, by its position if nothing else will do
            line, node = Line(ANY_TAG, children=(self.described(line, node, container),)), container
            yield self.described(line, node, top)
        yield described

    def _label(self) -> Hint | None:
        """The words before the value, if they are a label or say what the field's name says."""
        spot = self.survey.texts.spot(self.node, self.value)
        seen, before = self.survey.describe(spot), self.survey.text_before(spot)
        is_named = meanings(self.how.names[0]) >= meanings(before) > set() and not seen.item
        hint = Hint("label", before.strip(" :："))
        if (seen.label or is_named) and holds(hint, self.node, self.how, self.elements):
            return hint
        return None

    def holding(self, child: Line, container: Node) -> Line:
        return self.described(Line(ANY_TAG, children=(child,)), container, self.elements.nodes[0])

    def described(self, line: Line, node: Node, scope: Node, alone: bool = False) -> Line:
        """With hints that tell the node from the others in the scope; or, if `alone`, name it."""
        elements, reading = self.elements, self.survey.reading
        line = replace(line, tag=tag_for([node]), strict=True)
        rivals = [
            other
            for i in between(elements.tagged(line.tag), scope.id + 1, scope.end)
            if (other := elements.nodes[i]) is not node
            if (gives(line, other, reading) if line.names else reading.present[i])
        ]
        is_child = scope.id == node.parent or (scope.id == 0 and node.tag != TEXT)
        floor = max(elements.depth[scope.id], 2)
        hints = hints_for(
            line, [node], [] if alone else rivals, elements, floor=floor, far=True, counted=is_child
        )
        return replace(line, hints=tuple(hint for hint in hints if self._carries_over(hint)))

    def _carries_over(self, hint: Hint) -> bool:
        """A name that holds a serial number, or the value itself, is for this page only."""
        if hint.kind in ("nth", "label"):
            return hint.kind == "nth" or hint == self._label()
        words = essence(f"{hint.name} {hint.value}".replace("_", " "))
        return not re.search(r"\b\d{3}", words) and f" {essence(self.value)} " not in f" {words} "
