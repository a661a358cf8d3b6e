"""Adding one field's lines to a template that is already there."""

from collections.abc import Iterator

from msgspec.structs import replace

from core.templates.induction.line_builder import LineBuilder
from core.templates.induction.targets import NodesByRecord, Target, group_nodes, join_targets
from core.templates.matching.elements import Elements
from core.templates.matching.matcher import Match
from core.templates.syntax.ast import Template, TemplateLine, walk
from core.templates.syntax.editing import with_line

_HOW_IT_READS = ("text", "attributes", "whole", "trim")


class FieldInserter:
    """The new lines go under the deepest line whose elements hold all of the field's."""

    def __init__(
        self, template: Template, matches: list[Match], targets: list[Target], elements: Elements
    ) -> None:
        self.template, self.elements = template, elements
        placed = ((at, each) for at, match in enumerate(matches) for each in match.placements)
        nodes = group_nodes((each.rule.line.number, at, each.node) for at, each in placed)
        self.existing = {line: Target(line, nodes[line.number]) for line in walk(template.lines)}
        listed = {each for line in self.existing if line.repeated for each in walk((line,))}
        hosts = [
            host
            for line, host in self.existing.items()
            if line not in listed and all(host.contains(target) for target in targets)
        ]
        self.host = hosts[-1] if hosts else self.existing[template.lines[0]]
        self.scopes: NodesByRecord = {
            index: tuple(elements.nodes[i] for i in nodes[0].children)
            for index, nodes in self.host.nodes.items()
            if nodes[0].children
        }
        self._builder = LineBuilder(self.scopes, elements)

    def templates(self, targets: list[Target]) -> Iterator[Template]:
        """The ways to add the targets, plainest first."""
        for line, target in self.existing.items() if len(targets) == 1 else ():
            if both := join_targets(target, targets[0], self.elements.page_text):
                read = {name: getattr(both.line, name) for name in _HOW_IT_READS}
                yield with_line(self.template, line, replace(line, **read))
        lines = self._builder.lines(targets)
        yield self._insert(lines, self._position(targets))
        free = [replace(line, anywhere=True) for line in lines]
        yield self._insert(free, len(self.host.line.children))

    def _position(self, targets: list[Target]) -> int:
        """After the last of the host's lines that comes before the field on the page."""
        lines = (self.existing[line] for line in self.host.line.children)
        earlier = (at for at, line in enumerate(lines, 1) if any(map(line.precedes, targets)))
        return max(earlier, default=0)

    def _insert(self, lines: list[TemplateLine], at: int) -> Template:
        host = self.host.line
        children = (*host.children[:at], *lines, *host.children[at:])
        return with_line(self.template, host, replace(host, children=children))
