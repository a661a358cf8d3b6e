"""The page that the window shows, as its worker process holds it, with all worked out so far."""

from collections.abc import Callable
from functools import cached_property
from pathlib import Path
from typing import NamedTuple, TypeVar

from msgspec import Struct

from core.page.archive import load_snapshot
from core.page.capture import Capture
from core.page.geometry import Box
from core.page.selectors import Selectors
from core.page.snapshot import Snapshot
from core.recipes.read import Extraction
from core.structures.detect import Detection, Structure, find_structures
from core.structures.settings import Settings
from core.structures.signature import DetectedList
from core.table.table import Table
from core.text.page_text import PageText
from core.text.pixel_check import ProbeResults, recheck
from core.text.runs import TextRun, find_runs

T = TypeVar("T")


class PageAnalysis:
    def __init__(self, page: Snapshot, number: int = 0) -> None:
        self.page, self.number = page, number
        self.answers = ProbeResults()
        self._detection: Detection | None = None
        self.structures: list[Structure] = []  # as last detected, for their overlays
        self.extraction = Extraction(Table([], []), DetectedList())  # likewise, of the template

    @cached_property
    def page_text(self) -> PageText:
        return PageText(self.page)

    @cached_property
    def checked_text(self) -> PageText:
        """The same content, with what pixels have shown about its visibility."""
        return recheck(self.page_text, self.answers)

    @cached_property
    def runs(self) -> list[TextRun]:
        return find_runs(self.checked_text)

    @property
    def main_runs(self) -> list[TextRun]:
        from core.structures.facts.content import main_runs  # slow to load

        return main_runs(self.checked_text, self.runs)

    @cached_property
    def selectors(self) -> Selectors:
        return Selectors(self.page)

    @cached_property
    def default_structures(self) -> list[Structure]:
        return find_structures(self.page_text)

    def detect(self, settings: Settings) -> Detection:
        """It goes on from where it was, if the settings are the last ones."""
        if self._detection is None or self._detection.settings != settings:
            self._detection = Detection(self.page_text, settings)
        return self._detection

    def learn(self, answers: ProbeResults) -> None:
        self.answers = answers
        for stale in ("checked_text", "runs"):
            self.__dict__.pop(stale, None)


class PageSource(NamedTuple):
    number: int  # it grows with each capture
    content: Capture | Path

    def read(self) -> Snapshot:
        content = self.content
        return load_snapshot(content) if isinstance(content, Path) else content.snapshot()


class PageInfo(Struct, frozen=True):
    number: int
    url: str
    title: str
    language: str
    viewport: tuple[int, int]
    extent: Box
    nodes: int
    is_live: bool  # not a saved snapshot
    is_new: bool  # another document, not the last one after a change
    kept: tuple[int, ...]  # the nodes that were selected, by their new ids
    gaps: tuple[str, ...] = ()


class Analyses:
    """The page that the window shows, and its successor until the window has taken that up."""

    def __init__(self) -> None:
        self._by_number: dict[int, PageAnalysis] = {}

    def load(self, source: PageSource, follows: int | None, selected: tuple[int, ...]) -> PageInfo:
        """If the page `follows` a capture of the same document, that one stays at hand."""
        number, content = source
        before = None if follows is None else self._by_number.get(follows)
        analysis = self._by_number.get(number) or PageAnalysis(source.read(), number)
        page, kept = analysis.page, tuple[int, ...]()
        self._by_number = {one.number: one for one in (before, analysis) if one}
        if before:
            analysis.answers = before.answers
            handles = {before.page.nodes[node].handle for node in selected}
            kept = tuple(node.id for node in page.nodes if node.handle in handles)
        about = page.url, page.title, page.language, (page.width, page.height), page.extent
        is_live = isinstance(content, Capture)
        return PageInfo(number, *about, len(page.nodes), is_live, not before, kept, page.notes.gaps)

    def query(self, number: int, function: Callable[..., T], *args: object) -> T:
        self._by_number = {at: one for at, one in self._by_number.items() if at >= number}
        return function(self._by_number[number], *args)
