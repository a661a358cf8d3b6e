"""A report's sheets: its summary, and one for each kind of finding."""

from collections.abc import Iterator

from core.export.report.kinds import LEGENDS, Kind
from core.export.report.model import Finding, Picture, Report
from core.export.workbook import Image, Sheet
from core.table.typed import AnyRow

_PAGES_PER_CELL = 3  # the first sheet has them all


def list_sheets(report: Report) -> Iterator[Sheet]:
    names = [report.title, "Count", "Severity", "What to do"]
    lines = ([*line, *[None] * (len(names) - len(line))] for line in _summarise(report))
    rows = (dict(zip(names, line, strict=True)) for line in lines)
    yield Sheet("Summary", names, rows, is_list=False, wraps=True)
    for kind, findings in report.by_kind().items():
        if findings:
            yield _sheet_of(kind, findings)


def _summarise(report: Report) -> Iterator[tuple[str | int, ...]]:
    yield (report.subject,)
    if not report.complete:
        yield ("This check is incomplete.",)
    yield ()
    for kind, findings in report.by_kind().items():
        legend = LEGENDS[kind]
        yield legend.title, len(findings), *(legend.severity, legend.advice) * bool(findings)
    yield ()
    yield from report.figures.items()
    yield ()
    yield from ((note,) for note in report.notes)


def _sheet_of(kind: Kind, findings: list[Finding]) -> Sheet:
    rows = [_row(finding) for finding in findings]
    names = [name for name in rows[0] if any(row[name] for row in rows)]
    cells = ({name: row[name] for name in names} for row in rows)
    return Sheet(LEGENDS[kind].title, names, cells, wraps=True)


def _row(finding: Finding) -> AnyRow:
    places, picture = finding.occurrences, finding.picture
    more = len(places) - _PAGES_PER_CELL
    pages = [place.page for place in places[:_PAGES_PER_CELL]] + [f"and {more:,} more"] * (more > 0)
    return {
        LEGENDS[finding.kind].subject: finding.subject,
        "Picture": picture and _as_image(picture),
        "Detail": finding.detail,
        "Key": finding.key if finding.key != finding.subject else "",
        "File": finding.file,
        "Link text": next((place.text for place in places if place.link and place.text), ""),
        "Pages": len(places),
        "Found on": "\n".join(pages),
    }


def _as_image(picture: Picture) -> Image:
    area = picture.area
    return Image(picture.png, area.width, area.height, picture.mark.moved(-area.left, -area.top))
