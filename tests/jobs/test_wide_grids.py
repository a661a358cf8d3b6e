"""Grids that draw only the rows and the columns in view."""

import pytest

from core.jobs.collect.overlap import SeenRow, find_overlap
from core.table.table import Column

GRID = """<!doctype html><h1>Readings</h1>
<style>.r{position:absolute;height:30px;width:100%%} .c{position:absolute;width:150px}</style>
<div id=grid role=grid %(declared)s><div id=box style="width:700px;height:330px;overflow:auto">
<div style="position:relative;width:%(width)dpx;height:%(height)dpx">
<div id=head style="position:sticky;top:0;height:30px;z-index:1;background:#fff"></div><div id=rows></div></div></div></div>
<script>
const span = (from, to, most) => [...Array(Math.min(to, most)).keys()].slice(Math.max(from, 0));
(box.onscroll = () => {
  const left = box.scrollLeft / 150 | 0, top = box.scrollTop / 30 | 0;
  const cells = (role, text) => span(left, left + 6, %(columns)d).map(
    c => `<div class=c role=${role} style=left:${c * 150}px>${text(c)}</div>`).join("");
  head.innerHTML = `<div class=r role=row>${cells("columnheader", c => `Week ${c}`)}</div>`;
  rows.innerHTML = span(top, top + 12, %(rows)d).map(r => `<div class=r role=row aria-rowindex=${r + 2}
    style=top:${30 + r * 30}px>${cells("gridcell", c => `${%(value)s} kg`)}</div>`).join("");
})()
</script>"""


def grid(columns, rows, declared="", value="r * 100 + c"):
    sizes = {"columns": columns, "rows": rows, "width": columns * 150, "height": 30 + rows * 30}
    return {"/": GRID % (sizes | {"declared": declared, "value": value})}


def cells_of(rows):
    return [{name: row[name] for name in row if name.startswith("week")} for row in rows]


@pytest.mark.parametrize("declared", ["", "aria-colcount=12"])
def test_columns_out_of_view_are_scrolled_to(collect, serve, declared):
    rows, receipt = collect(serve(grid(12, 20, declared)))
    assert cells_of(rows) == [
        {f"week_{c}": f"{r * 100 + c} kg" for c in range(12)} for r in range(20)
    ]
    assert (receipt.complete, receipt.warnings) == (True, [])


def test_columns_that_scrolling_does_not_bring_are_a_doubt(collect, serve):
    rows, receipt = collect(serve(grid(4, 8, "aria-colcount=9")))
    assert len(rows) == 8
    assert not receipt.complete
    assert receipt.warnings == ["The grid has columns that were not read: 5 more out of view."]


def test_equal_rows_with_keys_of_their_own_are_all_kept(collect, serve):
    rows, receipt = collect(serve(grid(4, 60, value="r % 5 * 100 + c")))
    assert [row["week_0"] for row in rows] == [f"{r % 5 * 100} kg" for r in range(60)]
    assert receipt.complete


def test_columns_keep_their_order_however_their_cells_are_drawn(collect, serve):
    backwards = grid(12, 8)["/"].replace(
        '</div>`).join("");\n  head', '</div>`).reverse().join("");\n  head'
    )
    assert "reverse" in backwards
    rows, _ = collect(serve({"/": backwards}))
    assert list(cells_of(rows)[0]) == [f"week_{c}" for c in range(12)]


FLAT = """<!doctype html><h1>Readings</h1><style>#box div div{position:absolute;width:150px}</style>
<div id=box style="width:700px;height:330px;overflow:auto;position:relative">
<div id=cells style="width:%dpx;height:900px"></div></div>
<script>
const span = (from, count, most) => [...Array(most).keys()].slice(from, from + count);
(box.onscroll = () => cells.innerHTML = span(box.scrollTop / 30 | 0, 12, 30).flatMap(r =>
  span(box.scrollLeft / 150 | 0, 6, %d).map(c => `<div style=left:${c * 150}px;top:${r * 30}px>
    ${!c ? `Scale ${"ABC"[r %% 3]}${"klmnopqrst"[r / 3 | 0]}` : r %% 4 == 1 && c == 3 ? "" : r * 100 + c}</div>`)).join(""))()
</script>"""


