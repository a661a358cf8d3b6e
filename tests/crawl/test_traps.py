import gzip
import tracemalloc
import uuid
from contextlib import suppress
from threading import Event

import pytest

from core.jobs.crawl import traps
from core.jobs.crawl.frontier import LOOP
from tests.crawl.pages import Everywhere, links, moved, typed


def next_month(path):
    year, month = map(int, path.split("/")[2:]) if path != "/" else (2020, 1)
    return links(f"/events/{year + month // 12}/{month % 12 + 1}")


@pytest.mark.parametrize(
    ("answer", "reason"),
    [
        (next_month, "an endless calendar"),
        (lambda path: links("more/"), "an endless path"),
        (lambda path: links(f"{path}{'x' * 300}"), "longer than"),
        (lambda path: links(f"/?page={int(path[7:] or 0) + 1}"), "an endless series"),
        (lambda path: moved(f"/{int(path[1:] or 0) + 1}"), "redirects in a row"),
        (
            lambda path: "".join(f"<a href=/{p}?visit={uuid.uuid4().hex}1>{p}</a>" for p in "ab"),
            "ever new addresses",
        ),
    ],
)
def test_endless_sites_end_and_say_so(serve, crawl, monkeypatch, answer, reason):
    monkeypatch.setattr(traps, "MAX_DEPTH", 50)
    found = crawl(serve(Everywhere(answer)))
    assert len(found) < 60 and not found.summary.complete
    assert [reason in f.detail for f in found.findings if f.kind == "cut short"] == [True]


@pytest.mark.parametrize(
    ("path", "expected"),
    [
        ("events/2026/05/", True),
        ("cal?day=2026-05-03&view=list", True),
        ("?month=5&year=2026", True),
        ("calendar/week/1790000000", True),
        ("2026/05/03/an-article", False),
        ("item/2026", False),
        ("shop/calendars/wall-calendar-2026", False),
        ("list?page=12", False),
        ("calendar" + "1=day=" * 50 + "x", False),
    ],
)
def test_calendars(path, expected):
    assert traps.is_calendar(f"http://a.example/{path}") == expected


def test_equal_pages_under_ids_are_no_trap_if_they_lead_nowhere_new(serve, crawl):
    items = [f"/item/{uuid.UUID(int=n)}" for n in range(20)]
    found = crawl(serve({"/": links(*items)} | dict.fromkeys(items, "<title>Item</title>")))
    assert found.summary.complete and [row["title"] for row in found.values()][1:] == ["Item"] * 20


def test_known_session_ids_do_not_multiply_pages(serve, crawl):
    found = crawl(serve(Everywhere(lambda _: links(f"/a?PHPSESSID={uuid.uuid4().hex}"))))
    assert set(found) == {"", "a"} and found["a"]["reason"] == "a session id was removed"


def test_a_redirect_loop_is_broken_unless_a_cookie_ends_it(serve, crawl):
    def gate(request):
        return "In" if request.headers["Cookie"] else moved("gate", **{"Set-Cookie": "seen=1"})

    routes = {"/": links("a", "gate"), "/a": moved("b"), "/b": moved("a"), "/gate": gate}
    found = crawl(serve(routes))
    assert (found["a"]["result"], found["a"]["reason"]) == ("broken", LOOP)
    assert found["gate"]["result"] == "ok"
    assert [finding.kind for finding in found.findings] == ["broken link"]


def streaming(piece, pause):
    def answer(request):
        request.send_response(200)
        request.send_header("Content-Type", "text/html")
        request.end_headers()
        with suppress(OSError):
            request.wfile.write(links("early").encode())
            while not Event().wait(pause):
                request.wfile.write(piece)

    return answer


@pytest.mark.parametrize(
    ("answer", "timeout", "reason"),
    [(streaming(b" " * 10**6, 0), 30, "larger than 20 MB"), (streaming(b" ", 0.05), 1, "in time")],
)
def test_an_endless_body_is_read_in_part(serve, crawl, answer, timeout, reason):
    found = crawl(serve({"/": answer}), timeout=timeout)
    assert reason in found[""]["reason"] and "early" in found


def test_compression_bombs_are_bounded(serve, crawl):
    bomb = gzip.compress(b" " * 400_000_000, 1)
    routes = {"/": links("bomb"), "/robots.txt": typed("text/plain", "Sitemap: /map.gz")}
    routes["/bomb"] = typed("text/html", bomb, **{"Content-Encoding": "gzip"})
    routes["/map.gz"] = typed("application/gzip", bomb)
    tracemalloc.start()
    found = crawl(serve(routes), concurrency=1)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert all(found[url]["reason"].startswith("read in part") for url in ("bomb", "map.gz"))
    assert peak < 200_000_000
