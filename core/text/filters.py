"""Choosing among a page's strings."""

from collections import Counter
from collections.abc import Callable

from core.text.report import LABELS, TextItem

PAGE = "the page itself"
TO_FIX = "to fix"


def _visibility(item: TextItem) -> str:
    return "label" if item.kind in LABELS else "hidden" if item.reason else "visible"


def _statuses(item: TextItem) -> tuple[str, ...]:
    return TO_FIX * item.needs_fixing(), str(item.status or ""), *item.problems


# The ways to filter, each with an item's values for it; "" where it does not apply.
FACETS: dict[str, Callable[[TextItem], tuple[str, ...]]] = {
    "visibility": lambda item: (_visibility(item),),
    "class": lambda item: (item.category,),
    "reason": lambda item: (item.reason,),
    "frame": lambda item: (item.frame or PAGE,),
    "status": _statuses,
}


def filter_items(
    findings: list[TextItem], words: str, chosen: dict[str, str]
) -> tuple[list[int], dict[str, Counter[str]]]:
    """The positions that pass, and for each facet what choosing each of its values would leave."""
    words = words.casefold().strip()
    matching = (
        [i for i, f in enumerate(findings) if words in f.text.casefold()]
        if words
        else range(len(findings))
    )

    def passing(ignored: str = "") -> list[int]:
        positions = list(matching)
        for name, value in chosen.items():
            if value and name != ignored:
                positions = [i for i in positions if value in FACETS[name](findings[i])]
        return positions

    counts = {
        name: Counter(value for i in passing(name) for value in facet(findings[i]))
        for name, facet in FACETS.items()
    }
    return passing(), counts
