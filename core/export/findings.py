"""A page's strings as a table, for spreadsheets and the clipboard."""

from pathlib import Path

from msgspec import structs

from core.export.documents import as_json
from core.export.tables import write_table
from core.files import write_bytes
from core.table.table import Column, Row
from core.text.report import Status, TextItem, text_document

_ALWAYS = ("text", "visible", "frame", "id", "selector")


def findings_table(findings: list[TextItem]) -> tuple[list[Column], list[Row]]:
    """Columns that no item uses are left out."""
    rows = [_row(item) for item in findings]
    used = {name for row in rows for name, value in row.items() if value is not None}
    names = [name for name in (rows[0] if rows else _ALWAYS) if name in used or name in _ALWAYS]
    return [Column(name) for name in names], rows


def write_findings(path: Path, url: str, title: str, findings: list[TextItem]) -> None:
    """In the format that the file's name asks for."""
    suffix = path.suffix.lower()
    if suffix == ".txt":
        write_bytes(path, "".join(f"{item.text}\n" for item in findings).encode())
    elif suffix == ".json":
        write_bytes(path, as_json(text_document(url, title, findings)))
    else:
        write_table(path, *findings_table(findings))


def _row(item: TextItem) -> Row:
    row: Row = {"text": item.text, "visible": "no" if item.reason else "yes"}
    for name, value in zip(item.__struct_encode_fields__, structs.astuple(item), strict=True):
        if isinstance(value, str | list | None):
            row[name] = value or None
    if item.status is Status.UNMATCHED and not item.keys:
        row["keys"] = "(unmatched)"
    row["status"] = item.status and item.status.value
    row["parts"] = [f"{part.text} ({part.status})" for part in item.parts] or None
    return row | {"truncated": "yes" if item.truncated else None}
