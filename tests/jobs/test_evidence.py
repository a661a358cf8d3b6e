"""A run is complete on evidence, recovers where it can, and else says what it doubts."""

import json
import threading
import time

import pytest

from core.jobs.blockers import shows_waiting
from core.jobs.receipt import Press
from core.recipes.recipe import Collecting, Recipe
from core.templates.evidence.model import TemplateSource
from tests.jobs import sites
from tests.jobs.generated import Shop

JSON = {"Content-Type": "application/json"}
DETAILS = Collecting(link="url", details=Recipe(source=TemplateSource("h1{name}\ndd.maker{maker}")))


def titles_of(rows):
    return [row["title"] for row in rows]


def shop(pager, count=15, **changes):
    usual = {"linked": True, "shows_total": False, "says_more": False, "hasty": False, "start": 1}
    faultless = {"fault": "", "fault_page": 3, "fault_times": 999}
    return Shop(pager, count, 5, **usual | faultless | changes, numbers=list(range(count)))


def five(page, below="", above=""):
    return sites.listing(map(sites.row, range(page * 5 - 5, page * 5)), below, above)


@pytest.mark.parametrize(
    ("site", "evidence"),
    [
        (shop("next", shows_total=True), "total"),
        (shop("numbers"), "last-page"),
        (shop("scroll"), "data"),
        (shop("more", says_more=True), "data"),
        (shop("next", count=5), "no-sign-of-more"),
    ],
    ids=lambda value: getattr(value, "pager", value),
)
def test_the_receipt_names_its_evidence(collect, serve, site, evidence):
    rows, receipt = collect(f"{serve(site.routes)}list")
    assert (titles_of(rows), receipt.complete, receipt.evidence) == (site.titles, True, evidence)


def test_a_link_is_opened_not_clicked_and_the_receipt_says_so(collect, serve):
    spy = "<script>addEventListener('click', () => navigator.sendBeacon('/wrong'))</script>"
    site = serve({"/": sites.by_number(lambda page: five(page, sites.next_link(page, 3) + spy))})
    assert collect(site)[1].pressed == [Press("opened", "Next", 2)]
    assert "/wrong" not in site.requests


def test_a_link_whose_address_only_a_script_understands_is_clicked(collect, serve):
    routes, titles = sites.scripted(
        '<div id=list></div><nav><a id=onward href="/app/2">Next</a></nav>',
        """let page = 1; list.innerHTML = rows(0, 5);
        onward.onclick = (event) => { event.preventDefault(); list.innerHTML = rows(page * 5, ++page * 5);
          page < 3 ? (onward.href = `/app/${page + 1}`) : onward.remove() };""",
        15,
    )
    rows, receipt = collect(serve(routes))
    assert (titles_of(rows), receipt.complete) == (titles, True)


def test_a_real_click_is_given_but_opens_no_advert(collect, serve):
    routes, titles = sites.scripted(
        "<div id=list></div><button id=more>Load more</button>",
        """list.innerHTML = rows(0, 5);
        more.onclick = (event) => { open("/wrong"); if (event.isTrusted) { list.innerHTML = rows(0, 9); more.remove() } };""",
        9,
    )
    site = serve(routes)
    assert titles_of(collect(site)[0]) == titles
    assert "/wrong" not in site.requests


def test_a_control_that_slips_from_under_the_mouse_lets_nothing_else_be_clicked(collect, serve):
    routes, titles = sites.scripted(
        """<div id=list></div><button id=more>Load more</button>
        <div id=trap hidden style="position:fixed;inset:0" onclick="fetch('/wrong')"></div>""",
        """list.innerHTML = rows(0, 5); more.onmouseover = () => (trap.hidden = false);
        more.onclick = () => { list.innerHTML = rows(0, 9); more.remove(); trap.remove() };""",
        9,
    )
    site = serve(routes)
    assert titles_of(collect(site)[0]) == titles
    assert "/wrong" not in site.requests


@pytest.mark.parametrize("pager", ["more", "scroll", "swap"])
@pytest.mark.parametrize("hasty", [False, True], ids=["asks again", "would skip it"])
def test_a_batch_that_fails_once_is_made_good(collect, serve, pager, hasty):
    site = shop(pager, 20, hasty=hasty, says_more=True, fault="500", fault_times=1)
    rows, receipt = collect(f"{serve(site.routes)}list")
    assert (titles_of(rows), receipt.complete) == (site.titles, True)


@pytest.mark.parametrize("fault", ["500", "404", "dropped", "apology", "login"])
def test_a_batch_that_keeps_failing_leaves_the_good_rows(collect, serve, fault):
    rows, receipt = collect(f"{serve(shop('scroll', 20, fault=fault).routes)}list")
    assert (titles_of(rows), receipt.complete) == (sites.titles(10), False)
    assert receipt.can_resume == (fault != "404")


