import pytest

from core.errors import PagelensError
from core.net.proxies import Proxies
from tests.crawl.pages import links
from tests.servers import locked

FLAGS = "QTWEBENGINE_CHROMIUM_FLAGS"
BYPASS = '--proxy-server=p:1 --proxy-bypass-list="*.a.test;b.test:81;10.0.0.0/8;<local>"'


@pytest.mark.parametrize(
    ("variables", "proxied", "direct"),
    [
        ({}, "", "http://a.test"),
        ({"http_proxy": "p:1"}, "http://a.test http://127.0.0.1:8", "https://a.test"),
        ({"all_proxy": "http://u:pw@p:1"}, "http://a.test https://a.test", ""),
        (
            {"http_proxy": "p:1", "no_proxy": "a.test, .b.test,10.0.0.0/8,::1"},
            "http://aa.test http://11.0.0.1",
            "http://a.test http://x.a.test:8 http://x.b.test http://10.1.1.1 http://[::1]:8",
        ),
        ({"http_proxy": "p:1", "no_proxy": "*"}, "", "http://a.test"),
        ({"http_proxy": "p:1", FLAGS: "--no-proxy-server"}, "", "http://a.test"),
        (
            {"http_proxy": "q:2", FLAGS: "--proxy-server=https=p:1"},
            "https://a.test",
            "http://a.test",
        ),
        (
            {FLAGS: BYPASS},
            "http://a.test https://b.test",
            "http://x.a.test http://b.test:81 http://10.1.1.1 http://wiki http://127.0.0.1:8",
        ),
        ({FLAGS: "--proxy-server=p:1 --proxy-bypass-list=<-loopback>"}, "http://127.0.0.1:8", ""),
    ],
)
def test_which_urls_go_through_which_proxy(monkeypatch, variables, proxied, direct):
    for name, value in variables.items():
        monkeypatch.setenv(name, value)
    expected = dict.fromkeys(proxied.split(), "http://p:1") | dict.fromkeys(direct.split())
    assert {origin: Proxies().find(origin) for origin in expected} == expected


@pytest.mark.parametrize("flag", ["--proxy-server=socks5://p:1", "--proxy-pac-url=http://p/a.pac"])
def test_a_proxy_that_cannot_be_used_is_never_passed_by(serve, crawl, monkeypatch, flag):
    monkeypatch.setenv(FLAGS, f"{flag} --proxy-bypass-list=<-loopback>")
    with pytest.raises(PagelensError, match="only use an HTTP proxy"):
        crawl(site := serve({"/": ""}))
    assert not site.requests


def test_a_site_that_only_the_proxy_knows_is_crawled_but_cannot_steer_it_inwards(
    serve, crawl, monkeypatch, names
):
    names["inside.test"] = "127.0.0.2"
    private = {f"http://{host}/" for host in ("127.0.0.2", "inside.test", "wiki", "db.internal")}
    pages = {"/": links("a", *private), "/a": "", "/robots.txt": "", "/sitemap.xml": ""}
    proxy = serve({path: locked("me:p@ss", page, [], proxy=True) for path, page in pages.items()})
    monkeypatch.setenv("http_proxy", proxy.replace("//", "//me:p%40ss@"))
    found = crawl("http://shop.test/", check_foreign=True)
    assert (found.having("ok"), found.having("skipped")) == ({"", "a"}, private)
    assert all(asked.startswith("http://shop.test/") for asked in proxy.requests)


def test_a_proxys_refusal_is_named_and_costs_one_attempt(serve, crawl, monkeypatch):
    attempts = []
    proxy = serve(dict.fromkeys(["/", "/robots.txt"], locked("me:right", "", attempts, proxy=True)))
    monkeypatch.setenv("http_proxy", proxy.replace("//", "//me:wrong@"))
    assert "proxy needs a valid password" in crawl("http://shop.test/").summary.start_fault
    assert len(attempts) == 1
