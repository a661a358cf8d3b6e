"""The kinds of finding, the worst first, and what a report's reader is told about each."""

from collections.abc import Iterable
from enum import StrEnum
from typing import Literal, NamedTuple

from core.errors import BadInput

Severity = Literal["error", "warning", "note"]


class Kind(StrEnum):
    BROKEN_LINK = "broken link"
    SOFT_404 = "soft 404"
    MISSING_ANCHOR = "missing anchor"
    UNTRANSLATED = "untranslated"
    RAW_KEY = "raw key"
    PLACEHOLDER = "placeholder"
    HIDDEN_TEXT = "hidden text"
    UNMATCHED = "unmatched"
    CUT_OFF = "cut off"
    OVERLAP = "overlap"
    REDIRECT_CHAIN = "redirect chain"
    NOT_CHECKED = "not checked"
    CUT_SHORT = "cut short"
    SAMPLED = "sampled"
    NOT_SHOWN = "not shown"

    @property
    def slug(self) -> str:
        return self.replace(" ", "-")


class Legend(NamedTuple):
    severity: Severity
    title: str  # also a sheet's name: at most 31 characters, and none of []:*?/\
    subject: str  # what the subject of such a finding is
    advice: str


LEGENDS = {
    Kind.BROKEN_LINK: Legend(
        "error",
        "Broken links",
        "Address",
        "Nothing is at these addresses. Correct or remove the links, or restore what is missing.",
    ),
    Kind.SOFT_404: Legend(
        "error",
        "Soft 404s",
        "Address",
        "The server reports success, but sends its page for what does not exist. "
        "Correct the links, and let the server answer 404.",
    ),
    Kind.MISSING_ANCHOR: Legend(
        "error",
        "Missing anchors",
        "Address",
        "The page exists, but the place after the # does not, so visitors land at its top.",
    ),
    Kind.UNTRANSLATED: Legend(
        "error",
        "Untranslated strings",
        "Text",
        "These are in the string tables, but appear in the source language.",
    ),
    Kind.RAW_KEY: Legend(
        "error", "Raw keys", "Text", "A key of the string tables appears in place of its text."
    ),
    Kind.PLACEHOLDER: Legend(
        "error", "Unfilled placeholders", "Text", "A placeholder appears in place of its value."
    ),
    Kind.HIDDEN_TEXT: Legend(
        "warning",
        "Suspicious hidden text",
        "Text",
        "Search engines read this text and visitors cannot. Remove what is not meant to be there.",
    ),
    Kind.UNMATCHED: Legend(
        "warning",
        "Unmatched strings",
        "Text",
        "These are in no string table, so they are probably written into the code.",
    ),
    Kind.CUT_OFF: Legend(
        "warning", "Text that is cut off", "Text", "Shorten the text, or give it more room."
    ),
    Kind.OVERLAP: Legend(
        "warning", "Text that overlaps", "Text", "Shorten the text, or give it more room."
    ),
    Kind.REDIRECT_CHAIN: Legend(
        "warning",
        "Redirect chains",
        "Address",
        "Each redirect costs visitors time. Link to the last address.",
    ),
    Kind.NOT_CHECKED: Legend(
        "note",
        "Could not be checked",
        "Address",
        "These were refused or gave no usable answer. They may work for a person: try them.",
    ),
    Kind.CUT_SHORT: Legend(
        "note",
        "Cut short",
        "Address",
        "Part of the site was not read here, so it may hold more findings.",
    ),
    Kind.SAMPLED: Legend(
        "note",
        "Sampled families",
        "Address",
        "Sorted, filtered or dated views of the same content. Many were checked and showed "
        "nothing new, so these were left out.",
    ),
    Kind.NOT_SHOWN: Legend(
        "note",
        "Entries that no screen showed",
        "Text",
        "These were not checked. They belong to other screens, or are no longer used.",
    ),
}


def parse_kinds(names: Iterable[str]) -> frozenset[Kind]:
    """The kinds that a user names, singly or by severity, with or without commas between them."""
    groups = {kind.slug: [kind] for kind in Kind} | {
        "errors": [kind for kind in Kind if LEGENDS[kind].severity == "error"],
        "warnings": [kind for kind in Kind if LEGENDS[kind].severity != "note"],
    }
    wanted = ["-".join(part.lower().split()) for name in names for part in name.split(",")]
    for name in wanted:
        if name not in groups:
            raise BadInput(f"{name!r} is no kind of finding. Choose from {', '.join(groups)}.")
    return frozenset(kind for name in wanted for kind in groups[name])
