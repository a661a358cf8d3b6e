"""What pages may not do."""

import os
import select
import socket
import ssl
from contextlib import suppress
from threading import Thread

import psutil
import pytest

from core.errors import PageError
from core.text.page_text import PageText
from gui.browser import engine
from tests.systems import make_certificate, needs_openssl


def text_of(page):
    return PageText(page).text(page.nodes[0])


def test_a_saved_page_shows_files_of_parent_folders_but_cannot_read_them(render, tmp_path):
    (tmp_path / "style.css").write_text("i { display: none }")
    (tmp_path / "other.html").write_text("<p>framed</p>")
    (tmp_path / "dot.svg").write_text(
        "<svg xmlns='http://www.w3.org/2000/svg' width='9' height='9'/>"
    )
    (tmp_path / "in").mkdir()
    (tmp_path / "in/page.html").write_text(
        """<link rel=stylesheet href=../style.css><i>unstyled</i><img id=p src=../dot.svg>
        <iframe id=f src=../other.html></iframe><p id=out></p><script>onload = async () => {
          const canvas = document.createElement("canvas");
          for (const read of [
            () => f.contentDocument.body.innerText,
            async () => (await fetch("../other.html")).text(),
            () => { const r = new XMLHttpRequest(); r.open("GET", "../other.html", false); r.send() },
            () => document.styleSheets[0].cssRules[0].cssText,
            () => (canvas.getContext("2d").drawImage(p, 0, 0), canvas.toDataURL()),
          ]) try { out.append("read " + await read()) } catch { out.append("no ") }
          out.append(p.width);
        }</script>"""
    )
    assert text_of(render(tmp_path / "in/page.html")) == "framed no no no no no 9"


@pytest.fixture
def listener():
    """Sockets on one loopback port, which note whatever reaches them."""
    with (
        socket.create_server(("127.0.0.1", 0)) as tcp,
        socket.socket(type=socket.SOCK_DGRAM) as udp,
    ):
        udp.bind(tcp.getsockname())
        yield tcp, udp


def test_a_saved_page_makes_no_request(render, listener):
    host = f"127.0.0.1:{listener[0].getsockname()[1]}"
    page = render(
        f"""<link rel=preconnect href=http://{host}><link rel=prefetch href=http://{host}/a>
        <link rel=stylesheet href=http://{host}/b><img src=http://{host}/c>
        <iframe src=http://{host}/d></iframe><iframe srcdoc="<img src=http://{host}/e>"></iframe>
        <form id=f method=post action=http://{host}/f></form><p>here</p>
        <script type=speculationrules>{{"prefetch": [{{"urls": ["http://{host}/m"]}}]}}</script><script>
        try {{ new SharedWorker("data:text/javascript,fetch(`http://{host}/n`)") }} catch {{}}
        fetch("http://{host}/g"); navigator.sendBeacon("http://{host}/h", "x");
        new WebSocket("ws://{host}/"); new EventSource("http://{host}/i");
        new Worker(URL.createObjectURL(new Blob([`fetch("http://{host}/j");
          new WebSocket("ws://{host}/")`])));
        for (const scope of [window, frames[1]]) try {{
          const peer = new scope.RTCPeerConnection({{iceServers: [{{urls: "stun:{host}"}}]}});
          peer.createDataChannel(""); peer.setLocalDescription() }} catch {{}}
        setTimeout(() => {{ f.submit(); location = "http://{host}/k"; open("http://{host}/l") }}, 200);
        setTimeout(() => {{}}, 600);
        </script>"""
    )
    assert "here" in text_of(page)
    assert select.select(listener, [], [], 0)[0] == []


LINK = "const link = document.createElement('link'); link.href = href; document.head.append(link);"
HINTS = {
    "property": f"{LINK} link.rel = word",
    "attribute": f"{LINK} link.setAttribute('REL', 'dns-prefetch ' + word.toUpperCase())",
    "entity": "document.head.innerHTML = tag.replace('prec', 'pre&#99;')",
    "blob": """document.body.append(Object.assign(document.createElement('iframe'),
        {src: URL.createObjectURL(new Blob([tag], {type: 'text/html'}))}))""",
    "token": f"{LINK} link.relList.add(word)",
    "prefetch": f"{LINK} link.rel = 'prefetch prerender dns-prefetch'",
    "markup": "document.head.insertAdjacentHTML('beforeend', tag)",
    "written": "document.write(tag)",
    "parsed": "document.head.append(...new DOMParser().parseFromString(tag, 'text/html').head.children)",
    "srcdoc": "document.body.append(Object.assign(document.createElement('iframe'), {srcdoc: tag}))",
    "blank frame": "document.body.appendChild(document.createElement('iframe')).contentDocument.head.innerHTML = tag",
    "rules": """document.head.append(Object.assign(document.createElement('script'), {type: 'speculationrules',
        text: JSON.stringify({prefetch: [{urls: [href]}], prerender: [{urls: [href]}]})}))""",
}


