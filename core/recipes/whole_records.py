"""A template on records that a page does not draw in one piece.

Columns may be frozen or out of view, and content folded away. The detection engine knows of those,
so the template's records are read as a list too: that tells what the lines miss, and reads it.
"""

from collections.abc import Iterable, Sequence
from pathlib import Path

from msgspec import Struct
from msgspec.structs import replace

from core.page.snapshot import Node
from core.recipes.recipe import Source
from core.semantics.grid import find_declared_grid
from core.semantics.index import per_page
from core.structures.blocks import Block, Group, block_of, join_blocks, most, sample
from core.structures.columns.build import Schema, Tabulation
from core.structures.doubts import FOLDED, Doubts, find_doubts
from core.structures.feature_index import FeatureIndex, feature_index_of
from core.structures.folds.finding import folds_of
from core.structures.folds.pressing import find_closed
from core.structures.folds.records import Records
from core.structures.grids.frozen import find_frozen_beside, join_frozen
from core.structures.grids.unread import find_unread_columns
from core.structures.settings import Settings
from core.structures.signature import DetectedList, ListSignature, build_table, make_signature
from core.table.cells import cell_text
from core.table.table import Column, Record, Row, Table
from core.table.transforms import unused_name
from core.templates.apply import TemplateResult, apply_in_view, apply_template
from core.templates.evidence.model import TemplateSource
from core.templates.evidence.verification import find_firm_fields
from core.templates.matching.fields import Functions
from core.templates.matching.functions import load_functions
from core.templates.syntax.ast import Template, walk
from core.text.page_text import PageText

NO_LINE = "The records have more than the template reads"
_ADVICE = "Put “@rest read” or “@rest skip” on top of it."


class WholeRecords(Struct, frozen=True):
    result: TemplateResult
    signature: ListSignature | None = None  # of the records as a list, if they were read as one
    unread: list[str] = []  # the columns out of view, if any is wanted
    doubts: Doubts = Doubts()
    wants_panels: bool = False


@per_page
def values_opened_on(page_text: PageText) -> dict[str, Row]:
    """By a fold's key: what the lines read in it while it was open. A caller adds any it has."""
    return {}


def read_whole_records(
    source: TemplateSource, page_text: PageText, functions: Functions, known: ListSignature | None
) -> WholeRecords:
    """`known` is the signature from an earlier look, which keeps the columns the same."""
    result, undrawn = _apply(source, page_text, functions)
    if not (records := _nodes_of(result.table)):
        return WholeRecords(result)
    rest, closed = source.parsed.options.rest, _find_closed(page_text, records)
    wants_columns = rest == "read" or _lacks_field(source.parsed, result, ())
    is_tree = any(_is_in_tree(page_text, page_text.page.nodes[root]) for root in closed)
    wants_panels = rest == "read" or is_tree or _lacks_field(source.parsed, result, closed)
    doubts = find_doubts(page_text, result.table, (), known.schema if known else Schema())
    folded = [doubt for doubt in doubts.columns if doubt.startswith(FOLDED)]
    own = doubts.columns if rest == "read" else folded * wants_panels
    result, signature = _add_opened(page_text, result), None
    if rest == "read" or undrawn or folded or _is_frozen(page_text, records):
        by_root, columns, signature = (
            _read_as_list(page_text, records, known.schema)
            if known
            else _read_afresh(page_text, records)
        )
        pairs = [
            (one, by_root[one.nodes[0]]) for one in result.table.records if one.nodes[0] in by_root
        ]
        left = [column for column in columns if _is_left(page_text, column.name, pairs)]
        if rest == "read":
            result = replace(result, table=_add_columns(result.table, left, by_root))
        elif not rest:
            unseen = ["columns out of view"] * bool(undrawn and not wants_columns)
            unseen += ["folded content"] * bool(folded and not own)
            own = own + _doubt_leftovers(page_text, left, pairs, unseen)
    if not wants_columns:
        filled = [record for record in result.table.records if record.values]
        result, undrawn = replace(result, table=replace(result.table, records=filled)), []
    return WholeRecords(result, signature, undrawn, Doubts(doubts.rows, own), wants_panels)


def read_values_in(
    panel: Sequence[Node], source: Source, page_text: PageText, functions: Path | None
) -> Row:
    """What a template's lines read in an open panel; nothing for another source."""
    if not isinstance(source, TemplateSource):
        return {}
    callables = load_functions(functions, source.parsed)
    records = apply_template(replace(source, evidence={}), page_text, None, callables).table.records
    return {
        name: record.values[name]
        for record in reversed(records)
        for name, sources in record.sources.items()
        if any(root.contains(number) for root in panel for number in sources)
    }


def list_unlabelled(source: Source) -> list[str]:
    lines = walk(source.parsed.lines) if isinstance(source, TemplateSource) else ()
    plain = (line for line in lines if all(hint.kind != "label" for hint in line.hints))
    return [name for line in plain for name in line.names]


def has_unseen_content(page_text: PageText, table: Table) -> bool:
    """Whether a run would scroll or press for more of these records than the page has now."""
    return bool(find_unread_columns(page_text, table) or _find_closed(page_text, _nodes_of(table)))


def _apply(
    source: TemplateSource, page_text: PageText, functions: Functions
) -> tuple[TemplateResult, list[str]]:
    """The result, and the columns out of view."""
    result = apply_template(source, page_text, functions=functions)
    if not result.table.records or find_unread_columns(page_text, result.table):
        in_view = apply_in_view(source, page_text, functions)
        if undrawn := find_unread_columns(page_text, in_view.table):
            return in_view, undrawn
    return result, []


def _nodes_of(table: Table) -> Records:
    return tuple(record.nodes for record in table.records)


