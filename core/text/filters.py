"""Choosing among a page's strings, and gathering those of many screens."""

from collections import Counter
from collections.abc import Callable, Iterable

from msgspec.structs import replace

from core.text.report import LABELS, TextItem

PAGE = "the page itself"


def _visibility(item: TextItem) -> str:
    return "label" if item.kind in LABELS else "hidden" if item.reason else "visible"


def _match(item: TextItem) -> str:
    if item.keys is None:
        return ""
    return "unmatched" if not item.keys else "truncated" if item.truncated else "matched"


# The ways to filter, each with an item's value for it; "" where it does not apply.
FACETS: dict[str, Callable[[TextItem], str]] = {
    "visibility": _visibility,
    "class": lambda item: item.category,
    "reason": lambda item: item.reason,
    "frame": lambda item: item.frame or PAGE,
    "match": _match,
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
                positions = [i for i in positions if FACETS[name](findings[i]) == value]
        return positions

    counts = {
        name: Counter(facet(findings[i]) for i in passing(name)) for name, facet in FACETS.items()
    }
    return passing(), counts


class Recording:
    """The distinct visible strings of every screen visited, each with where it was seen."""

    def __init__(self) -> None:
        self._seen: dict[str, TextItem] = {}

    @property
    def findings(self) -> list[TextItem]:
        return list(self._seen.values())

    def add(self, url: str, findings: Iterable[TextItem]) -> None:
        for item in findings:
            if item.reason:
                continue
            known = self._seen.setdefault(item.text, replace(item, pages=[]))
            known.truncated |= item.truncated
            known.keys = item.keys
            if url not in known.pages:
                known.pages.append(url)
