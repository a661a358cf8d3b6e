"""Asks the live page about the little that a capture cannot settle."""

from msgspec import Struct
from msgspec.structs import replace

from core.page.snapshot import Snapshot
from core.page.tab import PixelProbe, Tab
from core.text.page_text import PageText
from core.text.visibility.colour import LEGIBLE
from core.text.visibility.pieces import Visibility

TextKey = tuple[int, int]  # a text's handle, and where in it a line or word starts


class Probes(Struct, frozen=True):
    probes: dict[TextKey, PixelProbe]  # such as texts on or under pictures
    hosts: list[int]  # of shadow trees
    skipped: list[int]  # boxes that render nothing while off screen, and that no script reaches


class ProbeResults(Struct, frozen=True):
    """By handle, so that they hold for every capture of one document."""

    ink: dict[TextKey, int | None] = {}
    children: dict[int, dict[int, str]] = {}


def read_with_pixel_check(tab: Tab) -> PageText:
    """The text of a page, with what scrolling and pixels show, and what has no slot."""
    tab.sweep(thorough=True)
    page_text = PageText(tab.capture().snapshot())
    pending = pending_probes(page_text.visibility, ProbeResults())
    if pending.skipped:
        tab.lay_out(pending.skipped)
        page_text = PageText(tab.capture().snapshot())
        pending = pending_probes(page_text.visibility, ProbeResults())
    return recheck(page_text, run_probes(tab, pending, ProbeResults()))


def capture_with_pixel_check(tab: Tab) -> Snapshot:
    return read_with_pixel_check(tab).visibility.page


def recheck(page_text: PageText, results: ProbeResults) -> PageText:
    """Visibility is worked out again only if the closer look has changed something."""
    page = apply_probe_results(page_text.visibility.page, results)
    return page_text if page.notes == page_text.page.notes else PageText(page)


def pending_probes(visibility: Visibility, known: ProbeResults) -> Probes:
    nodes = visibility.page.nodes
    probes = {(nodes[i].handle, start): probe for (i, start), probe in visibility.probes.items()}
    shadowed = [node for node in nodes if node.in_shadow]
    hosts = {nodes[node.parent].handle for node in shadowed}
    lazy = (
        node for node in shadowed if node.is_element and node.style.content_visibility == "auto"
    )
    return Probes(
        {key: probe for key, probe in probes.items() if key not in known.ink},
        sorted(hosts - known.children.keys()),
        [node.handle for node in lazy if not any(nodes[child].box for child in node.children)],
    )


def run_probes(tab: Tab, pending: Probes, known: ProbeResults) -> ProbeResults:
    ink = zip(pending.probes, tab.ink(list(pending.probes.values())), strict=True)
    children = zip(pending.hosts, tab.light_children(pending.hosts), strict=True)
    return ProbeResults(known.ink | dict(ink), known.children | dict(children))


def apply_probe_results(page: Snapshot, results: ProbeResults) -> Snapshot:
    if not (results.ink or results.children):
        return page
    ids = {node.handle: node.id for node in page.nodes}
    faint = (key for key, ink in results.ink.items() if ink is not None and ink < LEGIBLE)
    illegible = frozenset((ids[handle], start) for handle, start in faint if handle in ids)
    unslotted = {}
    for host, children in results.children.items():
        words = " ".join(text for child, text in children.items() if child not in ids).split()
        if words and host in ids:
            unslotted[ids[host]] = " ".join(words)
    return replace(page, notes=replace(page.notes, illegible=illegible, unslotted=unslotted))