@pytest.mark.parametrize("fault", ["apology", "foreign apology", "suggestions", "home", "first"])
def test_a_page_that_stands_in_is_neither_the_end_nor_rows(collect, serve, fault):
    rows, receipt = collect(f"{serve(shop('next', 20, fault=fault).routes)}list")
    assert (titles_of(rows), receipt.complete) == (sites.titles(10), False)


@pytest.mark.parametrize(("pager", "complete"), [("next", False), ("cursor", True)])
def test_the_walk_goes_on_past_an_empty_page(collect, serve, pager, complete):
    rows, receipt = collect(f"{serve(shop(pager, 20, fault='empty').routes)}list")
    assert titles_of(rows) == sites.titles(10) + sites.titles(20)[15:]
    assert receipt.complete == complete  # a cursor cannot pass over rows; a page number can


def test_an_error_for_the_page_after_a_short_one_is_the_end(collect, serve):
    def draw(page):
        rows = map(sites.row, range(page * 5 - 5, min(page * 5, 8)))
        return sites.listing(rows, sites.next_link(page, 99)) if page < 3 else (404, {}, "No")

    assert collect(serve({"/": sites.by_number(draw)}))[1].complete


def test_a_pager_that_does_nothing_is_a_doubt(collect, serve):
    _, receipt = collect(serve({"/": five(1, "<nav><button>Next</button></nav><script></script>")}))
    assert (receipt.complete, receipt.can_resume) == (False, False)
    assert "nothing new" in receipt.warnings[0]


def test_a_control_that_is_not_safe_to_press_is_a_doubt(collect, serve):
    site = serve(
        {"/": five(1, "<button onclick=\"fetch('/wrong')\">Zorbi nakta</button><script></script>")}
    )
    _, receipt = collect(site)
    assert (receipt.complete, "Zorbi nakta" in receipt.warnings[0]) == (False, True)
    assert "/wrong" not in site.requests


@pytest.mark.parametrize(
    "facts", [{"total": 40}, {"meta": {"hasNextPage": True}}, {"next": "/api?page=2"}]
)
def test_data_that_says_there_is_more_is_a_doubt(collect, serve, facts):
    routes, _ = sites.scripted(
        "<div id=list></div>",
        "fetch('/api').then((r) => r.json()).then((data) => (list.innerHTML = rows(0, data.items.length)))",
        5,
    )
    items = [{"name": title, "total": 99} for title in sites.titles(5)]
    assert not collect(serve(routes | {"/api": (200, JSON, json.dumps({"items": items} | facts))}))[
        1
    ].complete


def test_failures_that_are_not_the_lists_raise_no_alarm(collect, serve):
    site = shop("more", says_more=True)
    noise = """<script>for (const type of ["load", "click", "scroll"]) addEventListener(type, () => {
      fetch("/analytics/event", {method: "POST", body: "page=1"}); fetch("/banner") })</script>"""
    routes = site.routes | {"/analytics/event": (500, {}, ""), "/banner": (503, {}, "")}
    routes["/list"] = lambda request: site.routes["/list"](request) + noise
    assert collect(f"{serve(routes)}list")[1].complete


def test_a_loading_box_that_tells_of_the_end_is_not_waited_for(collect, serve):
    end = "<script>1</script><div class=scroll-loading>No more entries</div>"
    routes = {"/1": five(1, "<script>1</script><a href=2>Next</a>"), "/2": five(2, end)}
    rows, receipt = collect(f"{serve(routes)}1")
    assert (len(rows), receipt.complete) == (10, True)


def test_a_request_that_is_under_way_is_waited_for(collect, serve, monkeypatch):
    monkeypatch.setattr("gui.browser.readiness.LIMIT_FOR_REQUESTS", 0.01)
    site = shop("scroll", says_more=True)

    def slowly(request):
        threading.Event().wait(1.5)
        return site.routes["/api/rows"](request)

    rows, receipt = collect(f"{serve(site.routes | {'/api/rows?page=3': slowly})}list")
    assert (titles_of(rows), receipt.complete) == (site.titles, True)


@pytest.mark.parametrize("pager", ["next", "more"])
def test_retry_after_is_honoured(collect, serve, pager):
    site, asked = shop(pager, says_more=True), []

    def busy_at_first(request):
        asked.append(time.monotonic())
        return site.routes["/list"](request) if asked[1:] else (429, {"Retry-After": 1}, "")

    routes = site.routes | dict.fromkeys(["/list?page=2", "/api/rows?page=2"], busy_at_first)
    assert collect(f"{serve(routes)}list")[1].complete
    assert asked[1] - asked[0] >= 1


