"""Running clean-up steps over a table, with an account of what each did."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from msgspec import Struct
from msgspec.structs import replace

from core.table.cleanup.cell_steps import (
    ChangeType,
    Download,
    FillDown,
    Merge,
    Replace,
    Split,
    TakePart,
    Trim,
)
from core.table.cleanup.row_steps import DeleteRows, DropDuplicates, KeepRows
from core.table.cleanup.step import Context, Naming, Step, WorkingCopy, quoted
from core.table.table import Column, Record, Table
from core.table.transforms import Arrangement, unused_name
from core.wording import counted

AnyStep = (
    Split | TakePart | Replace | Trim | ChangeType | FillDown | Merge | Download
    | KeepRows | DeleteRows | DropDuplicates
)  # fmt: skip
Cleanup = tuple[AnyStep, ...]
_NO_ACCIDENT = 5  # misfits, if no cell fits


class Outcome(Struct, frozen=True, omit_defaults=True):
    """What one step did."""

    step: str
    changed: int = 0  # cells
    removed: int = 0  # rows
    misfits: int = 0  # cells that it could make nothing of
    trouble: str = Step.misfit_words
    example: str = ""  # the first of them
    missing: str = ""  # the column for lack of which it was left out
    is_suspect: bool = False  # so the table may not be what the recipe is meant to give

    @property
    def summary(self) -> str:
        """
        >>> Outcome("", changed=7, misfits=1, example="Remote").summary
        '7 cells changed, 1 cell did not fit: “Remote”'
        """
        if self.missing:
            return f"left out, as there is no column {self.missing}"
        example = f"{', such as' if self.misfits > 1 else ':'} {quoted(self.example)}"
        parts = {
            f"{counted(self.changed, 'cell')} changed": self.changed,
            f"{counted(self.removed, 'row')} removed": self.removed,
            f"{counted(self.misfits, 'cell')} {self.trouble}{example * bool(self.example)}": (
                self.misfits
            ),
        }
        return ", ".join(words for words, count in parts.items() if count) or "nothing changed"

    def __str__(self) -> str:
        return f"{self.step}: {self.summary}."


@dataclass(frozen=True, eq=False)
class Cleaned:
    table: Table
    outcomes: list[Outcome] = field(default_factory=list)  # one for each step
    # By field and then by the id of a record: the text that a step could make nothing of.
    misfits: dict[str, dict[int, str]] = field(default_factory=dict)


def clean_columns(columns: Sequence[Column], steps: Cleanup) -> list[Column]:
    """The fields that `clean` gives, without the work."""
    names = _step_aside(columns, steps)
    fields = [replace(one, name=names[one.name]) if one.name in names else one for one in columns]
    for _, step in _in_order(steps):
        if not _find_missing(step, fields):
            fields = step.change_columns(fields)
    return fields


def clean(table: Table, steps: Cleanup, context: Context, specs: Arrangement = ()) -> Cleaned:
    """The table is left as it is. `specs` only gives the columns' names, for the outcomes."""
    if not steps:
        return Cleaned(table)
    names, name = _step_aside(table.columns, steps), name_columns(specs)
    columns = [replace(one, name=names.get(one.name, one.name)) for one in table.columns]
    records = [_copy(record, names) for record in context.paced(table.records)]
    outcomes: dict[int, Outcome] = {}
    misfits: dict[str, dict[int, str]] = {}
    for index, step in _in_order(steps):
        if missing := _find_missing(step, columns):
            is_suspect = step.removes_rows and bool(records)
            outcomes[index] = Outcome(
                step.describe(name), missing=name(missing), is_suspect=is_suspect
            )
            continue
        step.apply(copy := WorkingCopy(records, columns, context))
        outcomes[index] = _account(step, step.describe(name), records, copy)
        misfits.setdefault(step.shows_misfits_in, {}).update(copy.misfits)
        records, columns = copy.records, step.change_columns(columns)
        for record in copy if step.adds and records and records[0].sources else ():
            record.sources.update(dict.fromkeys(step.adds, record.sources.get(step.reads[0], ())))
    return Cleaned(Table(columns, records), [outcomes[at] for at in range(len(steps))], misfits)


def name_columns(specs: Arrangement) -> Naming:
    """From a field to what the user calls it."""
    names = {spec.parts[0]: spec.column.name for spec in specs if spec.parts}
    return lambda name: names.get(name, name)


def _in_order(steps: Cleanup) -> list[tuple[int, AnyStep]]:
    """Downloads come last, so that no file is fetched for a row that is then removed."""
    return sorted(enumerate(steps), key=lambda pair: isinstance(pair[1], Download))


def _step_aside(columns: Sequence[Column], steps: Cleanup) -> dict[str, str]:
    """New names for the fields that a later page brings under a name that a step gives."""
    added = {name for step in steps for name in step.adds}
    taken = added | {column.name for column in columns}
    return {one.name: unused_name(one.name, taken) for one in columns if one.name in added}


def _copy(record: Record, names: dict[str, str]) -> Record:
    values = record.values.copy()
    for old in names.keys() & values.keys() if names else ():
        values[names[old]] = values.pop(old)
    return Record(record.nodes, values, record.sources and record.sources.copy(), record.parts)


def _find_missing(step: Step, columns: Sequence[Column]) -> str:
    """A merge can do with one of its fields. A row is known by a link, or by half of them."""
    present = {column.name: column for column in columns if column.name in step.reads}
    missing = [name for name in step.reads if name not in present]
    has_link = any(column.type == "url" for column in present.values())
    is_known = isinstance(step, DeleteRows) and (len(present) >= len(missing) or has_link)
    can_do = is_known or (isinstance(step, Merge) and present)
    return missing[0] if missing and not can_do else ""


def _account(step: Step, words: str, before: list[Record], copy: WorkingCopy) -> Outcome:
    misfits, example = len(copy.misfits), next(iter(copy.misfits.values()), "")
    fitting = (
        record
        for record in copy.context.paced(before)
        if id(record) not in copy.misfits and record.values.get(step.reads[0])
    )
    has_failed = misfits >= _NO_ACCIDENT and not any(fitting)
    is_suspect = bool(misfits) if isinstance(step, Download) else has_failed
    removed = len(before) - len(copy.records)
    trouble = step.misfit_words if misfits else Step.misfit_words
    return Outcome(
        words, copy.changed, removed, misfits, trouble, example[:200], is_suspect=is_suspect
    )
