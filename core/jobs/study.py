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
from core.text.closer_look import Answers, annotated
from core.text.reading import Reading
from core.text.runs import Run, find_runs

T = TypeVar("T")


class Study:
    def __init__(self, page: Snapshot) -> None:
        self.page = page
        self.answers = Answers()
        self.kept: dict[str, Any] = {}  # for a panel's functions, from one question to the next

    @cached_property
    def reading(self) -> Reading:
        return Reading(self.page)

    @cached_property
    def close_reading(self) -> Reading:
        """The same content, with what pixels have shown about its visibility."""
        page = annotated(self.page, self.answers)
        return self.reading if page.notes == self.page.notes else Reading(page)

    @cached_property
    def runs(self) -> list[Run]:
        return find_runs(self.close_reading)

    @cached_property
    def selectors(self) -> Selectors:
        return Selectors(self.page)

    def learn(self, answers: Answers) -> None:
        self.answers = answers
        for stale in ("close_reading", "runs"):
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


_studies: list[Study] = []  # the one that this worker holds


def take_up(source: Capture | Path, is_new: bool, selected: tuple[int, ...]) -> PageInfo:
    page = load_snapshot(source) if isinstance(source, Path) else source.snapshot()
    study = Study(page)
    kept: tuple[int, ...] = ()
    if _studies and not is_new:
        study.answers = _studies[0].answers
        handles = {_studies[0].page.nodes[number].handle for number in selected}
        kept = tuple(node.id for node in page.nodes if node.handle in handles)
    _studies[:] = [study]
    is_live = isinstance(source, Capture)
    return PageInfo(
        page.url,
        page.title,
        page.language,
        (page.width, page.height),
        page.extent,
        len(page.nodes),
        is_live,
        is_new,
        kept,
    )


def consult(function: Callable[..., T], *args: object) -> T:
    return function(_studies[0], *args)
