"""What the Structures panel asks of the worker that holds the page."""

from collections.abc import Hashable

from msgspec import Struct
from msgspec.structs import replace

from core.page.geometry import Box
from core.page.overlays import AnchoredShapes, Overlay, OverlayStyle, anchor_overlays
from core.recipes.read import read_page
from core.recipes.recipe import Recipe, Source
from core.structures.blocks import box_of
from core.structures.detect import Structure, describe_gaps
from core.structures.facts.model import PageFacts
from core.structures.page_data.join import add_page_data
from core.structures.settings import Settings
from core.structures.signature import DetectedList
from core.wording import counted
from core.workspace.queries.analysis import PageAnalysis
from core.workspace.queries.facts import add_this_page
from core.workspace.queries.nodes import MOST_OVERLAYS, Selection

_FIELD_LOOKS = {DetectedList: OverlayStyle.FILL, PageFacts: OverlayStyle.BRIGHT}


class PlotPoint(Struct, frozen=True, gc=False):
    """A block in the plot."""

    structure: int
    nodes: tuple[int, ...]
    box: Box
    is_outlier: bool


class Detected(Struct, frozen=True):
    structures: list[Structure] = []
    like: Selection | None = None  # the item whose list was asked for
    page_number: int = -1


def identify(source: Source) -> Hashable:
    """Equal for the same list when the page has changed, or on its next page."""
    if isinstance(source, PageFacts):
        return source
    if not (isinstance(source, DetectedList) and (signature := source.signature)):
        return None
    return (
        signature.paths[0],
        signature.classes[:3],
        *(c.name for c in signature.schema.columns[:2]),
    )


def detect_lists(
    analysis: PageAnalysis,
    settings: Settings,
    like: Selection | None,
    within: Selection | None,
    pinned: list[DetectedList | PageFacts],
) -> Detected:
    """The `pinned` lists are read as a command reads them, in place of what detection found."""
    settings = replace(settings, like=_find(analysis, like), within=_find(analysis, within) or 0)
    structures = analysis.detect(settings).take()
    for source in (one for one in pinned if isinstance(one, DetectedList)):
        source = replace(source, contents=settings.contents, tolerance=settings.tolerance)
        found = read_page(Recipe(source=source), analysis.page_text)
        nodes = {record.nodes for record in found.fields.records}
        if not (nodes and isinstance(found.source, DetectedList)):
            continue
        for at, one in enumerate(structures):
            if any(record.nodes in nodes for record in one.table.records):
                structures[at] = replace(one, table=found.fields, source=found.source)
                break
        else:
            reasons = ["the list of your recipe"]
            structures.append(
                Structure(False, 0, reasons, found.fields, found.outliers, found.source)
            )
    structures = [
        replace(one, table=add_page_data(analysis.page_text, one.table, False))
        for one in structures
    ]
    # Options that rule out the page's list do not make it a page about one thing.
    if PageFacts() in pinned or settings == Settings(contents=settings.contents):
        structures = add_this_page(analysis, structures, PageFacts() in pinned)
    analysis.structures = structures
    return Detected(structures, like, analysis.number)


def detect_main_list(analysis: PageAnalysis, settings: Settings) -> Detected | None:
    """Ahead of `detect_lists`, where that will surely put the same list first."""
    best = analysis.detect(settings).take(1)
    if not (best and best[0].main) or add_this_page(analysis, best, False)[0] is not best[0]:
        return None
    table = add_page_data(analysis.page_text, best[0].table, False)
    analysis.structures = [replace(best[0], table=table)]
    return Detected(analysis.structures, None, analysis.number)


def describe_list_gaps(analysis: PageAnalysis, chosen: int) -> str:
    found = analysis.structures[chosen : chosen + 1]
    return "".join(describe_gaps(analysis.page_text, structure) for structure in found)


def outline_list(analysis: PageAnalysis, chosen: int, colour: str) -> list[AnchoredShapes]:
    overlays: list[Overlay] = []
    for structure in analysis.structures[chosen : chosen + 1]:
        records = [] if isinstance(structure.source, PageFacts) else structure.table.records
        title = counted(len(records), "record")
        overlays += [
            Overlay(record.nodes, colour, OverlayStyle.BRIGHT, "" if at else title)
            for at, record in enumerate(records[:MOST_OVERLAYS])
        ]
        overlays += [Overlay(o.nodes, colour, OverlayStyle.DASHED) for o in structure.left_out]
    return anchor_overlays(analysis.page, overlays)


def tint_fields(
    analysis: PageAnalysis, chosen: int, colours: dict[str, str]
) -> list[AnchoredShapes]:
    """`colours` has the fields to tint. Facts are outlined, in place of their record."""
    overlays = [
        Overlay(nodes, colours[name], _FIELD_LOOKS[type(structure.source)])
        for structure in analysis.structures[chosen : chosen + 1]
        for record in structure.table.records[: MOST_OVERLAYS // max(len(colours), 1)]
        for name, nodes in record.sources.items()
        if name in colours
    ]
    return anchor_overlays(analysis.page, overlays)


def plot_blocks(analysis: PageAnalysis) -> list[PlotPoint]:
    points = []
    for index, structure in enumerate(analysis.structures):
        blocks = [(record.nodes, False) for record in structure.table.records[:MOST_OVERLAYS]]
        blocks += [(outlier.nodes, True) for outlier in structure.left_out]
        points += [PlotPoint(index, ids, box_of(analysis.page, ids), odd) for ids, odd in blocks]
    return points


def _find(analysis: PageAnalysis, selection: Selection | None) -> int | None:
    """What was selected in an earlier capture. A saved snapshot has no handles, and no others."""
    if selection is None or not selection.handle:
        return selection.nodes[0] if selection else None
    return next((node.id for node in analysis.page.nodes if node.handle == selection.handle), None)
