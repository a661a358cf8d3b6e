"""The grammar of one line: `tag.hints{text}[attributes] words  # comment`."""

import json
import re
from collections.abc import Iterable
from difflib import get_close_matches
from typing import Any

from core.templates.syntax.ast import (
    ARGUMENT_TYPES,
    ASIDE,
    FLAGS,
    HINT_WORDS,
    TYPES,
    AttributeField,
    Hint,
    TemplateLine,
    TextField,
)

TAG = r"::text|\*|[A-Za-z0-9_-]+"
WORD = r"[\w-]+"
QUOTED = r'"(?:[^"\\]|\\.)*"'
ATTRIBUTE = r"[\w:.-]+"
SELECTOR = rf"(?:{WORD})?(?:[.#]{WORD})+|{WORD}|{ASIDE}"


class Mistake(Exception):
    def __init__(self, at: int, message: str, suggestion: str) -> None:
        self.at, self.message, self.suggestion = at, message, suggestion


def nearest(word: str, known: Iterable[str]) -> str:
    """A suggestion for a word that is not among the known ones."""
    choices = list(known)
    close = [choice for choice in choices if choice.lower() == word.lower()]
    close += [choice for choice in choices if len(choice) > 2 and word.startswith(choice)]
    close += get_close_matches(word, choices, n=1)
    return f'Did you mean "{close[0]}"?' if close else f"Use one of: {', '.join(choices)}."


