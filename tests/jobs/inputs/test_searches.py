"""A search for each term: the right rows, or a receipt that says why not."""

import json
from itertools import count
from pathlib import Path

import pytest

from core.errors import ErrorKind
from tests.jobs.searchable import (
    BOX,
    ITEMS,
    answer_json,
    asked,
    cards,
    catalogue,
    expected,
    grid,
    matching,
    page,
    paged,
    results,
    shop,
)

TERMS = "zinc", "sofa", "easel", "kettle"  # with one, no, two and six results
FILTER = "<input type=search placeholder='Filter'>"


def outcomes(receipt):
    return [one.outcome for one in receipt.inputs]


def test_any_number_of_results_and_odd_terms(run, serve):
    terms = *TERMS, "e", "& 100% <b> #1?", "東京"
    rows, receipt = run(serve(shop()), *terms)
    assert rows == expected(*terms)
    assert (receipt.complete, receipt.evidence) == (True, "each-input")
    assert [(one.rows, one.pages) for one in receipt.inputs[:5]] == [
        (1, 1),
        (0, 0),
        (2, 1),
        (6, 1),
        (len(matching("e")), 3),
    ]
    assert receipt.reason == "7 search terms in “Search”: 6 with rows, 1 with no results."


@pytest.mark.parametrize("terms", [TERMS, ("zinc whistle",), ("easel",)], ids=" ".join)
def test_few_results_are_read_though_the_start_page_has_no_list(run, serve, terms):
    rows, receipt = run(serve(shop() | {"/": page("<h1>Welcome</h1>")}), *terms)
    assert (rows, receipt.complete) == (expected(*terms), True)


@pytest.mark.parametrize(
    "nothing",
    [
        "<p>Dim byd yma, mae'n ddrwg gennym.</p>",
        "",
        "<p>No results.</p><h2>Popular</h2>" + cards(ITEMS[8:14]),
        "<h2>Poblogaidd</h2>" + cards(ITEMS[8:14]),
    ],
    ids=["unknown words", "no words", "suggestions", "suggestions in unknown words"],
)
def test_no_results_is_an_answer_however_it_looks(run, serve, nothing):
    rows, receipt = run(serve(shop(find=lambda request: results(request, nothing))), "sofa", "zinc")
    assert rows == expected("zinc")
    assert (outcomes(receipt), receipt.complete) == (["no-results", "rows"], True)


def test_a_search_that_leads_straight_to_its_hit(run, serve):
    def find(request):
        hits = matching(term := asked(request, "q"))
        place = "/" if term == "home" else "/item/26" if len(hits) == 1 else ""
        return (302, {"Location": place}, "") if place else results(request)

    about = (
        "<p>A loud whistle, made to be heard across a valley and to last for a lifetime.</p>" * 5
    )
    item = page(f"<h1>Zinc whistle</h1>{about}<h2>Related</h2>{cards(ITEMS[:4])}")
    rows, receipt = run(serve(shop(find=find) | {"/item/26": item}), "zinc", "kettle", "home")
    assert rows == expected("zinc", "kettle")
    assert outcomes(receipt) == ["rows", "rows", "failed"]


def test_the_filter_of_the_list_comes_before_the_search_of_the_site(run, serve):
    def stock(request):
        term, box = asked(request, "f"), "<form><input name=f><button>Filter</button></form>"
        return page(box + paged(matching(term), request, f=term))

    site = serve({"/": stock})
    assert run(site, "easel")[0] == expected("easel")
    assert not any("/find" in path for path in site.requests)


def test_a_box_in_the_content_comes_before_one_in_a_side_bar(run, serve):
    boxes = f"<aside>{BOX.replace('/find', '/everything')}</aside>{BOX}"
    site = serve(shop() | {"/": catalogue("", boxes)})
    assert run(site, "easel")[0] == expected("easel")
    assert not any("/everything" in path for path in site.requests)


def test_a_box_that_leaves_the_list_alone_gives_way_to_the_next(run, serve):
    site = serve(shop() | {"/": catalogue(before=FILTER)})
    assert run(site, "easel")[0] == expected("easel")


