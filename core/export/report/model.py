"""Findings, and the report that holds them."""

from collections.abc import Iterable

from msgspec import Struct
from msgspec.structs import replace

from core.export.report.kinds import Kind
from core.page.geometry import Box


class Occurrence(Struct, frozen=True, gc=False):
    """Where a finding is: a page, and on it a link or a text."""

    page: str
    text: str = ""
    link: str = ""  # the address as the page gives it, before any redirect
    selector: str = ""


class Picture(Struct, frozen=True):
    png: bytes
    area: Box  # of the page, in CSS pixels
    mark: Box  # what the finding is about, in the same coordinates


class Finding(Struct):
    """One problem, however many pages have it."""

    kind: Kind
    subject: str  # an address or a text
    detail: str = ""
    occurrences: list[Occurrence] = []
    key: str = ""  # in a string table
    file: str = ""  # that table
    box: Box | None = None  # on the page where it was just seen, to take its picture
    picture: Picture | None = None

    @property
    def identity(self) -> str:
        return "\x1f".join((self.kind, self.subject, self.detail, self.key, self.file))


class Report(Struct):
    title: str  # the job, such as "Site audit"
    subject: str  # the address of what was checked
    findings: list[Finding]
    checked: list[Kind]  # what was looked for, so that the report can say what was not found
    figures: dict[str, int] = {}  # such as {"Pages": 12}
    notes: list[str] = []  # sentences on what was left out
    complete: bool = True

    def by_kind(self) -> dict[Kind, list[Finding]]:
        """The worst kinds first. One that was looked for in vain has an empty list."""
        groups: dict[Kind, list[Finding]] = {kind: [] for kind in Kind}
        for finding in self.findings:
            groups[finding.kind].append(finding)
        return {kind: found for kind, found in groups.items() if found or kind in self.checked}


def merge_findings(findings: Iterable[Finding]) -> list[Finding]:
    """Each problem once, with its first picture and its first occurrence on each page."""
    merged: dict[str, Finding] = {}
    seen = set()
    for finding in findings:
        first = merged.setdefault(finding.identity, replace(finding, occurrences=[]))
        first.picture = first.picture or finding.picture
        for occurrence in finding.occurrences:
            if (place := (finding.identity, occurrence.page)) not in seen:
                seen.add(place)
                first.occurrences.append(occurrence)
    return list(merged.values())
