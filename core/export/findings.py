"""A page's strings as a table, for spreadsheets and the clipboard."""

from msgspec import structs

from core.structures.table import Column, Row
from core.text.report import Finding

_ALWAYS = ("text", "visible", "frame", "id", "selector")


def findings_table(findings: list[Finding]) -> tuple[list[Column], list[Row]]:
    """Columns that no finding uses are left out."""
    rows = [_row(finding) for finding in findings]
    used = {name for row in rows for name, value in row.items() if value is not None}
    names = [name for name in (rows[0] if rows else _ALWAYS) if name in used or name in _ALWAYS]
    return [Column(name) for name in names], rows


def _row(finding: Finding) -> Row:
    row: Row = {"text": finding.text, "visible": "no" if finding.reason else "yes"}
    for name, value in zip(finding.__struct_encode_fields__, structs.astuple(finding), strict=True):
        if isinstance(value, str | list | None):
            row[name] = value if value != "" else None
    return row | {"truncated": "yes" if finding.truncated else None}