def test_boxes_that_cannot_be_told_apart_must_be_named(run, serve, tmp_path):
    boxes = "<form action=/find><input name=city aria-label=City><input name=what aria-label=Thing><button>Search</button></form>"
    site = serve(
        {
            "/": page("<h1>Welcome</h1>", boxes),
            "/find": lambda r: page(paged(matching(asked(r, "what") or asked(r, "city")), r)),
        }
    )
    rows, receipt = run(site, "kettle")
    assert (rows, "“City”, “Thing”" in receipt.reason) == ([], True)
    assert run(site, "kettle", control="thing")[0] == expected("kettle")


@pytest.mark.parametrize(
    ("controls", "script"),
    [
        (FILTER, "$('input').onkeyup = (e) => draw(find(e.target.value))"),
        (
            FILTER,
            """let timer; $('input').oninput = (e) => { clearTimeout(timer); timer = setTimeout(
            async () => draw(await (await fetch('/api?q=' + encodeURIComponent(e.target.value))).json()), 400) }""",
        ),
        (
            "<div><input id=query><button>Search</button></div>",
            "$('button').onclick = () => draw(find($('input').value))",
        ),
        (
            "<button aria-label=Search>?</button><input hidden placeholder='Search the stock'>",
            "$('button').onclick = () => $('input').hidden = false; $('input').oninput = (e) => draw(find(e.target.value))",
        ),
        (
            FILTER,
            """const show = () => { draw(find($('input').value = sessionStorage.term ?? ''));
              if (!$('td')) $('tbody').innerHTML = '<tr><td colspan=3>No matching records found' };
            show(); $('input').oninput = (e) => { sessionStorage.term = e.target.value; show() }""",
        ),
    ],
    ids=[
        "on key up",
        "asks the server late",
        "by a button",
        "behind a button",
        "keeps the last term",
    ],
)
def test_grids_that_filter_in_place(run, serve, controls, script):
    terms = *TERMS, "settee", "divan"
    rows, receipt = run(serve({"/": grid(controls, script), "/api": answer_json}), *terms)
    assert (rows, receipt.complete) == (expected(*terms), True)


@pytest.mark.parametrize(
    "handler",
    [
        "const r = await fetch('/api?q=' + term); if (r.ok) show(await r.json())",
        "const r = await fetch('/api?q=' + term); show(r.ok ? await r.json() : [])",
        "if (term !== 'easel') show(find(term))",
    ],
    ids=["the request fails", "it then says No results", "nothing happens"],
)
def test_the_last_terms_rows_are_never_taken_for_the_next(run, serve, handler):
    script = f"""const show = (items) => {{ sessionStorage.items = JSON.stringify(items); draw(items);
      $('#note').textContent = items.length ? '' : 'No results' }};
    if (sessionStorage.items) show(JSON.parse(sessionStorage.items));
    $('input').oninput = async ({{ target: {{ value: term }} }}) => {{ {handler} }}"""

    def api(request):
        return (500, {}, "") if asked(request, "q") == "easel" else answer_json(request)

    rows, receipt = run(serve({"/": grid(FILTER, script), "/api": api}), "kettle", "easel", "zinc")
    assert rows == expected("kettle", "zinc")
    assert (outcomes(receipt), receipt.complete) == (["rows", "failed", "rows"], False)


def test_results_that_a_worker_draws_and_that_enter_would_lose(run, serve):
    script = """draw([]); const worker = new Worker(URL.createObjectURL(new Blob(
      ["onmessage = (e) => postMessage(e.data)"]))); $('input').onkeyup = (e) => worker.postMessage(e.target.value);
    worker.onmessage = (e) => { draw(find(e.data)); $('#note').textContent = $('td') ? '' : 'No results' }"""
    rows, receipt = run(serve({"/": grid(f"<form>{FILTER}</form>", script)}), *TERMS)
    assert (rows, receipt.complete) == (expected(*TERMS), True)


def test_results_in_a_dialog_over_the_page(run, serve):
    script = """<script>const box = document.querySelector("dialog input");
    box.oninput = async () => box.nextSibling.innerHTML = await (await fetch("/part?q=" + box.value)).text()</script>"""
    opener = "<button onclick='this.nextSibling.showModal()'>Search</button>"
    start = page(
        "<p>Welcome to the depot.</p>" * 40, f"{opener}<dialog>{FILTER}<div></div></dialog>{script}"
    )
    site = serve({"/": start, "/part": lambda r: paged(matching(asked(r, "q")), r)})
    rows, receipt = run(site, *TERMS)
    assert (rows, receipt.complete) == (expected(*TERMS), True)


