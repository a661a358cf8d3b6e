"""What a click on the page does to a template."""

import re
from collections.abc import Iterable, Sequence

from msgspec.structs import replace

from core.errors import PagelensError
from core.page.snapshot import Node
from core.structures.detect import Structure
from core.table.table import Column, Record, Table
from core.table.transforms import unused_name
from core.table.values import kind_of
from core.templates.apply import apply_template
from core.templates.evidence.model import TemplateSource
from core.templates.induction.accessors import accessor_at
from core.templates.induction.counterparts import copy_column, record_at
from core.templates.induction.hint_selection import label_of, lasting_classes
from core.templates.induction.lines import margin_line
from core.templates.induction.list_editor import ListEditor, column_at, fill_field
from core.templates.induction.tables import template_for
from core.templates.matching.elements import elements_of
from core.templates.matching.fields import Functions
from core.templates.matching.search import Search
from core.templates.matching.tabulate import record_of
from core.templates.syntax.ast import Template
from core.templates.syntax.editing import without_field
from core.templates.syntax.printer import print_template
from core.text.page_text import PageText

Taught = tuple[TemplateSource, str]  # and what has been done, in words


class Teacher:
    def __init__(self, source: TemplateSource, page_text: PageText, functions: Functions) -> None:
        self.source, self.page_text, self.functions = source, page_text, functions
        self.template, self.elements = source.parsed, elements_of(page_text)
        self.table = apply_template(source, page_text, functions=functions).table

    def add(self, node: Node, structures: list[Structure]) -> Taught:
        """A new field; or, outside the records of a list, a record that was missed."""
        if known := column_at(node, self.table, self.page_text):
            raise PagelensError(f"That is “{known}” already.")
        lists = [each.table for each in structures if each.main]
        name = name_for(node, self.page_text, self.template.names, lists)
        added = f"Added “{name}” to all records."
        if self.source.records == "all":
            editor, anew = self._list_editor(), self._from_list(name, node, lists)
            if editor.record_at(node) is not None:
                kept = editor.add_field(name, node, lists)
                if 2 * self._count_filled(kept, name) > (
                    self._count_filled(anew, name) if anew else 0
                ):
                    return self._edit(kept, added)
                if not anew:
                    raise PagelensError("No line reads that. Point at what holds it.")
            if anew:
                return self._edit(anew, added)
            if self.template.lines:
                return self._edit(editor.add_record(node), "Added that record and its like.")
        source, message = self._edit(self._with_line(self.template, name, node), f"Added “{name}”.")
        return replace(source, records="one"), message

    def _from_list(self, name: str, node: Node, lists: list[Table]) -> Template | None:
        """A template written anew: the first, or one whose records were parts of the list's."""
        records = [Record(record.nodes, {}, {}) for table in lists for record in table.records]
        if (at := record_at(node, records, self.elements)) is None:
            return None
        home = records[at].nodes
        starts = (self.elements.owner(record.nodes[0], home) for record in self.table.records)
        if self.template.lines and not any(start in home for start in starts):
            return None
        for known in self.template.names:
            records = copy_column(records, known, self.table, known, self.elements)
        records = fill_field(records, name, node, self.page_text, lists)
        columns = [Column(each) for each in (*self.template.names, name)]
        return template_for(self.page_text, Table(columns, records))

    def correct(self, name: str, node: Node) -> Taught:
        if self.source.records == "one":
            rest = without_field(self.template, name, keep_first=False)
            return self._edit(self._with_line(rest, name, node), f"Corrected “{name}”.")
        editor = self._list_editor()
        self._record_at(node, editor)
        return self._edit(editor.correct_field(name, node), f"Corrected “{name}”.")

    def leave_out(self, node: Node) -> Taught:
        editor = self._list_editor()
        template = editor.drop_record(self._record_at(node, editor))
        return self._edit(template, "Left out that record and its like.")

    def _count_filled(self, template: Template, name: str) -> int:
        matches = Search(template, self.page_text, self.functions).everywhere()
        return sum(name in record_of(match).values for match in matches)

    def _list_editor(self) -> ListEditor:
        return ListEditor(self.template, self.page_text, self.functions)

    def _record_at(self, node: Node, editor: ListEditor) -> int:
        if (index := editor.record_at(node)) is None:
            raise PagelensError("That is outside the records. Point inside one of them.")
        return index

    def _edit(self, template: Template, message: str) -> Taught:
        return replace(self.source, template=print_template(template)), message

    def _with_line(self, template: Template, name: str, node: Node) -> Template:
        line = margin_line(accessor_at(node, name, self.page_text), self.page_text)
        return replace(template, lines=(*template.lines, line))


def name_for(
    node: Node, page_text: PageText, taken: Iterable[str], lists: Sequence[Table] = ()
) -> str:
    """For a value that was pointed at: the name of its detected column, its label, or its class."""
    text = page_text.text(node)
    detected = [column_at(node, table, page_text) for table in lists]
    names = (
        *(name for name in detected if not name.startswith("text")),
        label_of(node, page_text),
        node.attrs.get("itemprop", ""),
        "title" if node.tag == "h1" else "",
        min(sorted(lasting_classes(node)), key=len, default=""),
        kind_of(text) if text else "image" if node.tag == "img" else "link",
    )
    words = (re.sub(r"\W+", "_", name.lower()).strip("_") for name in names)
    return unused_name(next(filter(None, words)), set(taken))
