"""The window's rules, with no window."""

from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st
from msgspec.structs import replace

from core.jobs.receipt import Receipt
from core.page.geometry import Box
from core.recipes.recipe import Collecting, Recipe
from core.structures.columns.build import Schema
from core.structures.detect import Structure
from core.structures.outliers import Outlier
from core.structures.signature import DetectedList, ListSignature
from core.table.table import Column, Record, Table
from core.table.transforms import move_column, rename_column, switch_column
from core.templates.evidence.model import TemplateSource
from core.workspace.draft import Draft
from core.workspace.queries.analysis import PageInfo
from core.workspace.queries.structures import Detected
from core.workspace.queries.templates import Preview
from core.workspace.run import Run
from core.workspace.state import COLLECTED, LIST, TEMPLATE, Activity
from core.workspace.workspace import Workspace

SHOP = "https://shop.example/"
ADVERT = Outlier((9,), "an advert", "Sponsored")


def table(*names):
    columns = [Column(name, "url" if name == "url" else "text") for name in names]
    return Table(columns, [Record((1,), {name: SHOP + name for name in names}, {})])


def structure(*names):
    signature = ListSignature(("ul",), "", (), (), 2, Schema(columns=(*table(*names).columns,)))
    return Structure(True, 1, [], table(*names), [ADVERT], DetectedList(signature=signature))


PRODUCTS, MENU = structure("title", "url", "price"), structure("link", "note")


def visit(workspace, url=SHOP, lists=(PRODUCTS, MENU), is_new=True):
    if is_new:
        workspace.leave_page()
    workspace.show_page(PageInfo(1, url, "", "", (1280, 800), Box(0, 0, 9, 9), 9, True, is_new, ()))
    workspace.show_lists(Detected(list(lists), page_number=1))
    return workspace


def type_template(workspace, text="li\n  h2{title}\n  p{price}\n"):
    workspace.edit_template(TemplateSource(text))
    workspace.show_preview(Preview(table("title", "price")))


def collect(workspace, *names, ending="end"):
    workspace.start_run(run := Run(workspace.plan, workspace.draft))
    run.table, run.receipt = table(*names), Receipt(ending=ending)
    workspace.end_run()
    visit(workspace, f"{SHOP}last")
    return run


def names(workspace):
    return [spec.column.name for spec in workspace.columns if spec.column.enabled]


def rename(workspace, index, name):
    workspace.set_columns(rename_column(workspace.columns, index, name))


@pytest.fixture
def workspace():
    return visit(Workspace())


def test_edits_stay_with_their_list_on_its_site_alone(workspace):
    rename(workspace, 0, "product")
    workspace.choose_list(1)
    assert names(workspace) == ["link", "note"]
    assert names(visit(workspace, "https://other.example/"))[0] == "title"
    assert names(visit(workspace, f"{SHOP}2"))[0] == "product"
    assert workspace.plan.recipe.url == f"{SHOP}2"


def test_the_chosen_list_outlasts_a_change_of_its_page_but_not_a_new_one(workspace):
    workspace.choose_list(1)
    assert visit(workspace, is_new=False).table is MENU.table
    assert visit(workspace).table is PRODUCTS.table


def test_a_restored_outlier_pins_the_list_for_its_site(workspace):
    workspace.keep_outliers({9})
    (pinned,) = workspace.pinned_lists
    assert pinned.keeps(ADVERT) and workspace.plan.recipe.source == pinned
    assert visit(workspace, "https://other.example/").pinned_lists == []


def test_an_opened_list_is_chosen_on_its_page(workspace):
    workspace.open_draft(draft := Draft(Recipe(url="https://other.example/", source=MENU.source)))
    visit(workspace, "https://other.example/")
    assert workspace.draft is draft and workspace.table is MENU.table


def test_an_empty_template_leaves_the_table_to_the_list(workspace):
    workspace.activate(TEMPLATE)
    assert workspace.source is LIST
    type_template(workspace)
    assert workspace.source is TEMPLATE and not workspace.shows_layer("fields")


def test_a_mistake_is_kept_but_the_last_good_template_runs(workspace):
    type_template(workspace, "h2{title}")
    type_template(workspace, "h2{title")
    assert workspace.template_draft.recipe.source.template == "h2{title"
    assert workspace.plan.recipe.source.template == "h2{title}"


