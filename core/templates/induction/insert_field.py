"""Adding one field's lines to a template that is already there."""

from collections import defaultdict
from collections.abc import Iterator

from msgspec.structs import replace

from core.templates.induction.line_builder import LineBuilder
from core.templates.induction.targets import NodesByRecord, Target, join_targets
from core.templates.matching.elements import Elements
from core.templates.matching.matcher import Match
from core.templates.syntax.ast import Template, TemplateLine, walk
from core.templates.syntax.editing import with_line


class FieldInserter:
    """The new lines go under the deepest line whose elements hold all of the field's."""

    def __init__(
        self, template: Template, matches: list[Match], targets: list[Target], elements: Elements
    ) -> None:
        self.template, self.elements = template, elements
        by_record: dict[int, NodesByRecord] = defaultdict(dict)
        for index, match in enumerate(matches):
            for each in match.placements:
                known = by_record[each.rule.line.number]
                known[index] = (*known.get(index, ()), each.node)
        self.existing = {
            line: Target(line, by_record[line.number]) for line in walk(template.lines)
        }
        listed = {each for line in self.existing if line.repeated for each in walk((line,))}
        hosts = [
            host
            for line, host in self.existing.items()
            if line not in listed and all(host.contains(target) for target in targets)
        ]
        self.host = hosts[-1] if hosts else self.existing[template.lines[0]]
        self.scopes: NodesByRecord = {
            index: tuple(elements.nodes[i] for i in nodes[0].children)
            for index, nodes in self.host.by_record.items()
            if nodes[0].children
        }
        self._builder = LineBuilder(self.scopes, elements)

    def templates(self, targets: list[Target]) -> Iterator[Template]:
        """The ways to add the targets, plainest first."""
        for line, target in self.existing.items() if len(targets) == 1 else ():
            if both := join_targets(target, targets[0], self.elements.page_text):
                new = both.line
                fields = replace(
                    line, text=new.text, attributes=new.attributes, whole=new.whole, trim=new.trim
                )
                yield with_line(self.template, line, fields)
        lines = self._builder.lines(targets)
        yield self._insert(lines, self._position(targets))
        free = tuple(replace(line, anywhere=True) for line in lines)
        yield self._insert(free, len(self.host.line.children))

    def _position(self, targets: list[Target]) -> int:
        """After the last of the host's lines that comes before the field on the page."""
        position = 0
        for at, line in enumerate(self.host.line.children, 1):
            theirs = self.existing[line].by_record
            if any(
                theirs[index][0].id < nodes[0].id
                for target in targets
                for index, nodes in target.by_record.items()
                if index in theirs
            ):
                position = at
        return position

    def _insert(self, lines: tuple[TemplateLine, ...], at: int) -> Template:
        host = self.host.line
        children = (*host.children[:at], *lines, *host.children[at:])
        return with_line(self.template, host, replace(host, children=children))
