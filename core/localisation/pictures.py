"""Pictures of a screen's strings in their places."""

import logging
from collections.abc import Collection

from msgspec.structs import replace

from core.errors import PageError
from core.export.report.model import Picture
from core.export.report.pictures import MAX_PICTURES, frame_around
from core.localisation.check import Check
from core.localisation.screen import Screen, ScreenString
from core.localisation.survey import survey_screen
from core.page.geometry import Box
from core.page.tab import Tab
from core.text.page_text import PageText
from core.text.runs import find_runs
from core.text.strings.files import is_foreign

_MAX_SCROLLS = 12  # on one page
log = logging.getLogger(__name__)


class Photographer:
    """Pictures each string that has a problem once in a run, however many pages have it."""

    def __init__(self, check: Check) -> None:
        self._check, self._pictured = check, set[object]()
        self._usual: str | None = None

    def illustrate(self, tab: Tab, screen: Screen) -> Screen:
        """The screen is of the page on show, whose panes this may scroll."""
        judge = self._check.judge_for(screen, self._usual)
        if is_foreign(judge.table.language):
            self._usual = judge.table.language
        wanted = {}
        for string, verdict in zip(screen.strings, judge.judge_screen(screen), strict=True):
            problems = {problem.identity for problem in verdict.problems} - self._pictured
            if problems and string.box and len(self._pictured) < MAX_PICTURES:
                self._pictured |= problems
                wanted[string.identity] = string
        taken, view = dict[object, ScreenString](), screen
        try:
            for _ in range(_MAX_SCROLLS):
                taken |= take_pictures(tab, view, wanted.keys() - taken.keys())
                away = (s for s in view.strings if s.scroll_to and s.identity in wanted)
                if (first := next((s for s in away if s.identity not in taken), None)) is None:
                    break
                tab.show(first.scroll_to)
                page_text = PageText(tab.capture().snapshot())
                view = survey_screen(page_text, find_runs(page_text))
                if all(s.scroll_to for s in view.strings if s.identity == first.identity):
                    del wanted[first.identity]  # it will not come into view
        except PageError as error:
            log.info("Some findings go without their pictures: %s", error)
        return replace(screen, strings=[taken.get(one.identity, one) for one in screen.strings])


def take_pictures(
    tab: Tab, screen: Screen, identities: Collection[object]
) -> dict[object, ScreenString]:
    """Those of these strings that no pane has scrolled away, each with its picture."""
    places: dict[object, tuple[ScreenString, Box, Box]] = {}
    for string in screen.strings:
        mark = string.box & screen.extent if string.box and not string.scroll_to else None
        if mark and mark.area and string.identity in identities:
            places.setdefault(string.identity, (string, frame_around(mark, screen.extent), mark))
    pictures = tab.pictures([area for _, area, _ in places.values()])
    return {
        string.identity: replace(string, picture=Picture(png, area, mark & area))
        for (string, area, mark), png in zip(places.values(), pictures, strict=True)
        if png
    }
