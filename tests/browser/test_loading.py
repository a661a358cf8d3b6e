"""Readiness, saved pages, and faults that must leave the tab usable."""

import os
import socket
from base64 import b64encode
from hashlib import sha1
from threading import Event, Timer

import pytest

from core.errors import PageError
from core.text.page_text import PageText
from gui.browser.engine import merge_flags
from tests.systems import IS_WINDOWS, KILL


def read(tab, url):
    tab.open(url)
    page = tab.capture().snapshot()
    return PageText(page).text(page.nodes[0])


@pytest.fixture
def text(render):
    def text(source):
        page = render(source)
        return PageText(page).text(page.nodes[0])

    return text


@pytest.fixture
def released():
    event = Event()
    yield event
    event.set()


def slowly(handler):
    Event().wait(0.6)
    return "data"


@pytest.mark.parametrize(
    "script",
    [
        "fetch('/data').then(r => r.text()).then(t => a.textContent = t)",
        "setTimeout(() => setTimeout(() => a.textContent = 'data', 300), 300)",
        "setTimeout(() => location = '/data', 100)",
        "(function tick() { document.title = Date.now(); setTimeout(tick, 30) })(); a.textContent = 'data'",
    ],
)
def test_waits_for_late_data_but_not_for_a_clock(text, serve, script):
    site = serve({"/": f"<p id=a>Loading</p><script>{script}</script>", "/data": slowly})
    assert text(site) == "data"


def test_a_poll_that_adds_nothing_is_waited_for_only_once(render, serve):
    asked = []
    poll = "(function poll() { fetch('/poll').then(() => setTimeout(poll, 1000)) })()"
    site = serve({"/": f"<script>{poll}</script>", "/poll": lambda _: asked.append(1) or "same"})

    def count_further_polls(tab):
        before = len(asked)
        tab.settle()
        return len(asked) - before

    assert render(site, count_further_polls) <= 2


def test_a_patient_wait_gives_a_poll_no_more_rounds_than_another(render, serve):
    asked = []
    poll = "setInterval(() => fetch('/poll'), 3000)"
    site = serve({"/": f"<script>{poll}</script>", "/poll": lambda _: asked.append(1) or "same"})
    render(site, lambda tab: tab.settle(8))
    assert len(asked) <= 3


def socket_that_says(*delays):
    """A WebSocket that sends "hello" after each delay but the last, and "data" after that."""

    def answer(request):
        key = request.headers["Sec-WebSocket-Key"] + "258EAFA5-E914-47DA-95CA-C5AB0DC85B11"
        request.wfile.write(
            b"HTTP/1.1 101 Switching Protocols\r\nUpgrade: websocket\r\nConnection: Upgrade\r\n"
            b"Sec-WebSocket-Accept: %s\r\n\r\n" % b64encode(sha1(key.encode()).digest())
        )
        for number, delay in enumerate(delays, 1):
            Event().wait(delay)
            request.wfile.write(b"\x81\x04data" if number == len(delays) else b"\x81\x05hello")
        request.rfile.read()

    return answer


def event_stream(request):
    request.wfile.write(b"HTTP/1.1 200 OK\r\nContent-Type: text/event-stream\r\n\r\n")
    Event().wait(0.5)
    request.wfile.write(b"data: data\n\n")
    request.rfile.read()


@pytest.mark.parametrize(
    ("kind", "answer", "expected"),
    [
        ("WebSocket", socket_that_says(0.5), "data"),
        ("WebSocket", socket_that_says(0, 0.5), "data"),
        ("WebSocket", socket_that_says(), "Loading"),
        ("EventSource", event_stream, "data"),
    ],
    ids=["first message", "after a greeting", "silent", "events"],
)
def test_waits_for_what_a_socket_brings(text, serve, kind, answer, expected):
    script = f"""const live = new (class extends {kind} {{}})("/live");
        live.onmessage = ({{data}}) => data === "hello" ? live.send("go") : a.textContent = data"""
    site = serve({"/": f"<p id=a>Loading</p><script>{script}</script>", "/live": answer})
    assert text(site) == expected


def test_an_answer_that_is_never_read_is_not_waited_for(drive, serve):
    script = "<script>fetch('/beacon', {method: 'POST', keepalive: true})</script>"
    site = serve({"/": script, "/beacon": (200, {"Cache-Control": "no-store"}, "{}")})
    requests = drive(lambda tab: tab.open(site) or tab.data_requests())
    assert [request.is_done for request in requests] == [True]


def test_a_command_has_a_mouse(text):
    style = "@media (pointer: fine) and (hover: hover) { i { display: none } }"
    assert text(f"<style>{style}</style>desk <i>touch</i>") == "desk"


def test_the_users_feature_lists_are_kept():
    given = ['--disable-features="A,B"', '--x="a b"', "--disable-features=C"]
    assert merge_flags(given) == ['--x="a b"', "--disable-features=A,B,C"]


