"""A template reads what a detected list would scroll or press for, or says that it has not."""

import pytest

from core.jobs.receipt import Press
from core.recipes.learn import learn_recipe
from core.recipes.read import read_page
from core.recipes.recipe import Recipe
from core.templates.evidence.model import TemplateSource
from core.workspace.queries.analysis import PageAnalysis
from core.workspace.queries.templates import make_template
from tests.jobs.test_unfold import NOTES, app, button, columns_of, table
from tests.jobs.test_wide_grids import cells_of, grid
from tests.structures.test_grids import ROWS as STOCK
from tests.structures.test_grids import STYLE, frozen

ROWS = "div.r in #rows\n"
IN_VIEW = ROWS + "".join(f'  div{{week_{c}}} label "Week {c}" whole\n' for c in range(6))
CELLS = "tr in tbody\n" + "".join(f'  td{{{n}}} label "{n}"\n' for n in ("item", "made", "cost"))
FROZEN = f"<meta charset=utf-8><style>{STYLE}</style>" + frozen(True).replace(
    "<div style=width:400px>", "<div class=rest style=width:400px>"
).replace("<div><div><div class=r", "<div><div class=head><div class=r")
FETCH = "if (!open.delete(n)) { await fetch('/note'); open.add(n) }"


def weeks(columns, count=14):
    return [{f"week_{c}": f"{r * 100 + c} kg" for c in columns} for r in range(count)]


@pytest.mark.parametrize(
    ("lines", "columns"),
    [
        ('  div{week_1} label "Week 1"\n  div{week_10} label "Week 10"', [1, 10]),
        ('  div{week_0} nth 1\n  div{week_11} label "Week 11"', [0, 11]),
        ('  div{week_9} label "Week 9" strict', [9]),
    ],
    ids=["by headers", "one by its place", "none in view"],
)
def test_a_line_gets_its_column_from_out_of_view(collect, serve, lines, columns):
    rows, receipt = collect(serve(grid(12, 14)), source=TemplateSource(ROWS + lines))
    assert cells_of(rows) == weeks(columns)
    assert (receipt.complete, receipt.warnings) == (True, [])


def test_a_column_that_no_view_has_is_not_filled_from_another(collect, serve):
    lines = '  div{week_1} label "Week 1"\n  div{week_40} label "Week 40"'
    rows, receipt = collect(serve(grid(12, 8)), source=TemplateSource(ROWS + lines))
    assert {row.get("week_40") for row in rows} == {None}
    assert receipt.warnings[0].startswith("Rarely or never found: week_40.")


@pytest.mark.parametrize(
    ("option", "count", "is_complete"),
    [("@rest read\n", 12, True), ("@rest skip\n", 6, True), ("", 6, False)],
)
def test_the_columns_without_a_line(collect, serve, option, count, is_complete):
    rows, receipt = collect(serve(grid(12, 14)), source=TemplateSource(option + IN_VIEW))
    assert cells_of(rows) == weeks(range(count))
    assert receipt.complete == is_complete
    assert any("columns out of view" in doubt for doubt in receipt.warnings) != is_complete


def test_a_template_made_of_a_wide_grid_keeps_all_its_columns(collect, serve, render):
    analysis = PageAnalysis(render(grid(12, 14)["/"]))
    recipe, _ = make_template(analysis, Recipe(), analysis.default_structures[0].table)
    rows, receipt = collect(serve(grid(12, 14)), source=recipe.source)
    assert (cells_of(rows), receipt.complete) == (weeks(range(12)), True)


def test_a_template_that_chooses_its_columns_is_complete(collect, serve):
    source = TemplateSource(ROWS + '  div{week_2} label "Week 2"')
    rows, receipt = collect(serve(grid(12, 14)), source=source)
    assert (cells_of(rows), receipt.complete) == (weeks([2]), True)


def test_one_look_names_the_columns_that_it_cannot_scroll_to(read):
    source = TemplateSource(ROWS + '  div{a} label "Week 1"\n  div{b} label "Week 10" strict')
    found = read_page(Recipe(source=source), read(grid(12, 8)["/"]))
    assert found.warning.startswith("The grid has columns that were not read")


@pytest.mark.parametrize(
    ("template", "lacking"),
    [
        ("div.r in .rest not .head\n  div{depot} nth 1\n  div{cost} nth 2", "the column “item”"),
        ("div.r not .rest not .head\n  div.c{item}", "the column “depot”, the column “cost”"),
    ],
    ids=["the scrolling part", "the frozen part"],
)
def test_frozen_columns_are_read_or_named(read, template, lacking):
    page_text = read(FROZEN)
    assert f": {lacking}." in read_page(Recipe(source=TemplateSource(template)), page_text).warning
    found = read_page(Recipe(source=TemplateSource(f"@rest read\n{template}")), page_text)
    assert (found.table.rows(), found.warning) == (STOCK, "")


def test_examples_name_all_that_is_wanted(read):
    examples = {name: STOCK[1][name] for name in ("depot", "cost")}
    found = read_page(learn_recipe(examples, read(FROZEN), "all").recipe, read(FROZEN))
    assert (len(found.table.records), found.warning) == (6, "")


def test_a_line_gets_its_value_from_a_panel_that_is_opened(collect, serve):
    source = TemplateSource(CELLS.replace(" in tbody", "") + "tr\n  p{note}")
    rows, receipt = collect(table(serve, button("Expand row"), FETCH), source=source)
    assert [row["note"] for row in rows] == NOTES
    assert (receipt.complete, receipt.warnings) == (True, [])


def test_a_line_may_name_the_panel_itself(collect, serve):
    item = (
        "<div class=faq><h3><button aria-expanded=${open.has(n)} onclick=toggle(${n})>"
        "Teapot ${'ABCDEFGH'[n]}</button></h3>${open.has(n) ? `<div class=a>${note(n)}</div>` : ''}</div>"
    )
    site = app(serve, "<div id=list></div>", item, "open.delete(n) || open.add(n)")
    source = TemplateSource("@rest read\ndiv.faq\n  button{name}\n  div.a{answer} strict")
    rows, receipt = collect(site, source=source)
    assert [row["answer"] for row in rows] == NOTES
    assert (columns_of(rows).count(NOTES), receipt.complete) == (1, True)


@pytest.mark.parametrize(
    ("option", "is_read", "is_complete"),
    [("@rest read\n", True, True), ("@rest skip\n", False, True), ("", False, False)],
)
def test_the_panels_without_a_line(collect, serve, option, is_read, is_complete):
    site = table(serve, button("Expand row"), FETCH)
    rows, receipt = collect(site, source=TemplateSource(option + CELLS))
    assert (NOTES in columns_of(rows), receipt.complete) == (is_read, is_complete)
    assert Press("clicked", "Expand row", 16 if is_read else 2) in receipt.pressed


def test_the_children_of_a_tree_become_rows(collect, serve):
    child = "<tr><td><td>Lid ${'ABCDEFGH'[n]}<td>${n + 3} June 2026<td>£${n}.25"
    source = TemplateSource('tr in tbody\n  td{item} label "Item"')
    rows, receipt = collect(table(serve, button("Expand row"), more=child), source=source)
    assert [row["item"] for row in rows] == [
        f"{k} {x}" for x in "ABCDEFGH" for k in ("Teapot", "Lid")
    ]
    assert receipt.complete