@pytest.mark.parametrize("columns", [4, 12])
def test_cells_that_are_placed_one_by_one_make_rows_or_a_doubt(collect, serve, columns):
    rows, receipt = collect(serve({"/": FLAT % (columns * 150, columns)}))
    assert {"Scale Bk", "101", "102"} <= set(rows[1].values())
    assert len(rows[0]) == len(rows[1]) + 1
    assert (len(rows), receipt.complete) == (30, columns == 4)


WHEELED = """<!doctype html><h1>Parts</h1>
<div id=grid role=grid aria-rowcount=40 style="height:310px;overflow:hidden;position:relative"></div>
<script>
let at = 0;
const draw = () => grid.innerHTML = "<div>" + [...Array(40).keys()].slice(at / 30 | 0).slice(0, 12).map(r =>
  `<div role=row style="position:absolute;top:${r * 30 - at}px;height:30px;width:600px;display:flex">
  <div role=cell style=flex:1>Part ${r}</div><div role=cell style=flex:1>$${r}.50</div></div>`).join("");
grid.onwheel = event => draw(at = Math.max(0, Math.min(890, at + event.deltaY)));
draw();
</script>"""


def test_a_grid_that_only_answers_the_wheel_is_scrolled_with_it(collect, serve):
    rows, receipt = collect(serve({"/": WHEELED}))
    assert [row["price"] for row in rows] == [f"${r}.50" for r in range(40)]
    assert receipt.complete


IMITATED = """<!doctype html><h1>Readings</h1>
<style>td,th{width:150px;height:30px;padding:0} table{table-layout:fixed;border-spacing:0;width:1500px}</style>
<div style=width:700px;overflow:hidden><table id=head></table></div>
<div id=box style="width:700px;height:300px;overflow:hidden"><table id=rows></table></div>
<script>
let x = 0, y = 0;
const count = n => [...Array(n).keys()], isNear = c => c >= (x / 150 | 0) && c < x / 150 + 5;
function draw() {
  const first = y / 30 | 0, drawn = count(36).slice(first, first + 11);
  const cells = (tag, text) => count(10).map(c => `<${tag}>${isNear(c) ? text(c) : "&nbsp;"}`).join("");
  const spacer = n => n ? `<tr><td colspan=10 style=height:${n * 30}px>` : "";
  head.innerHTML = `<tr>${cells("th", c => `Week ${c}`)}`;
  rows.innerHTML = spacer(first) + drawn.map(r => `<tr role=row aria-rowindex=${r + 1}>${
    cells("td", c => `${r * 100 + c} kg`)}`).join("") + spacer(36 - first - drawn.length);
  head.style.marginLeft = rows.style.marginLeft = -x + "px";
  rows.style.marginTop = -y + "px";
}
box.onwheel = event => {
  const [across, down] = %s;
  x = Math.max(0, Math.min(800, x + across));
  y = Math.max(0, Math.min(780, y + down));
  if (across || down) event.preventDefault();
  draw();
};
draw();
</script>"""
WHEELS = {
    "touchpad": "[event.deltaX, event.deltaY]",
    "shift": "event.shiftKey ? [event.deltaY, 0] : [0, event.deltaY]",
}


@pytest.mark.parametrize("wheel", WHEELS)
def test_the_wheel_also_brings_columns_and_rows_that_nothing_counts(collect, serve, wheel):
    rows, receipt = collect(serve({"/": IMITATED % WHEELS[wheel]}))
    assert cells_of(rows) == [
        {f"week_{c}": f"{r * 100 + c} kg" for c in range(10)} for r in range(36)
    ]
    assert (receipt.complete, receipt.warnings) == (True, [])


