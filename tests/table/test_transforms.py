"""The user's changes to columns, and the order of rows."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from core.errors import BadInput
from core.table.sort_filter import filter_records, sort_records
from core.table.table import Column, Record, Table
from core.table.transforms import (
    arrange,
    fit_columns,
    merge_columns,
    move_column,
    rename_column,
    switch_column,
)

COLUMNS = [Column("name"), Column("price", "price"), Column("date", "date"), Column("tags")]
ROWS = [
    {"name": "Jug 10", "price": "£1,200.00", "date": "2 May 2026", "tags": ["red", "clay"]},
    {"name": "jug 9", "price": "Sold out", "date": "30 April 2026"},
    {"name": "Bowl", "date": "1 January 2027"},
    {"name": "Mug", "price": "£95.00"},
]
RECORDS = [Record((at,), row, dict.fromkeys(row, (at,))) for at, row in enumerate(ROWS)]
TABLE = Table(COLUMNS, RECORDS)
AS_FOUND = fit_columns((), COLUMNS)


def test_edits_add_up():
    edits = switch_column(
        move_column(rename_column(merge_columns(AS_FOUND, [0, 1]), 0, " offer "), 2, 0), 2, False
    )
    assert arrange(TABLE, edits).rows()[::2] == [
        {"tags": ["red", "clay"], "offer": "Jug 10 £1,200.00"},
        {"tags": None, "offer": "Bowl"},
    ]


@pytest.mark.parametrize("name", ["", " ", "price"])
def test_a_name_must_be_there_and_be_new(name):
    with pytest.raises(BadInput):
        rename_column(AS_FOUND, 0, name)


def test_a_later_column_never_takes_a_name_that_the_user_gave():
    edits = rename_column(fit_columns((), COLUMNS[:1]), 0, "price")
    assert list(arrange(TABLE, edits).rows()[3].items())[:2] == [
        ("price", "Mug"),
        ("price_2", "£95.00"),
    ]


@given(st.lists(st.tuples(st.booleans(), st.integers(0, 3), st.integers(0, 3)), max_size=6))
def test_moving_and_merging_lose_no_value(steps):
    edits = AS_FOUND
    for is_move, one, other in steps:
        one, other = one % len(edits), other % len(edits)
        edits = (
            move_column(edits, one, other)
            if is_move or one == other
            else merge_columns(edits, [one, other])
        )
    text = str(arrange(TABLE, edits).rows()[0])
    assert all(value in text for value in ("Jug 10", "£1,200.00", "2 May 2026", "red", "clay"))


@pytest.mark.parametrize(
    ("column", "descending", "order"),
    [
        (0, False, [2, 1, 0, 3]),
        (1, False, [3, 0, 1, 2]),
        (1, True, [0, 3, 1, 2]),
        (2, False, [1, 0, 2, 3]),
    ],
)
def test_rows_sort_by_value_with_gaps_last(column, descending, order):
    assert sort_records(RECORDS, [0, 1, 2, 3], AS_FOUND[column], descending, "en") == order


def test_a_filter_wants_every_word_in_a_shown_column():
    assert filter_records(RECORDS, AS_FOUND, "JUG clay") == [0]
    assert filter_records(RECORDS, AS_FOUND[:1], "clay") == []
