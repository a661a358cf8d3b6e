"""What the window's shell, Inspector and Text panel ask of the worker that holds the page."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING

from msgspec import Struct

from core.page.archive import save_snapshot
from core.page.geometry import Box
from core.page.marks import Carried, Look, Mark, carry, extent_of
from core.text import inspection
from core.text.closer_look import Answers, Questions, open_questions
from core.text.hidden_marks import anchor_of, hidden_marks
from core.text.report import Finding, Reporter
from core.text.visibility.concealment import Reason

if TYPE_CHECKING:
    from core.jobs.window.study import Study
    from core.text.strings.tables import StringTable

MAX_MATCHES = 5000


class Selected(Struct, frozen=True):
    nodes: tuple[int, ...] = ()
    lineage: tuple[int, ...] = ()  # the first node and its ancestors, innermost first
    end: int = 0  # the descendants of the nodes have smaller ids than this
    outlined: tuple[int, ...] = ()  # the nodes or, if they are out of sight, what holds them
    handle: int = 0
    box: Box | None = None


def selected(study: Study, numbers: tuple[int, ...]) -> Selected:
    if not numbers:
        return Selected()
    page = study.page
    node = page.nodes[numbers[0]]
    is_on_show = any(study.reading.present[number] for number in numbers)
    anchor = node if is_on_show else anchor_of(study.reading, node)
    return Selected(
        numbers,
        (node.id, *(outer.id for outer in page.ancestors(node))),
        page.nodes[max(numbers)].end,
        numbers if anchor is node else (anchor.id,),
        anchor.handle,
        extent_of(page, anchor),
    )


def selected_by(study: Study, css: str) -> Selected:
    return selected(study, tuple(node.id for node in study.selectors.select(css)[:1]))


def placed(study: Study, marks: list[Mark]) -> list[Carried]:
    return carry(study.page, marks)


def pointed_at(study: Study, handle: int, x: float, y: float) -> Selected:
    return selected(study, (inspection.element_at(study.reading, handle, x, y).id,))


def outline_at(study: Study, colour: str, handle: int, x: float, y: float) -> list[Carried]:
    node = inspection.element_at(study.reading, handle, x, y)
    label = inspection.short_name(node)
    return carry(study.page, [Mark((node.id,), colour, Look.DASHED, label)])


def stepped(study: Study, number: int, direction: str) -> Selected:
    node = study.page.nodes[number]
    return selected(study, (inspection.neighbour(study.page, node, direction).id,))


def details(study: Study, number: int) -> inspection.Details:
    node = study.page.nodes[number]
    element = node if node.is_element or node.parent < 0 else study.page.nodes[node.parent]
    return inspection.inspect(study.close_reading, study.selectors, element)


def searched(study: Study, query: str, colour: str) -> tuple[str, list[int], list[Carried]]:
    kind, found = inspection.search(study.selectors, study.runs, query)
    marks = [Mark((number,), colour, Look.FILL) for number in found[:MAX_MATCHES]]
    return kind, found, carry(study.page, marks)


def hidden_overview(study: Study) -> tuple[int, list[Carried]]:
    count = sum(run.hidden is not None and run.kind == "text" for run in study.runs)
    return count, carry(study.page, hidden_marks(study.close_reading, study.runs))


def findings(
    study: Study, strings: StringTable | None, labels: bool
) -> tuple[list[int], list[Finding]]:
    """Each string, with the id of its element."""
    reporter = Reporter(study.close_reading, strings)
    elements, found = [run.element for run in study.runs], reporter.findings(study.runs)
    for node, label in reporter.labels() if labels else ():
        elements.append(node.id)
        found.append(label)
    return elements, found


def doubts(study: Study) -> tuple[Questions, Answers]:
    return open_questions(study.reading.visibility, study.answers), study.answers


def learn(study: Study, answers: Answers) -> None:
    study.learn(answers)


def to_reveal(study: Study, number: int) -> list[tuple[int, str]]:
    """Handles, each with the role in which reveal.js treats it."""
    nodes, why = study.page.nodes, details(study, number).why
    steps = [(nodes[number].handle, "hidden")]
    if why and why.reason in (Reason.COVERED, Reason.BEHIND_DIALOG):
        steps.insert(0, (nodes[why.culprit].handle, "cover"))
    elif why:
        steps.insert(0, (nodes[why.culprit].handle, "cause"))
    return steps


def write_snapshot(study: Study, path: Path, picture: bytes) -> None:
    save_snapshot(path, study.close_reading.page, picture)
