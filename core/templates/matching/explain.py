"""Why each line of a template did or did not match in a record, in plain words."""

from collections.abc import Iterator

from msgspec import Struct

from core.page.snapshot import TEXT, Node
from core.templates.matching.elements import between, classes
from core.templates.matching.fields import items_of, text_pieces
from core.templates.matching.matcher import Match, Placement
from core.templates.matching.rules import Rule
from core.templates.syntax.ast import TemplateLine
from core.templates.syntax.printer import print_hint, print_line


class LineExplanation(Struct, frozen=True):
    line: int  # its number
    text: str  # the line as written
    subject: str  # its fields, or else its tag
    matched: bool
    points: int
    most_points: int
    reason: str
    nodes: tuple[int, ...]


def explain(match: Match) -> list[LineExplanation]:
    """One for each line, in the order of the text."""
    return [each for rule in match.rules for each in _explain(rule, match, 0)]


def _explain(rule: Rule, match: Match, step: int) -> Iterator[LineExplanation]:
    placed = [each for each in match.placements if each.rule is rule]
    most = rule.most_points + rule.scoring.bonus(step)
    good = [each for each in placed if each.delivers]
    yield LineExplanation(
        line=rule.line.number,
        text=print_line(rule.line),
        subject=", ".join(rule.names) or rule.line.tag,
        matched=bool(good),
        points=max((each.own for each in placed), default=0),
        most_points=most,
        reason=_how(good or placed, most) if placed else _why_not(rule, match),
        nodes=tuple(each.node.id for each in good),
    )
    for child in rule.children:
        yield from _explain(child, match, step + 1)


def _how(placed: list[Placement], most: int) -> str:
    first = placed[0]
    rule, node, fit = first.rule, first.node, first.fit
    assert fit
    values = [item for each in placed for value in each.values.values() for item in items_of(value)]
    where = f"{len(placed)} × {_name(node)}" if len(placed) > 1 else _name(node)
    notes = _shortcomings(rule, node)
    if not (notes or fit.anchored) and first.own < most:
        notes.append("wrapped or moved")
    found = f"{', '.join(map(_quote, values[:3]))} from {where}" if values else f"on {where}"
    return found + (f"; {'; '.join(notes)}" if notes else "")


def _why_not(rule: Rule, match: Match) -> str:
    nodes, stop = rule.elements.nodes, max((p.node.end for p in match.top), default=0)
    near = between(rule.candidates, match.root.id, max(stop, match.root.end))
    fits = {i: fit for i in near if (fit := rule.fit(i))}
    if not fits:
        return f"the record has no {print_line(TemplateLine(rule.line.tag, rule.line.hints))}"
    best = nodes[max(fits, key=lambda i: fits[i].points)]
    if notes := _shortcomings(rule, best):
        return f"the nearest is {_name(best)}, but {'; '.join(notes)}"
    if rival := next((each for each in match.placements if each.node is best), None):
        return f"{_name(best)} went to line {rival.rule.line.number}"
    return f"{_name(best)} is out of order, too deep, or something else in other records"


def _shortcomings(rule: Rule, node: Node) -> list[str]:
    line, page_text, fit = rule.line, rule.elements.page_text, rule.fit(node.id)
    assert fit
    notes = [f"the hint {print_hint(hint)} fails" for hint in line.hints if hint not in fit.held]
    if line.tag not in (node.tag, "*", "::text"):
        notes.append(f"the tag is not {line.tag}")
    if line.text and line.text.name not in fit.values:
        if text := " ".join(text_pieces(node, line, page_text)):
            kind = ":".join(filter(None, [line.text.type, line.text.argument]))
            notes.append(f"{_quote(text)} fails the type {kind}")
        elif page_text.text(node):
            notes.append('its text is in its children (add "whole")')
        elif page_text.text(node, hidden=True):
            notes.append('its text is hidden (add "hidden")')
        else:
            notes.append("it has no text")
    lacking = (f for f in line.attributes if f.name in rule.names and f.name not in fit.values)
    return notes + [f"it has no {field.attribute}" for field in lacking]


def _name(node: Node) -> str:
    return "text" if node.tag == TEXT else ".".join([node.tag, *classes(node)[:2]])


def _quote(text: str) -> str:
    if len(text) > 36:  # of an address, the end says most
        text = f"…{text[-24:]}" if "://" in text[:9] else f"{text[:35]}…"
    return f"“{text}”"