class LineParser:
    """Reads a line from position `at` on, or raises a Mistake."""

    def __init__(self, row: str, at: int) -> None:
        self.row, self.at = row, at

    def parse(self) -> TemplateLine:
        tag = self.need(TAG, "A line starts with a tag.", "Put a tag such as div, or *, first.")
        hints = self.hints()
        text = self.text_field() if self.take(r"\{") else None
        attributes = self.attribute_fields([text.name] if text else [])
        flags = self.words(hints)
        comment = self.take(r"\s+#.*").strip()
        if self.at < len(self.row):
            raise self.leftover(has_text=text is not None)
        return TemplateLine(tag.lower(), tuple(hints), text, attributes, comment=comment, **flags)

    def take(self, pattern: str) -> str:
        found = re.compile(pattern).match(self.row, self.at)
        if not found:
            return ""
        self.at = found.end()
        return found[0]

    def need(self, pattern: str, message: str, suggestion: str) -> str:
        if found := self.take(pattern):
            return found
        raise Mistake(self.at, message, suggestion)

    def name(self, message: str, suggestion: str) -> str:
        """A word, or any text in double quotes."""
        start = self.at
        name = self.need(f"{WORD}|{QUOTED}", message, suggestion)
        if name[0] == '"':
            try:
                name = json.loads(name, strict=False)
                name.encode()
            except ValueError:
                raise Mistake(start, "Unknown escape.", r"Write a backslash as \\.") from None
        if not name.strip():
            raise Mistake(start, message, suggestion)
        return name

    def hints(self) -> list[Hint]:
        hints = []
        while mark := self.take(r"[.#(]"):
            if mark == "(":
                hints.append(self.attribute_hint())
            else:
                kind = "class" if mark == "." else "id"
                name = self.need(WORD, f"The {kind} has no name.", f"Write it as {mark}price.")
                hints.append(Hint(kind, name))
        return hints

    def attribute_hint(self) -> Hint:
        form = "Write it as (itemprop=name) or (itemprop)."
        name = self.need(ATTRIBUTE, "The hint names no attribute.", form)
        value = self.name("The hint has no value.", form) if self.take("=") else ""
        self.need(r"\)", 'The hint lacks its ")".', "Close it, or put the value in double quotes.")
        return Hint("attribute", name, value)

    def text_field(self) -> TextField:
        name = self.name("The field has no name.", "Write it as {title}.")
        kind = argument = ""
        if self.take(":"):
            start = self.at
            if (kind := self.take(WORD)) not in TYPES:
                raise Mistake(start, f'Unknown type "{kind}".', nearest(kind, TYPES))
            argument = self.argument(kind) if self.take(":") else ""
            if kind in ARGUMENT_TYPES and not argument:
                example = f"Write it as {{{name}:{kind}:{ARGUMENT_TYPES[kind]}}}."
                raise Mistake(self.at, f'The type "{kind}" needs an argument.', example)
        self.need(r"\}", 'The field lacks its "}".', "Close it, or put the name in double quotes.")
        return TextField(name, kind, argument)

    def argument(self, kind: str) -> str:
        """Up to the first "}" that is the field's own: an argument may hold braces too."""
        start = self.at
        ends = [i for i in range(start, len(self.row)) if self.row[i] == "}"] or [len(self.row)]
        follows = re.compile(rf"\}}(?:\[({WORD}|{QUOTED})={ATTRIBUTE}\])*(?:$|\s)")
        own = (
            end
            for end in ends
            if self.row.count("{", start, end) <= self.row.count("}", start, end)
            if follows.match(self.row, end)
        )
        self.at = next(own, ends[-1])
        argument = self.row[start : self.at]
        if kind == "pattern":
            _check_pattern(argument, start)
        return argument

    def attribute_fields(self, taken: list[str]) -> tuple[AttributeField, ...]:
        form = "Capture an attribute as [link=href]; hint at one as (rel=next)."
        fields = []
        while self.take(r"\["):
            start = self.at
            if (name := self.name("The field has no name.", form)) in taken:
                raise Mistake(start, f'This line has "{name}" already.', "Choose another name.")
            self.need("=", 'The field lacks its "=".', form)
            attribute = self.need(ATTRIBUTE, "No attribute is named.", form)
            fields.append(AttributeField(name, attribute))
            self.need(r"\]", 'The field lacks its "]".', form)
            taken.append(name)
        return tuple(fields)

    def words(self, hints: list[Hint]) -> dict[str, Any]:
        """The flags. Hints that are written as words join the others."""
        flags = {}
        while word := self.take(rf"\s+{WORD}").strip():
            if word in FLAGS:
                flags[FLAGS[word]] = True
            elif word in HINT_WORDS:
                hints.append(Hint(word, self.hint_argument(word)))
            else:
                advice = nearest(word, [*FLAGS, *HINT_WORDS])
                advice += "" if advice.endswith("?") else " A tag needs a line of its own."
                raise Mistake(self.at - len(word), f'Unknown word "{word}".', advice)
        return flags

    def hint_argument(self, word: str) -> str:
        self.take(r"\s+")
        if word == "label":
            return self.name("The label has no text.", 'Write it as label "ISBN".')
        if word == "nth":
            return self.need(
                r"-?[1-9][0-9]{0,5}\b", "The position is missing.", "Write nth 2, or nth -1."
            )
        return self.need(SELECTOR, "The selector is missing.", f"Write it as {word} div.offers.")

    def leftover(self, has_text: bool) -> Mistake:
        rest = self.row[self.at :]
        found = rest.lstrip()[0]
        if found in "{[(" and rest[0].isspace():
            advice = "Remove the space before it, and put words such as list last."
        elif found == "{":
            second = "A line has one text field: give this one a line of its own."
            advice = second if has_text else "Put the text field before the attributes."
        elif found in ".#(":
            advice = "Put hints straight after the tag, and a space before a comment."
        else:
            advice = "A line looks like span.price{price:float}[link=href]."
        return Mistake(len(self.row) - len(rest.lstrip()), f'Unexpected "{found}".', advice)


def _check_pattern(pattern: str, start: int) -> None:
    import regex

    # The library writes a counted repeat out in full, so a huge one would use up the memory.
    size = 1
    for count in re.findall(r"\{(\d+)", pattern):
        size *= max(int(count), 1)
    if size > 100_000 and re.search(r"\)\{\d|\{\d{6}", pattern):
        raise Mistake(start, "The pattern repeats too often.", "Use + in place of a large count.")
    try:
        regex.compile(pattern)
    except (regex.error, RecursionError, ValueError, KeyError) as error:
        at = start + (getattr(error, "pos", None) or 0)
        advice = r"Put \ before a character that stands for itself."
        raise Mistake(at, f"Bad pattern: {getattr(error, 'msg', error)}.", advice) from None
