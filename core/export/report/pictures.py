"""A picture of a finding in its place."""

import logging
from collections.abc import Iterable

from core.errors import PageError
from core.export.report.model import Finding, Picture
from core.page.geometry import Box
from core.page.tab import Tab

_WIDTH, _MAX_HEIGHT = 480, 240  # CSS pixels
_MARGIN = 36
MAX_PICTURES = 500  # in one report, which must remain small enough to send
log = logging.getLogger(__name__)


def add_pictures(tab: Tab, extent: Box, findings: Iterable[Finding], pictured: set[str]) -> None:
    """Picture the findings of the page on show. `pictured` gathers those that need no other."""
    for finding in findings:
        if finding.box and finding.identity not in pictured and len(pictured) < MAX_PICTURES:
            finding.picture = _take_picture(tab, finding.box, extent)
            if finding.picture:
                pictured.add(finding.identity)


def frame_around(mark: Box, extent: Box) -> Box:
    """The part of the page that shows the mark in its place."""
    room = max(_MARGIN, (_WIDTH - mark.width) / 2)
    left = int(max(extent.left, min(mark.left - room, extent.right - _WIDTH, mark.left)))
    top = int(max(extent.top, mark.top - _MARGIN))
    bottom = min(int(mark.bottom) + _MARGIN, top + _MAX_HEIGHT)
    return Box(left, top, left + _WIDTH, bottom) & extent


def _take_picture(tab: Tab, mark: Box, extent: Box) -> Picture | None:
    """The marked part of the page on show, with its surroundings, if it is within the extent."""
    mark &= extent
    if not mark.area:
        return None
    area = frame_around(mark, extent)
    try:
        return Picture(tab.picture(area), area, mark & area)
    except PageError as error:
        log.info("A finding goes without its picture: %s", error)
        return None
