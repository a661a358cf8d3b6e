"""Clean-up steps, and their account."""

from copy import deepcopy

import pytest
from hypothesis import given
from hypothesis import strategies as st

from core.errors import BadInput
from core.recipes.file import from_toml, to_toml
from core.recipes.recipe import Recipe
from core.table.cleanup.cell_steps import (
    ChangeType,
    Download,
    FillDown,
    Merge,
    Replace,
    Split,
    TakePart,
    Trim,
)
from core.table.cleanup.editing import add_step, describe_deletion, follow_steps
from core.table.cleanup.parts import Edge, Rule
from core.table.cleanup.row_steps import DeleteRows, DropDuplicates, KeepRows
from core.table.cleanup.run import clean, clean_columns
from core.table.cleanup.step import Context
from core.table.table import Column, Record, Table
from core.table.transforms import arrange, fit_columns, merge_columns
from core.table.typed import typed_columns

STEPS = [
    Split("a", ",", ("x", "y")),
    TakePart("b", "z", (Rule(Edge(after="{number}"), Edge(before="{number}")),), (("n 1", "1"),)),
    Replace("a", "1", "one"),
    Replace("b", "", "none", whole=True),
    Trim("x", "-"),
    ChangeType("z", "number"),
    FillDown("y"),
    Merge(("a", "b"), "\n"),
    Download("b", "file"),
    KeepRows("z", "is above", "0.5"),
    KeepRows("a", "contains", "q", opposite=True),
    DeleteRows(("a", "b"), (("1", ""),), once=True),
    DropDuplicates(("y",)),
]


def table_of(**cells):
    rows = zip(*cells.values(), strict=True)
    values = [{name: v for name, v in zip(cells, row, strict=True) if v} for row in rows]
    return Table(list(map(Column, cells)), [Record((), row, {}) for row in values])


def run(step, cells, language="en"):
    """The cells of the last column that is left, and the number of misfits."""
    cleaned = clean(table_of(a=cells), (step,), Context(language))
    name = cleaned.table.columns[-1].name
    return [row[name] for row in cleaned.table.rows()], cleaned.outcomes[0].misfits


def test_a_split_keeps_all_the_text_and_counts_cells_with_too_few_parts():
    table = table_of(a=["Ulm,\xa0BW", "Bonn, NW, DE", "Remote", None], b=["1"] * 4)
    cleaned = clean(table, (Split("a", ", ", ("town", "state")),), Context())
    assert [list(row.values())[1:3] for row in cleaned.table.rows()] == [
        ["Ulm", "BW"],
        ["Bonn", "NW, DE"],
        ["Remote", None],
        [None, None],
    ]
    assert str(cleaned.outcomes[0]) == (
        "Split a at “, ” into town, state: 5 cells changed, 1 cell did not fit: “Remote”."
    )


