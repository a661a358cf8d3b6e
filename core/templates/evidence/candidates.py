"""The places on a page where a value might stand."""

from __future__ import annotations

from bisect import bisect_left
from collections.abc import Callable, Iterator
from functools import cached_property
from operator import attrgetter

from msgspec import Struct
from msgspec.structs import replace

from core.page.snapshot import TEXT, Node
from core.semantics.element_values import trim_separators
from core.semantics.labels import label_key
from core.templates.matching.elements import UNSEEN_TAGS, Elements
from core.templates.matching.fields import attribute_value, text_value
from core.templates.syntax.ast import ANY_TAG, TemplateLine

_MOST_PIECES = 60  # an element with more texts is a section of the page, not a value


class Candidate(Struct, frozen=True, gc=False):
    """A text, or the whole text of an element, or an attribute."""

    node: Node  # the smallest element that is just this; a text node if none is
    outer: Node  # the largest
    first: int  # its texts are `TextIndex.ids[first:stop]`
    stop: int
    value: str
    lead: str = ""  # what comes before the value in the same text, such as "Weight:"

    @property
    def key(self) -> tuple[int, str]:
        """Equal for the same value in the same text, whichever element it was read from."""
        return self.first, self.value

    def narrow(self, part: str) -> Candidate:
        lead = self.value[: max(self.value.find(part), 0)].strip()
        return self if part == self.value else replace(self, value=part, lead=lead)

    def without_label(self, is_label: Callable[[str], bool]) -> Candidate:
        """The "12 kg" of "Weight: 12 kg"."""
        lead, _, rest = self.value.partition(": ")
        return self.narrow(rest) if rest and is_label(label_key(lead)) else self


class TextIndex:
    """A page's texts in order, either those on show or all of them."""

    def __init__(self, elements: Elements, hidden: bool) -> None:
        self.elements, self.page_text, self.hidden = elements, elements.page_text, hidden
        nodes, content = elements.nodes, self.page_text.content
        in_head = [i for title in elements.tagged("title") for i in nodes[title].children]
        written = {
            i: text
            for i in (*self.page_text.visibility.pieces, *(in_head if hidden else ()))
            if nodes[i].tag[0] != ":"  # bullets and counters are no part of a value
            if (text := " ".join((nodes[i].text if hidden else content[i]).split()))
        }
        self.ids = sorted(written)
        self.strings = [written[i] for i in self.ids]

    def span(self, node: Node) -> tuple[int, int]:
        return bisect_left(self.ids, node.id), bisect_left(self.ids, node.end)

    def is_link(self, at: int) -> bool:
        return "a" in self.elements.index.tags_above(self.ids[at]).split()[:3]

    def candidate(self, node: Node, value: str) -> Candidate:
        """The candidate for a value that was read from this node."""
        first, stop = self.span(node)
        holder = next((at for at in range(first, stop) if value in self.strings[at]), None)
        if holder is None:
            return self._candidate(node, first, stop, value)
        return self._candidate(node, holder, holder + 1, self.strings[holder]).narrow(value)

    def _candidate(self, node: Node, first: int, stop: int, value: str) -> Candidate:
        nodes = self.elements.nodes
        if stop == first:
            return Candidate(node, node, first, stop, value)
        inner, last = nodes[self.ids[first]], self.ids[stop - 1]
        while not inner.contains(last):
            inner = nodes[inner.parent]
        outer = inner
        while outer.parent > 0 and self.span(nodes[outer.parent]) == (first, stop):
            outer = nodes[outer.parent]
        inner = nodes[inner.parent] if inner.tag == TEXT and outer is not inner else inner
        return Candidate(inner, outer, first, stop, value)

    @cached_property
    def candidates(self) -> list[Candidate]:
        """Every text, and every element that joins a few of them, in the order of the page."""
        nodes = self.elements.nodes
        found = {
            (at, at + 1): self._candidate(nodes[i], at, at + 1, self.strings[at])
            for at, i in enumerate(self.ids)
        }
        for node in (node for node in nodes if len(node.children) > 1 and node.is_element):
            first, stop = self.span(node)
            if 1 < stop - first <= _MOST_PIECES and (first, stop) not in found:
                start, end = self.ids[first], self.ids[stop - 1] + 1
                text = self.page_text.text_between(start, end, self.hidden)
                found[first, stop] = self._candidate(node, first, stop, text)
        ordered = sorted(found.values(), key=lambda candidate: (candidate.first, -candidate.stop))
        return [candidate for candidate in ordered if any(map(str.isalnum, candidate.value))]

    def candidates_for(
        self, line: TemplateLine, name: str, start: int, end: int
    ) -> Iterator[Candidate]:
        """Wherever the line's field could be read between two node ids, whatever the markup."""
        if (attribute := line.attribute_of(name)) or not line.text:
            nodes = self.elements.find(ANY_TAG, start, end)
            yield from filter(None, (self.attribute(node, attribute) for node in nodes))
            return
        first, stop = bisect_left(self.ids, start), bisect_left(self.ids, end)
        low = bisect_left(self.candidates, first, key=attrgetter("first"))
        high = bisect_left(self.candidates, stop, key=attrgetter("first"))
        for candidate in (each for each in self.candidates[low:high] if each.stop <= stop):
            text = trim_separators(candidate.value) if line.trim else candidate.value
            value = text_value(line.text, [text], candidate.node, self.page_text, {})
            if isinstance(value, str):
                yield candidate.narrow(value)
            elif line.text.type == "pattern" and "(" in line.text.argument:
                yield candidate  # what the pattern cuts off may stand in an element of its own now

    def attribute(self, node: Node, name: str) -> Candidate | None:
        counts = self.hidden or self.page_text.present[node.id] or node.tag in UNSEEN_TAGS
        value = attribute_value(node, name, self.page_text) if counts else None
        return Candidate(node, node, *self.span(node), value) if value else None
