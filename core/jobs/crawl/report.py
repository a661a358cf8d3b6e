"""A crawl's report."""

import msgspec

from core.export.report.kinds import Kind
from core.export.report.model import Finding, Picture, Report
from core.jobs.crawl.findings import Issue, find_issues, find_occurrences
from core.jobs.crawl.summary import summarise
from core.jobs.crawl.tables import home_of, options_of
from core.jobs.store import JobStore


def build_report(store: JobStore) -> Report:
    summary, options = summarise(store), options_of(store)
    return Report(
        "Site audit",
        home_of(store),
        [_complete(store, issue) for issue in find_issues(store)],
        [Kind.BROKEN_LINK, Kind.REDIRECT_CHAIN, *[Kind.HIDDEN_TEXT] * options.render],
        {"Pages": summary.pages, "Addresses": sum(summary.results.values())},
        complete=summary.complete,
    )


def _complete(store: JobStore, issue: Issue) -> Finding:
    places = find_occurrences(store, issue)
    finding = Finding(issue.kind, issue.subject, issue.detail, places, issue.key, issue.file)
    sql = "SELECT picture FROM pictures WHERE finding = ?"
    for (picture,) in store.query(sql, finding.identity):
        finding.picture = msgspec.msgpack.decode(picture, type=Picture)
    return finding
