"""Gathering evidence for a template's fields, and checking a later result against it."""

import logging
from collections.abc import Sequence

from msgspec.structs import replace

from core.semantics.metadata import metadata_of, value_key
from core.semantics.notices import find_error_notice
from core.table.table import Record, Table
from core.templates.evidence.columns import column_evidence, is_unchanged
from core.templates.evidence.locate import (
    FieldMatches,
    locate_in_list,
    locate_on_page,
    resolve_conflicts,
)
from core.templates.evidence.locator import FieldLocator, known_locators, locators_for
from core.templates.evidence.model import Evidence, TemplateSource
from core.templates.evidence.unseen import locate_unseen
from core.templates.matching.matcher import Match
from core.text.page_text import PageText

_FEWEST_FIELDS = 0.3  # of those that the page used to have
_FEWEST_TEXTS = 4  # on a page that may hold a field which the template does not find
_FEWEST_CELLS = 0.4  # of those that the records used to have
log = logging.getLogger(__name__)


def gather_evidence(source: TemplateSource, page_text: PageText, table: Table) -> TemplateSource:
    """The source with evidence for each field, given the table that it makes of this page.

    Evidence stays as long as its lines do, so that a template never learns from its own guesses.
    """
    evidence = {}
    for name, field in locators_for(source.parsed, page_text).items():
        old = source.evidence.get(name)
        if old and old.template == field.wording:
            evidence[name] = old
        elif new := _gather(field, table.records, source):
            layout, frame = field.features.layout, field.features.frame
            evidence[name] = replace(new, template=field.wording, layout=layout, frame=frame)
    return replace(source, evidence=evidence)


def _gather(field: FieldLocator, records: list[Record], source: TemplateSource) -> Evidence | None:
    if source.records == "all":
        return column_evidence(field, records)
    candidate = field.candidate_in(records[0]) if records else None
    if not candidate:
        return None
    facts = (
        name for name, key in field.features.facts.items() if key == value_key(candidate.value)
    )
    return replace(field.features.describe(candidate), fact=next(facts, ""))


def verify(
    source: TemplateSource, page_text: PageText, records: list[Record], matches: Sequence[Match]
) -> tuple[list[Record], FieldMatches]:
    """The records without doubtful values and with lost ones; and how the values were found."""
    fields = known_locators(source, page_text)
    shares = source.expected.filled if source.expected else {}
    if source.records == "all":
        fields = [f for f in fields if not is_unchanged(f, records, shares.get(f.name, 0))]
    if not fields:
        return records, {}
    if source.records == "all":
        found = {field.name: locate_in_list(field, records) for field in fields}
    else:
        records = records or [Record((), {}, {})]
        found = _locate_all(fields, records[0], find_firm_fields(matches))
    trusted = [f for name, f in locators_for(source.parsed, page_text).items() if name not in found]
    taken = (field.candidate_in(record) for field in trusted for record in records)
    found = resolve_conflicts(found, filter(None, taken))
    records = fill_records(records, fields, found)
    if source.records == "one":
        nodes = {ids[0]: None for record in records for ids in record.sources.values()}
        return [replace(record, nodes=tuple(nodes)) for record in records], found
    return (records, found) if _is_the_list(records, shares) else ([], {})


def fill_records(
    records: Sequence[Record], fields: Sequence[FieldLocator], found: FieldMatches
) -> list[Record]:
    """Records that have no value left are dropped."""
    for field in fields:
        records = [
            record if each and each.by_template else field.fill(record, each.items if each else [])
            for record, each in zip(records, found[field.name], strict=True)
        ]
    return [record for record in records if record.values]


def find_firm_fields(matches: Sequence[Match]) -> set[str]:
    """Those that the template found with all the hints of their lines."""
    filled = (each for match in matches for each in match.filled)
    firm = (each for each in filled if each.fit and each.fit.held == each.rule.line.hints)
    return {name for each in firm for name in each.values}


def _locate_all(fields: list[FieldLocator], record: Record, firm: set[str]) -> FieldMatches:
    """A page of another kind, such as an error page, gives no guesses."""
    found = {
        field.name: locate_on_page(field, record, field.name in firm) or locate_unseen(field)
        for field in fields
    }
    features, matched = fields[0].features, [each for each in found.values() if each]
    is_labelled = any(
        features.describe(each.items[0]).label for each in matched if each.by_template
    )
    if not is_labelled and (notice := find_error_notice(features.page_text)):
        log.info("No field is read from a page that says “%s”", notice[1])
        return {name: [None] for name in found}
    is_poor = len(matched) < _FEWEST_FIELDS * len(found)
    is_other = len(features.keys) < _FEWEST_TEXTS or (
        is_poor and not metadata_of(features.page_text).is_about_one_thing
    )
    return {
        name: [None if is_other and each and not each.by_template else each]
        for name, each in found.items()
    }


def _is_the_list(records: Sequence[Record], shares: dict[str, float]) -> bool:
    """Records with few of the usual fields are something else that the template fell back on."""
    cells = sum(name in shares for record in records for name in record.values)
    return cells >= _FEWEST_CELLS * sum(shares.values()) * len(records)
