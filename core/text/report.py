"""Everything that `text` and the Text panel say about a page's strings."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

from msgspec import Struct, field, to_builtins

from core.page.selectors import Selectors
from core.page.snapshot import Node
from core.text.page_text import PageText
from core.text.runs import TextRun
from core.text.visibility.concealment import Category, Reason
from core.text.visibility.pieces import NOT_TEXT

if TYPE_CHECKING:
    from core.text.strings.tables import StringTable

LABELS = ("alt", "title", "aria-label")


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
    keys: list[str] | None = None  # in the string tables; empty if probably hard-coded
    truncated: bool = False
    pages: list[str] = []  # where it was seen, when strings of several pages are gathered


class Reporter:
    def __init__(self, page_text: PageText, strings: StringTable | None = None) -> None:
        self._page_text, self._page, self._strings = page_text, page_text.page, strings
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
        for index, run in enumerate(runs):
            if run.hidden is None:
                rest = runs[index + 1] if index + 1 < len(runs) else None
                self._match(findings[index], run, rest)
        return findings

    def labels(self) -> Iterator[tuple[Node, TextItem]]:
        """Alt, title and aria-label texts of what is on show."""
        for node in self._page.nodes:
            for name in LABELS if node.attrs and node.tag not in NOT_TEXT else ():
                if (text := node.attrs.get(name, "").strip()) and self._page_text.present[node.id]:
                    run = TextRun(text, [node.id], node.id, node.box, kind=name)
                    item = self._item(run)
                    self._match(item, run, None)
                    yield node, item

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

    def _match(self, item: TextItem, run: TextRun, rest: TextRun | None) -> None:
        """Note the string's keys, and whether it goes on out of sight."""
        whole = item.text
        if rest and rest.hidden and rest.hidden.reason is Reason.CUT_SHORT:
            item.truncated = self._page.nodes[rest.hidden.culprit].contains(run.nodes[-1])
            whole = f"{whole} {rest.string}" if item.truncated else whole
        if self._strings is not None:
            match = self._strings.match(whole)
            item.keys = list(match.keys)
            item.truncated |= match.cut_short


def text_document(url: str, title: str, findings: list[TextItem]) -> dict[str, Any]:
    """The JSON of `text --format json` and of File > Export."""
    groups: dict[str, list[TextItem]] = {"visible": [], "hidden": []}
    for item in findings:
        name = "labels" if item.kind in LABELS else "hidden" if item.reason else "visible"
        groups.setdefault(name, []).append(item)
    return {"url": url, "title": title, **to_builtins(groups)}


def is_suspicious(item: TextItem) -> bool:
    return item.category == Category.SUSPICIOUS
