"""Text that does not fit: it is cut off, runs out of its box, or lies over other text."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

from core.export.report.kinds import Kind
from core.localisation.screen import Fault
from core.page.geometry import Box
from core.page.snapshot import Node
from core.page.style import pixels
from core.text.page_text import PageText
from core.text.report import find_rest
from core.text.runs import TextRun
from core.text.visibility.concealment import Reason
from core.text.visibility.fields import FIELDS, overflows_field
from core.text.visibility.traits import traits_of

_SLACK = 3  # pixels
_BAND = 64
_MAX_NEIGHBOURS = 200  # lines of one band that a line is compared with
_CUT_OFF = Fault(Kind.CUT_OFF, "Its box is too small for it.")
_SPILLS = Fault(Kind.OVERLAP, "It runs out of its box.")


class _Line(NamedTuple):
    run: int
    box: Box


def find_faults(page_text: PageText, runs: list[TextRun]) -> dict[int, Fault]:
    """By the index of the run."""
    faults = dict(_find_overlaps(page_text, runs))
    rests = set()
    for index, run in enumerate(runs):
        if run.kind != "text" or id(run) in rests:
            continue
        rests.add(id(rest := find_rest(page_text.page, runs, index)))
        if _is_cut_off(page_text, run, rest):
            faults[index] = _CUT_OFF
        elif run.hidden is None and index not in faults and _spills(page_text, run):
            faults[index] = _SPILLS
    return faults


def _is_cut_off(page_text: PageText, run: TextRun, rest: TextRun | None) -> bool:
    visibility, first = page_text.visibility, page_text.page.nodes[run.nodes[0]]
    if first.tag in FIELDS:
        return run.hidden is None and overflows_field(first, run.text + (rest.text if rest else ""))
    if run.hidden is None:
        cuts = [rest.hidden] if rest else [visibility.grazed.get(number) for number in run.nodes]
    else:
        opening = visibility.scene.states[first.id].flow.clip.open
        has_stump = run.box and min((seen := run.box & opening).width, seen.height) > _SLACK
        cuts = [run.hidden] if has_stump and run.hidden.reason is Reason.CUT_SHORT else []
    return any(cut and not page_text.slides.is_at_edge(first, cut) for cut in cuts)


def _spills(page_text: PageText, run: TextRun) -> bool:
    """Whether it crosses the edge of the button, cell or card that it is in."""
    page, text = page_text.page, page_text.page.nodes[run.nodes[0]]
    if run.box is None or text.tag in FIELDS or page_text.visibility.scene.states[text.id].slanted:
        return False
    for holder in islice(page.ancestors(text), 4):
        style, traits = holder.style, traits_of(holder.style)
        if holder.tag in ("body", "html") or traits.overflow:
            break
        is_drawn = traits.background[3] > 0 or pixels(style.border_left_width) > 0
        if is_drawn and holder.box and style.display != "inline" and holder.contains(run.nodes[-1]):
            box, edge = run.box, holder.box
            across = max(box.right - edge.right, edge.left - box.left)
            down = max(box.bottom - edge.bottom, edge.top - box.top)
            is_out = across > _SLACK or down > 0.6 * pixels(text.style.font_size)
            return is_out and min((seen := box & edge).width, seen.height) > _SLACK
        if style.position in ("absolute", "fixed"):  # a badge or a tooltip, placed on purpose
            break
    return False


def _find_overlaps(page_text: PageText, runs: list[TextRun]) -> Iterator[tuple[int, Fault]]:
    """Only of texts on the same ground: a menu or a dialog may well lie over the page."""
    scene, nodes = page_text.visibility.scene, page_text.page.nodes
    grounds = _find_grounds(nodes)
    bands: dict[tuple[object, int, int], list[_Line]] = defaultdict(list)
    for index, run in enumerate(runs):
        for node in (nodes[n] for n in run.nodes if run.hidden is None and run.kind == "text"):
            state = scene.states[node.id]
            if state.slanted or state.alpha < 0.5 or not any(map(str.isalnum, node.text)):
                continue
            for box in (line.box & state.flow.clip.open for line in node.lines):
                rows = range(int(box.top // _BAND), int(box.bottom // _BAND) + 1)
                for row in rows[:4] if box.area else ():
                    others = bands[state.flow.space, grounds[node.id], row]
                    for other in others[-_MAX_NEIGHBOURS:]:
                        if runs[other.run].text != run.text and _collide(box, other.box):
                            yield index, _overlap_with(runs[other.run])
                            yield other.run, _overlap_with(run)
                    others.append(_Line(index, box))


def _find_grounds(nodes: list[Node]) -> list[int]:
    """For each node, the nearest element around it that has a background."""
    grounds = [0]
    for node in nodes[1:]:
        is_ground = node.is_element and traits_of(node.style).paints
        grounds.append(node.id if is_ground else grounds[node.parent])
    return grounds


def _collide(one: Box, other: Box) -> bool:
    """Lines that are set tight share their margins, and a watermark is far larger than text."""
    common, (low, high) = one & other, sorted((one.height, other.height))
    return common.width > _SLACK and common.height > 0.55 * low and high < 2.5 * low


def _overlap_with(other: TextRun) -> Fault:
    return Fault(Kind.OVERLAP, f"It overlaps “{other.string[:60]}”.", other.string)
