"""Pages that are taken early, or loaded ahead, give the rows that patience would."""

import json
from threading import Event

import pytest

from core.jobs.haste import CHANGED_LATE
from core.jobs.pages.result import PageResult
from core.jobs.pages.visits import Visits
from core.jobs.store import JobStore
from core.recipes.recipe import Collecting, Recipe
from core.templates.evidence.model import TemplateSource
from gui.browser.tab import WebTab
from tests.jobs import sites
from tests.jobs.sites import by_number, listing, next_link, row

PAGES, SIZE = 6, 5
DOT = 200, {"Content-Type": "image/svg+xml"}, '<svg xmlns="http://www.w3.org/2000/svg" width="40" height="40"/>'  # fmt: skip
SIZED = "width=40 height=40"


def shop(extra=lambda number: "", script=lambda page: "", pages=PAGES):
    def draw(page):
        rows = [row(n, extra(n)) for n in range((page - 1) * SIZE, page * SIZE)]
        return listing(rows, f"{next_link(page, pages)}<script>{script(page)}</script>")

    return {"/": by_number(draw), "/dot": DOT}


def picture(attributes):
    return lambda number: f"<img src=/dot?{number} {attributes}>"


def reprice(delay):
    change = "for (const p of document.querySelectorAll('.price')) p.textContent += ' net'"
    return f"setTimeout(() => {{ {change} }}, {delay});"


def pages_asked(site):
    return [path for path in site.requests if path.startswith("/?page")]


def test_later_pages_go_without_pictures_and_each_is_asked_for_once(collect, serve):
    site = serve(shop(picture(SIZED)))
    rows, receipt = collect(site)
    assert [one["image"] for one in rows] == [f"{site}dot?{n}" for n in range(PAGES * SIZE)]
    asked = sorted(pages_asked(site))  # and at most two past the end, which no page foretold
    assert receipt.complete and asked == [f"/?page={n}" for n in range(2, len(asked) + 2)]
    assert PAGES - 1 <= len(asked) <= PAGES + 1
    loaded = {int(path[5:]) for path in site.requests if path.startswith("/dot")}
    assert loaded.isdisjoint(range(2 * SIZE, (PAGES - 1) * SIZE))  # the last stays on show


def test_pictures_that_the_rows_depend_on_are_loaded(collect, serve):
    onload = """onload="this.after('Seen ' + this.src.split('?')[1])" """
    rows, receipt = collect(serve(shop(picture(SIZED + " " + onload))))
    assert all(f"Seen {n}" in one.values() for n, one in enumerate(rows))
    assert receipt.complete and len(rows) == PAGES * SIZE


def test_a_picture_that_all_pages_share_is_tried_without_its_copy_in_memory(collect, serve):
    change = "this.closest('.row').querySelector('.price').append(' net')"
    mark = f'<img src=/dot {SIZED} onload="{change}">'
    cached = DOT[0], DOT[1] | {"Cache-Control": "max-age=600"}, DOT[2]
    rows, receipt = collect(serve(shop(lambda _: mark) | {"/dot": cached}))
    assert all(any(str(value).endswith("net") for value in one.values()) for one in rows)
    assert receipt.complete and len(rows) == PAGES * SIZE


