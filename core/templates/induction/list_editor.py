"""Editing a list's template by pointing: adding fields, and correcting fields and records."""

from collections import Counter
from collections.abc import Sequence

from msgspec.structs import replace

from core.errors import PagelensError
from core.page.snapshot import Node
from core.structures.columns.cells import trimmed
from core.table.table import Record, Table
from core.templates.induction.accessors import Accessor, accessor_at, read_alike, read_values
from core.templates.induction.counterparts import copy_column, fill_counterparts, record_at
from core.templates.induction.insert_field import FieldInserter
from core.templates.induction.refining import count_errors, refine
from core.templates.induction.tables import root_line, without_extra_records
from core.templates.induction.targets import Target, targets_for
from core.templates.matching.elements import elements_of
from core.templates.matching.fields import Functions, items_of
from core.templates.matching.search import Search
from core.templates.matching.tabulate import record_of
from core.templates.syntax.ast import Template, attribute_line, walk
from core.templates.syntax.editing import drop_requirements, without_field
from core.templates.syntax.parser import parse
from core.templates.syntax.printer import print_template
from core.text.page_text import PageText


def fill_field(
    records: list[Record], name: str, node: Node, page_text: PageText, detected: Sequence[Table]
) -> list[Record]:
    """The records, each with its value for the field that was pointed at in one of them.

    A detected column that has the value knows its counterparts best.
    """
    for table in detected:
        if column := column_at(node, table, page_text):
            return copy_column(records, name, table, column, elements_of(page_text))
    return fill_counterparts(records, accessor_at(node, name, page_text), elements_of(page_text))


def column_at(node: Node, table: Table, page_text: PageText) -> str:
    """The column that has this element's text or picture, or ""."""
    text = trimmed(page_text.text(node))
    found = (
        name
        for record in table.records
        for name, sources in record.sources.items()
        if any(map(node.contains, sources))
        if node.tag == "img" or text in map(trimmed, items_of(record.values.get(name)))
    )
    return next(found, "")


class ListEditor:
    """A template as it sits on a page. Each method gives a better template."""

    def __init__(
        self, template: Template, page_text: PageText, functions: Functions | None = None
    ) -> None:
        self.template, self.page_text, self.functions = template, page_text, functions
        self.elements = elements_of(page_text)
        self.matches = self._search(template).everywhere(empty_too=True)
        self.records = [record_of(match) for match in self.matches]

    def record_at(self, node: Node) -> int | None:
        return record_at(node, self.records, self.elements)

    def add_field(self, name: str, node: Node, detected: Sequence[Table] = ()) -> Template:
        wanted = fill_field(self.records, name, node, self.page_text, detected)
        return self._insert_field(self.template, name, wanted)

    def correct_field(self, name: str, node: Node) -> Template:
        """The field is that element, here and in the records that err in the same way.

        Pointing at the value that the field has now says that it should have none.
        """
        index, nodes = self.record_at(node), self.elements.nodes
        assert index is not None
        now = {i: each.sources.get(name, ()) for i, each in enumerate(self.records)}
        kinds = {i: {self.elements.kind(nodes[n]) for n in ids} for i, ids in now.items()}
        alike = [i for i in now if kinds[i] == kinds[index]]
        if node.id in now[index]:
            if all(kinds[i] == kinds[index] for i in now if kinds[i]):
                raise PagelensError(f"That is “{name}” now. Point at the value that it should be.")
            fixed = [record.with_value(name, None) for record in self.records]
        else:
            fixed = fill_counterparts(self.records, self._accessor_for(name, node), self.elements)
        wanted = [fixed[i] if i in alike or not now[i] else self.records[i] for i in now]
        return self._insert_field(without_field(self.template, name), name, wanted)

    def add_record(self, node: Node) -> Template:
        """Make the thing that was pointed at a record too."""
        roots = [match.root for match in self.matches]
        tags = {root.tag for root in roots}
        around = [
            each
            for each in (node, *self.page_text.page.ancestors(node))
            if each.tag in tags and not any(each.contains(root.id) for root in roots)
        ]
        lenient = self._search(drop_requirements(self.template))
        filled = [match for match in lenient.at_roots(around) if match.filled]
        if not filled:
            raise PagelensError("That is outside the records, and does not look like one of them.")
        return self._with_roots([*roots, max(filled, key=lambda match: match.score).root])

    def drop_record(self, index: int) -> Template:
        """Leave out a record, and any others of its kind."""
        roots, kind = [match.root for match in self.matches], self.elements.kind
        odd = kind(roots[index]), self.records[index].values.keys()
        kept = [
            root
            for root, record in zip(roots, self.records, strict=True)
            if (kind(root), record.values.keys()) != odd
        ]
        template = self._with_roots(kept) if kept else self.template
        if any(match.root is roots[index] for match in self._search(template).everywhere()):
            raise PagelensError("Nothing tells that record from the others.")
        return template

    def _search(self, template: Template) -> Search:
        return Search(template, self.page_text, self.functions)

    def _with_roots(self, roots: list[Node]) -> Template:
        first, *others = drop_requirements(self.template).lines
        opening = root_line(roots, self.elements)
        lines = replace(first, tag=opening.tag, hints=opening.hints), *others
        return without_extra_records(replace(self.template, lines=lines), roots, self._search)

    def _accessor_for(self, name: str, node: Node) -> Accessor:
        """A field that is an attribute stays that attribute, as a link does."""
        page = self.page_text.page
        for attribute in filter(
            None, (each.attribute_of(name) for each in walk(self.template.lines))
        ):
            line = attribute_line(name, attribute)
            for near in (*page.subtree(node), *page.ancestors(node)):
                if self.record_at(near) is not None and read_values(line, near, self.page_text):
                    return line, near
        return accessor_at(node, name, self.page_text)

    def _insert_field(self, template: Template, name: str, wanted: list[Record]) -> Template:
        """The template with lines for one more field, leaving its other lines as they are."""
        template = parse(print_template(template))  # numbers its lines
        roots = [match.root for match in self.matches]
        matches = self._search(drop_requirements(template)).at_roots(roots, pinned=True)
        targets = [self._keep_type(each, name) for each in targets_for(name, wanted, self.elements)]
        inserter = FieldInserter(template, matches, targets, self.elements)

        def trial(attempt: Template) -> Counter[str]:
            found = self._search(attempt).at_roots(roots, pinned=True)
            return count_errors(wanted, map(record_of, found), [*template.names, name])

        def best(some: list[Target]) -> Template:
            return min(inserter.templates(some), key=lambda attempt: trial(attempt).total())

        return best(refine(targets, inserter.scopes, self.elements, lambda some: trial(best(some))))

    def _keep_type(self, target: Target, name: str) -> Target:
        """A corrected field keeps its type, if its new values pass."""
        for old in walk(self.template.lines):
            if old.text and old.text.name == name and old.text.type != "func" and target.line.text:
                typed = replace(target.line, text=old.text, required=old.required)
                if read_alike(typed, target.line, target.nodes, self.page_text):
                    return Target(typed, target.by_record)
        return target
