"""The list on show has five records."""

import msgspec
import pytest

from core.page.selectors import Selectors
from core.structures.pager.total import ReportedTotal, find_totals
from tests.structures.pager.lists import page_with

NUMBERS = "<b>1</b> <a href=2>2</a> <a href=3>3</a>"
SURE = {
    "Showing <b>1</b>–<b>5</b> of <b>1,034</b>": 1034,
    "1 bis 5 von 1.034": 1034,
    "34件中 1〜5件": 34,
    "عرض ٥ من ٣٤": 34,
    "1–100 of 240": 240,
    "Showing 1 to 5 of 57 entries (filtered from 200 total entries)": 57,
    "130 results - showing 1 to 5": 130,
    "Displaying orders 1 - 5 of 88 in total": 88,
    "You've viewed 5 of 130 products": 130,
    "The following 5 pages are in this category, out of 230 total.": 230,
    "39 results": 39,
    "39 results for “size 42 boots”": 39,
    "150 results found in 3ms": 150,
    "Results: 39": 39,
    "290 rows": 290,
    "2,000 rows": 2000,
    "共 128 条": 128,
    "Page 1 of 8 (39 items)": 39,
    "Page 1 of 12, 60 teapots": 60,
    "<span class=pagination>Total 128</span>": 128,
    f"<nav class=pager>{NUMBERS} 14 teapots</nav>": 14,
}
UNSURE = {
    "60 teapots": 60,
    "<a href=a class=active>List (180)</a> <a href=b>Trash (12)</a>": 180,
    "About 1,200 results": 1200,
    "1–5 of more than 100": 100,
    "500+ products": 500,
    "Total 128": 128,
    "Choose from our 500 products made by hand": 500,
}
NO_TOTAL = [
    "0 of 30 selected",
    "5 of 30 row(s) selected",
    "Open 5 days out of 7",
    "Page 1 of 7",
    "20 results per page",
    "Show 20 results",
    "Founded in 1987",
    "1–5 March 2025",
    "Rated 5 of 10 stars",
    "12 items in your basket",
    "<span class=mini-cart>12 items</span>",
    "<label><input type=checkbox> Blue (17)</label>",
    "<a href=blue>Blue (17)</a>",
    "Total: $128",
    "20% off",
    "<button>Load 20 more results</button>",
    f"5 results {NUMBERS}",
]


def totals_above(render, html):
    return [
        (one.total, one.sure) for one in find_totals(*page_with(render, "", f"<p>{html}</p>"), 5)
    ]


@pytest.mark.parametrize("line", SURE)
def test_sure_total(render, line):
    assert totals_above(render, line) == [(SURE[line], True)]


@pytest.mark.parametrize("line", UNSURE)
def test_total_that_the_rows_must_confirm(render, line):
    assert totals_above(render, line) == [(UNSURE[line], False)]


@pytest.mark.parametrize("line", NO_TOTAL)
def test_no_total(render, line):
    assert totals_above(render, line) == []


def test_a_choice_of_page_sizes_is_no_sure_total(render):
    assert totals_above(render, "2 rows<p>50 rows") == [(50, False)]


def test_of_totals_that_disagree_only_that_of_a_range_is_sure(render):
    assert totals_above(render, "40 results<p>90 products") == [(40, False), (90, False)]
    assert totals_above(render, "90 products<p>1–5 of 40") == [(40, True), (90, False)]


@pytest.mark.parametrize(
    ("grid", "header", "row", "expected"),
    [
        ("aria-rowcount=91", "aria-rowindex=1", "", [(90, True)]),
        ("aria-rowcount=91", "", "", [(90, False), (91, False)]),
        ("aria-rowcount=6", "aria-rowindex=1", "", [(5, False)]),
        ("aria-rowcount=-1", "aria-rowindex=1", "", []),
        ("", "", "aria-setsize=400", [(400, True)]),
        ("", "", "aria-setsize=-1", []),
        ("", "", "aria-setsize=400 aria-level=2", []),
    ],
)
def test_aria(render, grid, header, row, expected):
    page = render(
        f"<table {grid}><thead><tr {header}><th>Name<tbody>{f'<tr {row}><td>Lamp' * 5}</table>"
    )
    totals = find_totals(page, Selectors(page).select("tbody tr"), 5)
    assert totals == [ReportedTotal(*one, "aria") for one in expected]


def test_a_total_that_was_stored_without_its_origin_is_the_page_s():
    assert msgspec.json.decode('{"total":7,"sure":true}', type=ReportedTotal).origin == "page"
