"""The code that finds the next page: by what its link says, since where it stands will change."""

from itertools import islice

from core.export.scripts.code import Code, literal
from core.export.scripts.fields import Reader
from core.page.selectors import Selectors
from core.page.snapshot import Node
from core.semantics.index import per_page
from core.semantics.lexicon import fold
from core.semantics.markup import split_words
from core.semantics.selectors.conditions import price_names
from core.semantics.selectors.stable import find_inner_selector
from core.semantics.selectors.tree import tree_of
from core.structures.pager.lexicon import NEXT
from core.structures.pager.locate import Pager, Paging
from core.text.page_text import PageText

_LEVELS = 5  # above the link, at which the pager's own element is sought


def write_next_url(page_text: PageText, paging: Paging) -> Code | None:
    """The function `next_url(body, count)`, if plain links lead on; `count` pages are read."""
    page = page_text.page
    for pager in paging.pagers:
        node = page.nodes[pager.node]
        is_link = node.tag == "a" and pager.href == Reader("link", "href").read(page, node)
        if is_link and pager.href and not node.in_shadow:
            body = _by_name(page_text, node, pager) or _by_text(page_text, node, pager)
            if body:
                return body._replace(source=f"def next_url(body, count):\n{body.source}")
    return None


def _by_name(page_text: PageText, node: Node, pager: Pager) -> Code | None:
    """The link, or the element around it, is called "next"."""
    tree = tree_of(page_text, node)
    for named in islice(tree.lineage(node), 2 * (pager.kind in ("next", "more"))):
        costs = price_names(named, tree.hashed_prefixes)
        for simple in sorted(costs, key=costs.__getitem__):
            words = fold(" ".join(split_words(simple)))
            if NEXT.search(words) and not any(map(str.isdigit, simple)):
                css = f"a{simple}" if named is node else f"{simple} a"
                if _lead_alike(page_text, _select(page_text, css), pager):
                    return Code(f"    return link(body, {literal(css)})", frozenset(["link"]))
    return None


def _by_text(page_text: PageText, node: Node, pager: Pager) -> Code | None:
    page, reader = page_text.page, Reader("text")
    label = reader.read(page, node)
    if pager.kind == "number" and label == str(pager.number):
        wanted = f"str(count + {pager.number - 1})"
    elif (
        pager.kind == "next" and label.isprintable() and label and not any(map(str.isdigit, label))
    ):
        wanted = literal(label)
    else:
        return None
    css = f"{_find_bar(page_text, node)} a[href]".strip()
    namesakes = [one for one in _select(page_text, css) if reader.read(page, one) == label]
    source = (
        f"    links = find(body, {literal(css)})\n"
        f"    return next((link(one) for one in links if text(one) == {wanted}), None)"
    )
    is_right = _lead_alike(page_text, namesakes, pager)
    return Code(source, frozenset(["link", "text"])) if is_right else None


def _find_bar(page_text: PageText, node: Node) -> str:
    """A selector for an element around the link that owes nothing to a position, or ""."""
    lineage = list(tree_of(page_text, node).lineage(node))
    bodies = [outer for outer in lineage if outer.tag == "body"]
    for outer in lineage[1 : _LEVELS + 1]:
        if outer.tag in ("body", "html") or not bodies:
            break
        css = find_inner_selector(page_text, [outer], bodies).css
        is_bar = sum(inner.tag == "a" for inner in page_text.page.subtree(outer)) > 1
        if is_bar and not set(css) & set(":+"):
            return css
    return ""


@per_page
def _selectors_of(page_text: PageText) -> Selectors:
    return Selectors(page_text.page)


def _select(page_text: PageText, css: str) -> list[Node]:
    return _selectors_of(page_text).select(f"body {css}")


def _lead_alike(page_text: PageText, links: list[Node], pager: Pager) -> bool:
    return {Reader("link", "href").read(page_text.page, one) for one in links} == {pager.href}
