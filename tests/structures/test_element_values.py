"""Values that are not an element's plain text."""

import pytest

from tests.structures.pages import NAMES, TOWNS, column, each, has_column, names

STATES = ["false", "true", "true"] * 2
ICON = ".i{display:inline-block;width:14px;height:14px;background:#080}"


def table_with(cell, header="Extra"):
    rows = each('<tr><td><a href="/p/{i}">{name}</a><td>{price}<td>{cell}', cell=cell)
    return f"<table width=700><tr><th>Item<th>Cost<th>{header}{rows}</table>"


@pytest.fixture
def best(find):
    return lambda content, style="": find(content, style)[0].table


def either(yes, no):
    return lambda i: yes if i % 3 else no


def test_an_input_box_gives_its_value_and_not_its_placeholder(best):
    table = best(table_with(lambda i: f'<input placeholder="Count" value="{i or ""}">'))
    assert column(table, "extra") == [None, "1", "2", "3", "4", "5"]


def test_a_drop_down_gives_its_choice_and_not_its_prompt(best):
    def select(i):
        options = (f"<option {'selected' * (at == i)}>{TOWNS[at]}" for at in range(1, 6))
        return f"<select><option value=''>Choose{''.join(options)}</select>"

    assert column(best(table_with(select)), "extra") == [None, *TOWNS[1:6]]


def test_a_gauge_gives_its_value(best):
    table = best(
        table_with(lambda i: f"<div class=i role=progressbar aria-valuenow={9 * i}></div>"), ICON
    )
    assert column(table, "extra") == [str(9 * i) for i in range(6)]


@pytest.mark.parametrize(
    ("yes", "no"),
    [
        ("<input type=checkbox checked>", "<input type=checkbox>"),
        (
            "<b class=i role=switch aria-checked=true></b>",
            "<b class=i role=switch aria-checked=false></b>",
        ),
        (
            "<label><input hidden type=checkbox checked><b class=i></b></label>",
            "<label><input hidden type=checkbox><b class=i></b></label>",
        ),
        ("<img class=i src=a.svg alt=Ja>", "<img class=i src=b.svg alt=Nein>"),
        ("<i class='i ui-check-circle'></i>", "<i class='i ui-times'></i>"),
        ("<svg class=i><use href='#tick'/></svg>", "<svg class=i><use href='#cross'/></svg>"),
        ("✔", "✘"),
    ],
)
def test_boxes_switches_and_icons_say_true_or_false(best, yes, no):
    table = best(table_with(either(yes, no)), ICON)
    assert (names(table)[-1], column(table, "extra")) == ("extra", STATES)


@pytest.mark.parametrize(
    "cell",
    [
        lambda i: "<input type=checkbox>",
        either("<button><i class='i ui-close'></i></button>", ""),
        either("<i class='i ui-check'></i> Insured", "Uninsured"),
    ],
)
def test_row_selectors_buttons_and_bullets_say_nothing(best, cell):
    rows = best(table_with(cell, header=""), ICON).rows()
    assert not {"true", "false"} & {value for row in rows for value in row.values()}


@pytest.mark.parametrize(
    "element",
    ['<time datetime="{0}">{1} hours ago</time>', '<span title="Sent at {0}">{1} hours ago</span>'],
)
def test_the_exact_time_comes_beside_a_relative_one(best, element):
    times = [f"2026-05-03T0{i}:15:00Z" for i in range(6)]
    table = best(table_with(lambda i: element.format(times[i], 9 - i)))
    assert has_column(table, times)
    assert column(table, "extra") == [f"{9 - i} hours ago" for i in range(6)]


def test_line_feeds_are_kept_only_where_they_are_drawn(best):
    cell = lambda i: f"<div>{NAMES[i]}\n  {TOWNS[i]}</div>"  # noqa: E731
    assert column(best(table_with(cell)), "extra")[0] == "Amber Lamp Ashby"
    drawn = best(table_with(cell), "td div{white-space:pre-line}")
    assert column(drawn, "extra")[0] == "Amber Lamp\nAshby"
