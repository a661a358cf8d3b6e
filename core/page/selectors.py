"""CSS selectors and XPath, both ways: finding nodes with them, and naming nodes by them."""

import re
from collections import Counter
from functools import cached_property
from typing import TYPE_CHECKING, Any, cast

from core.errors import BadInput
from core.page.snapshot import DOCUMENT, TEXT, Node, Snapshot

if TYPE_CHECKING:
    from lxml.etree import _Element

_PLAIN_NAME = re.compile(r"[A-Za-z_][\w-]*", re.ASCII)
_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")
SHADOW = " >>> "  # steps from a host into its shadow tree


class Selectors:
    """Each frame is a document of its own. Shadow trees count as they are rendered."""

    def __init__(self, page: Snapshot) -> None:
        self._page = page
        self._css: dict[int, str] = {}
        self._places: dict[int, dict[int, tuple[int, int]]] = {}

    def select(self, css: str) -> list[Node]:
        from cssselect import HTMLTranslator, SelectorError

        # What follows >>> is at the top of the shadow tree or, failing that, anywhere in it.
        readings = dict.fromkeys(css.replace(">>>", joint) for joint in "> ")
        try:
            found = (self.evaluate(HTMLTranslator().css_to_xpath(one)) for one in readings)
            return next(filter(None, found), [])
        except SelectorError as error:
            raise BadInput(f"{css!r} is not a CSS selector that can be used: {error}") from error

    def evaluate(self, xpath: str) -> list[Node]:
        from lxml import etree

        roots, ids = self._trees
        try:
            results = [etree.XPath(xpath)(root) for root in roots]
        except (etree.XPathError, ValueError) as error:
            raise BadInput(f"{xpath!r} is not valid XPath: {error}") from error
        hits = (hit for result in results if isinstance(result, list) for hit in result)
        elements = (cast(Any, hit).getparent() if isinstance(hit, str) else hit for hit in hits)
        return [self._page.nodes[i] for i in sorted({ids[e] for e in elements if e in ids})]

    def css(self, node: Node) -> str:
        """The path to just this element, or to the element that holds this text, by position."""
        nodes, known = self._page.nodes, self._css
        unknown = []
        node = self._element_of(node)
        while node.is_element and node.id not in known:
            if self._is_unique(name := node.attrs.get("id", ""), node):
                known[node.id] = f"#{name}"
                break
            unknown.append(node)
            node = nodes[node.parent]
        path = known.get(node.id, "")
        for step in reversed(unknown):
            place, count = self._place(step)
            name = re.sub(r"[^\w-]", r"\\\g<0>", step.tag)
            joint = SHADOW if step.in_shadow and not nodes[step.parent].in_shadow else " > "
            path = (path and path + joint) + (f"{name}:nth-of-type({place})" if count > 1 else name)
            known[step.id] = path
        return path or ":root"

    def xpath(self, node: Node) -> str:
        steps = []
        node = self._element_of(node)
        while node.is_element:
            if self._is_unique(name := node.attrs.get("id", ""), node):
                steps.append(f'/*[@id="{name}"]')
                break
            place, count = self._place(node)
            test = node.tag if _PLAIN_NAME.fullmatch(node.tag) else f'*[name()="{node.tag}"]'
            steps.append(f"{test}[{place}]" if count > 1 else test)
            node = self._page.nodes[node.parent]
        return "/" + "/".join(reversed(steps))

    def _element_of(self, node: Node) -> Node:
        while not node.is_element and node.tag != DOCUMENT:
            node = self._page.nodes[node.parent]
        return node

    def _is_unique(self, name: str, node: Node) -> bool:
        is_usable = not node.in_shadow and _PLAIN_NAME.fullmatch(name) is not None
        return is_usable and self._id_counts[node.frame, name] == 1

    def _place(self, node: Node) -> tuple[int, int]:
        """Its position among the siblings of its tag, and how many those are."""
        if node.parent not in self._places:
            siblings = self._page.elements_in(self._page.nodes[node.parent])
            totals, seen, places = Counter(n.tag for n in siblings), Counter[str](), {}
            for sibling in siblings:
                seen[sibling.tag] += 1
                places[sibling.id] = seen[sibling.tag], totals[sibling.tag]
            self._places[node.parent] = places
        return self._places[node.parent][node.id]

    @cached_property
    def _id_counts(self) -> Counter[tuple[int, str]]:
        return Counter((n.frame, n.attrs["id"]) for n in self._page.nodes if "id" in n.attrs)

    @cached_property
    def _trees(self) -> "tuple[list[_Element], dict[_Element, int]]":
        from lxml import etree

        make = etree.HTMLParser().makeelement  # unlike etree.Element, it takes names such as o:p
        roots: list[_Element] = []
        made: dict[int, _Element] = {}
        for node in self._page.nodes:
            parent = made.get(node.parent)
            if node.tag == TEXT and parent is not None:
                text = _NOT_XML.sub("", node.text)
                if (last := next(reversed(parent), None)) is not None:
                    last.tail = (last.tail or "") + text
                else:
                    parent.text = (parent.text or "") + text
            elif node.is_element:
                attrs = {k: _NOT_XML.sub("", v) for k, v in node.attrs.items() if _is_name(k)}
                element = made[node.id] = make(node.tag if _is_name(node.tag) else "span", attrs)
                (roots if parent is None else parent).append(element)
        return roots, {element: number for number, element in made.items()}


def _is_name(name: str) -> bool:
    return re.fullmatch(r"[\w:@.-]+", name) is not None
