"""Whatever the cells of a plain grid say, each comes out as it stands, under its header."""

import random
from html import escape

import pytest

from tests.structures.pages import NAMES, TOWNS, column

HEADERS = ["Alpha", "Beta", "Gamma", "Delta", "Omega", "Sigma"]
ODD = """Total Recall|Ad|Sponsored|Next|1|0|007|N/A|None|true|x|#12|C++|.NET|-5|(none)|Re: Lamp|Price:
|Note: see below|10:30|2024|3 days ago|a/b|/usr/bin|50%|$1.2 Million|東京|Loading|Page 2 of 5|x, y,
|- first|Grade A -|<b>|=SUM(A1)|by Smith|Showing 1-10 of 50""".replace("\n", "").split("|")
KINDS = [
    lambda pick: pick.choice(TOWNS),
    lambda pick: f"£{pick.randrange(900)}.50",
    lambda pick: str(pick.randrange(5000)),
    lambda pick: f"{pick.randrange(1, 28)} May 2026",
    lambda pick: f"{pick.choice(['Bug', 'Task'])}: {pick.choice(NAMES)}",
    lambda pick: f"Made by hand in {pick.choice(TOWNS)} from what the storms left.",
    lambda pick: f"{pick.randrange(9)} {pick.choice(['kg', 'days'])}",
]
MARKUP = ["{}", "{}", "<a href=/p/{i}>{}</a>", "<span class=v>{}</span>", "<b>{}</b>"]
BOX = "<div {} style=width:200px>{{}}</div>"
FORMS = {  # the grid, a row, a header and a cell
    "table": ("<table width=1000>{}</table>", "<tr>{}", "<th>{}", "<td>{}"),
    "roles": (
        "<div role=grid>{}</div>",
        "<div role=row style=display:flex>{}</div>",
        BOX.format("role=columnheader"),
        BOX.format("role=gridcell"),
    ),
}


def make_cell(pick, kind):
    return pick.choices([kind(pick), pick.choice(ODD), ""], [7, 1, 2])[0]


@pytest.mark.parametrize("form", FORMS)
@pytest.mark.parametrize("seed", range(30))
def test_a_grid_gives_its_cells(main, seed, form):
    pick, (grid, row, header, cell) = random.Random(seed), FORMS[form]
    kinds = pick.choices(KINDS, k=pick.choice([3, 5]))
    rows = [[name, *(make_cell(pick, kind) for kind in kinds)] for name in NAMES]
    marks, headers = pick.choices(MARKUP, k=len(rows[0])), HEADERS[: len(rows[0])]

    def write(i, values):
        marked = (v and m.format(escape(v), i=i) for m, v in zip(marks, values, strict=True))
        return row.format("".join(map(cell.format, marked)))

    head = row.format("".join(map(header.format, headers)))
    table = main(grid.format(head + "".join(write(*pair) for pair in enumerate(rows))))
    found = [[value or "" for value in column(table, name.lower())] for name in headers]
    assert found == [list(values) for values in zip(*rows, strict=True)]
