"""What the window's shell, Inspector and Text panel ask of the worker that holds the page."""

from pathlib import Path

from msgspec import Struct
from msgspec.structs import replace

from core.page.archive import save_snapshot
from core.page.geometry import Box
from core.page.overlays import AnchoredShapes, Overlay, OverlayStyle, anchor_overlays, extent_of
from core.text import inspection
from core.text.hidden_overlays import anchor_of, hidden_overlays
from core.text.pixel_check import ProbeResults, Probes, apply_probe_results, pending_probes
from core.text.visibility.concealment import Reason
from core.workspace.queries.analysis import PageAnalysis, PageSource

MOST_OVERLAYS = 5000


class Selection(Struct, frozen=True):
    nodes: tuple[int, ...] = ()
    lineage: tuple[int, ...] = ()  # the first node and its ancestors, innermost first
    end: int = 0  # the descendants of the nodes have smaller ids than this
    outlined: tuple[int, ...] = ()  # the nodes or, if they are out of sight, what holds them
    handle: int = 0
    box: Box | None = None
    piece: int = 0  # of the first node's own text, if a click was on one


def select(analysis: PageAnalysis, numbers: tuple[int, ...]) -> Selection:
    if not numbers:
        return Selection()
    page = analysis.page
    node = page.nodes[numbers[0]]
    is_on_show = any(analysis.page_text.present[number] for number in numbers)
    anchor = node if is_on_show else anchor_of(analysis.page_text, node)
    return Selection(
        numbers,
        (node.id, *(outer.id for outer in page.ancestors(node))),
        page.nodes[max(numbers)].end,
        numbers if anchor is node else (anchor.id,),
        anchor.handle,
        extent_of(page, anchor),
    )


def select_by_css(analysis: PageAnalysis, css: str) -> Selection:
    return select(analysis, tuple(node.id for node in analysis.selectors.select(css)[:1]))


def place_overlays(analysis: PageAnalysis, overlays: list[Overlay]) -> list[AnchoredShapes]:
    return anchor_overlays(analysis.page, overlays)


def select_at(analysis: PageAnalysis, handle: int, x: float, y: float) -> Selection:
    element = inspection.element_at(analysis.page_text, handle, x, y)
    piece = inspection.text_at(analysis.page, element, x, y)
    return replace(select(analysis, (element.id,)), piece=piece.id if piece else 0)


def outline_at(
    analysis: PageAnalysis, colour: str, handle: int, x: float, y: float
) -> list[AnchoredShapes]:
    node = inspection.element_at(analysis.page_text, handle, x, y)
    label = inspection.short_name(node)
    return anchor_overlays(analysis.page, [Overlay((node.id,), colour, OverlayStyle.DASHED, label)])


def select_neighbour(analysis: PageAnalysis, number: int, direction: str) -> Selection:
    node = analysis.page.nodes[number]
    return select(analysis, (inspection.neighbour(analysis.page, node, direction).id,))


def inspect(analysis: PageAnalysis, number: int) -> inspection.Details:
    node = analysis.page.nodes[number]
    element = node if node.is_element or node.parent < 0 else analysis.page.nodes[node.parent]
    return inspection.inspect(analysis.checked_text, analysis.selectors, element)


def search(
    analysis: PageAnalysis, query: str, colour: str
) -> tuple[str, list[int], list[AnchoredShapes]]:
    kind, found = inspection.search(analysis.selectors, analysis.runs, query)
    overlays = [Overlay((number,), colour, OverlayStyle.FILL) for number in found[:MOST_OVERLAYS]]
    return kind, found, anchor_overlays(analysis.page, overlays)


def survey_hidden(analysis: PageAnalysis) -> tuple[int, list[AnchoredShapes]]:
    count = sum(run.hidden is not None and run.kind == "text" for run in analysis.runs)
    return count, anchor_overlays(
        analysis.page, hidden_overlays(analysis.checked_text, analysis.runs)
    )


def list_probes(analysis: PageAnalysis) -> tuple[Probes, ProbeResults]:
    return pending_probes(analysis.page_text.visibility, analysis.answers), analysis.answers


def learn_from_pixels(analysis: PageAnalysis, answers: ProbeResults) -> None:
    analysis.learn(answers)


def plan_reveal(analysis: PageAnalysis, number: int) -> list[tuple[int, str]]:
    """Handles, each with the role in which reveal.js treats it."""
    nodes, why = analysis.page.nodes, inspect(analysis, number).why
    steps = [(nodes[number].handle, "hidden")]
    if why and why.reason in (Reason.COVERED, Reason.BEHIND_DIALOG):
        steps.insert(0, (nodes[why.culprit].handle, "cover"))
    elif why:
        steps.insert(0, (nodes[why.culprit].handle, "cause"))
    return steps


def write_snapshot(
    source: PageSource, answers: ProbeResults, path: Path, picture: bytes, with_data: bool
) -> None:
    """No query: it takes long, so it has a process of its own."""
    save_snapshot(path, apply_probe_results(source.read(), answers), picture, with_data)
