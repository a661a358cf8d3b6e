"""Asks the live page about the little that a capture cannot settle."""

from msgspec import Struct
from msgspec.structs import replace

from core.page.snapshot import Notes, Snapshot
from core.page.tab import PixelProbe, Tab
from core.text.visibility.colour import LEGIBLE
from core.text.visibility.pieces import Visibility

Spot = tuple[int, int]  # a text's handle, and where in it a line or word starts


class Probes(Struct, frozen=True):
    doubts: dict[Spot, PixelProbe]  # such as texts on or under pictures
    hosts: list[int]  # of shadow trees


class ProbeResults(Struct, frozen=True):
    """By handle, so that they hold for every capture of one document."""

    ink: dict[Spot, int | None] = {}
    children: dict[int, dict[int, str]] = {}


def capture_with_pixel_check(tab: Tab) -> Snapshot:
    """A snapshot that also knows what scrolling and pixels show, and what has no slot."""
    tab.sweep(thorough=True)
    page = tab.capture().snapshot()
    return apply_probe_results(
        page, answer(tab, pending_probes(Visibility(page), ProbeResults()), ProbeResults())
    )


def pending_probes(visibility: Visibility, known: ProbeResults) -> Probes:
    nodes = visibility.page.nodes
    doubts = {(nodes[i].handle, start): doubt for (i, start), doubt in visibility.doubts.items()}
    hosts = {nodes[node.parent].handle for node in nodes if node.in_shadow}
    return Probes(
        {spot: doubt for spot, doubt in doubts.items() if spot not in known.ink},
        sorted(hosts - known.children.keys()),
    )


def answer(tab: Tab, questions: Probes, known: ProbeResults) -> ProbeResults:
    ink = zip(questions.doubts, tab.ink(list(questions.doubts.values())), strict=True)
    children = zip(questions.hosts, tab.light_children(questions.hosts), strict=True)
    return ProbeResults(known.ink | dict(ink), known.children | dict(children))


def apply_probe_results(page: Snapshot, answers: ProbeResults) -> Snapshot:
    if not (answers.ink or answers.children):
        return page
    ids = {node.handle: node.id for node in page.nodes}
    faint = (spot for spot, ink in answers.ink.items() if ink is not None and ink < LEGIBLE)
    illegible = frozenset((ids[handle], start) for handle, start in faint if handle in ids)
    unslotted = {}
    for host, children in answers.children.items():
        words = " ".join(text for child, text in children.items() if child not in ids).split()
        if words and host in ids:
            unslotted[ids[host]] = " ".join(words)
    return replace(page, notes=Notes(illegible, unslotted))