def test_renaming_a_column_renames_its_field_and_undo_takes_both_back(workspace):
    type_template(workspace)
    workspace.set_collecting(Collecting(link="title"))
    before = workspace.plan.recipe
    rename(workspace, 0, "name")
    assert names(workspace) == ["name", "price"] and workspace.plan.recipe.collect.link == "name"
    assert "h2{name}" in workspace.plan.recipe.source.template
    workspace.undo()
    assert replace(workspace.plan.recipe, columns=()) == before


@given(st.lists(st.tuples(st.sampled_from(["rename", "hide", "move"]), st.integers(0, 1))))
def test_undo_and_redo_retrace_any_edits(edits):
    type_template(workspace := visit(Workspace()))
    seen = [names(workspace)]
    for number, (kind, at) in enumerate(edits):
        edit, value = {
            "rename": (rename_column, f"name{number}"),
            "hide": (switch_column, False),
            "move": (move_column, 1 - at),
        }[kind]
        workspace.set_columns(edit(workspace.columns, at, value))
        seen[len(workspace.draft.undoable) :] = [names(workspace)]
    for expected in reversed(seen[:-1]):
        workspace.undo()
        assert names(workspace) == expected
    for expected in seen[1:]:
        workspace.redo()
        assert names(workspace) == expected


def test_edits_to_detail_columns_outlast_edits_to_the_preview(workspace):
    collect(workspace, "title", "url", "price", "maker")
    workspace.set_columns(move_column(rename_column(workspace.columns, 3, "works"), 3, 0))
    workspace.activate(LIST)
    rename(workspace, 0, "product")
    workspace.activate(COLLECTED)
    assert names(workspace) == ["works", "product", "url", "price"]
    assert workspace.plan.recipe.url == SHOP


def test_collected_rows_keep_their_recipe_when_the_template_changes(workspace):
    type_template(workspace)
    workspace.mark_saved(workspace.draft, workspace.plan.recipe, Path("shop.toml"))
    plan = collect(workspace, "title", "price").plan
    type_template(workspace, "h1{title}")
    rename(workspace, 0, "heading")
    workspace.activate(COLLECTED)
    assert (workspace.plan, workspace.draft.path) == (plan, None)


@pytest.mark.parametrize(("ending", "source"), [("end", LIST), ("login", COLLECTED)])
def test_rows_give_way_to_the_next_page_unless_the_user_is_logging_in(workspace, ending, source):
    collect(workspace, "title", ending=ending)
    assert workspace.source is COLLECTED
    assert visit(workspace).source is source


def test_a_stopped_run_goes_on_in_the_tab_only_until_that_is_left(workspace):
    run = collect(workspace, "title", ending="stopped")
    assert run.is_stopped_in_tab
    visit(workspace)
    assert not run.is_stopped_in_tab


def test_the_list_stays_while_detail_fields_are_chosen(workspace):
    workspace.begin(Activity.CHOOSING_DETAILS)
    visit(workspace, f"{SHOP}item", [MENU])
    assert (names(workspace), workspace.plan.recipe.url) == (["title", "url", "price"], SHOP)
    assert workspace.detail_links == {"url": ("url", f"{SHOP}url")}
    assert not workspace.shows_layer("structures")


def test_only_unsaved_work_is_kept_when_it_is_replaced(workspace):
    type_template(workspace)
    unsaved, saved = workspace.draft, Recipe(source=TemplateSource("h1{title}"))
    workspace.open_draft(Draft(saved, Path("a.toml"), saved))
    workspace.open_draft(Draft(saved, Path("b.toml"), saved))
    assert workspace.replaced is unsaved
    workspace.open_draft(unsaved)
    assert (workspace.draft, workspace.replaced) == (unsaved, None)


def test_the_page_that_a_run_left_does_not_push_an_earlier_run_aside(workspace):
    workspace.start_run(Run(workspace.plan, workspace.draft))
    workspace.end_run()
    workspace.show_run(Run(workspace.plan, workspace.draft, table("earlier")))
    assert names(visit(workspace, f"{SHOP}last")) == ["earlier"]
    assert visit(workspace, f"{SHOP}other").source is LIST