@pytest.mark.parametrize(
    "script",
    [
        lambda page: reprice(700),
        lambda page: "setTimeout(Date, 900);" + reprice(300) * (page == 4),
        lambda page: f"if ({page} == 4) fetch('/dot').then(() => {{ {reprice(0)} }})",
    ],
    ids=["on every page", "a new timer", "a new request"],
)
def test_values_that_come_late_are_waited_for(collect, serve, script):
    rows, receipt = collect(serve(shop(script=script)))
    late = ["net" in script(1 + n // SIZE) for n in range(PAGES * SIZE)]
    expected = [n // SIZE == 3 for n in range(len(late))] if "fetch" in script(1) else late
    assert [one["price"].endswith("net") for one in rows] == expected
    assert receipt.complete


def test_rows_that_come_late_on_one_page_only_are_waited_for(collect, serve):
    def script(page):
        hide = "const held = [...list.children].slice(2); held.forEach((one) => one.remove());"
        return f"{hide * (page == 4)} setTimeout(() => {page} == 4 && list.append(...held), 900)"

    rows, receipt = collect(serve(shop(script=script)))
    assert [one["title"] for one in rows] == sites.titles(PAGES * SIZE) and receipt.complete


def test_a_page_that_disproves_the_haste_makes_the_run_doubtful(collect, serve):
    site = serve(shop(script=lambda page: reprice(1500) if page > 3 else "setTimeout(Date, 1500)"))
    rows, receipt = collect(site)
    is_right = all(one["price"].endswith("net") for one in rows[3 * SIZE :])
    assert is_right or "Values changed after" in receipt.warnings[0]
    assert receipt.complete == is_right


def test_a_timer_that_did_nothing_on_the_first_pages_is_still_waited_for(collect, serve):
    site = serve(shop(script=lambda page: reprice(900) if page == 4 else "setTimeout(Date, 900)"))
    rows, receipt = collect(site)
    assert [one["price"].endswith("net") for one in rows[2 * SIZE : 5 * SIZE : SIZE]] == [0, 1, 0]
    assert receipt.complete


def test_no_page_is_loaded_ahead_past_a_limit(collect, serve):
    site = serve(shop())
    rows, _ = collect(site, pages=4)
    assert len(rows) == 4 * SIZE and max(pages_asked(site)) == "/?page=4"


def test_pages_of_a_series_are_asked_for_before_their_links_but_not_past_the_total(collect, serve):
    routes, titles = sites.shop(pages=8)
    draw, is_asked = routes["/"], Event()
    routes["/?page=6"] = lambda request: is_asked.wait(20) and draw(request)
    routes["/?page=7"] = lambda request: is_asked.set() or draw(request)
    rows, receipt = collect(site := serve(routes))
    assert ([one["title"] for one in rows], receipt.complete) == (titles, True)
    assert sorted(pages_asked(site)) == [f"/?page={n}" for n in range(2, 9)]


def test_only_linked_pages_are_asked_for_where_the_pace_sets_the_speed(collect, serve):
    rows, _ = collect(site := serve(shop(pages=4)), delay=1.5)
    assert len(rows) == 4 * SIZE and pages_asked(site) == ["/?page=2", "/?page=3", "/?page=4"]


def test_a_series_that_skips_is_followed_by_its_links(collect, serve):
    numbers = [1, 2, 3, 4, 5, 9, 10, 11]

    def draw(page):
        at = numbers.index(page) if page in numbers else 20
        link = "".join(f"<a rel=next href=/?page={n}>Next</a>" for n in numbers[at + 1 :][:1])
        return listing(map(row, range(at * SIZE, (at + 1) * SIZE)), link)

    rows, receipt = collect(serve({"/": by_number(draw)}))
    assert ([one["title"] for one in rows], receipt.complete) == (sites.titles(8 * SIZE), True)


def test_rows_that_a_last_timer_brings_during_a_reading_are_not_lost(collect, serve, monkeypatch):
    def once_it_is(tab):
        while not is_inert(tab):
            tab.settle()
        return True

    is_inert = WebTab.is_inert
    monkeypatch.setattr(WebTab, "is_inert", once_it_is)
    monkeypatch.setattr("core.jobs.collect.navigator.GRACE_AFTER_SCROLL", 1.5)
    script = """list.innerHTML = rows(0, 5); const poll = setInterval(() => {
        clearInterval(poll); list.innerHTML = rows(0, 9) }, 1200)"""
    routes, titles = sites.scripted("<div id=list></div>", script, 9)
    assert [one["title"] for one in collect(serve(routes))[0]] == titles


def test_a_list_that_depends_on_session_storage_stays_in_its_tab(collect, serve):
    def script(page):
        return "sessionStorage.all = 1" if page == 1 else "sessionStorage.all || list.lastChild.remove()"  # fmt: skip

    rows, _ = collect(serve(shop(script=script)))
    assert [one["title"] for one in rows] == sites.titles(PAGES * SIZE)


def test_a_page_that_came_before_its_cookie_is_asked_for_again(collect, serve):
    def draw(request):
        page = int(request.path.partition("=")[2] or 1)
        page = min(page, int(request.headers.get("Cookie", "seen=0").split("=")[1]) + 1)
        rows = map(row, range((page - 1) * SIZE, page * SIZE))
        late = f"<script src=/slow?{page}></script><script>document.cookie = 'seen={page}'</script>"
        return listing(rows, next_link(page, PAGES) + late)

    site = serve({"/": draw, "/slow": lambda _: Event().wait(0.1) or ""})
    rows, receipt = collect(site)
    assert ([one["title"] for one in rows], receipt.complete) == (sites.titles(PAGES * SIZE), True)


def test_detail_pages_go_without_pictures_but_not_without_a_late_value(collect, serve):
    routes, titles = sites.shop(pages=4)
    for number in range(len(titles)):
        routes[f"/item/{number}"] += f"<img src=/dot?{number} {SIZED}>"
    late = (
        "const dd = document.querySelector('.weight'), was = dd.textContent; dd.textContent = '';"
    )
    routes["/item/17"] += f"<script>{late} onload = () => setTimeout(() => dd.append(was), 400)</script>"  # fmt: skip
    site = serve(routes | {"/dot": DOT})
    details = Recipe(source=TemplateSource('dd{weight} label "Weight"'))
    rows, receipt = collect(site, Collecting(link="url", details=details))
    assert [one["weight"] for one in rows] == [f"{n + 1} kg" for n in range(len(titles))]
    assert receipt.complete and "/dot?19" not in site.requests


def test_a_resumed_run_reads_again_what_was_wrongly_taken_early(collect, serve, tmp_path):
    routes, titles = sites.shop(pages=4)
    weigh = "document.querySelector('.weight').textContent += ' net'"
    for number in range(12, len(titles)):
        routes[f"/item/{number}"] += f'<img src=/dot?{number} {SIZED} onload="{weigh}">'
    site = serve(routes | {"/dot": DOT})
    how = Collecting(link="url", details=Recipe(source=TemplateSource('dd{weight} label "Weight"')))
    collect(site, how)
    with JobStore(tmp_path / "job") as store:
        Visits(store).record(PageResult(url=f"{site}item/19", warning=CHANGED_LATE))
    rows, receipt = collect(site, how)
    assert [one["weight"].endswith("net") for one in rows] == [n >= 12 for n in range(len(titles))]
    assert receipt.complete


def test_an_application_is_paged_without_pictures(collect, serve):
    script = """let at = 0; async function turn() {
        list.innerHTML = (await (await fetch(`/rows?page=${++at}`)).json()).join("");
        next.disabled = at == 6 }; next.onclick = turn; turn()"""

    def answer(page):
        rows = [row(n, picture(SIZED)(n)) for n in range((page - 1) * SIZE, page * SIZE)]
        return json.dumps(rows)

    routes, titles = sites.scripted("<div id=list></div><button id=next>Next</button>", script, 30)
    site = serve(routes | {"/rows": by_number(answer), "/dot": DOT})
    rows, receipt = collect(site)
    assert [one["title"] for one in rows] == titles and receipt.complete
    # At the end the tab gets its pictures back, and may ask for those that it put off.
    assert "/dot?20" not in site.requests[: site.requests.index("/rows?page=6")]


def test_detail_pages_are_read_while_the_list_is_walked(collect, serve):
    routes, titles = sites.shop(pages=4)
    draw, first, has_detail = routes["/"], routes["/item/0"], Event()
    routes["/item/0"] = lambda request: has_detail.set() or first
    routes["/?page=4"] = lambda request: has_detail.wait(20) and draw(request)
    details = Recipe(source=TemplateSource('dd{weight} label "Weight"'))
    rows, receipt = collect(site := serve(routes), Collecting(link="url", details=details))
    assert receipt.complete and receipt.detail_pages == len(rows) == len(titles)
    assert len(site.requests) == len(set(site.requests))


def test_a_short_list_may_give_way_to_one_that_comes_much_later(collect, serve):
    picks = "".join(f"<li><a href=/pick/{n}>Our pick {n}</a> <b>£{n}.99</b>" for n in range(1, 5))
    script = "setTimeout(() => { picks.remove(); list.innerHTML = rows(0, 12) }, 3200)"
    routes, titles = sites.scripted(f"<ul id=picks>{picks}</ul><div id=list></div>", script, 12)
    assert [one["title"] for one in collect(serve(routes))[0]] == titles


def test_a_full_page_with_a_pager_waits_for_no_pop_up(collect, serve):
    def draw(page):
        script = "<script>setTimeout(() => fetch('/pop-up'), 7900)</script>" * (page == 1)
        return listing(map(row, range(page * 12 - 12, page * 12)), next_link(page, 2) + script)

    site = serve({"/": by_number(draw)})
    assert len(collect(site)[0]) == 24 and "/pop-up" not in site.requests
