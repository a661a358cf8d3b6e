"""Everything that `text` and the Text panel say about a page's strings."""

from __future__ import annotations

from collections.abc import Iterator
from enum import StrEnum
from typing import Any

from msgspec import Struct, field, to_builtins

from core.page.selectors import Selectors
from core.page.snapshot import Node, Snapshot
from core.text.page_text import PageText
from core.text.runs import TextRun
from core.text.visibility.concealment import Category, Reason
from core.text.visibility.pieces import NOT_TEXT

LABELS = ("alt", "title", "aria-label")


class Status(StrEnum):
    TRANSLATED = "translated"
    UNTRANSLATED = "untranslated"
    UNMATCHED = "unmatched"  # so probably hard-coded
    DATA = "data"


class TextPart(Struct, frozen=True, gc=False):
    text: str
    status: Status
    keys: list[str]


class TextItem(Struct, omit_defaults=True, gc=False):
    """One string. The fields after `box` are there only where they apply."""

    text: str
    frame: str  # "" for the page itself
    id: str | None  # of the nearest element that has one
    selector: str
    box: dict[str, float] | None
    kind: str = "text"  # or "link", "image", or the name of the attribute that holds a label
    url: str = ""  # of the link that it is in
    reason: str = ""
    category: str = field(default="", name="class")
    element: str = ""  # the one that is responsible
    property: str = ""
    status: Status | None = None  # this and the next three come from the string tables
    keys: list[str] | None = None
    parts: list[TextPart] = []  # if it is made of several entries
    problems: list[str] = []  # other than its status
    truncated: bool = False
    pages: list[str] = []  # where it was seen, when strings of several pages are gathered

    def needs_fixing(self) -> bool:
        return bool(self.problems) or self.status in (Status.UNTRANSLATED, Status.UNMATCHED)


class Reporter:
    def __init__(self, page_text: PageText) -> None:
        self._page_text, self._page = page_text, page_text.page
        self._selectors = Selectors(self._page)
        self._ids: list[str | None] = []
        self._links: list[Node | None] = []
        for node in self._page.nodes:
            is_top = node.tag == "#document"
            self._ids.append(None if is_top else node.attrs.get("id") or self._ids[node.parent])
            is_link = node.tag == "a" and "href" in node.attrs
            self._links.append(node if is_link else None if is_top else self._links[node.parent])

    def findings(self, runs: list[TextRun]) -> list[TextItem]:
        """One for each run."""
        findings = [self._item(run) for run in runs]
        grazed = self._page_text.visibility.grazed
        for index, (item, run) in enumerate(zip(findings, runs, strict=True)):
            if run.hidden is None:
                is_grazed = not grazed.keys().isdisjoint(run.nodes)
                item.truncated = is_grazed or find_rest(self._page, runs, index) is not None
        return findings

    def labels(self) -> Iterator[tuple[Node, TextItem]]:
        for run in find_labels(self._page_text):
            yield self._page.nodes[run.element], self._item(run)

    def _item(self, run: TextRun) -> TextItem:
        page = self._page
        element = page.nodes[run.element]
        frame = page.frames[element.frame]
        item = TextItem(
            run.string,
            (frame.name or frame.url) if element.frame else "",
            self._ids[element.id],
            self._selectors.css(element),
            run.box.as_json() if run.box else None,
            run.kind,
        )
        if link := self._links[element.id]:
            item.url = page.resolve(link, link.attrs["href"])
        if why := run.hidden:
            item.reason, item.category = why.reason.value, why.category.value
            item.element = self._selectors.css(page.nodes[why.culprit])
            item.property = why.property
        return item


def find_labels(page_text: PageText) -> Iterator[TextRun]:
    """Alt, title and aria-label texts of what is on show."""
    for node in page_text.page.nodes:
        for name in LABELS if node.attrs and node.tag not in NOT_TEXT else ():
            if (text := node.attrs.get(name, "").strip()) and page_text.present[node.id]:
                yield TextRun(text, [node.id], node.id, node.box, kind=name)


def find_rest(page: Snapshot, runs: list[TextRun], index: int) -> TextRun | None:
    """The run in which a visible one goes on out of sight, if its box cuts it short."""
    run, rest = runs[index], runs[index + 1] if index + 1 < len(runs) else None
    if run.hidden or not (rest and rest.hidden and rest.hidden.reason is Reason.CUT_SHORT):
        return None
    return rest if page.nodes[rest.hidden.culprit].contains(run.nodes[-1]) else None


def text_document(url: str, title: str, findings: list[TextItem], **about: str) -> dict[str, Any]:
    """The JSON of `text --format json` and of File > Export."""
    groups: dict[str, list[TextItem]] = {"visible": [], "hidden": []}
    for item in findings:
        name = "labels" if item.kind in LABELS else "hidden" if item.reason else "visible"
        groups.setdefault(name, []).append(item)
    return {"url": url, "title": title, **about, **to_builtins(groups)}


def is_suspicious(item: TextItem) -> bool:
    return item.category == Category.SUSPICIOUS
