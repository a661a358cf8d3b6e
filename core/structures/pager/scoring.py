"""How strongly a control says "next" or "more": by its words, its names, its arrow, its address.

Scores are on one scale. Plain words give 5, and 3 is enough to press it.
"""

import re
from collections.abc import Sequence

from core.semantics.lexicon import fold
from core.structures.pager import lexicon
from core.structures.pager.controls import Control
from core.structures.pager.position import Surroundings

_BACKWARD = {"prev", "previous", "back", "first", "last"}
_ICON_NAME = re.compile(r"\b(?:chevron|arrow|navigate|keyboard|expand|first|last)_\w+")  # ligatures
_DOUBLE = ("»", "«", "≫", "≪")


def labels_of(control: Control) -> list[str]:
    """Its text, and then its tooltips."""
    texts = (fold(_ICON_NAME.sub("", text)) for text in (control.text, *control.spoken))
    return [text.replace("search result", "result") for text in texts]


def is_spelt_out(labels: list[str]) -> bool:
    """Whether it has words on its face, or a tooltip that speaks of pages."""
    return bool(re.search(r"\w", labels[0])) or any(map(lexicon.PAGE.search, labels))


def says_back(control: Control, labels: list[str]) -> bool:
    return any(map(lexicon.BACK.search, labels)) or (
        not _BACKWARD.isdisjoint(control.tokens) and not any(map(lexicon.NEXT.search, labels))
    )


def says_next(control: Control, labels: list[str]) -> float:
    score = 5.0 if "next" in control.node.attrs.get("rel", "").lower().split() else 0.0
    for label in filter(lexicon.NEXT.search, labels):
        unknown = _unknown_words(label, lexicon.NEXT, lexicon.PAGE, lexicon.RESULTS, lexicon.LOAD)
        plainly = not unknown or (unknown <= 2 and lexicon.PAGE.search(label))
        score = max(score, 5.0 if plainly else 2.0 if unknown == 1 else 0.0)
    return _with_names(score, control, "next", "forward", "fwd", "nxt", "nextpage")


def says_more(control: Control, labels: list[str]) -> float:
    score = 0.0
    for label in labels:
        more, load = lexicon.MORE.search(label), lexicon.LOAD.search(label)
        unknown = _unknown_words(label, lexicon.MORE, lexicon.LOAD, lexicon.RESULTS, lexicon.NEXT)
        if more and (not unknown or (load and unknown <= 3)):
            score = max(score, 5.0)
        elif unknown <= 2 and (more or (load and _is_for_the_rest(control, label))):
            score = max(score, 3.5)
    return _with_names(score, control, "more", "loadmore", "showmore") if score else 0.0


def points_onward(
    control: Control,
    labels: list[str],
    place: Surroundings,
    controls: Sequence[Control],
    is_familiar: bool,
) -> float:
    """Evidence from an arrow, or from being the onward one in a row of icons."""
    signs, mirrored = labels[0].replace(" ", ""), place.is_right_to_left(control.node)
    if re.search(r"\w", signs):
        arrows = lexicon.FORWARD_ARROWS + (lexicon.BACKWARD_ARROWS if mirrored else "")
        return 2.0 if signs[-1] in arrows and len(labels[0].split()) <= 3 else 0.0
    if not _is_icon(control):
        return 0.0
    row = [c for c in controls if place.are_neighbours(control.node, c.node) and _is_icon(c)]
    row = [one for one in row if not _is_double(one)] or row
    row.sort(key=lambda one: place.along_line(one.box, control.node))
    side = _side(control, signs)
    if side and not mirrored:  # in right-to-left text, authors and fonts flip arrows at will
        return 3.5 if side > 0 and control in row else 0.0
    if len(row) not in (2, 4) or row[len(row) // 2] is not control:  # first, previous | next, last
        return 3.5 if side and row == [control] and place.is_after(control.node) else 0.0
    # Icons that have no name must stand around a counter, or beside it with the way back shut.
    is_pager = place.has_counter(control.node) and (
        place.is_in_named_pager(control.node)
        or place.has_number_between(row[0].node, control.node)
        or (row[0].disabled or is_familiar)
    )
    return 3.5 if side or is_pager else 0.0


def leads_on(here: str, there: str) -> bool:
    """Whether an address is this one with a page number that is one higher.

    >>> leads_on("a/list", "a/list?page=2"), leads_on("a/p3", "a/p4"), leads_on("a/p3", "a/p9")
    (True, True, False)
    """
    here, there = here.partition("#")[0], there.partition("#")[0]
    if re.sub(r"\d+", "0", here) != re.sub(r"\d+", "0", there):
        names = re.findall(r"((?:\bp|pg|page\w?|seite|pagina)[-_=/]?)2(?!\d)", there, re.I)
        return any(not re.search(f"{name}[2-9]", here) for name in names)
    pairs = zip(re.findall(r"\d+", here), re.findall(r"\d+", there), strict=True)
    return [int(new[-9:]) - int(old[-9:]) for old, new in pairs if new != old] == [1]


def _is_for_the_rest(control: Control, label: str) -> bool:
    """As "Show next", "Show 10 of 20" and "Show all" are."""
    is_counted = re.search(r"\d", label) or lexicon.ALL.search(label)
    return bool(lexicon.NEXT.search(label) or (is_counted and not control.href))


def _with_names(score: float, control: Control, *names: str) -> float:
    return score if control.tokens.isdisjoint(names) else max(score, 3.0) + (score > 0)


def _unknown_words(label: str, *known: re.Pattern[str]) -> int:
    for pattern in (*known, lexicon.FILLERS):
        label = pattern.sub(" ", label)
    return len(re.findall(r"[^\W\d_]{2,}", label))


def _side(control: Control, signs: str) -> int:
    """1 for an arrow to the right, -1 for one to the left, else 0."""
    names = control.tokens | set(control.text.split("_"))
    if names.isdisjoint(("arrow", "chevron", "angle", "caret", "triangle", "navigate")):
        names = frozenset()  # as in "pull-right"
    is_right = bool(
        set(signs) & set(lexicon.FORWARD_ARROWS) or names & {"right", "next", "forward"}
    )
    is_left = bool(set(signs) & set(lexicon.BACKWARD_ARROWS) or names & {"left", "before"})
    return is_right - is_left


def _is_double(control: Control) -> bool:
    signs = _ICON_NAME.sub("", control.text).replace(" ", "")
    return signs in _DOUBLE or len(signs) > 1 or "double" in control.tokens


def _is_icon(control: Control) -> bool:
    if _ICON_NAME.fullmatch(control.text):
        return True
    is_wordless = not re.search(r"\w|…|\.\.\.", _ICON_NAME.sub("", control.text))
    return is_wordless and control.box.width <= 4 * control.box.height
