"""Template text to a `Template`, with a line, a column and a suggestion for each mistake."""

import re

from msgspec import Struct
from msgspec.structs import replace

from core.errors import BadInput
from core.templates.syntax.ast import OPTION_NAMES, REST_CHOICES, Options, Template, TemplateLine
from core.templates.syntax.line_parser import LineParser, Mistake, nearest

MAX_LINES = 1000
MAX_DEPTH = 50
MAX_LINE_LENGTH = 2000
_OPTION_RANGES = {"spaceAmount": (1, 16), "completeCoef": (1.5, 10), "minDepth": (0, 10_000)}


class Problem(Struct, frozen=True):
    line: int  # from 1
    column: int  # from 1
    message: str
    suggestion: str

    def __str__(self) -> str:
        return f"line {self.line}, column {self.column}: {self.message} {self.suggestion}"


class BadTemplate(BadInput):
    def __init__(self, problems: list[Problem], origin: str = "Template") -> None:
        super().__init__(problems, origin)
        self.problems, self.origin = problems, origin

    def __str__(self) -> str:
        return "\n".join(f"{self.origin}, {problem}" for problem in self.problems[:10])


def parse(text: str, origin: str = "Template") -> Template:
    """The template, or BadTemplate. `origin` names it in messages."""
    template, problems = parse_leniently(text)
    if problems:
        raise BadTemplate(problems, origin)
    return template


def parse_leniently(text: str) -> tuple[Template, list[Problem]]:
    """The template that the good lines make, and what is wrong with the others."""
    rows = re.split(r"\r\n|\r|\n", text.removeprefix("\ufeff").rstrip())
    if len(rows) > MAX_LINES:
        message = f"A template has at most {MAX_LINES} lines."
        return Template(), [Problem(MAX_LINES + 1, 1, message, "Is this the right file?")]
    tree, problems = _TreeBuilder(), []
    for number, row in enumerate(rows, 1):
        try:
            tree.read(row.rstrip(), number)
        except Mistake as mistake:
            problems.append(Problem(number, mistake.at + 1, mistake.message, mistake.suggestion))
    return tree.finish(), problems


def set_option(options: Options, setting: str) -> Options:
    """The options after a setting such as "minDepth 5" or "minDepth=5"; or a Mistake."""
    name, _, value = re.sub(r"[\s=:]+", " ", setting).partition(" ")
    if name not in OPTION_NAMES:
        raise Mistake(0, f'Unknown option "{name}".', nearest(name, OPTION_NAMES))
    if name == "rest":
        if value not in REST_CHOICES:
            raise Mistake(len(name) + 1, "Bad value for rest.", "Give read or skip.")
        return replace(options, rest=value)
    low, high = _OPTION_RANGES.get(name, (0, 10**9))
    whole = name != "completeCoef"
    if not re.fullmatch(r"[0-9]+" if whole else r"[0-9]+(\.[0-9]+)?", value) or not (
        low <= float(value) <= high
    ):
        advice = f"Give a {'whole ' if whole else ''}number from {low} to {high}."
        raise Mistake(len(name) + 1, f"Bad value for {name}.", advice)
    return replace(options, **{OPTION_NAMES[name]: int(value) if whole else float(value)})


class _TreeBuilder:
    """Builds the tree of lines from their indentation."""

    def __init__(self) -> None:
        self.options = Options()
        self.margin: int | None = None
        self.open: list[list[TemplateLine]] = [[]]  # by depth, the siblings that may still grow
        self.comments: list[str] = []

    def read(self, row: str, number: int) -> None:
        content = row.lstrip()
        start = len(row) - len(content)
        if len(row) > MAX_LINE_LENGTH:
            message = f"A line has at most {MAX_LINE_LENGTH} characters."
            raise Mistake(MAX_LINE_LENGTH, message, "Is this the right file?")
        if content.startswith("#"):
            self.comments.append(content)
        elif content.startswith("@"):
            self.read_option(content, start)
        elif content:
            line = LineParser(row, start).parse()
            depth = self.depth(row[:start])
            self.close(depth + 1)
            if depth == len(self.open):
                self.open.append([])
            self.open[depth].append(replace(line, number=number, notes=tuple(self.comments)))
            self.comments = []

    def read_option(self, content: str, start: int) -> None:
        if self.margin is not None:
            raise Mistake(start, "An option comes before the first tag.", "Move it to the top.")
        setting, mark, comment = content[1:].partition("#")
        try:
            self.options = set_option(self.options, setting.strip())
        except Mistake as mistake:
            mistake.at += start + 1
            raise
        self.comments += [mark + comment] if mark else []

    def depth(self, indent: str) -> int:
        step, at = self.options.space_amount, len(indent)
        width = len(indent.expandtabs(step))
        margin = width if self.margin is None else self.margin
        deepest = len(self.open) if self.open[0] else 0
        if width % step:
            fitting = min(max(width, margin) // step * step, margin + deepest * step)
            message = f"The indentation is not a multiple of {step}."
            raise Mistake(at, message, f"Indent it by {fitting} spaces.")
        if width < margin:
            raise Mistake(at, "This line is left of the first.", f"Indent it by {margin} spaces.")
        if (depth := (width - margin) // step) > deepest:
            advice = f"Indent it by {margin + deepest * step} spaces"
            advice += f', or put "@spaceAmount {width - margin}" on top.' if deepest == 1 else "."
            raise Mistake(at, "This line is indented too far.", advice)
        if depth >= MAX_DEPTH:
            raise Mistake(at, f"Lines nest at most {MAX_DEPTH} deep.", "Leave out some wrappers.")
        self.margin = margin
        return depth

    def close(self, keep: int) -> None:
        while len(self.open) > keep:
            children = tuple(self.open.pop())
            self.open[-1][-1] = replace(self.open[-1][-1], children=children)

    def finish(self) -> Template:
        self.close(1)
        return Template(tuple(self.open[0]), self.options, tuple(self.comments))
