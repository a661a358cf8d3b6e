"""A collect opens what records fold away, and presses nothing else for it."""

import pytest

from core.jobs.receipt import Press
from tests.structures.pages import CARD, each

NOTES = [f"Fired {n + 2} times in kiln K{n}" for n in range(8)]
ITEMS = """const note = (n) => `Fired ${n + 2} times in kiln K${n}`, open = new Set(); let page = 0;
const onShow = () => [0, 1, 2, 3].map((n) => 4 * page + n);
const draw = () => { list.innerHTML = onShow().map(item).join(""); onward.disabled = page > 0 };
onward.onclick = () => { page++; draw() }; draw();"""
CELLS = "<td>Teapot ${'ABCDEFGH'[n]}<td>${n + 3} May 2026<td>£${n + 10}.50"


def app(serve, holder, item, toggle):
    page = f"""<h1>Teapots</h1>{holder}<button id=onward>Next</button>
    <script>const item = (n) => `{item}`; const toggle = async (n) => {{ {toggle}; draw() }};
    {ITEMS}</script>"""
    return serve({"/": page, "/note": "ok"})


def table(serve, button, toggle="open.delete(n) || open.add(n)", more=""):
    more = more or "<tr><td colspan=4><p>${note(n)}</p>"
    row = f"<tr><td>{button}{CELLS}${{open.has(n) ? `{more}` : ''}}"
    holder = "<table width=700><thead><tr><th><th>Item<th>Made<th>Cost<tbody id=list></table>"
    return app(serve, holder, row, toggle)


def button(label, extra=""):
    return f"<button aria-expanded=${{open.has(n)}} aria-label='{label}' {extra} onclick=toggle(${{n}})>+</button>"


def columns_of(rows):
    return [[row[name] for row in rows] for name in rows[0]]


def test_an_accordion_that_shows_one_item_at_a_time_gives_them_all(collect, serve):
    item = (
        "<div><h3><button aria-expanded=${open.has(n)} onclick=toggle(${n})>Teapot ${'ABCDEFGH'[n]}"
        "</button></h3>${open.has(n) ? `<div><p>${note(n)}</p></div>` : ''}</div>"
    )
    toggle = "const was = open.has(n); open.clear(); was || open.add(n)"
    rows, receipt = collect(app(serve, "<div id=list></div>", item, toggle))
    assert NOTES in columns_of(rows)
    assert receipt.complete


def test_detail_rows_that_are_fetched_join_their_rows(collect, serve):
    toggle = "if (!open.delete(n)) { await fetch('/note'); open.add(n) }"
    rows, receipt = collect(table(serve, button("Expand row"), toggle))
    assert NOTES in columns_of(rows)
    assert receipt.complete
    assert Press("clicked", "Expand row", 16) in receipt.pressed


def test_the_children_of_a_tree_table_become_rows(collect, serve):
    child = "<tr aria-level=2><td><td>Lid ${'ABCDEFGH'[n]}<td>${n + 3} June 2026<td>£${n}.25"
    arrow = "<button class=toggle onclick=toggle(${n})>+</button>"
    row = f"<tr aria-level=1 aria-expanded=${{open.has(n)}}><td>{arrow}{CELLS}${{open.has(n) ? `{child}` : ''}}"
    holder = "<table width=700><thead><tr><th><th>Item<th>Made<th>Cost<tbody id=list></table>"
    rows, receipt = collect(app(serve, holder, row, "open.delete(n) || open.add(n)"))
    expected = [
        pair for x in "ABCDEFGH" for pair in ((f"Teapot {x}", None), (f"Lid {x}", f"Teapot {x}"))
    ]
    assert [(row["item"], row.get("parent")) for row in rows] == expected
    assert receipt.complete


@pytest.mark.parametrize(
    ("control", "is_complete"),
    [
        (button("Delete"), True),
        (button("Retire"), True),
        (button("Expand", "aria-haspopup=menu"), True),
        (button("", "class=trash"), True),
        (button("Expand", "data-method=post"), False),
    ],
    ids=["an action", "an unknown word", "a menu", "an action's icon", "a request"],
)
def test_no_other_control_is_pressed(collect, serve, control, is_complete):
    site = table(serve, control, "navigator.sendBeacon('/wrong')")
    rows, receipt = collect(site)
    assert (len(rows), receipt.complete) == (8, is_complete)
    assert "/wrong" not in site.requests


def test_a_disclosure_that_shows_nothing_is_soon_let_be_and_doubted(collect, serve):
    _, receipt = collect(table(serve, button("Show details"), toggle="return"))
    assert Press("clicked", "Show details", 2) in receipt.pressed
    assert not receipt.complete
    assert receipt.warnings[0].startswith("Records have folded content that was not opened")


@pytest.mark.parametrize(("total", "is_complete"), [("", False), ("<p>Showing 1–8 of 8</p>", True)])
def test_a_total_dispels_the_doubt_about_an_outlier(collect, serve, total, is_complete):
    odd = "<div><a href=/p/77>Last oak stool</a><br><i>Ask in the shop</i></div>"
    page = f"<meta charset=utf-8><h1>Stock</h1>{total}<div>{each(CARD, 4)}{odd}{each(CARD, 4, 4)}</div>"
    rows, receipt = collect(serve({"/": page}))
    assert (len(rows), receipt.complete) == (8, is_complete)
    assert any("Last oak stool" in doubt for doubt in receipt.warnings) != is_complete


def grouped(serve, toggle, extra=""):
    """Two pages of three groups, of which the first is open. The others have no rows yet."""
    return serve(
        {
            "/": f"""<h1>Teapots</h1><table width=700><thead><tr><th>Item<th>Made<th>Cost
    <tbody id=list></table><button id=onward>Next</button><script>
    let open = new Set([0]), page = 0;
    const row = (n) => `<tr><td>Teapot ${{n}}<td>${{n + 1}} May 2026<td>£${{n + 10}}.50`;
    const group = (k) => `<tr><th colspan=3><button aria-expanded=${{open.has(k)}} {extra}
      onclick=toggle(${{k}})>Shelf ${{"ABC"[k]}}</button>`
      + (open.has(k) ? [0, 1, 2, 3].map((n) => row(12 * page + 4 * k + n)).join("") : "");
    const draw = () => {{ list.innerHTML = [0, 1, 2].map(group).join(""); onward.disabled = page > 0 }};
    const toggle = (k) => {{ {toggle}; draw() }};
    onward.onclick = () => {{ page++; open = new Set([0]); draw() }}; draw();</script>"""
        }
    )


@pytest.mark.parametrize("toggle", ["open.delete(k) || open.add(k)", "open = new Set([k])"])
def test_closed_groups_are_opened_even_if_only_one_shows_at_a_time(collect, serve, toggle):
    rows, receipt = collect(grouped(serve, toggle))
    expected = [(f"Teapot {n}", f"Shelf {'ABC'[n // 4 % 3]}") for n in range(24)]
    assert [(row["item"], row["section"]) for row in rows] == expected
    assert receipt.complete


def test_a_group_whose_control_gives_an_order_stays_closed_and_is_a_doubt(collect, serve):
    rows, receipt = collect(grouped(serve, "open.add(k)", "aria-label=Delete"))
    assert len(rows) == 8 and not receipt.complete
    assert [press.control for press in receipt.pressed] == ["Next"]
