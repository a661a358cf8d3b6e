"""Which region of a page a node is in: its content, or the furniture around that."""

from functools import lru_cache

from core.page.snapshot import Node
from core.semantics.index import per_page
from core.semantics.markup import split_words
from core.semantics.regions import REGION_BY_WORD, Region, declared_region
from core.structures.feature_index import feature_index_of
from core.text.page_text import PageText

CONTENT_REGIONS = (Region.CONTENT, Region.MAIN)
_MAY_BE_CONTENT = (Region.CONTENT, Region.CAROUSEL, Region.CALENDAR)
_STATES = frozenset(("has", "with", "no", "is", "without"))  # "has-sidebar" is no sidebar


class Zones:
    def __init__(self, page_text: PageText) -> None:
        self._index, self._nodes = feature_index_of(page_text), page_text.page.nodes
        self._regions = {-1: (Region.CONTENT, Region.CONTENT)}

    def landmark(self, number: int) -> Region:
        """The region that tags, roles and fixed positions declare."""
        return self._of(self._nodes[number].parent)[0]

    def hint(self, number: int) -> Region:
        """The region that classes and ids suggest."""
        return self._of(self._nodes[number].parent)[1]

    def _of(self, number: int) -> tuple[Region, Region]:
        unknown = []
        while number not in self._regions:
            unknown.append(self._nodes[number])
            number = self._nodes[number].parent
        landmark, hint = self._regions[number]
        for node in reversed(unknown):
            declared = self._landmark_at(node, landmark)
            landmark = declared or landmark
            hint = Region.CONTENT if declared == Region.MAIN else self._hint_at(node) or hint
            self._regions[node.id] = landmark, hint
        return landmark, hint

    def _landmark_at(self, node: Node, outer: Region) -> Region:
        region, index = declared_region(node), self._index
        if node.tag in ("header", "footer") and outer:
            return Region.CONTENT  # that of a section
        if region == Region.ASIDE and self._is_all(node):
            return Region.CONTENT  # the list of a mail client, with nothing chosen beside it
        titles = index.by_tag["h1"][-3:] if region in (Region.HEADER, Region.ASIDE) else []
        if any(node.contains(n) and index.plain_letters(n, self._nodes[n].end) for n in titles):
            is_misused = index.plain_letters(node.id, node.end) > 1000 and self._is_page(node)
            return Region.CONTENT if is_misused else region
        if not region and node.style.position == "fixed" and not self._is_page(node):
            return Region.DIALOG
        return region

    def _hint_at(self, node: Node) -> Region:
        region = _region_named(f"{node.attrs.get('class', '')} {node.attrs.get('id', '')}"[:300])
        is_page = region and (node.tag in ("html", "body") or self._is_page(node))
        return Region.CONTENT if is_page else region

    def _is_all(self, node: Node) -> bool:
        letters = self._index.plain_letters
        return letters(node.id, node.end) > max(500, 0.8 * letters(0, len(self._nodes)))

    def _is_page(self, node: Node) -> bool:
        """Whether it has most of the text outside links, of which even a large menu has little."""
        index, end = self._index, len(self._nodes)
        own = index.plain_letters(node.id, node.end)
        is_large = own > 500 or 2 * index.letters(node.id, node.end) > index.letters(0, end)
        return is_large and 2 * own > index.plain_letters(0, end)


zones_of = per_page(Zones)


@lru_cache(maxsize=1024)
def _region_named(names: str) -> Region:
    parts = (words for words in map(split_words, names.split()) if _STATES.isdisjoint(words[:-1]))
    regions = (REGION_BY_WORD.get(word, Region.CONTENT) for words in parts for word in words)
    return next((region for region in regions if region not in _MAY_BE_CONTENT), Region.CONTENT)
