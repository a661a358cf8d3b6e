"""Adding one field's lines to a template that is already there."""

from collections import defaultdict
from collections.abc import Iterator

from msgspec.structs import replace

from core.templates.induction.line_builder import Outline
from core.templates.induction.targets import Places, Step, joined
from core.templates.matching.elements import Elements
from core.templates.matching.matcher import Match
from core.templates.syntax.ast import Template, TemplateLine, walk
from core.templates.syntax.editing import with_line


class Graft:
    """The new lines go under the deepest line whose elements hold all of the field's."""

    def __init__(
        self, template: Template, matches: list[Match], steps: list[Step], elements: Elements
    ) -> None:
        self.template, self.elements = template, elements
        places: dict[int, Places] = defaultdict(dict)
        for index, match in enumerate(matches):
            for each in match.placements:
                known = places[each.rule.line.number]
                known[index] = (*known.get(index, ()), each.node)
        self.existing = {line: Step(line, places[line.number]) for line in walk(template.lines)}
        listed = {each for line in self.existing if line.repeated for each in walk((line,))}
        hosts = [
            host
            for line, host in self.existing.items()
            if line not in listed and all(host.contains(step) for step in steps)
        ]
        self.host = hosts[-1] if hosts else self.existing[template.lines[0]]
        self.scopes: Places = {
            index: tuple(elements.nodes[i] for i in nodes[0].children)
            for index, nodes in self.host.places.items()
            if nodes[0].children
        }
        self._outline = Outline(self.scopes, elements)

    def templates(self, steps: list[Step]) -> Iterator[Template]:
        """The ways to add the steps, plainest first."""
        for line, step in self.existing.items() if len(steps) == 1 else ():
            if both := joined(step, steps[0], self.elements.page_text):
                new = both.line
                fields = replace(
                    line, text=new.text, attributes=new.attributes, whole=new.whole, trim=new.trim
                )
                yield with_line(self.template, line, fields)
        lines = self._outline.lines(steps)
        yield self._inserting(lines, self._position(steps))
        free = tuple(replace(line, anywhere=True) for line in lines)
        yield self._inserting(free, len(self.host.line.children))

    def _position(self, steps: list[Step]) -> int:
        """After the last of the host's lines that comes before the field on the page."""
        position = 0
        for at, line in enumerate(self.host.line.children, 1):
            theirs = self.existing[line].places
            if any(
                theirs[index][0].id < nodes[0].id
                for step in steps
                for index, nodes in step.places.items()
                if index in theirs
            ):
                position = at
        return position

    def _inserting(self, lines: tuple[TemplateLine, ...], at: int) -> Template:
        host = self.host.line
        children = (*host.children[:at], *lines, *host.children[at:])
        return with_line(self.template, host, replace(host, children=children))
