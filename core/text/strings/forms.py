"""The ways in which a resource string can appear on screen."""

import html
import re
import unicodedata
from collections.abc import Iterator

# Private-use characters stand for the placeholders.
ANYTHING = "\ue000"
NUMBER = "\ue001"

MAX_CHOICES = 200  # of one message, as its plurals and selects multiply

# Scripts that put no spaces between words.
UNSPACED = "\u0e00-\u0eff\u3001-\u30ff\u3400-\u9fff"

_PRINTF = r"%(?:\d+\$|\(\w+\))?[-+#0',]*\d*(?:\.\d+)?(?:ll?|z)?"
_PLACEHOLDER = re.compile(
    rf"""(?P<percent>%%)
    | (?P<number> {_PRINTF}[diuf] | \{{\s*\w+\s*,\s*number[^{{}}]*\}} )
    | {_PRINTF}[sS@rcx] | %L?\d | %n\b
    | \{{\{{[^{{}}]+\}}\}} | [$%]?\{{\s*[\w.$]*\s*(?:[,:!][^{{}}]*)?\}} | \$[A-Za-z_]\w*\$
    """,
    re.VERBOSE,
)
_CHOICE = re.compile(r"\{\s*\w+\s*,\s*(plural|selectordinal|select)\s*,")
_BRACKETED_ACCELERATOR = re.compile(r" ?\([&_]\w\)")
_ACCELERATOR = re.compile(r"(?<![&_])[&_](?=[^\W_])")
_BREAK_TAG = re.compile(r"<br\s*/?>|</?(?:p|li|div)>|\\n", re.IGNORECASE)
_INLINE_TAG = re.compile(r"</?\w+(?:\s[^<>]*)?/?>")
_UNSEEN = re.compile("[\xad\u200b-\u200f\u202a-\u202e\u2060-\u2069\ufeff]")
_NEEDLESS_SPACE = re.compile(f"(?<=[{UNSPACED}]) (?=[{UNSPACED}])")


def tidy(text: str) -> str:
    """The text without differences of spacing, and of characters that look the same."""
    if text.isascii():
        return " ".join(text.split())
    text = unicodedata.normalize("NFKC", _UNSEEN.sub("", text)).replace("’", "'")
    return _NEEDLESS_SPACE.sub("", " ".join(text.split()))


def fold(text: str) -> str:
    """One letter case for all that CSS can make of a text, Turkish and Greek capitals included."""
    text = text.casefold()
    if text.isascii():
        return text
    return text.replace("i\u0307", "i").translate(_CAPITALS_DROP)


_CAPITALS_DROP = str.maketrans("ıάέήίόύώ", "iαεηιουω")


def forms(message: str) -> set[str]:
    """Each whole appearance, with its line breaks, and a mark for every placeholder.

    "&Open {0}" gives "&Open {0}" itself, and "Open " followed by ANYTHING, among others.
    """
    found = {_PLACEHOLDER.sub(_mark, choice) for choice in _choices(message)}
    found |= {html.unescape(_INLINE_TAG.sub("", _BREAK_TAG.sub("\n", form))) for form in found}
    found |= {_BRACKETED_ACCELERATOR.sub("", form) for form in found}
    found |= {_ACCELERATOR.sub("", form, count=1).replace("&&", "&") for form in found}
    found |= {form.replace("''", "'") for form in found}
    return found | {message}


def pieces(form: str) -> list[str]:
    """The parts that may be shown apart: paragraphs, and plurals written as "one | many"."""
    parts = re.split(r"\n| \| ", form)
    return parts if len(parts) > 1 else []


def _mark(found: re.Match[str]) -> str:
    return "%" if found["percent"] else NUMBER if found["number"] else ANYTHING


def _choices(message: str) -> Iterator[str]:
    """The message with each combination of the branches of its ICU plurals and selects."""
    pending, given = [message], 0
    while pending and given < MAX_CHOICES:
        text = pending.pop()
        choice = _CHOICE.search(text)
        branches, end = _branches(text, choice.end()) if choice else ([], 0)
        if choice is None or not branches:
            given += 1
            yield text
            continue
        count = "#" if choice[1] == "select" else NUMBER
        pending += [text[: choice.start()] + b.replace("#", count) + text[end:] for b in branches]


def _branches(text: str, start: int) -> tuple[list[str], int]:
    """The braced branches from `start` on, and where their choice ends; none if it never does."""
    branches: list[str] = []
    depth, opening = 0, start
    for index in range(start, len(text)):
        if text[index] == "{":
            opening = opening if depth else index + 1
            depth += 1
        elif text[index] == "}":
            depth -= 1
            if depth < 0:
                return branches, index + 1
            if depth == 0:
                branches.append(text[opening:index])
    return [], 0
