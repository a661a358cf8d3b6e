"""The findings that take all pages to tell. They are worked out whenever a crawl stops."""

from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING

import msgspec
from msgspec.structs import replace

from core.export.report.model import Finding, Occurrence, Report
from core.jobs.crawl.anchors import find_missing_anchors
from core.jobs.crawl.options import CrawlOptions
from core.jobs.crawl.tables import home_of, insert
from core.jobs.store import JobStore

if TYPE_CHECKING:
    from core.localisation.check import Check


def load_check(options: CrawlOptions) -> "Check | None":
    """The crawl's string tables, if it has any."""
    if not options.strings:
        return None
    from core.localisation.check import Check

    return Check([Path(name) for name in options.strings], options.browser.language)


def review_crawl(store: JobStore, check: "Check | None") -> None:
    findings = list(find_missing_anchors(store))
    localisation = check and _review_strings(store, check)
    findings += localisation.findings if localisation else []
    pictures = [(f.identity, msgspec.msgpack.encode(f.picture)) for f in findings if f.picture]
    with store.transaction() as db:
        db.execute("DELETE FROM findings")
        insert(db, "findings", [row for finding in findings for row in _list_rows(finding)])
        insert(db, "pictures", pictures)
        if localisation:
            store.put("localisation", replace(localisation, findings=[]))


def _review_strings(store: JobStore, check: "Check") -> Report:
    from core.localisation.review import review_screens
    from core.localisation.screen import Screen

    def list_screens() -> Iterator[Screen]:
        for (screen,) in store.query("SELECT screen FROM screens ORDER BY page"):
            yield msgspec.msgpack.decode(screen, type=Screen)

    return review_screens(check, list_screens, home_of(store))


def _list_rows(finding: Finding) -> Iterator[tuple[str, ...]]:
    about = (finding.kind, finding.subject, finding.detail, finding.key, finding.file)
    for place in finding.occurrences or [Occurrence("")]:
        yield *about, place.page, place.text, place.link, place.selector
