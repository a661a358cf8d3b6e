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

_PRINTF = r"%(?:\d+\$|\(\w+\)|<\w+>)?[-+#0',]*\d*(?:\.\d+)?(?:ll?|z)?"
_PLACEHOLDER = re.compile(
    rf"""(?P<percent>%%) | %[A-Za-z_][\w.]+%(?![%\w])
    | (?P<number> {_PRINTF}[diuf] | \{{\s*\w+\s*,\s*number[^{{}}]*\}} )
    | {_PRINTF}[sS@rcx] | %L?\d | %L?n\b
    | \{{\{{[^{{}}]+\}}\}} | [$%]?\{{\s*[\w.$]*\s*(?:[,:!][^{{}}]*)?\}} | \$[A-Za-z_]\w*\$
    | \$t\([^()]*\) | __[A-Za-z]\w*?__
    | (?P<terse> \$[1-9](?![.,]?\d) | (?<![\w:/]):[A-Za-z_]\w+ )
    """,
    re.VERBOSE,
)
_CHOICE = re.compile(r"\{\s*\w+\s*,\s*(plural|selectordinal|select)\s*,")
_WIKI_CHOICE = re.compile(r"\{\{(?:PLURAL|GENDER):[^{}|]*\|([^{}]*)\}\}", re.IGNORECASE)
_RANGE = re.compile(r"^\s*(?:\{[\d, ]+\}|[\[\]][-\w*]+, ?[-+\w*]+[\[\]]|\d+=)")  # before a plural
_QUOTED = re.compile(r"''|'([{}#][^']*)'")  # in ICU messages
_LITERAL = str.maketrans("{}#", "\ue002\ue003\ue004")
_UNQUOTED = {quoted: plain for plain, quoted in _LITERAL.items()}
_LIGHT_MARKUP = re.compile(  # links and emphasis, in Markdown and in wiki text
    r"\[\[(?:[^][|]*\|)?([^][]*)\]\]|\[([^][]*)\]\([^()]*\)|\[(?:http|\ue000)\S* ([^][]*)\]"
    r"|\*\*|`|'{3}"
)
_BRACKETED_ACCELERATOR = re.compile(r" ?\([&_]\w\)")
_ACCELERATOR = re.compile(r"(?<![&_])[&_](?=[^\W_])")
_BREAK_TAG = re.compile(r"<br\s*/?>|</?(?:p|li|div)>|\\n", re.IGNORECASE)
_INLINE_TAG = re.compile(r"</?\w+(?:\s[^<>]*)?/?>")
_UNSEEN = re.compile("[\xad\u200b-\u200f\u202a-\u202e\u2060-\u2069\ufeff]")
_NEEDLESS_SPACE = re.compile(
    f"(?<=[{UNSPACED}]) (?=[{UNSPACED}{ANYTHING}{NUMBER}])"
    f"|(?<=[{ANYTHING}{NUMBER}]) (?=[{UNSPACED}])"
)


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
    readings = {message, _QUOTED.sub(_quote, message)}
    choices = {choice for reading in readings for choice in _choices(reading)}
    if "|" in message:  # plurals, written as "one|many"
        choices |= {_RANGE.sub("", part) for choice in choices for part in _plurals(choice)}
    found = {_PLACEHOLDER.sub(_mark, choice).translate(_UNQUOTED) for choice in choices}
    found |= {_LIGHT_MARKUP.sub(lambda it: "".join(it.groups("")), form) for form in found}
    found |= {html.unescape(_INLINE_TAG.sub("", _BREAK_TAG.sub("\n", form))) for form in found}
    found |= {_BRACKETED_ACCELERATOR.sub("", form) for form in found}
    found |= {_ACCELERATOR.sub("", form, count=1).replace("&&", "&") for form in found}
    found |= {form.replace("''", "'") for form in found}
    return found | {message}


def pieces(form: str) -> list[str]:
    """Its paragraphs, and the stretches between its tags, which may be shown apart."""
    parts = re.split(rf"\n|{_INLINE_TAG.pattern}", form)
    return [html.unescape(part) for part in parts] if len(parts) > 1 else []


def find_placeholders(text: str) -> list[str]:
    """Those that prose would not have. "$1" is a price, and "50%discount" a slip."""
    return [
        found[0]
        for found in _PLACEHOLDER.finditer(text)
        if not (found["percent"] or found["terse"] or re.fullmatch(r"%\d|\{\s*\}", found[0]))
        and not (found[0][0] == "%" and _is_within_word(text, *found.span()))
    ] + [found[0] for found in _CHOICE.finditer(text)]


def _is_within_word(text: str, start: int, end: int) -> bool:
    return text[start - 1 : start].isdigit() or text[end : end + 1].isalnum()


def _quote(found: re.Match[str]) -> str:
    return found[1].translate(_LITERAL) if found[1] else "'"


def _plurals(message: str) -> list[str]:
    return re.split(r"\|(?![^][]*\]\])", message)  # but not within a wiki link


def _mark(found: re.Match[str]) -> str:
    return "%" if found["percent"] else NUMBER if found["number"] else ANYTHING


def _choices(message: str) -> Iterator[str]:
    """The message with each combination of the branches of its plurals and selects."""
    pending, given = [message], 0
    while pending and given < MAX_CHOICES:
        text = pending.pop()
        if wiki := _WIKI_CHOICE.search(text):
            head, tail = text[: wiki.start()], text[wiki.end() :]
            pending += [head + _RANGE.sub("", branch) + tail for branch in _plurals(wiki[1])]
            continue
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