@pytest.mark.parametrize("script", HINTS.values(), ids=HINTS)
def test_a_saved_pages_scripts_cannot_add_a_hint_to_connect(render, listener, tmp_path, script):
    page = f"""<body><script>const href = "http://127.0.0.1:{listener[0].getsockname()[1]}/";
        const word = "pre" + "connect", tag = `<link rel="${{word}}" href="${{href}}">`; {script};
        setTimeout(() => document.body.innerHTML = "Use " + word, 300)</script>"""
    (tmp_path / "frame.html").write_text(page)
    top = f"{page.replace('document.body.innerHTML', 'out.innerHTML')}<p id=out></p>"
    shown = text_of(render(f"{top}<iframe src={(tmp_path / 'frame.html').as_uri()}></iframe>"))
    assert shown == "Use preconnect Use preconnect"
    assert select.select(listener, [], [], 0)[0] == []


@pytest.mark.parametrize("beside", [False, True])
def test_a_command_on_saved_pages_can_reach_no_host(pagelens, listener, serve, beside):
    href = f"http://127.0.0.1:{listener[0].getsockname()[1]}"
    page = (
        f"<p>here<link rel=pre&#99;onnect href={href}><script>setTimeout(() => {{}}, 300)</script>"
    )
    live = [serve({"/": "<p>live"})] * beside
    lines = pagelens("text", *live, "-", *live, input=page).stdout.split()
    assert lines == (["live", "here", "live"] if beside else ["here"])
    assert select.select(listener, [], [], 0)[0] == []


@pytest.mark.parametrize("scheme", ["http", "socks5"])
def test_a_saved_page_does_not_reach_the_proxy_either(pagelens, listener, serve, scheme):
    page = (
        "<p>here<link rel=pre&#99;onnect href=https://a.test><script>setTimeout(Date, 300)</script>"
    )
    proxy = f"{scheme}://127.0.0.1:{listener[0].getsockname()[1]}"
    done = pagelens("text", serve({"/": "<p>live"}), "-", "--proxy", proxy, input=page)
    assert done.stdout.split() == ["live", "here"]
    assert select.select(listener, [], [], 0)[0] == []


def test_a_saved_page_may_go_online_on_request(drive, serve, tmp_path):
    site = serve({"/a.js": (200, {"Content-Type": "text/javascript"}, "document.write('online')")})
    (tmp_path / "a.html").write_text(f"<script src={site}a.js></script>")

    def job(tab):
        tab.open((tmp_path / "a.html").as_uri())
        return text_of(tab.capture().snapshot())

    assert (drive(job, online=True), drive(job)) == ("online", "")


def test_no_permissions_pop_ups_or_way_into_the_application(render, serve):
    script = """(async () => {
      const position = new Promise((_, no) => navigator.geolocation.getCurrentPosition(_, no));
      const wait = setTimeout(() => {}, 2000);
      document.body.append([
        await Notification.requestPermission(), await position.catch((e) => e.code),
        open("/pop-up"), typeof pagelens, typeof qt, typeof DevToolsHost,
      ].map(String).join(" "));
      clearTimeout(wait);
    })()"""
    site = serve({"/": f"<body><script>{script}</script>"})
    assert text_of(render(site)) == "denied 1 null undefined undefined undefined"
    assert "/pop-up" not in site.requests


def test_a_web_page_cannot_show_local_files(render, serve, tmp_path):
    (tmp_path / "private.html").write_text("<p>private")
    site = serve({"/": f"<iframe src={(tmp_path / 'private.html').as_uri()}></iframe>public"})
    assert text_of(render(site)) == "public"


@needs_openssl
def test_a_bad_certificate_is_an_error(render, tmp_path):
    pem = tmp_path / "self-signed.pem"
    make_certificate("x", pem, pem)
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(pem)
    with context.wrap_socket(socket.create_server(("127.0.0.1", 0)), server_side=True) as server:

        def greet():
            while server.fileno() >= 0:
                with suppress(OSError):
                    server.accept()[0].close()

        server.settimeout(0.1)
        Thread(target=greet, daemon=True).start()
        with pytest.raises(PageError, match="certificate cannot be trusted"):
            render(f"https://127.0.0.1:{server.getsockname()[1]}/")


def test_no_debugging_port(drive):
    def listening():
        return {c.laddr for c in psutil.Process().net_connections() if c.status == "LISTEN"}

    before = listening()
    assert drive(lambda tab: tab.capture() and listening()) <= before


@pytest.mark.parametrize("user", [0, 1000])
def test_the_sandbox_is_off_for_root_only(monkeypatch, user):
    monkeypatch.setattr(os, "geteuid", lambda: user, raising=False)
    monkeypatch.setenv("QTWEBENGINE_CHROMIUM_FLAGS", "")
    monkeypatch.setenv("QTWEBENGINE_REMOTE_DEBUGGING", "9222")
    engine.configure(screen=False)
    assert ("--no-sandbox" in os.environ["QTWEBENGINE_CHROMIUM_FLAGS"]) == (user == 0)
    assert "QTWEBENGINE_REMOTE_DEBUGGING" not in os.environ


def test_a_page_gets_no_yes_whatever_it_asks_and_cannot_hold_the_user(drive, serve):
    script = """addEventListener("beforeunload", (event) => event.preventDefault(), true);
        document.write(confirm("Are you sure you want to leave this page?"))"""
    site = serve({"/": f"<script>{script}</script>", "/next": "next"})

    def job(tab):
        tab.open(site)
        answer = text_of(tab.capture().snapshot())
        with tab.step() as deadline:  # only a page that the user has touched may ask
            tab.connection.call("Runtime.evaluate", deadline, expression="0", userGesture=True)
        tab.open(f"{site}next")
        return answer, text_of(tab.capture().snapshot())

    assert drive(job) == ("false", "next")