@pytest.mark.parametrize(
    ("step", "cells", "wanted", "misfits"),
    [
        (Replace("a", "per kg"), ["£2 per\xa0kg", "per kg", "x"], ["£2", None, "x"], 0),
        (Replace("a", ".", r"\1"), ["a.b", ["c.", "d"]], [r"a\1b", [r"c\1", "d"]], 0),
        (Replace("a", "-", whole=True), ["-", "a-b"], [None, "a-b"], 0),
        (Replace("a", "", "0"), [None, "7"], ["0", "7"], 0),
        (Trim("a", "()"), [" ( a \n b\u200b) ", "()"], ["a b", None], 0),
        (FillDown("a"), [None, "x", None, "y", None], [None, "x", "x", "y", "y"], 1),
        (
            ChangeType("a", "number"),
            ["£1,200.50", "1,234 reviews", "1.2K views", "-3 °C", "(12)", "No. 7", "85 m²"],
            ["1200.50", "1234", "1200", "-3", "-12", "7", "85"],
            0,
        ),
        (
            ChangeType("a", "number"),
            ["3 of 5", "5–10", "<5", "10+", "1½ cups", "Sold out", "007", "4"],
            [*[None] * 7, "4"],
            7,
        ),
        (ChangeType("a", "date"), ["3/4/24", "25/12/24", "?"], ["2024-04-03", "2024-12-25", None], 1),
        (ChangeType("a", "price"), ["£5", "Sold out"], ["£5", "Sold out"], 1),
        (ChangeType("a", "url"), ["https://a.test/", "none"], ["https://a.test/", "none"], 1),
        (KeepRows("a", "contains", "MUG"), ["A mug", "Jug", ["x", "Mug"]], ["A mug", ["x", "Mug"]], 0),
        (KeepRows("a", "is", "mug", True), ["A mug", "Mug", None], ["A mug", None], 0),
        (KeepRows("a", "is empty", opposite=True), ["x", None], ["x"], 0),
        (KeepRows("a", "is at most", "9"), ["£9.00", "£10.00", "Ask", None], ["£9.00"], 1),
        (KeepRows("a", "is above", "2024-03-31"), ["1 May 2024", "9 Mar 2024"], ["1 May 2024"], 0),
        (DropDuplicates(("a",)), ["x", None, "x ", None, "X"], ["x", None, None, "X"], 0),
        (DeleteRows(("a",), (("x",),)), ["x", "y", "x"], ["y"], 0),
        (DeleteRows(("a",), (("x",),), once=True), ["x", "y", "x"], ["y", "x"], 0),
    ],
)  # fmt: skip
def test_steps(step, cells, wanted, misfits):
    assert run(step, cells) == (wanted, misfits)


@pytest.mark.parametrize(
    ("language", "text", "allowed"),
    [
        ("ja", "1.2万人", ["12000"]),
        ("ko", "3만명", ["30000"]),
        ("pt", "2 mil vendidos", ["2000", None]),
        ("tr", "2 bin yorum", ["2000", None]),
        ("en", "5 mm", ["5"]),
    ],
)
def test_a_word_that_scales_a_number_is_never_just_dropped(language, text, allowed):
    assert run(ChangeType("a", "number"), [text], language)[0][0] in allowed


def test_a_converted_number_is_not_read_again_in_the_language_of_its_page():
    table = table_of(a=["1,299 kg", "2,500 kg"])
    done = clean(table, (ChangeType("a", "number"), KeepRows("a", "is below", "2")), Context("de"))
    rows = done.table.rows()
    (typed,) = typed_columns(done.table.columns, rows, "de")
    assert rows == [{"a": "1.299"}] and str(typed.read(rows[0])) == "1.299"


def test_fill_down_starts_afresh_with_each_list():
    table = table_of(a=["x", None, None], search=["1", "1", "2"])
    cleaned = clean(table, (FillDown("a"),), Context(lists=("search",)))
    assert [row["a"] for row in cleaned.table.rows()] == ["x", "x", None]


def test_a_merge_does_with_the_fields_that_a_page_has():
    step = Merge(("gone", "a", "b"), ", ")
    cleaned = clean(table_of(a=["1", None], b=["2", "3"]), (step,), Context())
    assert cleaned.table.rows() == [{"gone": "1, 2"}, {"gone": "3"}]


def test_a_later_field_is_not_overwritten_by_a_step_that_gives_its_name():
    cleaned = clean(table_of(a=["1,2"], x=["own"]), (STEPS[0],), Context())
    assert cleaned.table.rows() == [{"a": "1,2", "x": "1", "y": "2", "x_2": "own"}]


def test_only_a_step_that_has_plainly_failed_is_suspect():
    steps = KeepRows("gone", "is", "x"), Trim("gone"), STEPS[0], Split("b", ",", ("v", "w"))
    cleaned = clean(table_of(a=list("12345"), b=[*"1234", "5,6"]), steps, Context())
    assert len(cleaned.table.records) == 5
    assert [one.is_suspect for one in cleaned.outcomes] == [True, False, True, False]


