"""The page that the window shows, as its worker process holds it, with all worked out so far."""

from collections.abc import Callable
from functools import cached_property
from pathlib import Path
from typing import Any, TypeVar

from msgspec import Struct

from core.page.archive import load_snapshot
from core.page.capture import Capture
from core.page.geometry import Box
from core.page.selectors import Selectors
from core.page.snapshot import Snapshot
from core.text.page_text import PageText
from core.text.pixel_check import ProbeResults, apply_probe_results
from core.text.runs import TextRun, find_runs

T = TypeVar("T")


class PageAnalysis:
    def __init__(self, page: Snapshot) -> None:
        self.page = page
        self.answers = ProbeResults()
        self.kept: dict[str, Any] = {}  # for a panel's functions, from one question to the next

    @cached_property
    def page_text(self) -> PageText:
        return PageText(self.page)

    @cached_property
    def checked_text(self) -> PageText:
        """The same content, with what pixels have shown about its visibility."""
        page = apply_probe_results(self.page, self.answers)
        return self.page_text if page.notes == self.page.notes else PageText(page)

    @cached_property
    def runs(self) -> list[TextRun]:
        return find_runs(self.checked_text)

    @cached_property
    def selectors(self) -> Selectors:
        return Selectors(self.page)

    def learn(self, answers: ProbeResults) -> None:
        self.answers = answers
        for stale in ("checked_text", "runs"):
            self.__dict__.pop(stale, None)


class PageInfo(Struct, frozen=True):
    url: str
    title: str
    language: str
    viewport: tuple[int, int]
    extent: Box
    nodes: int
    is_live: bool  # not a saved snapshot
    is_new: bool  # another document, not the last one after a change
    kept: tuple[int, ...]  # the nodes that were selected, by their new ids


_studies: dict[
    int, PageAnalysis
] = {}  # by number: the one that the window shows, and its successor


def take_up(
    number: int, source: Capture | Path, follows: int | None, selected: tuple[int, ...]
) -> PageInfo:
    """Study a page. If it `follows` a capture of the same document, that one stays at hand."""
    before = None if follows is None else _studies.get(follows)
    analysis = _studies.get(number) or PageAnalysis(
        load_snapshot(source) if isinstance(source, Path) else source.snapshot()
    )
    page, kept = analysis.page, tuple[int, ...]()
    _studies.clear()
    _studies[number] = analysis
    if before and follows is not None:
        _studies[follows], analysis.answers = before, before.answers
        handles = {before.page.nodes[node].handle for node in selected}
        kept = tuple(node.id for node in page.nodes if node.handle in handles)
    size, is_live = (page.width, page.height), isinstance(source, Capture)
    return PageInfo(
        page.url,
        page.title,
        page.language,
        size,
        page.extent,
        len(page.nodes),
        is_live,
        not before,
        kept,
    )


def consult(number: int, function: Callable[..., T], *args: object) -> T:
    for older in [known for known in _studies if known < number]:
        del _studies[older]
    return function(_studies[number], *args)