def test_a_lone_hit_counts_though_another_part_of_the_site_has_none(run, serve):
    def find(request):
        return page("<p>No people found.</p>" + cards(matching(asked(request, "q"))))

    site = serve({"/": page("<h1>Welcome</h1>"), "/find": find})
    rows, receipt = run(site, "zinc", "sofa")
    assert (rows, receipt.complete) == (expected("zinc"), True)


def test_marked_terms_stay_in_their_titles(run, serve):
    def find(request):
        words = asked(request, "q").split()
        hits = cards([one for one in ITEMS if all(word in one["name"] for word in words)])
        for word in words:
            hits = hits.replace(word, f"<span class=highlighted style='color: red'>{word}</span>")
        return page(hits)

    site = serve({"/": page("<h1>Welcome</h1>"), "/find": find})
    assert run(site, "kettle", "Oak easel")[0] == expected("kettle", "Oak easel")


@pytest.mark.parametrize("works", [True, False])
def test_no_results_at_all_are_believed_only_of_a_search_that_works(run, serve, works):
    site = serve(shop(find=results if works else page("<p>No results.</p>")))
    assert run(site, "sofa")[1].complete == works


def test_a_search_that_the_site_ignores_gives_no_rows(run, serve):
    rows, receipt = run(serve(shop(find=catalogue())), "kettle")
    assert (rows, receipt.complete) == ([], False)


def test_a_pager_that_forgets_the_term_gives_no_rows_of_the_whole_list(run, serve):
    def find(request):
        term = asked(request, "q")
        following = "<a rel=next href='?page=2'>Next</a>" * (term == "tt")
        return page(cards(matching(term) if term else ITEMS[10:20]) + following)

    rows, receipt = run(serve(shop(find=find)), "tt")
    assert (rows, outcomes(receipt)) == (expected("tt"), ["incomplete"])


def test_a_filter_for_the_page_on_show_gives_way_to_the_search_of_the_site(run, serve):
    script = """<script>document.querySelector("[type=search]").oninput = (e) => document
    .querySelectorAll("li").forEach((li) => li.hidden = !li.innerText.includes(e.target.value))</script>"""
    site = serve(shop() | {"/": catalogue(before=FILTER + script)})
    assert run(site, "easel")[0] == expected("easel")


def test_a_term_that_the_site_refuses_is_not_one_without_results(run, serve):
    def find(request):
        is_short = len(asked(request, "q")) < 3
        return (
            page("<p>Your query is too short.</p><p>No results.</p>")
            if is_short
            else results(request)
        )

    rows, receipt = run(serve(shop(find=find)), "e", "easel")
    assert (rows, outcomes(receipt)) == (expected("easel"), ["failed", "rows"])
    assert "too short" in receipt.inputs[0].reason


def test_a_term_that_does_not_fit_the_box_fails_with_a_picture(run, serve):
    site = serve(shop() | {"/": catalogue(BOX.replace("<input", "<input maxlength=9"))})
    rows, receipt = run(site, "Amber kettle", "easel")
    (failure,) = receipt.failures
    assert (rows, failure.kind) == (expected("easel"), ErrorKind.STEP)
    assert Path(failure.picture).read_bytes().startswith(b"\x89PNG")


def test_a_search_that_posts_and_keeps_its_term_in_the_session(run, serve):
    session = {}

    def find(request):
        if request.command == "POST":
            session["term"] = asked(request, "q")
            return 303, {"Location": "/find"}, ""
        return page(paged(matching(session["term"]), request))

    box = "<form method=post action=/find><input name=q><button>Search</button></form>"
    site = serve({"/": catalogue(box), "/find": find})
    assert len(run(site, "zinc", "e", "kettle", pages=3)[0]) == 21
    session["term"] = "basket"
    rows, receipt = run(site, "zinc", "e", "kettle")
    assert (rows, receipt.complete) == (expected("zinc", "e", "kettle"), True)