def test_files_are_asked_for_once_each_and_only_for_the_rows_that_stay():
    def find_files(links):
        asked.append(links)
        return {"1": "one"}

    asked, steps = [], (Download("a", "file"), KeepRows("a", "is", "3", opposite=True))
    cleaned = clean(table_of(a=["1", ["1", "2"], "3"]), steps, Context(find_files=find_files))
    assert [row["file"] for row in cleaned.table.rows()] == ["one", ["one"]]
    assert asked == [["1", "2"]] and cleaned.outcomes[0].misfits == 1


CELLS = st.one_of(st.none(), st.text("1q ,-\n", max_size=5), st.lists(st.text("1,", max_size=2)))


@given(st.lists(st.sampled_from(STEPS), max_size=6, unique=True), st.lists(st.tuples(CELLS, CELLS)))
def test_any_steps_account_for_every_row_and_leave_their_input_alone(steps, rows):
    table = table_of(a=[row[0] for row in rows], b=[row[1] for row in rows])
    before, cleaned = deepcopy(table), clean(table, (*steps,), Context())
    assert table == before and cleaned.table.columns == clean_columns(table.columns, (*steps,))
    assert len(cleaned.table.records) + sum(one.removed for one in cleaned.outcomes) == len(rows)


def test_steps_survive_the_file():
    recipe = Recipe(cleanup=(*STEPS,))
    assert from_toml(to_toml(recipe), "") == recipe


@pytest.mark.parametrize(
    "step",
    [
        'do = "run", field = "a"',
        'do = "download", field = "a", into = "b", folder = "/etc"',
        'do = "split", field = "a", at = "", into = ["b", "c"]',
        'do = "keep-rows", field = "a", test = "is above", value = "cheap"',
        'do = "merge", fields = []',
    ],
)
def test_a_wrong_step_is_refused(step):
    with pytest.raises(BadInput, match="cleanup"):
        from_toml(f"version = 2\ncleanup = [{{{step}}}]\n[list]", "recipe")


def delete(table, *rows):
    chosen = [table.records[at] for at in rows]
    return describe_deletion(table, chosen, fit_columns((), table.columns), Context())


def test_a_deleted_row_stays_deleted_at_another_price_and_without_its_details():
    def shop(price, **details):
        table = table_of(name=["Mug", "Jug"], link=["/1", "/2"], price=[price, "£2"], **details)
        kinds = {"link": "url", "price": "price"}
        return Table(
            [Column(c.name, kinds.get(c.name, "text")) for c in table.columns], table.records
        )

    step = delete(shop("£1", a=["x", "y"], b=["x", "y"], c=["x", "y"]), 0)
    assert [row["name"] for row in clean(shop("£9"), (step,), Context()).table.rows()] == ["Jug"]


def test_deleting_one_of_two_equal_rows_leaves_the_other():
    table = table_of(a=["x", "x", "y"], collected_at=["1", "2", "3"])
    assert len(clean(table, (delete(table, 0),), Context()).table.records) == 2
    assert delete(table, 0, 1) == DeleteRows(("a",), (("x",),))


def test_columns_follow_their_steps_there_and_back():
    table = table_of(a=["£1, x"], b=["2"], c=["3"])
    start = fit_columns((), table.columns)
    steps = Split("a", ",", ("x", "y")), Merge(("b", "c")), ChangeType("b", "date")
    specs = follow_steps(start, table, (), steps)
    assert [(one.parts, one.column.type) for one in specs[1:]] == [
        (("x",), "price"),
        (("y",), "text"),
        (("b", "c"), "date"),
    ]
    assert follow_steps(specs, table, steps, ()) == start


def test_a_step_on_a_column_that_an_older_recipe_merged_reads_all_of_it():
    table = table_of(a=["x"], b=["y"])
    specs = merge_columns(fit_columns((), table.columns), [0, 1])
    steps = add_step((), Replace("a", "x y", "z"), specs)
    cleaned = clean(table, steps, Context()).table
    assert arrange(cleaned, follow_steps(specs, table, (), steps)).rows() == [{"a": "z"}]
