"""The strings of every screen visited. They are judged on demand, so tables may come later."""

from collections import Counter
from copy import copy
from typing import NamedTuple

from msgspec.structs import replace

from core.localisation.check import Check
from core.localisation.judge import Judge, ScreenData, Verdict
from core.localisation.screen import Role, Screen, ScreenString
from core.localisation.shapes import is_value
from core.text.report import Status, TextItem

MAX_PICTURES = 3_000
_PICTURES_PER_COLUMN = 5  # one that holds entries has few that differ


class _Judged(NamedTuple):
    screen: Screen
    judge: Judge
    data: ScreenData
    verdicts: list[Verdict]


class Recording:
    def __init__(self) -> None:
        self.items: dict[str, TextItem] = {}  # the distinct visible strings, with their pages
        self.screens: dict[str, Screen] = {}  # by address
        self._whole: dict[str, str] = {}  # each item's text, with what is cut off
        self._pictured: set[object] = set()
        self._judged: dict[str, _Judged] = {}

    def add(self, items: list[TextItem], screen: Screen) -> None:
        url = screen.url
        self.screens[url] = self.screens.get(url, screen).merge(screen)
        for item, string in zip(items, screen.strings, strict=False):
            if not item.reason:
                known = self.items.get(item.text, item)
                pages = known.pages if url in known.pages else [*known.pages, url]
                truncated = known.truncated or item.truncated
                self.items[item.text] = replace(known, pages=pages, truncated=truncated)
                self._whole[item.text] = string.text

    def find_unpictured(self, screen: Screen) -> set[object]:
        """The identities of the strings that some table might find fault with."""
        wanted, per_column = {}, Counter[str]()
        for string in {one.identity: one for one in screen.strings if not one.scroll_to}.values():
            if string.role is Role.TEXT and string.box and not is_value(string.text):
                per_column[string.column] += bool(string.column)
                if per_column[string.column] <= _PICTURES_PER_COLUMN:
                    wanted[string.text, string.fault] = string.identity
        new = [identity for look, identity in wanted.items() if look not in self._pictured]
        return set(new[: max(0, MAX_PICTURES - len(self._pictured))])

    def add_pictures(self, screen: Screen, pictured: list[ScreenString]) -> None:
        if known := self.screens.get(screen.url):
            self.screens[screen.url] = known.merge(replace(screen, strings=pictured))
            self._pictured |= {(string.text, string.fault) for string in pictured}

    def freeze(self) -> "Recording":
        """A copy that another thread may read while this one grows."""
        frozen = copy(self)
        frozen.items, frozen.screens = dict(self.items), dict(self.screens)
        return frozen

    def list_items(self, check: Check | None) -> list[TextItem]:
        """Each with the worst verdict that it has on any screen."""
        if check is None:
            return list(self.items.values())
        usual = check.choose_language(self.screens.values())
        judged = [self._judge(one, check.judge_for(one, usual)) for one in self.screens.values()]
        texts = set().union(*(each.data.texts for each in judged))
        worst: dict[str, Verdict] = {}
        for screen, judge, data, verdicts in judged:
            for string, verdict in zip(screen.strings, verdicts, strict=True):
                if verdict.problems:  # unless another screen shows it to be data
                    verdict = judge.judge(string, data._replace(texts=texts))
                if _weight(verdict) > _weight(worst.setdefault(string.text, verdict)):
                    worst[string.text] = verdict
        return [worst[self._whole[text]].mark(item) for text, item in self.items.items()]

    def _judge(self, screen: Screen, judge: Judge) -> _Judged:
        known = self._judged.get(screen.url)
        if not (known and known.screen is screen and known.judge is judge):
            known = _Judged(screen, judge, judge.find_data(screen), judge.judge_screen(screen))
            self._judged[screen.url] = known
        return known


def _weight(verdict: Verdict) -> tuple[int, bool]:
    return len(verdict.problems), verdict.status is not Status.DATA