def test_follows_a_refresh(text, serve):
    site = serve({"/": "<meta http-equiv=refresh content='0;url=/data'>Wait", "/data": slowly})
    assert text(site) == "data"


def test_a_picture_that_never_comes_does_not_hold_the_page(drive, serve, released):
    site = serve({"/": "<img src=/hang>words", "/hang": lambda _: released.wait() and None})
    assert drive(lambda tab: read(tab, site), timeout=2) == "words"


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("late.html", b"<style>" + b" " * 500_000 + "</style><p>café".encode()),
        ("bom.html", "<p>café".encode("utf-8-sig")),
        ("wide.HTM", "<p>café".encode("utf-16")),
        ("legacy.html", "<meta charset=windows-1252><p>café".encode("cp1252")),
        ("mislabelled.html", "<meta charset=iso-8859-1><p>café".encode()),
        ("no extension #1" + "?" * (not IS_WINDOWS), "<p>café".encode()),
        ("index.php", b"<p>caf&eacute;"),
        (
            "a.xhtml",
            '<html xmlns="http://www.w3.org/1999/xhtml"><p><![CDATA[café]]></p></html>'.encode(),
        ),
        (
            "a.mhtml",
            b'MIME-Version: 1.0\r\nContent-Type: multipart/related; type="text/html"; boundary=b\r\n'
            b"\r\n--b\r\nContent-Type: text/html\r\nContent-Location: https://example.com/\r\n"
            b"Content-Transfer-Encoding: quoted-printable\r\n\r\n<p>caf&eacute;\r\n--b--\r\n",
        ),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_saved_pages_as_people_save_them(text, tmp_path, name, content):
    (tmp_path / name).write_bytes(content)
    assert text(tmp_path / name) == "café"


@pytest.mark.parametrize(
    ("path", "message"),
    [
        ("missing", "HTTP 404 Not Found"),
        ("broken", "HTTP 500"),
        ("download", "download"),
        ("json", "application/json, not a web page"),
        ("loop", "redirects in a loop"),
        ("silent", "did not answer within 2 s"),
        ("endless", "script on the page never finished"),
    ],
)
def test_a_fault_is_named_and_the_next_page_loads(drive, serve, released, path, message):
    site = serve(
        {
            "/": "fine",
            "/broken": (500, {}, ""),
            "/download": (200, {"Content-Type": "application/zip"}, "PK"),
            "/json": (200, {"Content-Type": "application/json"}, "{}"),
            "/loop": (302, {"Location": "/loop"}, ""),
            "/silent": lambda _: released.wait() and None,
            "/endless": "<script>for (;;);</script>",
        }
    )

    def job(tab):
        with pytest.raises(PageError, match=message):
            read(tab, site + path)
        return read(tab, site)

    assert drive(job, timeout=2) == "fine"


def test_a_refused_connection(text):
    with socket.socket() as unheard:
        unheard.bind(("127.0.0.1", 0))
        with pytest.raises(PageError, match="refused the connection"):
            text(f"http://127.0.0.1:{unheard.getsockname()[1]}/")


def test_an_unknown_host(text):
    with pytest.raises(PageError, match="host name is unknown"):
        text("http://nowhere.invalid/")


def test_a_crash_in_mid_load(browser, drive, serve):
    site = serve({"/": "fine", "/slow": "<script>setTimeout(() => {}, 2400)</script>"})

    def job(tab):
        read(tab, site)
        renderer = browser.dispatcher.call(tab.connection.page.renderProcessPid)
        tab.begin(site + "slow")
        Timer(0.1, os.kill, (renderer, KILL)).start()
        with pytest.raises(PageError, match="crashed"):
            tab.settle()
        return read(tab, site)

    assert drive(job) == "fine"


def test_dialogs_never_block(text, serve):
    script = (
        "alert(1); onbeforeunload = e => e.preventDefault(); document.write(confirm(), prompt())"
    )
    site = serve({"/": f"<script>{script}</script>", "/next": "next"})
    assert (text(site), text(site + "next")) == ("falsenull", "next")


@pytest.mark.parametrize(
    ("script", "is_inert"),
    [
        ("clearInterval(setInterval(Object, 9)); setTimeout(Object, 9)", True),
        ("setTimeout(Object, 60000)", False),
        ("setInterval(Object, 5000)", False),
        ("(function draw() { requestAnimationFrame(draw) })()", False),
        ("new Worker(URL.createObjectURL(new Blob([''])))", False),
        ("new MessageChannel()", False),
        ("new EventSource('/news')", False),
        ("document.body.animate({ opacity: 0.5 }, 60000)", False),
        ("document.body.append(document.createElement('iframe'))", False),
    ],
)
def test_a_page_is_inert_only_if_nothing_could_still_change_it(render, serve, script, is_inert):
    site = serve({"/": f"<p>Kiln</p><script>{script}</script>"})
    assert render(site, lambda tab: tab.settle() or tab.is_inert()) == is_inert
