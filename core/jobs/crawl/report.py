"""A crawl's report."""

import msgspec

from core.export.report.kinds import Kind
from core.export.report.model import Finding, Picture, Report
from core.jobs.crawl.findings import Issue, find_issues, find_occurrences
from core.jobs.crawl.summary import summarise
from core.jobs.crawl.tables import home_of, options_of
from core.jobs.store import JobStore

_ALWAYS = [Kind.BROKEN_LINK, Kind.SOFT_404, Kind.MISSING_ANCHOR, Kind.REDIRECT_CHAIN]


def build_report(store: JobStore) -> Report:
    summary, options = summarise(store), options_of(store)
    checked = sum(summary.results.get(result, 0) for result in ("ok", "redirect", "broken"))
    report = Report(
        "Site audit",
        home_of(store),
        [_complete(store, issue) for issue in find_issues(store)],
        _ALWAYS + [Kind.HIDDEN_TEXT] * options.render,
        {"Pages": summary.pages, "Addresses checked": checked},
        summary.list_remarks(),
        summary.complete,
    )
    if options.prefix:
        report.notes.append(f"Only the links on pages under {options.prefix} were followed.")
    if not options.render:
        report.notes.append("Scripts were not run, and hidden text was not looked for.")
    if strings := store.get("localisation", Report):
        report.title = "Site audit and localisation check"
        report.checked += strings.checked
        report.figures |= strings.figures | report.figures
        report.notes += strings.notes
    return report


def _complete(store: JobStore, issue: Issue) -> Finding:
    places = find_occurrences(store, issue)
    finding = Finding(issue.kind, issue.subject, issue.detail, places, issue.key, issue.file)
    sql = "SELECT picture FROM pictures WHERE finding = ?"
    for (picture,) in store.query(sql, finding.identity):
        finding.picture = msgspec.msgpack.decode(picture, type=Picture)
    return finding
