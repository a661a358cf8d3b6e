"""A short template line for one value of a page."""

import re
from collections.abc import Iterator
from functools import cached_property
from itertools import islice, takewhile
from operator import attrgetter

from msgspec.structs import replace

from core.page.snapshot import TEXT, Node
from core.semantics.labels import column_header
from core.semantics.lexicon import essence
from core.templates.evidence.features import features_of
from core.templates.evidence.words import meanings
from core.templates.induction.accessors import Accessor, read_values
from core.templates.induction.hint_selection import hints_for, lasting_classes
from core.templates.induction.targets import tag_for
from core.templates.matching.fields import items_of
from core.templates.matching.search import Search
from core.templates.syntax.ast import ANY_TAG, Hint, Template, TemplateLine
from core.templates.syntax.line_parser import WORD
from core.text.page_text import PageText

_NEAR = 5  # levels in which to look for a container that says enough by itself
_DEEPEST = 30
_ONE_OF_A_KIND = ("h1", "title", "main", "body")


def list_line(accessor: Accessor, last: Node, page_text: PageText) -> TemplateLine:
    """A line for the margin that reads a list, from the accessor's node to the last."""
    how, node = replace(accessor[0], repeated=True), accessor[1]
    if node.contains(last.id):
        return margin_line((how, node), page_text)
    route = _Route(how, node, page_text)
    container = next(up for up in page_text.page.ancestors(node) if up.contains(last.id))
    return route.wrap(route.add_hints(route.how, node, container), container)


def record_line(accessor: Accessor, record: Node, page_text: PageText) -> TemplateLine:
    """A line that reads the value anywhere below the line of its record."""
    route = _Route(replace(accessor[0], anywhere=True), accessor[1], page_text)
    return route.add_hints(route.how, route.node, record)


def margin_line(accessor: Accessor, page_text: PageText) -> TemplateLine:
    """With the tag, the hints and, if need be, the lines around it that lead to the node."""
    for attempt in _Route(*accessor, page_text).attempts():
        found = Search(Template((attempt,)), page_text).best()
        if any(each.node is accessor[1] for match in found for each in match.filled):
            break
    return attempt


class _Route:
    """Lines are strict: where one no longer holds, the evidence is a better guide than its tag."""

    def __init__(self, how: TemplateLine, node: Node, page_text: PageText) -> None:
        self.node, self.features = node, features_of(page_text, how.hidden)
        self.elements = self.features.elements
        self.how = replace(how, tag=tag_for([node]), strict=True)
        self.value = " ".join(items_of(next(iter(read_values(how, node, page_text)), None)))
        self._containers: dict[int, TemplateLine] = {}

    def attempts(self) -> Iterator[TemplateLine]:
        """Those that last best come first: a label outlives markup, and a name a position."""
        node, page = self.node, self.elements.page
        hinted = self.add_hints(self.how, node, page.nodes[0])
        if self._label:
            named = [hint for hint in hinted.hints if hint.kind in ("class", "attribute")]
            yield replace(self.how, hints=(*named[:1], self._label))
            yield replace(self.how, hints=tuple(dict.fromkeys((*hinted.hints, self._label))))
        if _is_anchored(hinted):
            yield hinted
        around = list(takewhile(attrgetter("is_element"), islice(page.ancestors(node), _DEEPEST)))
        for container in around[:_NEAR]:
            line = self.wrap(self.add_hints(self.how, node, container), container)
            if _is_anchored(line):
                yield line
        line = self.how
        for container in around:
            line = replace(line, hints=(self._position(node),))
            if _is_anchored(whole := self.wrap(line, container)):
                yield whole
            line, node = replace(whole, hints=()), container
        yield hinted

    def wrap(self, child: TemplateLine, container: Node) -> TemplateLine:
        if container.id not in self._containers:
            top = self.elements.nodes[0]
            self._containers[container.id] = self.add_hints(TemplateLine(ANY_TAG), container, top)
        return replace(self._containers[container.id], children=(child,))

    def add_hints(self, line: TemplateLine, node: Node, scope: Node) -> TemplateLine:
        """With hints that tell the node from the others in the scope, unless it is a list's."""
        elements, page_text = self.elements, self.features.page_text
        line = replace(line, tag=tag_for([node]), strict=True)
        rivals = [
            other
            for other in elements.find(line.tag, scope.id + 1, scope.end)
            if other is not node and not line.repeated
            if (read_values(line, other, page_text) if line.names else page_text.present[other.id])
        ]
        counted = scope.id == node.parent or (scope.id == 0 and node.tag != TEXT)
        floor = max(elements.depth[scope.id], 2)
        hints = hints_for(line, [node], rivals, elements, floor=floor, far=True, counted=counted)
        own = sorted(name for name in lasting_classes(node) if re.fullmatch(WORD, name))
        if own and line.names and not any(hint.names_element for hint in hints):
            hints = (Hint("class", own[0]), *hints)  # it says most to a reader
        kept = [hint for hint in hints if self._carries_over(hint)]
        if counted and len(kept) < len(hints) and elements.position(node) > 1:
            kept.append(self._position(node))
        return replace(line, hints=tuple(dict.fromkeys(kept)))

    @cached_property
    def _label(self) -> Hint | None:
        """The column's header, or the words before if they are a label or name the field."""
        candidate = self.features.texts.candidate(self.node, self.value)
        seen, before = self.features.describe(candidate), self.features.text_before(candidate)
        is_named = meanings(self.how.names[0]) >= meanings(before) > set() and not seen.item
        header = column_header(self.elements.page_text, self.node) if self.node.tag == "td" else ""
        hint = Hint("label", (header or before).strip(" :："))
        if (seen.label or is_named) and self.elements.satisfies(self.node, hint, self.how):
            return hint
        return None

    def _position(self, node: Node) -> Hint:
        return Hint("nth", str(self.elements.position(node)))

    def _carries_over(self, hint: Hint) -> bool:
        """A name that holds a serial number, or the value itself, is for this page only."""
        if hint.kind == "label":
            return hint == self._label
        if hint.kind == "nth":  # pages add to the end of a row more often than to its start
            return int(hint.name) > 0
        words = essence(f"{hint.name} {hint.value}".replace("_", " "))
        return not re.search(r"\b\d{3}", words) and f" {essence(self.value)} " not in f" {words} "


def _is_anchored(line: TemplateLine) -> bool:
    """Whether it finds its element by more than being the first of its tag."""
    return line.tag in _ONE_OF_A_KIND or line.is_anchored
