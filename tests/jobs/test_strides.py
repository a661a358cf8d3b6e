"""Long lists that grow on one page are read now and then, and still give every row once."""

import json

import pytest

from core.jobs.collect import navigator
from tests.jobs import sites

SIZE, BATCHES = 25, 24
MORE = """let at = 0, busy = false; async function load() {
  if (busy || at == 24) return; busy = true;
  const answer = await fetch(`/rows?page=${at + 1}`); busy = false;
  if (!answer.ok) return;
  list.insertAdjacentHTML("beforeend", (await answer.json()).join("")); at++; loaded() }"""
WAYS = {
    "button": (
        "<button id=more>Load more</button>",
        "more.onclick = load; const loaded = () => at == 24 && more.remove(); load()",
    ),
    "redrawn button": (
        "<p id=bar></p>",
        """const loaded = () => bar.innerHTML = at < 24 ?
            `<button onclick=load()>Load ${600 - 25 * at} more</button>` : ""; load()""",
    ),
    "scrolling": (
        "<p id=end>&nbsp;</p>",
        """const loaded = Date;
        new IntersectionObserver((all) => all.at(-1).isIntersecting && load()).observe(end)""",
    ),
}


def growing(way, answer=lambda page, rows: rows, after=""):
    def draw(page):
        rows = [sites.row(n) for n in range((page - 1) * SIZE, page * SIZE)]
        return given if isinstance(given := answer(page, rows), tuple) else json.dumps(given)

    control, script = WAYS[way]
    script = f"{MORE.replace('at++;', f'at++; {after};')} {script}"
    routes, titles = sites.scripted(f"<div id=list></div>{control}", script, SIZE * BATCHES)
    return routes | {"/rows": sites.by_number(draw)}, titles


@pytest.mark.parametrize("way", WAYS)
def test_the_readings_add_up_to_a_few_times_the_list(collect, serve, monkeypatch, way):
    sizes, read = set(), navigator.read_list_page

    def counted(*args):
        sizes.add(len((page := read(*args)).rows))
        return page

    monkeypatch.setattr(navigator, "read_list_page", counted)
    routes, titles = growing(way)
    rows, receipt = collect(serve(routes))
    assert [one["title"] for one in rows] == titles
    assert receipt.complete and receipt.pages == BATCHES
    assert sum(sizes) < 5 * len(titles)  # a reading for each batch would make that 12.5


@pytest.mark.parametrize("way", ["button", "scrolling"])
def test_a_batch_that_fails_is_asked_for_again(collect, serve, way):
    faults = {11: (503, {}, "Busy")}
    routes, titles = growing(way, lambda page, rows: faults.pop(page, rows))
    rows, receipt = collect(serve(routes))
    assert [one["title"] for one in rows] == titles and receipt.complete


def test_a_repeated_batch_is_dropped_and_doubted(collect, serve):
    again = [sites.row(n) for n in range(9 * SIZE, 10 * SIZE)]
    routes, titles = growing("button", lambda page, rows: again if page == 11 else rows)
    rows, receipt = collect(serve(routes))
    assert [one["title"] for one in rows] == titles[: 10 * SIZE] + titles[11 * SIZE :]
    assert not receipt.complete and receipt.repeats_dropped == SIZE


def test_a_list_that_begins_to_drop_its_first_rows_loses_none(collect, serve):
    drop = "while (list.children.length > 260) list.firstChild.remove()"
    routes, titles = growing("button", after=drop)
    rows, _ = collect(serve(routes))
    assert [one["title"] for one in rows] == titles


def test_limits_hold(collect, serve):
    site = serve(growing("button")[0])
    rows, receipt = collect(site, pages=13)
    assert len(rows) == 13 * SIZE and receipt.ending == "limit"
    assert site.requests[-1] == "/rows?page=13"
