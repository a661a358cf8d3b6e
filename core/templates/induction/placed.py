"""A template as it sits on a page, and what it becomes with other records or one more line."""

from collections import Counter

from msgspec.structs import replace

from core.errors import PagelensError
from core.page.snapshot import Node
from core.table.table import Record, Table
from core.templates.apply import apply_template
from core.templates.evidence.model import TemplateSource
from core.templates.induction.accessors import (
    Accessor,
    accessor_at,
    read_alike,
)
from core.templates.induction.first_line import root_line, without_extra_records
from core.templates.induction.insert_field import FieldInserter
from core.templates.induction.lines import margin_line
from core.templates.induction.refining import count_errors, refine
from core.templates.induction.targets import Target, targets_for
from core.templates.matching.elements import elements_of
from core.templates.matching.fields import Functions, items_of
from core.templates.matching.search import Search
from core.templates.matching.tabulate import record_of
from core.templates.syntax.ast import Template, walk
from core.templates.syntax.editing import drop_requirements, with_line
from core.templates.syntax.parser import parse
from core.templates.syntax.printer import print_template
from core.text.page_text import PageText


class PlacedTemplate:
    def __init__(self, source: TemplateSource, page_text: PageText, functions: Functions) -> None:
        self.source, self.page_text, self.functions = source, page_text, functions
        self.template, self.elements = source.parsed, elements_of(page_text)
        self.table = apply_template(source, page_text, functions=functions).table
        # Unlike the table's, these include the records that fill no field.
        matches = self.search(self.template).everywhere(True) if source.records == "all" else []
        self.roots, self.records = [each.root for each in matches], list(map(record_of, matches))

    def with_record(self, node: Node) -> Template:
        tags = {root.tag for root in self.roots}
        around = [
            each
            for each in (node, *self.page_text.page.ancestors(node))
            if each.tag in tags and not any(each.contains(root.id) for root in self.roots)
        ]
        lenient = self.search(drop_requirements(self.template))
        if not (filled := [match for match in lenient.at_roots(around) if match.filled]):
            raise PagelensError("That is outside the records, and does not look like one of them.")
        return self.with_roots([*self.roots, max(filled, key=lambda match: match.score).root])

    def with_roots(self, roots: list[Node]) -> Template:
        first, *others = drop_requirements(self.template).lines
        opening = root_line(roots, self.elements)
        lines = replace(first, tag=opening.tag, hints=opening.hints), *others
        return without_extra_records(replace(self.template, lines=lines), roots, self.search)

    def with_line(self, template: Template, name: str, node: Node) -> Template:
        line = margin_line(accessor_at(node, name, self.page_text), self.page_text)
        return replace(template, lines=(*template.lines, line))

    def with_attribute(self, accessor: Accessor) -> Template:
        """For one record: on the line that has the element already, or else on one of its own."""
        template, (line, node) = self.template, accessor
        filled = (each for match in self.search(template).best() for each in match.filled)
        if own := next((each.rule.line for each in filled if each.node is node), None):
            return with_line(
                template, own, replace(own, attributes=own.attributes + line.attributes)
            )
        return replace(template, lines=(*template.lines, margin_line(accessor, self.page_text)))

    def with_field(self, template: Template, name: str, wanted: list[Record]) -> Template:
        """The template with lines for one more field, leaving its other lines as they are."""
        template = parse(print_template(template))  # numbers its lines
        matches = self.search(drop_requirements(template)).at_roots(self.roots, pinned=True)
        targets = [self._keep_type(each, name) for each in targets_for(name, wanted, self.elements)]
        inserter = FieldInserter(template, matches, targets, self.elements)

        def trial(attempt: Template) -> Counter[str]:
            found = self.search(attempt).at_roots(self.roots, pinned=True)
            return count_errors(wanted, map(record_of, found), [*template.names, name])

        def best(some: list[Target]) -> Template:
            return min(inserter.templates(some), key=lambda attempt: trial(attempt).total())

        return best(refine(targets, inserter.scopes, self.elements, lambda some: trial(best(some))))

    def _keep_type(self, target: Target, name: str) -> Target:
        """A corrected field keeps its type, if its new values pass."""
        for old in walk(self.template.lines):
            if old.text and old.text.name == name and old.text.type != "func" and target.line.text:
                typed = replace(target.line, text=old.text, required=old.required)
                if read_alike(typed, target.line, target.all_nodes, self.page_text):
                    return Target(typed, target.nodes)
        return target

    def count_filled(
        self, template: Template, name: str, wanted: list[Record] | None = None
    ) -> int:
        """The records that get a value or, given some, one of the wanted values."""
        found = (record_of(match).values.get(name) for match in self.search(template).everywhere())
        right = {(*items_of(record.values.get(name)),) for record in wanted or ()}
        return sum(not wanted or (*items_of(value),) in right for value in found if value)

    def miscounts(self, template: Template, lists: list[Table]) -> bool:
        """Whether it loses records, or makes new ones of such things as remarks."""
        counts = [len(table.records) for table in (self.table, *lists)]
        return not counts[0] <= len(self.search(template).everywhere()) <= max(counts)

    def search(self, template: Template) -> Search:
        return Search(template, self.page_text, self.functions)
