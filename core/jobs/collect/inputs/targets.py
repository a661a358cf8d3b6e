"""Finding a step's control again among those of the page on show."""

import re
from collections.abc import Sequence

from core.page.controls import PageControl, Role, Target
from core.semantics.labels import label_key

_PRESSED: tuple[Role, ...] = ("button", "link", "item")  # a redesign turns one into another
_COUNT = re.compile(r"\s*[(\[][\d.,\s]+[)\]]$")


def roles_like(role: Role) -> tuple[Role, ...]:
    return _PRESSED if role in _PRESSED else (role,)


def is_same_label(one: str, other: str) -> bool:
    """
    >>> is_same_label("Kitchen (12)", "kitchen (9)"), is_same_label("2023", "2024")
    (True, False)
    """
    return label_key(_COUNT.sub("", one)) == label_key(_COUNT.sub("", other))


def find_matches(controls: Sequence[PageControl], target: Target) -> list[PageControl]:
    """The controls that fit best. Several are a tie, which nothing may settle by chance."""
    scored = [(score, one) for one in controls if (score := _score(one, target))]
    best = max((score for score, _ in scored), default=None)
    matches = [one for score, one in scored if score == best]
    is_one_link = target.role == "link" and len({one.target.name for one in matches}) == 1
    return matches[:1] if is_one_link and matches[0].target.role == "link" else matches


def _score(control: PageControl, wanted: Target) -> tuple[bool, ...]:
    """Its evidence, strongest first; empty if it is not the control."""
    found = control.target
    has_label = is_same_label(found.label, wanted.label)
    has_name = bool(wanted.name) and found.name == wanted.name
    is_beside = label_key(found.beside) == label_key(wanted.beside)
    is_in_place = found.path == wanted.path
    if wanted.role in _PRESSED and wanted.label:  # one that says something else does something else
        fits = has_label and (not wanted.beside or is_beside or has_name)
    elif wanted.label:
        is_same_field = is_in_place and wanted.role in ("field", "dropdown")
        fits = has_name or (has_label and (not wanted.beside or is_beside or is_same_field))
    else:
        is_unchanged = is_in_place and not wanted.name and (is_beside or not wanted.beside)
        fits = has_name or (has_label and is_unchanged)
    if not (fits and (control.is_shown or found.role == "link")):  # a menu may hide its links
        return ()
    return control.is_shown, has_label, has_name, is_beside, found.role == wanted.role, is_in_place
