"""Asks the live page about the little that a capture cannot settle."""

from msgspec import Struct
from msgspec.structs import replace

from core.page.snapshot import Notes, Snapshot
from core.page.tab import Doubt, Tab
from core.text.visibility.colour import LEGIBLE
from core.text.visibility.pieces import Visibility

Spot = tuple[int, int]  # a text's handle, and where in it a line or word starts


class Questions(Struct, frozen=True):
    doubts: dict[Spot, Doubt]  # such as texts on or under pictures
    hosts: list[int]  # of shadow trees


class Answers(Struct, frozen=True):
    """By handle, so that they hold for every capture of one document."""

    ink: dict[Spot, int | None] = {}
    children: dict[int, dict[int, str]] = {}


def look_closely(tab: Tab) -> Snapshot:
    """A snapshot that also knows what scrolling and pixels show, and what has no slot."""
    tab.sweep(thorough=True)
    page = tab.capture().snapshot()
    return annotated(page, answer(tab, open_questions(Visibility(page), Answers()), Answers()))


def open_questions(visibility: Visibility, known: Answers) -> Questions:
    nodes = visibility.page.nodes
    doubts = {(nodes[i].handle, start): doubt for (i, start), doubt in visibility.doubts.items()}
    hosts = {nodes[node.parent].handle for node in nodes if node.in_shadow}
    return Questions(
        {spot: doubt for spot, doubt in doubts.items() if spot not in known.ink},
        sorted(hosts - known.children.keys()),
    )


def answer(tab: Tab, questions: Questions, known: Answers) -> Answers:
    ink = zip(questions.doubts, tab.ink(list(questions.doubts.values())), strict=True)
    children = zip(questions.hosts, tab.light_children(questions.hosts), strict=True)
    return Answers(known.ink | dict(ink), known.children | dict(children))


def annotated(page: Snapshot, answers: Answers) -> Snapshot:
    if not (answers.ink or answers.children):
        return page
    ids = {node.handle: node.id for node in page.nodes}
    faint = (spot for spot, ink in answers.ink.items() if ink is not None and ink < LEGIBLE)
    illegible = frozenset((ids[handle], start) for handle, start in faint if handle in ids)
    unslotted = {}
    for host, children in answers.children.items():
        words = " ".join(text for child, text in children.items() if child not in ids).split()
        if words and host in ids:
            unslotted[ids[host]] = " ".join(words)
    return replace(page, notes=Notes(illegible, unslotted))
