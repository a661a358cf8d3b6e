"""The crawler reads the answers that Chromium reads, or says that it has failed."""

import gzip
import random
import shutil
import socket
import ssl
import subprocess
import sys
import tracemalloc
import zlib
from itertools import pairwise

import brotli
import pytest
from hypothesis import given
from hypothesis import strategies as st

from core.jobs.crawl import content
from core.net.http.heads import mend_head
from tests.crawl.pages import links, typed
from tests.crawl.relay import relaying
from tests.servers import serving

try:
    from compression import zstd
except ImportError:
    from backports import zstd

PAGE = b"<p>Readable</p>" + links("/next").encode()
OK = b"HTTP/1.1 200 OK\r\nContent-Type: text/html\r\n"
LENGTH = b"Content-Length: %d\r\n" % len(PAGE)
CHUNKED = b"Transfer-Encoding: chunked\r\n"


def chunks(*parts):
    return b"".join(b"%X;x=y\r\n%s\r\n" % (len(part), part) for part in (*parts, b""))


def packed(name, body):
    return OK + b"Content-Encoding: %s\r\n\r\n" % name + body


def raw(answer):
    return lambda request: request.wfile.write(answer) and None


SLOPPY = {
    "brotli": packed(b"br", brotli.compress(PAGE)),
    "zstd": packed(b"zstd", zstd.compress(PAGE[:9]) + zstd.compress(PAGE[9:])),
    "x-gzip": packed(b"X-Gzip", gzip.compress(PAGE) + b"rubbish"),
    "deflate": packed(b"deflate", zlib.compress(PAGE)),
    "bare-deflate": packed(b"deflate", zlib.compress(PAGE, wbits=-15)),
    "unknown-encoding": packed(b"utf-8", PAGE),
    "long-header": OK + b"X-Tag: " + b"a" * 200_000 + b"\r\n\r\n" + PAGE,
    "two-types": b"HTTP/1.1 200 OK\r\nContent-Type: text/plain, text/html\r\n\r\n" + PAGE,
    "line-feeds": b"\r\nHTTP/1.0 200 OK\nContent-Type:\n text/html\n\n" + PAGE,
    "interim": b"HTTP/1.1 103 Early Hints\r\nLink: </a>\r\n\r\n" + OK + b"\r\n" + PAGE,
    "packed-twice": packed(b"gzip, br", brotli.compress(gzip.compress(PAGE))),
    "many-headers": OK + b"X-Tag: a\r\n" * 2000 + b"\r\n" + PAGE,
    "spaces-in-names": b"HTTP/1.1 200 OK\r\nX Y: 1\r\nContent-Type : text/html\r\n\r\n" + PAGE,
    "no-colon": OK + b"just words\r\n: x\r\n" + LENGTH + b"\r\n" + PAGE,
    "two-lengths": OK + LENGTH + LENGTH + b"\r\n" + PAGE,
    "bad-length": OK + b"Content-Length: lots\r\n\r\n" + PAGE,
    "length-and-chunks": OK + LENGTH + CHUNKED + b"\r\n" + chunks(PAGE[:20], PAGE[20:]),
    "short-length": OK + LENGTH + b"\r\n" + PAGE + b"\r\n<!-- cached -->",
    "lower-case": b"http/1.0 200\nContent-Type: text/html\n\n" + PAGE,
}


@pytest.mark.parametrize("answer", SLOPPY.values(), ids=SLOPPY)
def test_a_sloppy_answer_is_read(serve, crawl, answer):
    found = crawl(serve({"/": raw(answer), "/next": ""}))
    assert found.having("ok") == {"", "next"} and found[""]["size"] == len(PAGE)


def test_a_head_that_comes_byte_by_byte_is_read(serve, crawl):
    def trickle(request):
        request.connection.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        for byte in b"HTTP/1.1 100 Continue\r\n\r\n" + SLOPPY["no-colon"]:
            request.wfile.write(bytes([byte]))

    assert crawl(serve({"/": trickle, "/next": ""})).having("ok") == {"", "next"}


@given(st.lists(st.sampled_from([b"Age: 1", b"A b: c", b" x", b":", b"Content-Length: 7", b"?"])))
def test_a_mended_head_needs_no_more_mending(lines):
    mended = mend_head(b"\n".join([b"HTTP/1.1 404 Gone", *lines, b"", b""]))
    assert mended[0].startswith(b"HTTP/1.1 404") and mend_head(mended[0]) == mended


def test_chromium_reads_them_too(serve, pagelens):
    site = serve({f"/{name}": raw(answer) for name, answer in SLOPPY.items()})
    shown = pagelens("text", *(site + name for name in SLOPPY)).stdout
    assert shown.count("Readable") == len(SLOPPY)


