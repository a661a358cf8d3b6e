"""What the Structures panel asks of the worker that holds the page."""

from __future__ import annotations

from typing import TYPE_CHECKING

from msgspec import Struct
from msgspec.structs import replace

from core.page.geometry import Box
from core.page.overlays import AnchoredShapes, Overlay, OverlayStyle, anchor_overlays
from core.structures.blocks import box_of
from core.structures.detect import Structure, find_structures
from core.structures.settings import Settings
from core.wording import counted

if TYPE_CHECKING:
    from core.workspace.queries.analysis import PageAnalysis

_MOST_MARKS = 5000


class PlotPoint(Struct, frozen=True, gc=False):
    """A block in the plot."""

    structure: int
    nodes: tuple[int, ...]
    box: Box
    is_outlier: bool


class Detected(Struct, frozen=True):
    structures: list[Structure] = []
    settings: Settings = Settings()
    handles: dict[int, int] = {}  # of the nodes that the settings name


def detected(
    analysis: PageAnalysis, settings: Settings, handles: dict[int, int] | None
) -> Detected:
    """With `handles`, the settings name nodes of an earlier snapshot of the same document."""
    nodes = analysis.page.nodes
    if handles is not None:
        ids = {node.handle: node.id for node in nodes} if handles else {}
        now = {old: ids[handle] for old, handle in handles.items() if handle in ids}
        settings = replace(
            settings,
            within=now.get(settings.within, 0),
            like=now.get(settings.like or -1),
            put_back=frozenset(now[old] for old in settings.put_back if old in now),
        )
    structures = analysis.kept["structures"] = find_structures(analysis.page_text, settings)
    named = {settings.within, settings.like or 0, *settings.put_back} - {0}
    return Detected(structures, settings, {number: nodes[number].handle for number in named})


def structure_marks(
    analysis: PageAnalysis, chosen: int, colours: list[str]
) -> list[AnchoredShapes]:
    marks: list[Overlay] = []
    for index, (structure, colour) in enumerate(zip(_kept(analysis), colours, strict=False)):
        records = structure.table.records
        look = OverlayStyle.BRIGHT if index == chosen else OverlayStyle.FAINT
        title = counted(len(records), "record") if index == chosen else ""
        marks += [
            Overlay(record.nodes, colour, look, "" if at else title)
            for at, record in enumerate(records[:_MOST_MARKS])
        ]
        if index == chosen:
            marks += [Overlay(nodes, colour, OverlayStyle.DASHED) for nodes in _left_out(structure)]
    return anchor_overlays(analysis.page, marks)


def field_marks(
    analysis: PageAnalysis, chosen: int, colours: dict[str, str]
) -> list[AnchoredShapes]:
    """`colours` has the columns to mark."""
    marks = [
        Overlay(nodes, colours[name], OverlayStyle.FILL)
        for structure in _kept(analysis)[chosen : chosen + 1]
        for record in structure.table.records[: _MOST_MARKS // max(len(colours), 1)]
        for name, nodes in record.sources.items()
        if name in colours
    ]
    return anchor_overlays(analysis.page, marks)


def spots(analysis: PageAnalysis) -> list[PlotPoint]:
    found = []
    for index, structure in enumerate(_kept(analysis)):
        blocks = [(record.nodes, False) for record in structure.table.records[:_MOST_MARKS]]
        blocks += [(nodes, True) for nodes in _left_out(structure)]
        found += [
            PlotPoint(index, nodes, box_of(analysis.page, nodes), odd) for nodes, odd in blocks
        ]
    return found


def _kept(analysis: PageAnalysis) -> list[Structure]:
    structures: list[Structure] = analysis.kept.get("structures", [])
    return structures


def _left_out(structure: Structure) -> list[tuple[int, ...]]:
    records = {record.nodes for record in structure.table.records}
    return [outlier.nodes for outlier in structure.outliers if outlier.nodes not in records]
