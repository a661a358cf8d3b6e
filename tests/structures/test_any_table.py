"""Titles, headers, headings, totals and notes in any mixture leave a table's records as they are."""

import random

import pytest

from core.structures.detect import describe_gaps, find_structures
from core.structures.relocate import relocate
from tests.structures.pages import NAMES, TOWNS, site, template_errors

HEADERS = "Item", "Cost", "Town", "Day"
CHOICES = {
    "title": ["", "<tr><td colspan=4>Prices", "<tr><td><b>Prices</b><td><td><td>"],
    "header": ["<th>{}", "<td><b>{}</b>", "<td>{}"],
    "heading": [
        "",
        "<tr><td colspan=4><b>{}</b>",
        "<tr><td><b>{}</b><td><td><td>",
        "<tbody><tr><th colspan=4>{}",
    ],
    "item": ["{name}", "<a href=/p/{at}>{name}</a>"],
    "total": ["", "<tr><td><b>Total</b><td><b>£999.00</b><td><td>"],
    "blank": ["", "<tr><td><td><td><td>"],
    "note": ["", "<tr><td colspan=4><small>Source: our own books</small>"],
    "repeats": [False, False, True],
}


def write_table(pick, style, sizes):
    """Its markup, and its rows."""
    head = "<tr>" + "".join(map(style["header"].format, HEADERS))
    html, rows = style["title"] + head, []
    for group, size in enumerate(sizes):
        section = f"Floor {'ABC'[group]}"
        html += head * (style["repeats"] and group > 0) + style["heading"].format(section)
        for at in range(len(rows), len(rows) + size):
            values = f"£{pick.randrange(900)}.50", TOWNS[at], f"{at + 1} May 2026"
            values = [value if pick.random() > 0.15 else None for value in values]
            html += "<tr><td>" + style["item"].format(name=NAMES[at], at=at)
            html += "".join(f"<td>{value or ''}" for value in values)
            rows.append([NAMES[at], *values, section if style["heading"] else None])
        html += style["total"] + style["blank"]
    return site(f"<table width=1000>{html}{style['note']}</table>"), rows


def list_rows(table):
    names = "item", "cost", "town", "day", "section"
    shown = {column.name for column in table.enabled_columns}
    return [[r.values.get(n) if n in shown else None for n in names] for r in table.records]


@pytest.mark.parametrize("seed", range(60))
def test_a_table_gives_its_records_on_its_first_page_and_on_a_short_last_one(read, seed):
    pick = random.Random(seed)
    style = {name: pick.choice(options) for name, options in CHOICES.items()}
    html, rows = write_table(pick, style, pick.choice([(3, 3, 3), (2, 5, 4), (4, 1, 6)]))
    best = find_structures(first := read(html))[0]
    assert (list_rows(best.table), describe_gaps(first, best)) == (rows, "")
    assert template_errors(first, best.table) == 0
    html, rows = write_table(pick, style, pick.choice([(1,), (2,), (2, 1)]))
    assert list_rows(relocate(read(html), best.source)[0]) == rows
