"""A field of a list: what is typical of its cells, and which cells correspond."""

from collections import Counter
from collections.abc import Sequence

from msgspec.structs import replace

from core.structures.blocks import sample
from core.table.table import Record
from core.table.values import kind_of
from core.templates.evidence.candidates import Candidate
from core.templates.evidence.locator import FieldLocator
from core.templates.evidence.model import Evidence

Slot = tuple[str, int]  # a place in a record: its markup and label, and how many like it come first
_USUALLY = 0.6


def column_evidence(field: FieldLocator, records: Sequence[Record]) -> Evidence | None:
    """That of a typical cell, less the words around it that other records do not share."""
    filled = [(cell, record) for record in records if (cell := field.candidate_in(record))]
    cells = [in_record(field, *pair) for pair in sample(filled)]
    if not cells:
        return None
    usual = Counter(cell.path for cell in cells).most_common(1)[0][0]
    alike = sorted((cell for cell in cells if cell.path == usual), key=lambda c: len(c.example))
    typical = alike[len(alike) // 2]
    words = Counter(
        word
        for c in cells
        for word in {c.label, c.caption, c.after, *c.before, *c.names.split(), *c.within.split()}
    )
    shared = {word for word, count in words.items() if count >= _USUALLY * len(cells)}
    return replace(
        typical,
        label=typical.label if typical.label in shared else "",
        caption=typical.caption if typical.caption in shared else "",
        before=typical.before[:1] if shared.issuperset(typical.before[:1]) else (),
        after=typical.after if typical.after in shared else "",
        names=" ".join(name for name in typical.names.split() if name in shared),
        within=" ".join(name for name in typical.within.split() if name in shared),
    )


def is_unchanged(field: FieldLocator, records: Sequence[Record], usual_share: float) -> bool:
    """Whether the template's column can be trusted as it is. That spares weighing every cell."""
    some = sample(records)
    seen = [field.features.describe(cell) for cell in map(field.candidate_in, some) if cell]
    known, is_optional = field.known, usual_share < 0.9
    if not seen or (len(seen) < len(some) / 2 and not is_optional):
        return is_optional and field.familiarity == 1
    if field.familiarity == 1 and field.line.strict and field.line.hints:
        return True
    return any(_stands_as_it_did(known, each) for each in seen)


def _stands_as_it_did(known: Evidence, seen: Evidence) -> bool:
    """A cell without a name of its own must also hold the same kind of value."""
    names = {*known.names.split(), *known.within.split()[:1]}
    return (
        seen.path == known.path
        and names <= {*seen.names.split(), *seen.within.split()}
        and known.label in ("", seen.label)
        and (bool(known.names) or kind_of(seen.example) == kind_of(known.example))
    )


def slots_of(field: FieldLocator, record: Record, given: Candidate | None) -> dict[Slot, Candidate]:
    """A record's candidates for the field, in their order."""
    features, counts, slots = field.features, Counter[str](), {}
    for each in field.list_candidates(record.nodes[0], features.nodes[record.nodes[-1]].end, given):
        label = features.describe(each).label if field.known.label else ""
        key = f"{features.markup(each)} {label}"
        slots[key, counts[key]] = each
        counts[key] += 1
    return slots


def in_record(field: FieldLocator, candidate: Candidate, record: Record) -> Evidence:
    """A cell's evidence, without what depends on which of the records it is in."""
    seen, box = field.features.describe(candidate), field.features.nodes[record.nodes[0]].box
    left, top = (round(box.left), round(box.top)) if box else (seen.left, seen.top)
    blank = {"headings": (), "agrees": (), "item": 0, "twins_before": 0, "twins_after": None}
    return replace(seen, in_teaser=None, left=seen.left - left, top=seen.top - top, **blank)
