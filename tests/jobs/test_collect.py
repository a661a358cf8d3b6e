import json

import pytest

from core.errors import BadInput
from core.recipes.recipe import Collecting, Recipe
from core.templates.evidence.model import TemplateSource
from tests.jobs import sites

DETAILS = Collecting(
    link="url", details=Recipe(source=TemplateSource("h1{title}\ndd.maker{maker}\n"))
)


def titles_of(rows):
    return [row["title"] for row in rows]


@pytest.mark.parametrize("trap", sites.TRAPS)
def test_trap(collect, serve, trap):
    routes, titles = trap()
    site = serve(routes)
    rows, receipt = collect(site)
    assert titles_of(rows) == titles
    assert receipt.complete, receipt
    assert "/wrong" not in site.requests


def test_receipt_and_sources(collect, serve):
    site = serve(sites.shop(3)[0])
    rows, receipt = collect(site)
    assert receipt.tally == "15 of 15 rows from 3 pages"
    assert receipt.fill_rates == {"title": 1, "url": 1, "price": 1}
    assert [row["source_url"] for row in rows[4:6]] == [site, f"{site}?page=2"]
    assert rows[0]["collected_at"].endswith("+00:00")


@pytest.mark.parametrize(
    ("note", "bearers"),
    [
        ("Made in batch {}", range(12, 24)),
        ("Sold out", range(12, 24)),
        ("Last one", [30]),
        ("New", range(12)),
    ],
)
def test_a_field_of_only_some_pages_gets_a_column(collect, serve, note, bearers):
    def draw(number):
        numbers = range(number * 12 - 12, number * 12)
        rows = (
            sites.row(n, f"<p class=note>{note}</p>".format(n) * (n in bearers)) for n in numbers
        )
        return sites.listing(rows, sites.next_link(number, 3))

    rows, receipt = collect(serve({"/": sites.by_number(draw)}))
    assert [row["price"] for row in rows] == [f"£{n + 3}.50" for n in range(36)]
    (name,) = set(receipt.fill_rates) - {"title", "url", "price"}
    assert [n for n, row in enumerate(rows) if row.get(name)] == list(bearers)


def test_a_column_that_is_constant_only_at_first_is_kept(collect, serve):
    pages = [[(name, gift) for name in names] for names, gift in [("ABCD", "£5"), ("EFGH", "£9")]]
    _, receipt = collect(serve(sites.table(pages)))
    assert len(receipt.fill_rates) == 2


def test_rows_that_really_are_alike_are_kept(collect, serve):
    same = ("Anonymous", "£10")
    pages = [
        [("Ada", "£5"), same, same, ("Ben", "£7"), same],
        [same, ("Cy", "£8"), ("Ada", "£5"), ("Di", "£1"), ("Ed", "£2")],
        [same],
    ]
    rows, receipt = collect(serve(sites.table(pages)))
    assert titles_of(rows) == [name for page in pages for name, _ in page]
    assert receipt.repeats_dropped == 0


@pytest.mark.parametrize(
    ("starts", "above"), [((0, 3, 6), ""), ((0, 3), "<p>7 results</p>"), ((0, 2), "")]
)
def test_overlapping_pages_without_links_lose_rows_only_on_proof(collect, serve, starts, above):
    names = ["Ada", "Ben", "Cy", "Di", "Ed", "Flo", "Gus", "Hal", "Ivy", "Jo"]
    pages = [
        [(name, f"£{len(name) + n}") for n, name in enumerate(names)][s : s + 4] for s in starts
    ]
    rows, receipt = collect(serve(sites.table(pages, above)))
    everything = [name for page in pages for name, _ in page]
    assert titles_of(rows) == (names[: starts[-1] + 4] if above else everything)
    assert receipt.complete == bool(above)


def test_alike_rows_in_a_virtual_list(collect, serve):
    names = [f"Part {n // 9 if n % 20 < 15 else n}" for n in range(50)]
    pool = "<div style=position:absolute;height:30px;width:600px><b></b> <i></i></div>" * 12
    body = f"""<div id=box style="height:300px;overflow:auto">
    <div id=list style="height:1500px;position:relative">{pool}</div></div><script>
    const NAMES = {json.dumps(names)};
    (box.onscroll = () => {{ const first = Math.min(box.scrollTop / 30 | 0, 38);
      for (let n = first; n < first + 12; n++) {{ const row = list.children[n % 12];
        row.style.top = `${{n * 30}}px`; row.children[0].textContent = NAMES[n];
        row.children[1].textContent = `£${{NAMES[n].slice(5)}}.00` }} }})()</script>"""
    rows, _ = collect(
        serve({"/": sites.page(body)}), source=TemplateSource("div\n  b{title}\n  i{cost}")
    )
    assert titles_of(rows) == names


def test_fewer_rows_than_the_site_claims_is_incomplete(collect, serve):
    page = sites.listing(map(sites.row, range(5)), above="<p>Showing 1–5 of 40</p>")
    _, receipt = collect(serve({"/": page}))
    assert (receipt.complete, receipt.tally) == (False, "5 of 40 rows from 1 page")


