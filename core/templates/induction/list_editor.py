"""Teaching a list's template by pointing: adding fields, and correcting fields and records."""

from collections import Counter
from collections.abc import Sequence

from msgspec.structs import replace

from core.errors import PagelensError
from core.page.snapshot import Node, Snapshot
from core.structures.columns.cells import trimmed
from core.table.table import Record, Table, Value
from core.templates.induction.counterparts import contains_node, find_counterparts
from core.templates.induction.targets import Target, read_values, targets_for
from core.templates.induction.insert_field import FieldInserter
from core.templates.induction.refining import count_errors, refine
from core.templates.induction.tables import owner, root_line, without_extra_records
from core.templates.matching.elements import elements_of
from core.templates.matching.fields import Functions, items_of
from core.templates.matching.search import Search
from core.templates.matching.tabulate import record_of
from core.templates.syntax.ast import (
    ANY_TAG,
    AttributeField,
    Template,
    TemplateLine,
    TextField,
    walk,
)
from core.templates.syntax.editing import drop_requirements, without_field
from core.templates.syntax.parser import parse
from core.templates.syntax.printer import print_template
from core.text.page_text import PageText

Targets = dict[int, list[Node]]  # by the index of the record


def value_at(node: Node, name: str, page_text: PageText) -> tuple[TemplateLine, Node]:
    """How to read what a person means by pointing at an element, and from which element."""
    page = page_text.page
    node = node if node.is_element else page.nodes[node.parent]
    whole = TemplateLine(ANY_TAG, text=TextField(name), whole=True)
    own = replace(whole, whole=False)
    text, own_text = page_text.text(node), read_values(own, node, page_text)
    rest = text.removesuffix(str(own_text[0])) if own_text else ""
    if rest.rstrip().endswith((":", "：")):
        return own, node  # the rest is its label
    if text:
        return whole, node
    for attribute in ("src", "href", "title", "aria-label"):
        line = TemplateLine(ANY_TAG, attributes=(AttributeField(name, attribute),))
        for inner in page.subtree(node):
            if inner.is_element and read_values(line, inner, page_text):
                return line, inner
    raise PagelensError("That element has no text, picture or link. Point at a value.")


def with_field(
    records: list[Record],
    name: str,
    node: Node,
    page_text: PageText,
    detected: Sequence[Table] = (),
) -> list[Record]:
    """The records, each with its value for the field that was pointed at in one of them.

    A detected column that has the value knows its fellows best.
    """
    for table in detected:
        if column := column_at(node, table, page_text):
            return with_column(records, name, table, column, page_text.page)
    how, node = value_at(node, name, page_text)
    return _filled(
        records, name, how, find_counterparts(node, records, elements_of(page_text)), page_text
    )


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


def with_column(
    records: list[Record], name: str, table: Table, column: str, page: Snapshot
) -> list[Record]:
    """The records, with the values of another table's column that lie inside them."""
    homes = {node: index for index, record in enumerate(records) for node in record.nodes}
    records = list(records)
    for theirs in table.records:
        for source in theirs.sources.get(column, ())[:1]:
            if (index := homes.get(owner(page.nodes[source], homes, page))) is not None:
                records[index] = _with(
                    records[index], name, theirs.values.get(column), theirs.sources[column]
                )
    return records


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
        inside = (
            i for i, each in enumerate(self.records) if contains_node(each, node, self.elements)
        )
        return next(inside, None)

    def add_field(self, name: str, node: Node, detected: Sequence[Table] = ()) -> Template:
        wanted = with_field(self.records, name, node, self.page_text, detected)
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
            wanted = [
                _with(r, name, None, ()) if i in alike else r for i, r in enumerate(self.records)
            ]
        else:
            how, node = self._accessor_for(name, node)
            found = find_counterparts(node, self.records, self.elements)
            erring = {i: found[i] for i in found if i in alike or not now[i]}
            wanted = _filled(self.records, name, how, erring, self.page_text)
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

    def _accessor_for(self, name: str, node: Node) -> tuple[TemplateLine, Node]:
        """A field that is an attribute stays that attribute, as a link does."""
        fields = [
            f for line in walk(self.template.lines) for f in line.attributes if f.name == name
        ]
        line, page = TemplateLine(ANY_TAG, attributes=tuple(fields[:1])), self.page_text.page
        near = (*page.subtree(node), *page.ancestors(node))
        for each in near if fields else ():
            if self.record_at(each) is not None and read_values(line, each, self.page_text):
                return line, each
        return value_at(node, name, self.page_text)

    def _insert_field(self, template: Template, name: str, wanted: list[Record]) -> Template:
        """The template with lines for one more field, leaving its other lines as they are."""
        template = parse(print_template(template))  # numbers its lines
        roots = [match.root for match in self.matches]
        matches = self._search(drop_requirements(template)).at_roots(roots, True)
        targets = [
            self._keep_type(target, name) for target in targets_for(name, wanted, self.elements)
        ]
        inserter, names = (
            FieldInserter(template, matches, targets, self.elements),
            [*template.names, name],
        )

        def trial(attempt: Template) -> Counter[str]:
            found = self._search(attempt).at_roots(roots, pinned=True)
            return count_errors(wanted, [record_of(match) for match in found], names)

        def best(targets: list[Target]) -> Template:
            return min(inserter.templates(targets), key=lambda attempt: trial(attempt).total())

        return best(
            refine(targets, inserter.scopes, self.elements, lambda targets: trial(best(targets)))
        )

    def _keep_type(self, target: Target, name: str) -> Target:
        """A corrected field keeps its type, if its new values pass."""
        for old in walk(self.template.lines):
            if old.text and old.text.name == name and old.text.type != "func" and target.line.text:
                line = replace(target.line, text=old.text, required=old.required)
                if all(
                    read_values(line, n, self.page_text)
                    == read_values(target.line, n, self.page_text)
                    for n in target.nodes
                ):
                    return Target(line, target.by_record)
        return target


def _filled(
    records: list[Record], name: str, how: TemplateLine, found: Targets, page_text: PageText
) -> list[Record]:
    records = list(records)
    for index, nodes in found.items():
        read = {
            n.id: v for n in nodes for v in read_values(how, n, page_text) if isinstance(v, str)
        }
        if read:
            records[index] = _with(records[index], name, list(read.values()), tuple(read))
    return records


def _with(record: Record, name: str, value: Value, sources: tuple[int, ...]) -> Record:
    return Record(record.nodes, record.values | {name: value}, record.sources | {name: sources})