def test_what_the_wheel_does_not_bring_is_a_doubt(collect, serve):
    _, receipt = collect(serve({"/": IMITATED % "[0, 0]"}))
    assert [warning.partition(":")[0] for warning in receipt.warnings] == [
        "The grid has columns that were not read",
        "The list keeps room for rows that scrolling cannot reach, after",
    ]


def test_rows_that_an_earlier_page_did_not_draw_are_a_doubt(collect, serve):
    def page(start, room, link):
        rows = "".join(f"<tr><td>Part {n}<td>${n}.50" for n in range(start, start + 8))
        spacer = f"<tr><td colspan=2 style=height:{room}px>"
        return f"""<!doctype html><h1>Parts</h1><script></script><div style=height:300px;overflow:hidden>
            <table width=600>{rows}{spacer}</table></div>{link}"""

    pages = {"/": page(0, 2000, "<a rel=next href=/2>Next</a>"), "/2": page(80, 0, "")}
    rows, receipt = collect(serve(pages))
    assert (len(rows), receipt.complete) == (16, False)
    assert receipt.warnings[0].startswith("The list keeps room for rows")


def test_looking_for_text_that_fades_in_leaves_a_grid_where_it_was(drive, serve):
    page = """<script></script><div id=box style="width:300px;overflow:auto;margin-top:900px">
        <p style="margin-left:900px;visibility:hidden">Copy</p></div>"""

    def job(tab):
        tab.open(serve({"/": page}))
        return next(n for n in tab.capture().snapshot().nodes if n.attrs.get("id") == "box").port

    assert drive(job).scroll_x == 0


TREE = """<!doctype html><h1>Parts</h1><div id=box style="width:700px;height:330px;overflow:auto">
<div id=rows style="position:relative;height:1800px"></div></div>
<script>
const depth = r => r %% 30 ? 1 + (r %% 15 != 1) : 0;
(box.onscroll = () => {
  const top = box.scrollTop / 30 | 0;
  rows.innerHTML = [...Array(60).keys()].slice(top, top + 12).map(r => `<div %s
    style="position:absolute;top:${r * 30}px;height:30px;width:650px">
    <b style=margin-left:${depth(r) * 20}px>Part ${r}</b> <i style=float:right>$${r}.50</i></div>`).join("");
})()
</script>"""


@pytest.mark.parametrize("level", ["aria-level=${depth(r)+1}", ""], ids=["declared", "indented"])
def test_a_parent_that_has_scrolled_away_is_still_named(collect, serve, level):
    rows, receipt = collect(serve({"/": TREE % level}))
    parents = [r // 30 * 30 if r % 15 == 1 else (r - 1) // 15 * 15 + 1 for r in range(60)]
    assert [row.get("parent") for row in rows] == [
        f"Part {parent}" if r % 30 else None for r, parent in enumerate(parents)
    ]
    assert receipt.complete


def look(start, key):
    return [
        SeenRow({"a": "same"}, 0, 30.0 * at, {"data-k": key(at)}) for at in range(start, start + 5)
    ]


@pytest.mark.parametrize(("key", "proven"), [(str, "data-k"), (lambda at: str(at % 5), "")])
def test_a_key_must_go_with_the_row_and_not_with_its_element(key, proven):
    overlap = find_overlap(look(0, key), look(3, key), [Column("a")], scrolled=True)
    assert (overlap.key, overlap.earlier) == (proven, {0: 3, 1: 4})


def test_a_row_that_is_partly_covered_is_the_same_row():
    columns = [Column(name) for name in "abc"]
    whole = [SeenRow({name: f"{name}{at}" for name in "abc"}, at, 30.0 * at) for at in range(6)]
    covered = SeenRow({"b": "b2", "c": "c2"}, 9, 60.0)
    overlap = find_overlap(whole[:4], [covered, *whole[3:]], columns, scrolled=True)
    assert overlap.earlier == {0: 2, 1: 3}
