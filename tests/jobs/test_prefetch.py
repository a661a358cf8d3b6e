"""An application's next answers are fetched ahead, and it gets only those that it asks for."""

import gzip
import json
from http.cookies import SimpleCookie
from itertools import count
from threading import Event

import pytest

from tests.jobs import sites
from tests.jobs.sites import by_number, row

PAGES, SIZE = 9, 5
ASK = {
    "fetch": "(url, headers) => fetch(url, { headers }).then((one) => one.json())",
    "xhr": """(url, headers) => new Promise((done) => {
        const request = new XMLHttpRequest();
        request.open("GET", url);
        for (const name in headers) request.setRequestHeader(name, headers[name]);
        request.onload = () => done(JSON.parse(request.responseText));
        request.send() })""",
}


def answer(page):
    rows = [row(n) for n in range((page - 1) * SIZE, page * SIZE)]
    return json.dumps({"total": PAGES * SIZE, "rows": rows})


def application(route, ask="fetch", query="page=${at + 1}", headers="{}"):
    script = f"""let at = 0; const ask = {ASK[ask]}; async function turn() {{
        list.innerHTML = (await ask(`/rows?{query}`, {headers})).rows.join("");
        next.disabled = ++at == {PAGES} }}; next.onclick = turn; turn()"""
    body = "<div id=list></div><button id=next>Next</button>"
    return sites.scripted(body, script, PAGES * SIZE)[0] | {"/rows": route}


def asked(site):
    return sorted(path for path in site.requests if path.startswith("/rows"))


def page_in_cookie(request):
    return int(SimpleCookie(request.headers["Cookie"])["next"].value)


def is_whole(rows, receipt):
    return receipt.complete and [one["title"] for one in rows] == sites.titles(PAGES * SIZE)


@pytest.mark.parametrize("ask", ASK)
def test_each_answer_is_asked_for_once_with_the_page_s_headers(collect, serve, ask):
    is_ahead, waits = Event(), []

    def route(request):
        if request.headers["Authorization"] != "Token t":
            return 401, {}, ""
        if request.path.endswith("=7"):
            is_ahead.set()
        elif request.path.endswith("=6"):
            waits.append(is_ahead.wait(20))
        body = gzip.compress(by_number(answer)(request).encode())
        return 200, {"Content-Type": "application/json", "Content-Encoding": "gzip"}, body

    site = serve(application(route, ask, headers="{ Authorization: 'Token t' }"))
    assert is_whole(*collect(site)) and waits == [True]
    assert asked(site) == [f"/rows?page={n}" for n in range(1, PAGES + 1)]


def test_an_answer_to_other_headers_is_not_handed_over(collect, serve):
    site = serve(
        application(lambda it: answer(int(it.headers["Page"])), headers="{ Page: at + 1 }")
    )
    assert is_whole(*collect(site))
    assert len(asked(site)) <= PAGES + 3  # it is soon given up


def test_a_server_that_keeps_the_place_itself_is_never_asked_ahead(collect, serve):
    pages = count(1)
    site = serve(application(lambda _: answer(next(pages)), query="offset=20&batch=${at}"))
    assert is_whole(*collect(site)) and len(asked(site)) == PAGES


@pytest.mark.parametrize(
    "failure", [(503, {}, "{}"), (409, {}, "{}"), None], ids=["busy", "refused", "no answer"]
)
def test_a_failure_ahead_costs_no_row(collect, serve, failure):
    failures = [failure]

    def route(request):
        is_failing = request.path.endswith("=7") and failures
        return failures.pop() if is_failing else by_number(answer)(request)

    assert is_whole(*collect(serve(application(route)))) and not failures


def test_nothing_is_asked_for_past_a_limit(collect, serve):
    site = serve(application(by_number(answer)))
    rows, _ = collect(site, pages=6)
    assert len(rows) == 6 * SIZE and asked(site)[-1] == "/rows?page=6"


def test_answers_that_came_ahead_give_the_page_s_data(collect, serve):
    def items(page):
        numbers = range((page - 1) * SIZE, page * SIZE)
        return json.dumps([{"id": n, "title": sites.title(n), "stock": 70 + n} for n in numbers])

    script = f"""let at = 0; async function turn() {{
        const items = await (await fetch(`/rows?page=${{++at}}`)).json();
        list.innerHTML = items.map((one) => row(one.id)).join("");
        next.disabled = at == {PAGES} }}; next.onclick = turn; turn()"""
    routes, _ = sites.scripted(
        "<div id=list></div><button id=next>Next</button>", script, PAGES * SIZE
    )
    rows, _ = collect(serve(routes | {"/rows": by_number(items)}), page_data=True)
    assert [int(one["data.stock"]) for one in rows] == [70 + n for n in range(PAGES * SIZE)]


def test_a_list_whose_place_is_in_a_cookie_is_never_asked_ahead(collect, serve):
    def route(request):
        page = int(request.path.rpartition("=")[2])
        if page > 1 and page_in_cookie(request) != page:
            return json.dumps({"rows": []})
        return 200, {"Set-Cookie": f"next={page + 1}; path=/rows"}, answer(page)

    site = serve(application(route))
    assert is_whole(*collect(site)) and len(asked(site)) == PAGES


def test_an_answer_to_other_cookies_is_not_handed_over(collect, serve):
    query = "page=${(document.cookie = `next=${at + 1}; path=/rows`, at + 1)}"
    routes = application(lambda request: answer(page_in_cookie(request)), query=query)
    assert is_whole(*collect(serve(routes)))
