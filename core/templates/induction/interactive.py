"""What a click on the page does to a template: it adds or corrects a field, or a record."""

from collections.abc import Callable
from functools import partial
from itertools import islice

from msgspec.structs import replace

from core.errors import PagelensError
from core.page.snapshot import Node
from core.structures.detect import Structure
from core.table.table import Column, Record, Table, Value
from core.table.transforms import unused_name
from core.templates.evidence.model import TemplateSource
from core.templates.induction.accessors import (
    Accessor,
    accessor_at,
    companions_at,
    control_at,
    read_values,
)
from core.templates.induction.counterparts import (
    column_at,
    column_with,
    columns_from,
    copy_column,
    fill_counterparts,
    record_at,
)
from core.templates.induction.names import name_for
from core.templates.induction.narrowing import template_within
from core.templates.induction.placed import PlacedTemplate
from core.templates.matching.context import DEPTH, PARENT, Context
from core.templates.matching.elements import Elements
from core.templates.syntax.ast import AttributeField, Template, attribute_line, walk
from core.templates.syntax.editing import without_field
from core.templates.syntax.printer import print_template

Edit = tuple[TemplateSource, str]  # and what has been done, in words
_Fill = Callable[[list[Record]], list[Record]]  # gives the records their values of a new field


class ClickEditor(PlacedTemplate):
    """Each click gives a better template, and says what it did."""

    def add(self, node: Node, structures: list[Structure]) -> Edit:
        """A new field, with its address if it is a link; or a record that was missed.

        A text stands for the detected value that it is part of, or else for its element.
        """
        lists, piece = [each.table for each in structures if each.main], node
        node = node if node.is_element else self.elements.nodes[node.parent]
        if detected := self._add_detected(piece, node, lists) or self._add_tree_fields(node):
            return detected
        known = column_at(node, self.table, self.page_text)
        name = known or name_for(node, self.page_text, self.template.names, lists)
        fill = partial(self._fill, name=name, node=node, lists=lists)
        source, message = (self.source, "") if known else self._add_value(name, node, lists, fill)
        for accessor in companions_at(node, name, self.page_text):
            if name in source.parsed.names:
                editor = ClickEditor(source, self.page_text, self.functions)
                source, more = editor._add_companion(accessor, lists)
                message = f"{message} {more}".strip()
        if not message:
            raise PagelensError(f"That is “{known}” already.")
        return source, message

    def correct(self, name: str, node: Node) -> Edit:
        """The field is that element, here and in the records that err in the same way.

        Pointing at the value that a list's field has now says that it should have none.
        """
        rest = without_field(self.template, name, keep_first=self.source.records == "all")
        if self.source.records == "one":
            return self._edit(self.with_line(rest, name, node), f"Corrected “{name}”.")
        index, now = self._index_at(node), [each.sources.get(name, ()) for each in self.records]
        kinds = [{self.elements.kind(self.elements.nodes[i]) for i in ids} for ids in now]
        erring = [kind in (set(), kinds[index]) for kind in kinds]
        if node.id not in now[index]:
            fixed = fill_counterparts(self.records, self._accessor_for(name, node), self.elements)
        elif all(erring):
            raise PagelensError(f"That is “{name}” now. Point at the value that it should be.")
        else:
            fixed = [record.with_value(name, None) for record in self.records]
        wanted = [fixed[at] if errs else self.records[at] for at, errs in enumerate(erring)]
        return self._edit(self.with_field(rest, name, wanted), f"Corrected “{name}”.")

    def leave_out(self, node: Node) -> Edit:
        """A record, and any others of its kind."""
        index, pairs = self._index_at(node), zip(self.roots, self.records, strict=True)
        kinds = [(self.elements.kind(root), record.values.keys()) for root, record in pairs]
        kept = [root for at, root in enumerate(self.roots) if kinds[at] != kinds[index]]
        template = self.with_roots(kept) if kept else self.template
        if any(match.root is self.roots[index] for match in self.search(template).everywhere()):
            raise PagelensError("Nothing tells that record from the others.")
        return self._edit(template, "Left out that record and its like.")

    def _add_detected(self, piece: Node, node: Node, lists: list[Table]) -> Edit | None:
        """Values that are not one element of a record: parts, wholes, headings and remarks."""
        if not lists or self.source.records != "all":
            return None
        table, elements = lists[0], self.elements
        is_inside = record_at(node, table.records, elements) is not None
        if is_inside and piece is node and self.page_text.text(node):
            return None
        around = () if is_inside else elements.page.ancestors(piece)
        columns, record = columns_from([piece, *around], table)
        if not record or (is_inside and columns == [column_at(node, table, self.page_text)]):
            return None
        columns += [
            name for name in _list_companions(piece, record, elements) if name not in columns
        ]
        known = [_values_of(self.table, name) for name in self.template.names]
        editor, root, messages = self, elements.nodes[record.nodes[0]], []
        for column in (each for each in columns if _values_of(table, each) not in known):
            name = unused_name(column, set(editor.template.names))
            fill = partial(copy_column, name=name, table=table, column=column, elements=elements)
            source, message = editor._add_value(name, root, lists, fill)
            editor = ClickEditor(source, self.page_text, self.functions)
            messages.append(message)
        if not (messages or is_inside):
            raise PagelensError(f"That is “{columns[0]}” already.")
        return (editor.source, " ".join(messages)) if messages else None

    def _add_tree_fields(self, node: Node) -> Edit | None:
        """In a thread or a tree, a record itself or its blank indent stands for its place."""
        records, page_text = self.table.records, self.page_text
        if (at := record_at(node, records, self.elements)) is None:
            return None
        first, *others = self.template.lines
        is_value = page_text.text(node) or node.tag == "img" or control_at(node, page_text)
        is_known = any(field.attribute == DEPTH for field in first.attributes)
        if is_known or (is_value and (node.id not in records[at].nodes or not node.children[1:])):
            return None
        if not any(map(int, map(str, Context(page_text, records).read(DEPTH) or ()))):
            return None
        taken = set(self.template.names)
        fields = [AttributeField(unused_name("depth", taken), DEPTH)]
        keys = [name for name in self.template.names if name.isidentifier()]
        fields += [AttributeField(unused_name("parent", taken), PARENT + key) for key in keys[:1]]
        lines = replace(first, attributes=(*first.attributes, *fields)), *others
        added = " and ".join(f"“{field.name}”" for field in fields)
        return self._edit(replace(self.template, lines=lines), f"Added {added}.")

    def _add_companion(self, accessor: Accessor, lists: list[Table]) -> Edit:
        """With no message if the template has it already, or cannot read it."""
        line, node = accessor
        value, is_list = (
            str(read_values(*accessor, self.page_text)[0]),
            self.source.records == "all",
        )
        is_outside = is_list and record_at(node, self.records, self.elements) is None
        if is_outside or column_with(value, node, self.table):
            return self.source, ""
        detected = [(t, column) for t in lists if (column := column_with(value, node, t))]
        is_main_link = [column for _, column in detected] == ["url"]
        name = unused_name("url" if is_main_link else line.names[0], set(self.template.names))
        accessor = attribute_line(name, line.attributes[0].attribute), node
        if not is_list:
            return self._edit(self.with_attribute(accessor), f"Added “{name}”.")
        if detected:
            wanted = copy_column(self.records, name, *detected[0], self.elements)
        else:
            wanted = fill_counterparts(self.records, accessor, self.elements)
        template = self.with_field(self.template, name, wanted)
        is_read = self.count_filled(template, name, wanted) > 0
        return self._edit(template, f"Added “{name}”.") if is_read else (self.source, "")

    def _add_value(self, name: str, node: Node, lists: list[Table], fill: _Fill) -> Edit:
        added = f"Added “{name}” to all records."
        if self.source.records == "all":
            anew = self._write_anew(name, node, lists, fill)
            if record_at(node, self.records, self.elements) is not None:
                wanted = fill(self.records)
                kept = self.with_field(self.template, name, wanted)
                is_worse = anew and self.miscounts(kept, lists) > self.miscounts(anew, lists)
                least = self.count_filled(anew, name) if anew else 0
                if 2 * self.count_filled(kept, name, wanted) > least and not is_worse:
                    return self._edit(kept, added)
                if not anew:
                    raise PagelensError("No line reads that. Point at what holds it.")
            if anew:
                return self._edit(anew, added)
            if self.template.lines:
                return self._edit(self.with_record(node), "Added that record and its like.")
        source, message = self._edit(self.with_line(self.template, name, node), f"Added “{name}”.")
        return replace(source, records="one"), message

    def _write_anew(
        self, name: str, node: Node, lists: list[Table], fill: _Fill
    ) -> Template | None:
        """From a detected list: the first template, or one whose records were parts of its own."""
        records = [Record(record.nodes, {}, {}) for table in lists for record in table.records]
        if (at := record_at(node, records, self.elements)) is None:
            return None
        home = records[at].nodes
        starts = (self.elements.owner(record.nodes[0], home) for record in self.table.records)
        if self.template.lines and not any(start in home for start in starts):
            return None
        for known in self.template.names:
            records = copy_column(records, known, self.table, known, self.elements)
        columns = [Column(each) for each in (*self.template.names, name)]
        anew = template_within(self.page_text, Table(columns, fill(records)), lists[0])
        return replace(anew, options=replace(anew.options, rest=self.template.options.rest))

    def _fill(
        self, records: list[Record], name: str, node: Node, lists: list[Table]
    ) -> list[Record]:
        """A detected column that has the value knows its counterparts best."""
        for table in lists:
            if column := column_at(node, table, self.page_text):
                return copy_column(records, name, table, column, self.elements)
        return fill_counterparts(records, accessor_at(node, name, self.page_text), self.elements)

    def _accessor_for(self, name: str, node: Node) -> Accessor:
        """A field that is an attribute stays that attribute, as a link does."""
        page, lines = self.page_text.page, walk(self.template.lines)
        for line in (attribute_line(name, a) for each in lines if (a := each.attribute_of(name))):
            for near in (*page.subtree(node), *page.ancestors(node)):
                is_inside = record_at(near, self.records, self.elements) is not None
                if is_inside and read_values(line, near, self.page_text):
                    return line, near
        return accessor_at(node, name, self.page_text)

    def _index_at(self, node: Node) -> int:
        if (index := record_at(node, self.records, self.elements)) is None:
            raise PagelensError("That is outside the records. Point inside one of them.")
        return index

    def _edit(self, template: Template, message: str) -> Edit:
        return replace(self.source, template=print_template(template)), message


def _values_of(table: Table, name: str) -> list[Value]:
    return [value for record in table.records if (value := record.values.get(name))]


def _list_companions(piece: Node, record: Record, elements: Elements) -> list[str]:
    """The columns that are read from an element right around a text, such as its link."""
    around = {node.id for node in islice(elements.page.ancestors(piece), 2)} - set(record.nodes)
    return [name for name, ids in record.sources.items() if len(ids) == 1 and ids[0] in around]
