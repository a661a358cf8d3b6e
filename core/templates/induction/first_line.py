"""A template's first line: which elements are its records, and which are not."""

from collections.abc import Callable, Iterator
from functools import cache
from itertools import takewhile

from msgspec.structs import replace

from core.page.snapshot import Node
from core.semantics.grid import cells_in
from core.semantics.labels import as_label, column_header
from core.table.table import Row
from core.table.values import kind_of_column
from core.templates.induction.hint_selection import hints_for
from core.templates.induction.targets import tag_for
from core.templates.matching.elements import Elements, between
from core.templates.matching.search import Search
from core.templates.matching.tabulate import record_of
from core.templates.syntax.ast import ASIDE, Hint, Template, TemplateLine, TextField, walk
from core.templates.syntax.editing import with_line

_MOST_HINTS = 2  # that the first line keeps if it can do without the others
_MOST_COLUMNS = 3  # whose headers are tried


def root_line(roots: list[Node], elements: Elements) -> TemplateLine:
    line, ours = TemplateLine(tag_for(roots)), {root.id for root in roots}
    present = elements.page_text.present
    rivals = [elements.nodes[i] for i in elements.tagged(line.tag) if present[i] and i not in ours]
    hints = hints_for(line, roots, rivals, elements, floor=2, far=True, counted=False)
    return replace(line, hints=hints)


def without_extra_records(
    template: Template, roots: list[Node], search: Callable[[Template], Search]
) -> Template:
    """Rules out the headings or adverts that pass for records, or requires what they lack."""
    ours, elements = {root.id for root in roots}, search(template).elements

    @cache
    def read(template: Template) -> dict[int, Row]:
        matches = search(template).everywhere()
        return {elements.owner(match.root.id, ours): record_of(match).values for match in matches}

    def found(template: Template) -> set[int]:
        return set(read(template))

    def attempts(template: Template, extra: set[int]) -> Iterator[Template]:
        """One hint comes first, since a required field also costs the records that lack it."""
        ruled_out = _ruling_out(template, roots, extra, elements)
        if len(ruled_out.lines[0].hints) == len(template.lines[0].hints) + 1:
            yield ruled_out
        if (aside := Hint("not", ASIDE)) not in template.lines[0].hints:
            yield _with_hints(template, (*template.lines[0].hints, aside))
        yield from _with_one_required(template, [*map(read(template).get, ours)])
        yield from _with_column_required(template, roots[0], elements)
        yield ruled_out

    def narrow(template: Template) -> tuple[Template, set[int]]:
        best = found(template)
        for attempt in attempts(template, best - ours) if best - ours else ():
            before, now = read(template), read(attempt)
            is_harmless = all(now.get(root) == before[root] for root in best & ours)
            if is_harmless and len(now.keys() - ours) < len(best - ours):
                return narrow(attempt)
        return template, best

    options = [narrow(template)]
    if ours - options[0][1]:  # records so poor that they were taken for something else
        first, *others = template.lines
        options.append(narrow(replace(template, lines=(replace(first, strict=True), *others))))
    template, best = min(options, key=lambda option: len(option[1] ^ ours))
    for spare in [hint for hint in reversed(template.lines[0].hints) if hint.kind == "not"]:
        hints = template.lines[0].hints
        attempt = _with_hints(template, tuple(hint for hint in hints if hint != spare))
        if len(hints) > _MOST_HINTS and found(attempt) == best:
            template = attempt
    return template


def _with_hints(template: Template, hints: tuple[Hint, ...]) -> Template:
    first, *others = template.lines
    return replace(template, lines=(replace(first, hints=hints), *others))


def _ruling_out(
    template: Template, roots: list[Node], extra: set[int], elements: Elements
) -> Template:
    first, starts = template.lines[0], [root.id for root in roots]

    rivals = [elements.nodes[number] for number in sorted(extra)]
    for node in list(rivals):  # or else a wrapper would take its place
        around = elements.page.ancestors(node)
        rivals += takewhile(lambda up: not between(starts, up.id, up.end), around)
    hints = hints_for(first, roots, rivals, elements, floor=2, counted=False)
    more = [hint for hint in hints if not all(elements.satisfies(n, hint, first) for n in rivals)]
    return _with_hints(template, tuple(dict.fromkeys((*first.hints, *more))))


def _with_one_required(template: Template, rows: list[Row | None]) -> Iterator[Template]:
    lines = [line for line in walk(template.lines) if line.names and not line.is_outside][:12]
    for line in lines:
        for strict in (line.strict, True):
            yield with_line(template, line, replace(line, required=True, strict=strict))
    for line in lines:  # a repeated header has words where the records have figures
        if not line.text or line.text.type:
            continue
        values = (row.get(line.text.name) for row in rows if row)
        if kind_of_column([str(value) for value in values if value]) != "text":
            figure = TextField(line.text.name, "pattern", r"\d")
            yield with_line(template, line, replace(line, text=figure, required=True, strict=True))


def _with_column_required(template: Template, root: Node, elements: Elements) -> Iterator[Template]:
    """Tables that are alike in markup differ in their headers."""
    first, *others = template.lines
    for cell in cells_in(elements.page, root)[:_MOST_COLUMNS]:
        if label := as_label(column_header(elements.page_text, cell)):
            hints = (Hint("label", label),)
            line = TemplateLine(cell.tag, hints=hints, required=True, strict=True, anywhere=True)
            if line not in first.children:
                lines = replace(first, children=(line, *first.children)), *others
                yield replace(template, lines=lines)
