"""Taking out of a template what a person would not have written, if it reads as well without."""

from collections import Counter
from collections.abc import Callable, Iterator

from msgspec.structs import replace

from core.semantics.names import is_generated
from core.templates.syntax.ast import Hint, Template, TemplateLine, rewrite, walk

_EFFORT = 40_000  # lines times records, over all the trials
_MOST_HINTS = 2  # that a line is read at a glance with


def simplify(template: Template, trial: Callable[[Template], Counter[str]], size: int) -> Template:
    """`trial` counts a template's errors on so many records. The first line stays as it is."""
    count = len(list(walk(template.lines)))
    trials, wrong = _EFFORT // (count * max(size, 30)), None
    tried: set[tuple[TemplateLine, TemplateLine | None]] = set()
    while trials > 0 and (change := next((c for c in _changes(template) if c not in tried), None)):
        tried.add(change)
        attempt, trials = _with_change(template, *change), trials - 1
        wrong = trial(template).total() if wrong is None else wrong
        if (left := trial(attempt).total()) <= wrong:
            template, wrong = attempt, left
    return template


def _with_change(template: Template, old: TemplateLine, new: TemplateLine | None) -> Template:
    return replace(template, lines=rewrite(template.lines, lambda one: new if one == old else one))


def _changes(template: Template) -> Iterator[tuple[TemplateLine, TemplateLine | None]]:
    """Lines, each with a simpler one or with None."""
    _, *lines = walk(template.lines)
    counts = Counter(name for line in walk(template.lines) for name in line.names)
    for line in reversed(lines):
        if not line.children and all(counts[name] > 1 for name in line.names):
            yield line, None
    for line in lines:
        for hint in sorted(filter(lambda hint: _is_spare(hint, line), line.hints), key=_worth):
            yield line, replace(line, hints=tuple(each for each in line.hints if each != hint))


def _is_spare(hint: Hint, line: TemplateLine) -> bool:
    """A line keeps one hint that finds its element."""
    others = [each for each in line.hints if each != hint]
    if hint.locates and not any(each.locates for each in others):
        return False
    is_repeat = any(each.kind == hint.kind for each in others)
    return len(line.hints) > _MOST_HINTS or is_repeat or _worth(hint) == 0


def _worth(hint: Hint) -> int:
    is_from_end = hint.kind == "nth" and int(hint.name) < -1
    if is_from_end or (hint.kind != "label" and is_generated(hint.name.lstrip(".#"))):
        return 0
    return {"not": 1, "nth": 2, "in": 3}.get(hint.kind, 4)
