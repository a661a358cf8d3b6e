"""Finding the links of a page once its scripts have run, in all frames and shadow roots."""

from core.jobs.crawl.addresses import ANCHORS, Addresses, find_handler, shorten
from core.jobs.crawl.handlers import Control, Scripts
from core.jobs.crawl.model import Document
from core.page.snapshot import TEXT, Node, Snapshot

_NO_SCRIPTS = Scripts([])  # a snapshot has none; the page's source is read too


def read_snapshot(snapshot: Snapshot, heeds_nofollow: bool = False) -> Document:
    found = [Addresses(heeds_nofollow) for _ in snapshot.frames]
    for node in snapshot.nodes:
        if node.attrs:
            _note_node(found[node.frame], snapshot, node)
    links = [
        link
        for frame, addresses in zip(snapshot.frames, found, strict=True)
        for link in addresses.resolve_all(frame.base_url, routes=True)
    ]
    fragments = found[0].resolve_fragments(snapshot.frames[0].base_url)
    return Document(links, shorten(snapshot.title), ids=found[0].ids, fragments=fragments)


def links_at(snapshot: Snapshot, node: Node) -> list[str]:
    """The URLs that one element names, and each again with its fragment."""
    _note_node(found := Addresses(), snapshot, node)
    base = snapshot.frames[node.frame].base_url
    fragments = found.resolve_fragments(base).items()
    return [link.url for link in found.resolve_all(base, routes=True)] + [
        f"{url}#{name}" for url, names in fragments for name in names
    ]


def _note_node(found: Addresses, snapshot: Snapshot, node: Node) -> None:
    found.add_element(node.tag, node.attrs)
    if node.tag in ANCHORS and (href := node.attrs.get("href")):
        is_known = href in found.settled
        found.add_anchor(href, node.attrs, "" if is_known else _read_label(snapshot, node))
    if (code := find_handler(node.attrs)) or "data-href" in node.attrs:
        found.add_control(Control(code, node.attrs, _read_label(snapshot, node)), _NO_SCRIPTS)


def _read_label(snapshot: Snapshot, element: Node) -> str:
    inside = snapshot.subtree(element)
    text = "".join(node.text for node in inside if node.tag == TEXT)
    return text.strip() or next((n.attrs.get("alt", "") for n in inside if n.tag == "img"), "")
