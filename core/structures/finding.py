"""The lists and tables of a page, best first."""

from msgspec import Struct
from msgspec.structs import replace

from core.structures.blocks import Group
from core.structures.candidates import Candidate, find_candidates
from core.structures.contents import with_contents
from core.structures.known import Known, described
from core.structures.outliers import Outlier, misfits, neighbours, outlier_of
from core.structures.outline import Outline, outline_of
from core.structures.ranking import Factor, product
from core.structures.settings import Settings
from core.structures.table import Table
from core.structures.tabulation import Schema, Tabulation
from core.structures.verdict import table_factors, why_not_main
from core.structures.zones import Zones
from core.text.reading import Reading

MOST_STRUCTURES = 8


class Structure(Struct, frozen=True):
    main: bool
    score: float
    reasons: list[str]  # why it ranks where it does
    table: Table
    outliers: list[Outlier]  # also those that were put back
    known: Known


def find_structures(reading: Reading, settings: Settings = Settings()) -> list[Structure]:  # noqa: B008
    outline = outline_of(reading)
    candidates = find_candidates(outline, Zones(outline), settings)
    found: list[tuple[Structure, str]] = []
    for candidate in candidates[: 3 * MOST_STRUCTURES]:
        structure, objection = _structure(outline, candidate, settings)
        if _is_wanted(structure.table, settings) and not any(
            structure.table.rows() == other.table.rows()
            for other, _ in found
            if len(other.table.records) == len(structure.table.records)
        ):
            found.append((structure, objection))
        if len(found) == MOST_STRUCTURES:
            break
    found.sort(key=lambda pair: -pair[0].score)
    structures = [structure for structure, _ in found]
    if found:
        best, objection = found[0]
        reasons = [*best.reasons, objection] if objection else best.reasons
        structures[0] = replace(best, main=not objection, reasons=reasons)
    return structures


def _structure(outline: Outline, candidate: Candidate, settings: Settings) -> tuple[Structure, str]:
    blocks = candidate.group.blocks
    tabulation = Tabulation(outline, blocks, Schema())
    unfit = misfits(tabulation)
    odd = [(blocks[index], reason) for index, reason in unfit.items()] + neighbours(outline, blocks)
    fit = [block for index, block in enumerate(blocks) if index not in unfit]
    back = [block for block, _ in odd if settings.keep_outliers or block.first in settings.put_back]
    if unfit:
        tabulation = Tabulation(outline, fit, Schema())
    table, schema = tabulation.finish()
    factors = [Factor(candidate.factors[0].weight, f"{len(fit):,} records"), *candidate.factors[1:]]
    factors += table_factors(tabulation)
    objection = why_not_main(tabulation, factors)
    if back:
        everything = sorted(fit + back, key=lambda block: block.first)
        table, schema = Tabulation(outline, everything, schema).finish()
    structure = Structure(
        main=False,
        score=product(factors),
        reasons=[factor.reason for factor in factors[1:] if factor.reason],
        table=with_contents(outline.reading, table, settings.contents),
        outliers=sorted((outlier_of(outline, *one) for one in odd), key=lambda one: one.nodes),
        known=described(outline, Group(fit, candidate.group.opener), schema),
    )
    return structure, objection


def _is_wanted(table: Table, settings: Settings) -> bool:
    links = [column.name for column in table.columns if column.type == "url"]
    linked = sum(any(name in record.values for name in links) for record in table.records)
    is_linked = not settings.require_link or 2 * linked > len(table.records)
    return is_linked and bool(table.enabled_columns) and len(table.records) >= settings.min_records