@pytest.mark.parametrize(("start", "first"), [("first", 0), ("here", 10)])
def test_a_list_that_opens_in_its_middle(collect, serve, start, first):
    site = shop("numbers", 20, shows_total=True)
    rows, receipt = collect(f"{serve(site.routes)}list?page=3", Collecting(start=start))
    assert (titles_of(rows), receipt.complete) == (site.titles[first:], True)


def test_an_agenda_with_no_first_or_last_week_is_a_doubt(collect, serve):
    def week(number):
        rows = map(sites.row, range(number * 4, number * 4 + 4)) if 10 <= number <= 12 else ()
        links = f'<a href="/?page={number - 1}">Previous week</a> <a href="/?page={number + 1}">Next week</a>'
        return sites.listing(rows, f"<nav>{links}</nav>")

    rows, receipt = collect(f"{serve({'/': sites.by_number(week)})}?page=11")
    assert (titles_of(rows), len(receipt.warnings)) == (sites.titles(52)[40:], 2)


def test_a_question_at_the_end_of_the_list_is_no_error(collect, serve):
    def draw(page):
        return five(page, sites.next_link(page, 2) or "<p>Can't find what you are looking for?</p>")

    assert collect(serve({"/": sites.by_number(draw)}))[1].complete


@pytest.mark.parametrize("pager", ["more", "scroll"])
def test_rows_that_came_but_were_never_drawn_are_a_doubt(collect, serve, pager):
    site = shop(pager, 40)
    routes = site.routes | {
        "/list": lambda r: site.routes["/list"](r).replace(
            "page = wanted;", "if (wanted > 2) throw 1; page = wanted;"
        )
    }
    rows, receipt = collect(f"{serve(routes)}list")
    assert (len(rows), receipt.complete) == (10, False)


def test_a_list_that_scrolls_sideways(collect, serve):
    routes, titles = sites.scripted(
        '<div id=list style="display:flex;overflow-x:auto"></div><style>.row{flex:0 0 300px}</style>',
        """let count = 6; list.innerHTML = rows(0, count);
        list.onscroll = () => list.scrollLeft + list.clientWidth > list.scrollWidth - 50 &&
          list.insertAdjacentHTML("beforeend", rows(count, (count += 6)));""",
        17,
    )
    assert titles_of(collect(serve(routes))[0]) == titles


@pytest.mark.parametrize("linked", [True, False])
def test_resuming_after_prices_have_changed_doubles_no_row(collect, serve, linked):
    site, cents = shop("next", 20, linked=linked), [".50"]
    address = serve(
        {"/list": lambda request: site.routes["/list"](request).replace(".50", cents[-1])}
    )
    collect(f"{address}list", pages=2)
    cents.append(".75")
    rows, receipt = collect(f"{address}list")
    assert (titles_of(rows), rows[5]["price"]) == (site.titles, "£8.75")
    assert receipt.complete == linked  # without links, nothing shows that the list has not moved


def test_resuming_after_new_rows_have_pushed_the_list_down(collect, serve):
    site = shop("next", 20)
    address = serve(site.routes)
    collect(f"{address}list", pages=3)
    site.numbers[:0] = range(900, 907)
    rows, receipt = collect(f"{address}list")
    assert (titles_of(rows), receipt.complete) == (site.titles, True)


@pytest.mark.parametrize(
    "stand_in",
    [
        (302, {"Location": "/"}, ""),
        sites.page("<h1>Page not found</h1><p>Try the search.</p>"),
        sites.page("<h1>Shop</h1><p>Temporarily unavailable</p>"),
    ],
    ids=["home", "not found", "outage"],
)
def test_a_detail_page_that_stands_in_is_a_failure(collect, serve, stand_in):
    routes, _ = sites.shop(1)
    site = serve(routes | {"/list": routes["/"], "/": sites.item(99), "/item/2": stand_in})
    rows, receipt = collect(f"{site}list", DETAILS)
    assert [row.get("name") for row in rows[1:4]] == [sites.title(1), None, sites.title(3)]
    assert [failure.url for failure in receipt.failures] == [f"{site}item/2"]


def test_a_detail_link_that_gives_an_order_is_not_opened(collect, serve):
    site = serve({"/": five(1).replace("/item/", "/do?action=delete&id=")})
    _, receipt = collect(site, DETAILS)
    assert {failure.kind for failure in receipt.failures} == {"unsafe"}
    assert not any(path.startswith("/do") for path in site.requests)


@pytest.mark.parametrize("opacity", [0, 1])
def test_a_spinner_in_a_box_that_is_faded_out_shows_no_waiting(render, opacity):
    page = render(f"<div style=opacity:{opacity}><p class=spinner style=height:9px></p></div>")
    assert any(shows_waiting(page, node) for node in page.nodes) == bool(opacity)