def _find_closed(page_text: PageText, records: Records) -> set[int]:
    """The first nodes of the records that surely fold away something which the document lacks."""
    return {records[one.fold.record][0] for one in find_closed(page_text, records) if one.is_sure}


def _lacks_field(template: Template, result: TemplateResult, roots: Iterable[int]) -> bool:
    """Whether a line finds nothing in the records with these roots; without roots, in any."""
    firm = find_firm_fields([m for m in result.matches if not roots or m.root.id in roots])
    _, *lines = walk(template.lines)
    return any(name not in firm for line in lines if not line.above for name in line.names)


def _is_in_tree(page_text: PageText, record: Node) -> bool:
    """What such a record folds away is more records, which every template wants."""
    grid = find_declared_grid(page_text.page, record)
    roles = {node.attrs.get("role") for node in (record, grid) if node}
    return "aria-level" in record.attrs or not roles.isdisjoint(("treegrid", "treeitem"))


def _is_frozen(page_text: PageText, records: Records) -> bool:
    holder = page_text.page.nodes[records[len(records) // 2][0]].parent
    index = feature_index_of(page_text)
    return holder in index.kids and bool(find_frozen_beside(index, index.nodes[holder]))


def _add_opened(page_text: PageText, result: TemplateResult) -> TemplateResult:
    opened, records = values_opened_on(page_text), list(result.table.records)
    names = set[str]()
    for folds in folds_of(page_text, _nodes_of(result.table)).declared.values():
        for fold in folds:
            for name, value in opened.get(fold.key, {}).items():
                record = records[fold.record]
                records[fold.record] = record.with_value(name, value, record.nodes)
                names.add(name)
    troubles = {
        kind: [name for name in getattr(result, kind) if name not in names]
        for kind in ("collapsed", "refound", "unconfirmed")
    }
    return replace(result, table=replace(result.table, records=records), **troubles)


_AsList = tuple[dict[int, Record], list[Column], ListSignature]  # the records go by each node


def _read_as_list(page_text: PageText, records: Records, schema: Schema) -> _AsList:
    index = feature_index_of(page_text)
    blocks = [join_blocks([block_of(index, number) for number in nodes]) for nodes in records]
    blocks = _with_frozen(index, blocks)
    table, schema = build_table(Tabulation(index, blocks, schema), {}, DetectedList())
    by_root = {number: one for one in table.records for number in (one.nodes[0], *one.parts)}
    return by_root, table.columns, make_signature(index, Group(blocks), schema, Settings())


@per_page
def _read_afresh(page_text: PageText, records: Records) -> _AsList:
    """A keystroke in the editor seldom changes which the records are."""
    return _read_as_list(page_text, records, Schema())


def _with_frozen(index: FeatureIndex, blocks: list[Block]) -> list[Block]:
    """Whole rows, also for a template whose records are the frozen pieces."""
    if joined := join_frozen(index, blocks):
        return joined
    holders = find_frozen_beside(index, index.nodes[index.nodes[blocks[0].first].parent])
    panes = ([block_of(index, row) for row in index.kids[holder.id]] for holder in holders)
    return next(filter(None, (join_frozen(index, pane) for pane in panes)), blocks)


_Pairs = Sequence[tuple[Record, Record]]  # each record as the template and as the list reads it


def _is_left(page_text: PageText, name: str, pairs: _Pairs) -> bool:
    """Whether the list's column has values here, and no line reads them."""
    nodes = page_text.page.nodes

    def is_read(own: Record, listed: Record) -> bool:
        wanted, sources = cell_text(listed.values[name]).split(), listed.sources[name]
        for field, value in own.values.items():
            places = [nodes[number] for number in own.sources[field]]
            is_there = sources == listed.nodes or any(
                place.contains(number) or nodes[number].contains(place.id)
                for place in places
                for number in sources
            )
            shorter, longer = sorted(map(" ".join, (wanted, cell_text(value).split())), key=len)
            if is_there and shorter in longer:
                return True
        return False

    filled = [pair for pair in pairs if pair[1].values.get(name)]
    return bool(filled) and not most(is_read(*pair) for pair in sample(filled))


def _add_columns(table: Table, columns: list[Column], by_root: dict[int, Record]) -> Table:
    """A field of the template keeps its name. Where it is empty, the column is taken for it."""
    taken, records = {column.name for column in table.columns}, table.records
    added = []
    for column in columns:
        name = unused_name(column.name, taken) if table.fill_rate(column.name) else column.name
        added += [replace(column, name=name)] * (name not in taken)
        taken.add(name)
        records = [
            one.with_value(
                name, listed.values.get(column.name), listed.sources.get(column.name, ())
            )
            if (listed := by_root.get(one.nodes[0]))
            else one
            for one in records
        ]
    return Table([*table.columns, *added], records)


def _doubt_leftovers(
    page_text: PageText, left: list[Column], pairs: _Pairs, unseen: list[str]
) -> list[str]:
    """A template that reads all the text of its records is meant to read all of them.

    One that leaves some out has chosen its fields.
    """
    nodes, frozen = page_text.page.nodes, []
    for column in (each for each in left if each.enabled and each.type not in ("url", "image")):
        own, listed = next(pair for pair in pairs if pair[1].values.get(column.name))
        sources = listed.sources[column.name]
        if sources == listed.nodes or not page_text.present[sources[0]]:
            continue
        if any(nodes[number].contains(sources[0]) for number in own.nodes):
            return []
        if any(nodes[number].contains(sources[0]) for number in (*listed.nodes, *listed.parts)):
            frozen.append(column.name)
    lacking = [*(f"the column “{name}”" for name in frozen), *unseen]
    return [f"{NO_LINE}: {', '.join(lacking)}. {_ADVICE}"] if lacking else []
