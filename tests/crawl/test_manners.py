import time
from threading import Event
from urllib.parse import urlsplit

import pytest

from core.jobs.crawl import content
from core.jobs.crawl.fetch import PRIVATE
from core.jobs.crawl.verdicts import judge_status
from core.net import private_hosts
from core.net.cookies import Cookie, profile_folder, save_cookies
from tests.crawl.pages import links, moved, typed
from tests.servers import locked, serving


@pytest.mark.parametrize(
    ("statuses", "result"),
    [
        ((200, 204), "ok"),
        ((404, 410, 301), "broken"),
        ((401, 403, 405, 451, 999), "blocked"),
        ((429, 503), "throttled"),
        ((408, 500, 502, 504), "failed"),
    ],
)
def test_what_a_status_means(statuses, result):
    assert {judge_status(status, {}).result for status in statuses} == {result}


def test_dead_is_told_from_blocked_and_throttled(serve, crawl):
    answers = iter([(503, {}, ""), (500, {}, ""), "At last"])
    routes = {"/flaky": lambda _: next(answers), "/staff": (403, {}, ""), "/busy": (429, {}, "")}
    routes["/cut"] = lambda _: None
    site = serve(routes | {"/": links("gone", *routes)})
    found = crawl(site)
    results = [found[url]["result"] for url in ("gone", "flaky", "staff", "busy", "cut")]
    assert results == ["broken", "ok", "blocked", "throttled", "failed"]
    assert [site.requests.count(path) for path in ("/gone", "/staff", "/busy")] == [1, 1, 3]
    assert found.summary.can_resume


def test_a_long_retry_after_leaves_the_host_alone_until_the_crawl_resumes(serve, crawl):
    routes = {"/": links("a", "b"), "/a": (429, {"Retry-After": "3600"}, ""), "/b": ""}
    site = serve(routes)
    assert crawl(site, concurrency=1).having("throttled") == {"a", "b"}
    assert site.requests[-1:] == ["/a"] and site.requests.count("/a") == 1
    routes["/a"] = ""
    assert crawl(site, resume=True).having("ok") == {"", "a", "b"}
    assert site.requests.count("/") == 1


def test_robots_txt_is_obeyed_with_its_delay(serve, crawl):
    visits = []

    def page(request):
        visits.append((time.monotonic(), request.headers["User-Agent"]))
        return links("a", "b", "secret")

    rules = "\ufeffUser-agent: pagelens\nDisallow: /secret\nCrawl-delay: 0.1"
    site = serve(
        dict.fromkeys(("/", "/a", "/b"), page) | {"/robots.txt": typed("text/plain", rules)}
    )
    start = time.monotonic()
    assert crawl(site)["secret"]["reason"] == "forbidden by robots.txt"
    assert "/secret" not in site.requests
    assert visits[2][0] - start >= 0.3  # a lower bound, which no slow machine can break
    assert visits[0][1].startswith("Pagelens/")
    assert crawl(site, robots=False)["secret"]["status"] == 404


def test_an_unreadable_robots_txt_forbids_all(serve, crawl):
    site = serve({"/": "", "/robots.txt": (500, {}, "")})
    assert "robots.txt is unreadable" in crawl(site).summary.start_fault
    assert "/" not in site.requests


def test_tls_that_fails_is_named(serve, crawl):
    site = serve({"/": ""}).replace("http:", "https:")
    assert "no secure connection" in crawl(site).summary.start_fault


@pytest.mark.parametrize(
    "address",
    [
        "127.0.0.1",
        "10.1.2.3",
        "169.254.0.9",
        "100.64.0.1",
        "0.0.0.0",
        "::1",
        "fd00::1",
        "::ffff:10.0.0.1",
        "64:ff9b::a00:1",
        "2002:a00:1::",
    ],
)
def test_private_addresses(address):
    assert not private_hosts.is_public(address)


def test_a_public_site_cannot_steer_a_request_to_a_private_address(serve, crawl, names, inside):
    port = inside.getsockname()[1]
    names["inside.test"] = "127.0.0.2"
    targets = [f"http://{host}:{port}/" for host in ("127.0.0.2", "inside.test")]
    routes = {"/": links(*targets, f"http://0x7f.2:{port}/hex", "hop")}
    routes |= {"/hop": moved(f"{targets[0]}hop"), "/robots.txt": moved(f"{targets[1]}robots")}
    found = crawl(serve(routes), check_foreign=True)
    assert [found[url]["reason"] for url in found.having("skipped")] == [PRIVATE] * 4
    assert PRIVATE in crawl(serve({"/": moved(targets[0])})).summary.start_fault