def test_a_saved_page_is_not_followed_onto_the_web(collect, serve, tmp_path):
    site = serve(sites.shop(2)[0])
    saved = tmp_path / "saved.html"
    saved.write_text(sites.listing(map(sites.row, range(5)), f'<a href="{site}">Next</a>'), "utf-8")
    _, receipt = collect(saved.as_uri())
    assert (receipt.complete, "stay offline" in receipt.reason, site.requests) == (False, True, [])


def test_a_named_control_that_is_missing_is_not_taken_for_the_end(collect, serve):
    page = sites.listing(map(sites.row, range(5)), sites.next_link(1, 2))
    assert not collect(serve({"/": page}), Collecting(next="Onward!"))[1].complete


def test_the_user_names_the_control(collect, serve):
    def draw(number):
        link = f'<a href="/?page={number * 3}">Gaa</a>' * (number < 9)
        return sites.listing(map(sites.row, range(number * 4, number * 4 + 4)), link)

    rows, _ = collect(serve({"/": sites.by_number(draw)}), Collecting(next="gaa"))
    assert len(rows) == 12


@pytest.mark.parametrize("limit", [{"pages": 2}, {"rows": 7}, {"seconds": 0.001}])
def test_a_limit_leaves_a_job_that_resumes(collect, serve, limit):
    routes, titles = sites.shop(4)
    site = serve(routes)
    rows, receipt = collect(site, **limit)
    assert (receipt.ending, receipt.complete) == ("limit", False)
    assert len(rows) == {"pages": 10, "rows": 7, "seconds": 5}[next(iter(limit))]
    rows, receipt = collect(site)
    assert (titles_of(rows), receipt.tally) == (titles, "20 of 20 rows from 4 pages")


@pytest.mark.parametrize(
    "trap",
    [
        sites.pages_overlap_and_pin_a_row,
        sites.load_more_that_overlaps_beneath_a_consent_dialog,
        sites.virtual_list_in_the_window,
        sites.numbers_in_a_shadow_root,
    ],
)
def test_stop_and_resume(collect, serve, browser, trap):
    routes, titles = trap()
    site = serve(routes)
    rows, receipt = collect(site, report=lambda sofar: sofar.rows > 7 and browser.stopping.set())
    assert receipt.ending == "stopped"
    assert 7 < len(rows) < len(titles)
    rows, receipt = collect(site)
    assert (titles_of(rows), receipt.complete) == (titles, True)


def test_a_passing_server_error_is_tried_again_and_a_lasting_one_is_told(collect, serve):
    routes, titles = sites.shop(4)
    faults = [(503, {}, "Busy")]
    routes["/?page=2"] = lambda request: faults.pop() if faults else routes["/"](request)
    routes["/?page=4"] = (404, {}, "Gone")
    site = serve(routes)
    rows, receipt = collect(site)
    assert titles_of(rows) == titles[:15]
    assert [(one.url, one.error) for one in receipt.failures] == [
        (f"{site}?page=4", "The server answered HTTP 404 Not Found.")
    ]


def test_a_login_page_pauses_the_job(collect, serve):
    routes, titles = sites.shop(3)
    routes |= {"/?page=2": (302, {"Location": "/login"}, ""), "/login": sites.LOGIN}
    site = serve(routes)
    rows, receipt = collect(site)
    assert (len(rows), receipt.ending) == (5, "login")
    del routes["/?page=2"]
    assert titles_of(collect(site)[0]) == titles


def test_detail_pages_join_their_rows_and_failed_ones_can_be_retried(collect, serve):
    routes, _ = sites.shop(2)
    missing = routes.pop("/item/3")
    site = serve(routes)
    rows, receipt = collect(site, DETAILS)
    assert [row.get("maker") for row in rows[2:5]] == ["Works 2", None, "Works 4"]
    assert rows[9]["detail_title"] == rows[9]["title"]
    assert (receipt.complete, [one.url for one in receipt.failures]) == (False, [f"{site}item/3"])
    routes["/item/3"] = missing
    site.requests.clear()
    rows, receipt = collect(site, DETAILS)
    assert (rows[3]["maker"], receipt.complete) == ("Works 3", True)
    assert [path for path in site.requests if "favicon" not in path] == ["/item/3"]


def test_detail_pages_that_ask_for_a_login_pause_the_job_but_do_not_block_the_rest(collect, serve):
    routes, _ = sites.shop(3)
    site = serve(routes | {f"/item/{n}": sites.LOGIN for n in range(5)})
    assert collect(site, DETAILS)[1].ending == "login"
    assert collect(site, DETAILS)[1].detail_pages >= 7


def test_a_page_cannot_send_the_browser_to_a_local_file(collect, serve, tmp_path):
    (tmp_path / "mine.html").write_text(sites.item(1))
    page = sites.listing(map(sites.row, range(4))).replace(
        "/item/1", (tmp_path / "mine.html").as_uri()
    )
    rows, _ = collect(serve({**sites.shop(1)[0], "/": page}), DETAILS)
    assert [row.get("maker") for row in rows[:2]] == ["Works 0", None]


def test_an_unknown_link_column_is_told_on_the_first_page(collect, serve):
    site = serve(sites.shop(3)[0])
    with pytest.raises(BadInput, match=r"No column is named href\. Those with links: url"):
        collect(site, Collecting(link="href", details=DETAILS.details))
    assert "/?page=2" not in site.requests