@pytest.mark.parametrize(
    "form",
    [
        "<form method=post action=/act><input name=q placeholder='Your e-mail'><button>Subscribe</button></form>",
        "<form action=/act><input name=q aria-label='New task'><button>Add</button></form>",
        "<form method=post action=/act><label>Search keywords <input name=k></label><button>Save</button></form>",
        "<form method=post action=/act><input type=search name=customer><button>Place order</button></form>",
        "<form method=post action=/searches><input name=name placeholder='Name this search'><button>OK</button></form>",
        "<form action='/act?do=delete'><input name=q><button>Delete matches</button></form>",
        "<div><input placeholder='Search engine title'></div>",
        "<div><input id=search-label><button>Save</button></div>",
        "<div><input placeholder='Write a message'><button>Go</button></div>",
        "<div><textarea placeholder='Tell us what you could not find'></textarea></div>",
    ],
    ids=count(),
)
def test_what_is_not_plainly_a_search_is_left_alone(run, serve, form):
    spy = "<script>for (const type of ['input', 'click']) addEventListener(type, () => fetch('/act'))</script>"
    site = serve({"/": catalogue("", form + spy)})
    rows, receipt = run(site, "kettle")
    assert (rows, receipt.failures[0].kind) == ([], ErrorKind.STEP)
    assert {*site.requests} <= {"/", "/favicon.ico"}


def test_a_filter_inside_a_form_for_actions_is_typed_in_but_not_submitted(run, serve):
    form = "<form method=post action=/act>{}<button>Delete selected</button></form>"
    site = serve(
        {"/": grid(FILTER, "$('input').oninput = (e) => draw(find(e.target.value))", form)}
    )
    assert run(site, "easel")[0] == expected("easel")
    assert "/act" not in site.requests


def test_resume_goes_on_with_the_terms_that_are_left(run, serve, browser):
    site = serve(shop())

    def stop_after_two(receipt):
        if receipt.reason == "Search term 2 of 4":
            browser.stopping.set()

    rows, receipt = run(site, *TERMS, report=stop_after_two)
    assert (rows, receipt.ending, receipt.can_resume) == (expected("zinc"), "stopped", True)
    assert outcomes(receipt) == ["rows", "no-results", "waiting", "waiting"]
    site.requests.clear()
    rows, receipt = run(site, *TERMS)
    assert (rows, receipt.complete) == (expected(*TERMS), True)
    assert not {"/find?q=zinc", "/find?q=sofa"} & {*site.requests}


def test_a_term_that_failed_is_tried_again_and_keeps_its_place(run, serve):
    broken = {"easel"}
    site = serve(shop(find=lambda r: (500, {}, "") if asked(r, "q") in broken else results(r)))
    _, receipt = run(site, "easel", "zinc")
    assert (outcomes(receipt), receipt.can_resume) == (["failed", "rows"], True)
    broken.clear()
    assert run(site, "easel", "zinc")[0] == expected("easel", "zinc")


def test_the_limit_on_rows_is_for_all_the_terms(run, serve):
    rows, receipt = run(serve(shop()), "kettle", "lantern", "easel", rows=8)
    assert (rows, receipt.ending) == (expected("kettle", "lantern")[:8], "limit")
    assert outcomes(receipt) == ["rows", "incomplete", "waiting"]


def test_short_lists_do_not_vouch_for_a_longer_one_that_grows_unseen(run, serve, monkeypatch):
    monkeypatch.setattr("core.jobs.collect.navigator.GRACE_AFTER_SCROLL", 1.5)
    clock = "<script>setInterval(Object, 1000)</script>"
    grow = f"""<script>const poll = setInterval(() => {{ clearInterval(poll);
      document.querySelector(".items").outerHTML = {json.dumps(cards(ITEMS[:12]))} }}, 1000)</script>"""
    pages = {f"/{n}": page(cards(ITEMS[:5]) + clock) for n in range(4)}
    site = serve(pages | {"/long": page(cards(ITEMS[:6]) + grow)})
    _, receipt = run(f"{site}0", *(site + path[1:] for path in (*pages, "/long")), kind="urls")
    assert [one.rows for one in receipt.inputs] == [5, 5, 5, 5, 12]
    assert receipt.complete