@pytest.mark.parametrize(
    "answer",
    [
        b"SSH-2.0\r\n\r\n",
        OK + b"X: y\r\n" * 60_000,
        OK + b"X: " + b"y" * 2**21,
        OK + LENGTH + b"\r\n" + PAGE[:-1],
        OK + LENGTH + b"Content-Length: 3\r\n\r\n" + PAGE,
        OK + CHUNKED + b"\r\n" + chunks(PAGE)[:-12],
        OK + CHUNKED + b"\r\n-5\r\n",
        packed(b"gzip", PAGE),
    ],
    ids=range(8),
)
def test_a_broken_answer_has_failed(serve, crawl, answer):
    found = crawl(serve({"/": links("bad"), "/bad": raw(answer)}))
    assert found.having("failed") == {"bad"} and "next" not in found


@pytest.mark.parametrize(
    ("name", "pack"),
    [
        (b"br", lambda data: brotli.compress(data, quality=1)),
        (b"zstd", zstd.compress),
        (b"gzip", gzip.compress),
        (b"x-gzip", gzip.compress),
    ],
)
def test_no_encoding_unpacks_far_past_the_limit(serve, crawl, monkeypatch, name, pack):
    monkeypatch.setattr(content, "MAX_PAGE_BYTES", 1000)
    site = serve({"/": raw(packed(name, pack(b" " * 10**8)))})
    tracemalloc.start()
    try:
        found, peak = crawl(site), tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    assert "read in part: larger than" in found[""]["reason"] and peak < 5 * 10**7


def test_kept_connections_never_mix_up_answers(serve, crawl):
    chance, ports = random.Random(5), set()

    def answer(request):
        ports.add(request.client_address[1])
        body = f"<title>{request.path}</title>".encode() + b" " * chance.choice([0, 900, 99_000])
        cuts = sorted({0, len(body), *chance.sample(range(len(body)), 3)})
        framed = chance.choice(
            [
                b"Content-Length: %d\r\n\r\n%s" % (len(body), body),
                b"Content-Length: %d\r\n\r\n%s\r\nmore" % (len(body), body),
                CHUNKED + b"\r\n" + chunks(*(body[a:b] for a, b in pairwise(cuts))),
            ]
        )
        request.close_connection = chance.random() < 0.1  # without a word
        request.wfile.write((OK.replace(b"html", b"plain") if "5" in request.path else OK) + framed)

    paths = [f"/{n}" for n in range(120)]
    found = crawl(site := serve({"/": links(*paths)} | dict.fromkeys(paths, answer)))
    read = found.having("ok") - {""}
    assert len(read) == 120
    assert len(ports) < len(site.requests)
    assert all(found[name]["title"] == (None if "5" in name else f"/{name}") for name in read)


@pytest.fixture
def issue(tmp_path, monkeypatch):
    """Makes a certificate, as NAME.pem with its key. The system trusts "root"."""
    if not shutil.which("openssl") or sys.platform != "linux":
        pytest.skip("it needs OpenSSL's command, and its way to name the trusted roots")

    def issue(name, issuer, *extensions):
        words = f"req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -keyout {name}.key"
        words += f" -out {name}.pem -subj /CN={name}"
        words += f" -CA {issuer}.pem -CAkey {issuer}.key" * bool(issuer)
        words += "".join(f" -addext {one}" for one in extensions)
        subprocess.run(["openssl", *words.split()], cwd=tmp_path, check=True, capture_output=True)
        context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
        context.load_cert_chain(tmp_path / f"{name}.pem", tmp_path / f"{name}.key")
        return context

    issue("root", "")
    monkeypatch.setenv("SSL_CERT_FILE", str(tmp_path / "root.pem"))
    return issue


@pytest.mark.parametrize("proxy_scheme", ["", "http", "socks5"])
def test_the_systems_certificates_are_trusted_also_through_a_proxy(
    crawl, issue, monkeypatch, proxy_scheme
):
    tls = issue("site", "root", "subjectAltName=IP:127.0.0.1")
    with serving({"/": links("a"), "/a": ""}, tls=tls) as site, relaying(site) as (proxy, targets):
        monkeypatch.setenv("https_proxy", proxy_scheme and f"{proxy_scheme}://{proxy}")
        assert crawl(site).having("ok") == {"", "a"} and bool(targets) == bool(proxy_scheme)
        if proxy_scheme:  # it leads there too, but the certificate is for another name
            assert "no secure connection" in crawl("https://shop.test/").summary.start_fault


@pytest.mark.parametrize(("above", "is_trusted"), [("root", True), ("", False), ("other", False)])
def test_a_missing_intermediate_is_fetched_but_never_becomes_a_root(
    serve, crawl, issue, tmp_path, above, is_trusted
):
    issue("other", "")
    issue("middle", above)
    middle = ssl.PEM_cert_to_DER_cert((tmp_path / "middle.pem").read_text())
    keeper = serve({"/": typed("application/pkix-cert", middle)})
    where = f"authorityInfoAccess=caIssuers;URI:{keeper}"
    with serving(
        {"/": ""}, tls=issue("site", "middle", "subjectAltName=IP:127.0.0.1", where)
    ) as site:
        assert crawl(site)[""]["result"] == ("ok" if is_trusted else "failed")
    assert keeper.requests == ["/"] and bool(site.requests) == is_trusted