def test_a_public_name_cannot_turn_private(crawl, names, inside):
    answers = iter(["127.0.0.1"])
    names["turncoat.test"] = lambda: next(answers, "127.0.0.2")
    found = crawl(f"http://turncoat.test:{inside.getsockname()[1]}/")
    assert "private address" in found.summary.start_fault


def test_a_login_is_used_on_the_site_alone_and_never_ended(serve, crawl, names):
    names["other.test"] = "127.0.0.1"
    sent = {}

    def noting(body):
        return lambda request: sent.update({request.path: request.headers["Cookie"]}) or body

    other = serve({"/foreign": noting("")}).replace("127.0.0.1", "other.test")
    page = links("logout", "hop", f"{other}foreign") + "<a href=x/1 data-method=delete>x</a>"
    site = serve({"/": noting(page), "/hop": moved("signout")})
    cookies = [
        Cookie("key", 'a=b/"c', "127.0.0.1", "/", secure=False),
        Cookie("other", "1", "127.0.0.1", "/elsewhere", secure=True),
        Cookie("theirs", "2", "other.test", "/", secure=False),
    ]
    save_cookies(profile_folder(), cookies)
    found = crawl(site, login=True, check_foreign=True)
    assert sent == {"/": 'key=a=b/"c', "/foreign": None}
    assert found.having("skipped") == {"logout", "signout", "x/1"}
    assert not {"/logout", "/signout", "/x/1"} & set(site.requests)


def test_a_password_in_the_address_goes_to_that_host_and_is_not_stored(serve, crawl, home):
    attempts = []
    other = serve({"/": locked("them:1", "", attempts)})
    site = serve(
        {"/": locked("me:s3cret", links("a", other), attempts)}
        | {"/a": locked("me:s3cret", "", attempts)}
    )
    found = crawl(site.replace("//", "//me:s3cret@"), check_foreign=True)
    assert (found.having("ok"), found.having("blocked"), attempts) == (
        {site, f"{site}a"},
        {other},
        [],
    )
    assert not any(b"s3cret" in path.read_bytes() for path in home.rglob("*.sqlite*"))


def test_a_wrong_password_is_tried_once(serve, crawl):
    attempts, paths = [], [f"/{n}" for n in range(8)]
    site = serve({"/": links(*paths)} | dict.fromkeys(paths, locked("me:right", "", attempts)))
    found = crawl(site.replace("//", "//me:wrong@"))
    assert len(found.having("blocked")) == 8 and len(attempts) == 1
    assert "needs a valid password" in found[f"{site}0"]["reason"]


@pytest.mark.parametrize("outage", ["gone", (502, {}, ""), (503, {}, "")])
def test_a_crawl_stops_soon_after_its_server_and_resumes(crawl, outage):
    paths, is_down = [f"/{n}" for n in range(40)], Event()

    def page(request):
        if is_down.is_set():
            return outage
        if request.path == "/2" and site.requests.count("/2") == 1:
            is_down.set()
            if outage == "gone":
                request.server.shutdown()
                request.server.server_close()
        return links(*paths)

    routes = dict.fromkeys(["/", *paths], page)
    with serving(routes) as site:
        found = crawl(site, concurrency=1)
    assert len(found.having("ok")) == 4 and len(found.having("queued")) == 34
    assert not found.having("broken") and found.summary.can_resume
    assert "stopped answering" in found.summary.list_remarks()[-1]
    assert not crawl(site, resume=True).having("broken")  # while nothing listens
    with serving(dict.fromkeys(routes, ""), urlsplit(site).port):
        found = crawl(site, resume=True)
    assert len(found.having("ok")) == 41 and found.summary.complete and not found.summary.is_down


def test_many_faulty_pages_are_no_outage(serve, crawl):
    paths = [f"/{n}" for n in range(8)]
    site = serve({"/": links(*paths, "last"), "/last": ""} | dict.fromkeys(paths, (500, {}, "")))
    assert crawl(site, concurrency=1).having("ok") == {"", "last"}


def test_an_exception_on_one_url_is_that_urls_failure(serve, crawl, monkeypatch, caplog):
    monkeypatch.setattr(content, "read_css", lambda *_: 1 / 0)
    found = crawl(serve({"/": links("a.css", "b"), "/a.css": typed("text/css", "p{}"), "/b": ""}))
    assert found.having("ok") == {"", "b"} and found.having("failed") == {"a.css"}
    assert "ZeroDivisionError" in found["a.css"]["reason"] and "Traceback" in caplog.text
