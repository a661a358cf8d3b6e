"""A report in the format that its file's name asks for."""

from collections.abc import Iterator, Mapping
from pathlib import Path

from core.errors import BadInput
from core.export import tables
from core.export.report.model import Report
from core.files import replacing
from core.table.table import Column
from core.table.typed import AnyRow

FORMATS = {".html": "Web page"} | tables.FORMATS


def format_of(path: Path) -> str:
    """The key in FORMATS. Ask before long work, to fail early."""
    if path.suffix.lower() in (".html", ".htm"):
        return ".html"
    try:
        return tables.format_of(path)
    except BadInput:
        endings = ", ".join(FORMATS)
        raise BadInput(f"Cannot tell the format of {path}. End its name in {endings}.") from None


def write_report(path: Path, report: Report, summary: Mapping[str, object] | None = None) -> None:
    """`summary` holds further members of the JSON object's summary."""
    names = ["finding", "subject", "detail", "page", "text", "selector"]
    if any(finding.key or finding.file for finding in report.findings):
        names += ["key", "file"]
    columns, rows = [Column(name) for name in names], _list_repairs(report)
    match format_of(path):
        case ".html":
            from core.export.report.html import render_html

            with replacing(path) as stream:
                stream.writelines(part.encode(errors="replace") for part in render_html(report))
        case ".xlsx":
            from core.export.report.sheets import list_sheets
            from core.export.workbook import Sheet, write_sheets

            repairs = Sheet("Findings", *tables.shape_rows(columns, rows, typed=False))
            with replacing(path) as stream:
                write_sheets(stream, [repairs, *list_sheets(report)])
        case _:
            about = {"summary": {**(summary or {}), "complete": report.complete}}
            tables.write_table(path, columns, rows, typed=False, about=about)


def _list_repairs(report: Report) -> Iterator[AnyRow]:
    """One row for each finding and page that holds it."""
    for kind, findings in report.by_kind().items():
        for finding in findings:
            row = {"finding": kind.value, "subject": finding.subject, "detail": finding.detail}
            row |= {"key": finding.key, "file": finding.file}
            for place in finding.occurrences:
                yield row | {"page": place.page, "text": place.text, "selector": place.selector}
            if not finding.occurrences:
                yield row
