"""Asks the live page about the little that a capture cannot settle."""

from msgspec.structs import replace

from core.page.snapshot import Notes, Snapshot
from core.page.tab import Tab
from core.text.colour import LEGIBLE
from core.text.visibility import Visibility


def look_closely(tab: Tab) -> Snapshot:
    """A snapshot that also knows about text on and under pictures, and about unslotted text."""
    page = tab.capture().snapshot()
    doubts = Visibility(page).doubts
    inks = tab.ink(list(doubts.values()))
    legible = {
        node: ink >= LEGIBLE for node, ink in zip(doubts, inks, strict=True) if ink is not None
    }
    hosts = {page.nodes[node.parent].handle: node.parent for node in page.nodes if node.in_shadow}
    placed = {node.handle for node in page.nodes}
    unslotted = {}
    for handle, children in zip(hosts, tab.light_children(list(hosts)), strict=True):
        texts = [text for child, text in children.items() if child not in placed]
        if text := " ".join(" ".join(texts).split()):
            unslotted[hosts[handle]] = text
    return replace(page, notes=Notes(legible, unslotted))
