"""What the like elements around a candidate say of it."""

from collections import defaultdict
from functools import cached_property
from itertools import chain, islice

from core.page.snapshot import Node
from core.templates.evidence.candidates import Candidate, TextIndex
from core.templates.matching.elements import between, classes

_BLANKS_TRIED = 8
_TEASER_TEXTS = 15


class Siblings:
    def __init__(self, texts: TextIndex) -> None:
        self.texts, self.elements, self.nodes = texts, texts.elements, texts.elements.nodes

    def is_in_teaser(self, candidate: Candidate) -> bool:
        boxes = islice(self.elements.page.ancestors(candidate.outer), 3)
        return any(self._teasers.get(box.id, candidate.first) < candidate.first for box in boxes)

    @cached_property
    def _teasers(self) -> dict[int, int]:
        """Like boxes that each open with a link: by id, the index of that first text."""
        groups: dict[object, dict[int, int]] = defaultdict(dict)
        for node in (node for node in self.nodes if len(node.children) > 1 and node.is_element):
            first, stop = self.texts.span(node)
            if 1 < stop - first <= _TEASER_TEXTS and self.texts.is_link(first):
                groups[node.parent, self.elements.kind(node)][node.id] = first
        return {
            box: first for each in groups.values() if len(each) > 2 for box, first in each.items()
        }

    def follows_blank(self, candidate: Candidate, previous: int | None) -> bool:
        """Where a site has no value to show, it often leaves the element.

        `previous` is the index of the text from which to look.
        """
        start = 0 if previous is None else self.texts.ids[previous]
        blanks = between(self._blanks, start, candidate.outer.id)[-_BLANKS_TRIED:]
        around = islice(chain([candidate.node], self.elements.page.ancestors(candidate.node)), 5)
        return any(self._is_twin(self.nodes[i], own) for own in around for i in blanks)

    def _is_twin(self, blank: Node, own: Node) -> bool:
        """An empty item or link may have lost its classes with its content."""
        is_alike = classes(blank) == classes(own) or (own.tag in ("li", "a") and not blank.attrs)
        return is_alike and self.elements.path(blank) == self.elements.path(own)

    @cached_property
    def _blanks(self) -> list[int]:
        """Not a table's cells, which have a column each."""
        return [
            node.id
            for node in self.nodes
            if node.is_element and node.style.display not in ("none", "table-cell")
            if all(self.nodes[i].tag[0] == ":" for i in node.children)
        ]
