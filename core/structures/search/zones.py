"""Which part of a page a node is in: its content, or the furniture around that."""

import re

from core.page.snapshot import Node
from core.structures.feature_index import FeatureIndex

CONTENT, MAIN = "", "the main content"
_MENU, _SIDE, _DIALOG = "a menu", "a sidebar", "a dialog"
_HEADER, _FOOTER, _FILTERS = "the page's header", "the page's footer", "the filters"
_BY_TAG = {"nav": _MENU, "aside": _SIDE, "dialog": _DIALOG, "select": _MENU, "main": MAIN}
_BY_TAG |= {"header": _HEADER, "footer": _FOOTER}
_BY_ROLE = dict.fromkeys(("navigation", "menu", "menubar", "toolbar"), _MENU)
_BY_ROLE |= {"dialog": _DIALOG, "alertdialog": _DIALOG, "complementary": _SIDE, "main": MAIN}
_BY_ROLE |= {"banner": _HEADER, "contentinfo": _FOOTER}
_BY_WORD = {
    _DIALOG: "cookies?|consent|gdpr|modal|popup",
    _MENU: "nav|navbar|navigation|(?:sub|mega|main|top)?menu|breadcrumbs?|dropdown|pagination",
    _FOOTER: "footer",
    _FILTERS: "filters?|facets?|refinements?",
    _SIDE: "sidebar|aside|related|recommended|recommendations|similar",
}
_WORDS = {zone: re.compile(rf"(?<![a-z])(?:{words})(?![a-z])") for zone, words in _BY_WORD.items()}
_STATE = re.compile(r"\S*(?<![a-z])(?:has|with|no|is|without)[-_]\S+")
_HUMP = re.compile(r"(?<=[a-z])(?=[A-Z])")


class Zones:
    def __init__(self, index: FeatureIndex) -> None:
        self._index, self._nodes = index, index.nodes
        self._known: dict[int, tuple[str, str]] = {-1: (CONTENT, CONTENT)}

    def landmark(self, number: int) -> str:
        """The zone that tags, roles and fixed positions declare."""
        return self._of(self._nodes[number].parent)[0]

    def hint(self, number: int) -> str:
        """The zone that classes and ids suggest."""
        return self._of(self._nodes[number].parent)[1]

    def _of(self, number: int) -> tuple[str, str]:
        unknown = []
        while number not in self._known:
            unknown.append(self._nodes[number])
            number = self._nodes[number].parent
        landmark, hint = self._known[number]
        for node in reversed(unknown):
            declared = self._declared(node, landmark)
            landmark = declared or landmark
            hint = CONTENT if declared == MAIN else self._suggested(node) or hint
            self._known[node.id] = landmark, hint
        return landmark, hint

    def _declared(self, node: Node, outer: str) -> str:
        zone = _BY_ROLE.get(node.attrs.get("role", "")) or _BY_TAG.get(node.tag, CONTENT)
        if node.tag in ("header", "footer") and outer != CONTENT:
            return CONTENT  # that of a section
        titles = self._index.by_tag["h1"] if zone in (_HEADER, _SIDE) else []
        has_title = any(
            node.contains(n) and self._plain_letters(self._nodes[n]) for n in titles[-3:]
        )
        if has_title and self._plain_letters(node) > 1000 and self._is_most_of_page(node):
            return CONTENT  # misused, or never closed
        if not zone and node.style.position == "fixed" and not self._is_most_of_page(node):
            return _DIALOG
        return zone

    def _suggested(self, node: Node) -> str:
        names = f"{node.attrs.get('class', '')} {node.attrs.get('id', '')}"[:300]
        if len(names) == 1 or node.tag in ("html", "body") or self._is_most_of_page(node):
            return CONTENT
        names = _STATE.sub("", _HUMP.sub("-", names).lower())
        return next((zone for zone, words in _WORDS.items() if words.search(names)), CONTENT)

    def _is_most_of_page(self, node: Node) -> bool:
        """Going by the text outside links, of which even the largest menu has little."""
        letters, top, own = self._index.letters, self._nodes[0], self._plain_letters(node)
        is_large = own > 500 or 2 * letters(node.id, node.end) > letters(0, top.end)
        return is_large and 2 * own > self._plain_letters(top)

    def _plain_letters(self, node: Node) -> int:
        index = self._index
        return index.letters(node.id, node.end) - index.linked_letters(node.id, node.end)
