"""Finding the control that leads to more of a list, without being told.

A control is judged by what it says and by where it stands. Whatever belongs to something else
(a carousel, a dialog, a filter) is never offered.
"""

import re
from collections.abc import Iterator, Sequence
from typing import Literal

from msgspec import Struct

from core.page.snapshot import Node, Snapshot
from core.structures.pager import scoring
from core.structures.pager.controls import Control, controls_outside, describe
from core.structures.pager.numbers import Bar, find_bars, find_drop_downs, numbers_in
from core.structures.pager.position import NEVER, Surroundings
from core.structures.pager.safety import find_objection
from core.structures.pager.total import counts_later_pages

Kind = Literal["next", "number", "more"]
_ENOUGH = 3.0


class PagingState(Struct, frozen=True):
    """What paging so far has taught."""

    number: int = 1  # of the page that was reached last
    mark: str = ""  # of the control that led there


class Pager(Struct, frozen=True):
    kind: Kind
    node: int
    handle: int
    label: str
    href: str  # where it leads, if it is a link
    mark: str  # the same for its like on the next page
    number: int  # of the page that it leads to, in a numbered pager; else 0


class Paging(Struct, frozen=True):
    pagers: list[Pager] = []  # best first
    later_pages: bool = False  # the page numbers show that the list goes on


class _Candidate(Struct, frozen=True):
    score: float
    kind: Kind
    control: Control
    number: int = 0


START = PagingState()


def find_paging(page: Snapshot, records: Sequence[Node], trail: PagingState = START) -> Paging:
    """`records` are the nodes of the list."""
    place = Surroundings(page, records)
    controls = list(controls_outside(page, records))
    bars = [bar for bar in _bars(page, records, controls, trail) if _doubt(bar, place) < 2]
    found = [
        _Candidate(score - doubt + _familiarity(control, trail), kind, control)
        for control in controls
        if (doubt := place.doubt(control.node)) < 2 * _ENOUGH
        for kind, score in _meanings(control, place, bars, controls, _mark(control) == trail.mark)
    ]
    found += [one for bar in bars for one in _in_bar(bar, place, controls)]
    found = sorted(
        (one for one in found if one.score >= _ENOUGH and _is_safe(one.control, place)),
        key=lambda one: -one.score,
    )
    # A Next that is switched off means the end: weaker guesses would lead astray.
    end = max((one.score for one in found if one.control.disabled), default=0)
    pagers = {one.control.node.id: _pager(one) for one in found if one.score > end or one.number}
    later = any(bar.has_later_pages for bar in bars)
    is_stuck = not pagers and trail == START and counts_later_pages(place, records)
    return Paging(list(pagers.values()), later or is_stuck)


def chosen_paging(
    page: Snapshot, records: Sequence[Node], chosen: Sequence[Node], trail: PagingState = START
) -> Paging:
    """Paging by what the user pointed at: one control, or a bar of page numbers."""
    controls = list(controls_outside(page, records))
    for bar in _bars(page, records, controls, trail):
        if any(node.contains(bar.node.id) for node in chosen):
            found = _in_bar(bar, Surroundings(page, records), controls)
            return Paging([_pager(one) for one in found], bar.has_later_pages)
    for node in chosen:
        inside = (c for c in controls if c.node.contains(node.id) or node.contains(c.node.id))
        control = next(inside, None) or describe(page, node)
        if node.box and not control.disabled:
            return Paging([_pager(_Candidate(_ENOUGH, "next", control))])
    return Paging()


def _is_safe(control: Control, place: Surroundings) -> bool:
    leads_on = scoring.leads_on(place.url_at(control.node), control.href)
    return not find_objection(control, place, leads_on)


def _bars(
    page: Snapshot, records: Sequence[Node], controls: Sequence[Control], trail: PagingState
) -> list[Bar]:
    return [*find_bars(page, records, controls, trail.number), *find_drop_downs(page, records)]


def _meanings(
    control: Control,
    place: Surroundings,
    bars: Sequence[Bar],
    controls: Sequence[Control],
    is_familiar: bool,
) -> Iterator[tuple[Kind, float]]:
    here, labels = place.page.frames[control.node.frame].url, scoring.labels_of(control)
    is_page_number = numbers_in(control.text) and (bars or control.text.isdigit())
    leaves_site = control.href and here.startswith("http") and _site(control.href) != _site(here)
    if is_page_number or leaves_site:
        return
    in_pager = place.is_in_named_pager(control.node) or any(
        place.are_neighbours(control.node, bar.node) for bar in bars
    )
    leads_on = scoring.leads_on(here, control.href)
    support = in_pager + 2 * leads_on
    if (more := scoring.says_more(control, labels)) and place.is_after(control.node):
        # A link with no page number in it probably opens another section of the site.
        is_plain_link = control.href and not (leads_on or re.search(r"[?\d]", control.href[-12:]))
        yield "more", more + support - (2 if is_plain_link else 0)
    elif not scoring.says_back(control, labels):
        says = scoring.says_next(control, labels)
        points = scoring.points_onward(control, labels, place, controls, is_familiar)
        if says or points or (leads_on and place.is_after(control.node)):
            strength = max(says, points, 1) + min(says, points) / 7
            is_banner = not support and _is_like_a_banner(control, labels, place)
            yield "next", strength + support - 4 * is_banner


def _is_like_a_banner(control: Control, labels: list[str], place: Surroundings) -> bool:
    """Bare arrows above a list, or around other words, more often turn a banner than a page."""
    node = control.node
    is_bare = not (scoring.is_spelt_out(labels) or place.has_counter(node))
    return is_bare and (not place.is_after(node) or place.has_caption(node))


def _familiarity(control: Control, trail: PagingState) -> float:
    """Once one control has worked, it is preferred, and others must be clearer than before."""
    return 0 if not trail.mark else 1.5 if _mark(control) == trail.mark else -1


def _doubt(bar: Bar, place: Surroundings) -> float:
    """The numbers of a carousel are not links; those of a filter or a rating have a caption."""
    node = bar.anchor
    are_links = any(entry.control.href for entry in bar.entries)
    is_pager = place.is_in_named_pager(node) or (are_links and place.is_after(node))
    if not is_pager and place.has_caption(node):
        return NEVER
    doubt = place.doubt(node)
    return max(doubt - 2.5, 0) if are_links else doubt


def _in_bar(bar: Bar, place: Surroundings, controls: Sequence[Control]) -> list[_Candidate]:
    if entry := bar.following:
        strength = 4.0 if bar.is_plain or bar.node.tag == "select" else 5.5
        score = strength - place.doubt(bar.anchor) / 2
        return [_Candidate(score, "number", entry.control, entry.first)]
    if bar.current is None:
        return []
    # At the end of a block of numbers, an ellipsis leads to the next block.
    onward = (c for c in controls if bar.node.contains(c.node.id) and c.text in ("…", "..."))
    return [
        _Candidate(_ENOUGH, "number", control, bar.current.last + 1)
        for control in onward
        if control.node.id > bar.current.control.node.id and not control.disabled
    ][:1]


def _pager(found: _Candidate) -> Pager:
    control, node = found.control, found.control.node
    mark = _mark(control)
    return Pager(found.kind, node.id, node.handle, control.label, control.href, mark, found.number)


def _mark(control: Control) -> str:
    return re.sub(r"\d+", "0", f"{control.node.tag} {control.node.attrs.get('id')} {control.label}")


def _site(url: str) -> list[str]:
    """
    >>> _site("https://www.example.org:8080/a")
    ['example', 'org']
    """
    return url.split("/")[2].partition(":")[0].split(".")[-2:]
