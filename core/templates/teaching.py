"""What a click on the page does to a recipe."""

import re

from msgspec.structs import replace

from core.errors import PagelensError
from core.page.snapshot import Node
from core.structures.arrangement import unused_name
from core.structures.finding import Structure
from core.structures.table import Column, Record, Table
from core.templates.editing import without_field
from core.templates.elements import elements_of
from core.templates.extraction import apply_recipe
from core.templates.fields import Functions
from core.templates.induction.describing import label_of, lasting_classes
from core.templates.induction.likeness import holds_node
from core.templates.induction.pointing import Lesson, with_field
from core.templates.induction.tables import template_for
from core.templates.language import Template
from core.templates.learning.lines import line_for
from core.templates.parser import parse
from core.templates.printer import print_template
from core.templates.recipe import Recipe
from core.text.reading import Reading
from core.text.values import kind_of

Taught = tuple[Recipe, str]  # and what has been done, in words


class Teacher:
    def __init__(self, recipe: Recipe, reading: Reading, functions: Functions) -> None:
        self.recipe, self.reading, self.functions = recipe, reading, functions
        self.template, self.elements = parse(recipe.template), elements_of(reading)
        self.table = apply_recipe(recipe, reading, functions=functions).table

    def add(self, node: Node, structures: list[Structure]) -> Taught:
        """A new field; or, outside the records of a list, a record that was missed."""
        if known := self._column_at(node, self.table):
            raise PagelensError(f"That is “{known}” already.")
        name = unused_name(self._name_for(node, structures), set(self.template.names))
        if self.recipe.records == "all" and self.template.lines:
            lesson = self._lesson()
            if lesson.record_at(node) is None:
                return self._giving(lesson.add_record(node), "Added that record and its like.")
            return self._giving(lesson.add_field(name, node), f"Added “{name}” to all records.")
        records = [r for each in structures if each.main for r in each.table.records]
        if self.recipe.records == "all" and any(
            holds_node(r, node, self.elements) for r in records
        ):
            records = with_field(
                [Record(r.nodes, {}, {}) for r in records], name, node, self.reading
            )
            template = template_for(self.reading, Table([Column(name)], records))
            return self._giving(template, f"Added “{name}” to all records.")
        recipe, news = self._giving(self._with_line(self.template, name, node), f"Added “{name}”.")
        return replace(recipe, records="one"), news

    def correct(self, name: str, node: Node) -> Taught:
        if self.recipe.records == "one":
            rest = without_field(self.template, name, keep_first=False)
            return self._giving(self._with_line(rest, name, node), f"Corrected “{name}”.")
        lesson = self._lesson()
        self._record_at(node, lesson)
        return self._giving(lesson.correct_field(name, node), f"Corrected “{name}”.")

    def leave_out(self, node: Node) -> Taught:
        lesson = self._lesson()
        template = lesson.drop_record(self._record_at(node, lesson))
        return self._giving(template, "Left out that record and its like.")

    def _lesson(self) -> Lesson:
        return Lesson(self.template, self.reading, self.functions)

    def _record_at(self, node: Node, lesson: Lesson) -> int:
        if (index := lesson.record_at(node)) is None:
            raise PagelensError("That is outside the records. Point inside one of them.")
        return index

    def _giving(self, template: Template, news: str) -> Taught:
        """The columns keep their places and colours, wherever the new lines stand."""
        columns = self.table.columns if self.table.records else self.recipe.columns
        return replace(self.recipe, template=print_template(template), columns=columns), news

    def _with_line(self, template: Template, name: str, node: Node) -> Template:
        return replace(template, lines=(*template.lines, line_for(self.reading, node, name)))

    def _column_at(self, node: Node, table: Table) -> str:
        """The column that has this element's text or picture."""
        text = self.reading.text(node)
        found = (
            column.name
            for record in table.records
            for column in table.columns
            for i in record.sources.get(column.name, ())
            if node.holds(i) and (record.values[column.name] == text or node.tag == "img")
        )
        return next(found, "")

    def _name_for(self, node: Node, structures: list[Structure]) -> str:
        text = self.reading.text(node)
        detected = [self._column_at(node, each.table) for each in structures if each.main]
        names = (
            *(name for name in detected if not name.startswith("text")),
            label_of(node, self.elements),
            node.attrs.get("itemprop", ""),
            "title" if node.tag == "h1" else "",
            *sorted(lasting_classes(node), key=len)[:1],
            kind_of(text) if text else "image" if node.tag == "img" else "link",
        )
        return next(
            word for name in names if (word := re.sub(r"\W+", "_", name.lower()).strip("_"))
        )
