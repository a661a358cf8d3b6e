import pytest

from core.errors import PagelensError
from core.net import proxies, proxy_script
from core.net.proxies import Proxies
from tests.crawl.pages import links
from tests.crawl.relay import relaying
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


@pytest.mark.parametrize(
    ("flag", "message"),
    [
        ("--proxy-server=quic://p:1", "kind quic cannot be used"),
        ("--proxy-pac-url=http://p/a.pac", "Cannot fetch the proxy script"),
        ("--proxy-pac-url=data:,oops(", "The proxy script failed: SyntaxError"),
        ("--proxy-pac-url=data:,while(1);", "The proxy script failed: .*interrupted"),
    ],
)
def test_a_proxy_that_cannot_be_used_is_never_passed_by(
    serve, crawl, monkeypatch, names, flag, message
):
    names["shop.test"], site = "127.0.0.1", serve({"/": ""})
    monkeypatch.setattr(proxy_script, "_SECONDS", 0.2)
    monkeypatch.setenv(FLAGS, flag)
    with pytest.raises(PagelensError, match=message):
        crawl(site.replace("127.0.0.1", "shop.test"))
    assert not site.requests


@pytest.mark.parametrize(
    ("name", "value", "asked"),
    [
        (FLAGS, "--proxy-server=socks5://{}", "shop.test"),
        (FLAGS, "--proxy-server=socks={}", "127.0.0.9"),
        (FLAGS, "--proxy-server=nowhere.test:1,socks4://{}", "127.0.0.9"),
        ("all_proxy", "socks5h://{}", "shop.test"),
    ],
)
def test_a_crawl_goes_through_socks(serve, crawl, monkeypatch, names, name, value, asked):
    names["shop.test"] = "127.0.0.9"
    with relaying(serve({"/": links("a"), "/a": ""})) as (proxy, targets):
        monkeypatch.setenv(name, value.format(proxy))
        assert crawl("http://shop.test/").having("ok") == {"", "a"}
    assert set(targets) == {f"{asked}:80"}


def test_a_host_that_the_proxy_cannot_reach_is_not_called_broken(crawl, monkeypatch):
    with relaying(None) as (proxy, _):
        monkeypatch.setenv("all_proxy", f"socks5://{proxy}")
        found = crawl("http://shop.test/")
    assert found[""]["result"] == "failed" and "proxy could not reach" in found[""]["reason"]


@pytest.mark.parametrize("command", ["crawl", "text"])
@pytest.mark.parametrize(
    ("name", "prefix", "prepend"), [(FLAGS, "--proxy-pac-url=", " "), ("auto_proxy", "", None)]
)
def test_the_crawl_and_the_browser_follow_the_same_script(
    pagelens, serve, monkeypatch, command, name, prefix, prepend
):
    other = serve({"/": "<title>Wrong way</title>Wrong way"})
    with relaying(serve({"/": "<title>Right way</title>Right way"})) as (proxy, targets):
        script = f"""function FindProxyForURL(url, host) {{
            var isShop = dnsDomainIs(host, ".shop.test") && isInNet("127.0.0.5", "127.0.0.0", "255.0.0.0");
            return isShop ? "SOCKS5 {proxy}; DIRECT" : "PROXY {other[7:-1]}";
        }}"""
        monkeypatch.setenv(name, f"{prefix}{serve({'/p.pac': script})}p.pac", prepend)
        assert "Right way" in pagelens(command, "http://www.shop.test/").stdout
    assert set(targets) == {"www.shop.test:80"}


def test_a_script_is_discovered_if_the_network_has_one(serve, monkeypatch, names):
    monkeypatch.setenv(FLAGS, "--proxy-auto-detect")
    assert Proxies().find("http://a.test") is None
    names["wpad"], script = "127.0.0.1", "FindProxyForURL = () => 'PROXY p:1'"
    address = serve({"/": script}).replace("127.0.0.1", "wpad")
    for module in (proxies, proxy_script):
        monkeypatch.setattr(module, "DISCOVERED", address)
    assert Proxies().find("http://a.test") == "http://p:1"
    assert Proxies().find("http://127.0.0.1:8") is None


@pytest.mark.parametrize(
    "claim",
    [
        "url == 'https://www.a.test/' && host == 'www.a.test'",
        "dnsResolve(host) == '10.1.2.3' && !isResolvable('nowhere.test')",
        "isInNet(host, '10.1.0.0', '255.255.0.0') && !isInNet(host, '10.2.0.0', '255.255.0.0')",
        "isInNetEx('fd00::5', 'fd00::/8') && !isInNetEx('10.1.2.3', '10.1.3.0/24')",
        "shExpMatch(host, '*.?.test') && !shExpMatch(host, 'www.a.tes.')",
        "isPlainHostName('wiki') && dnsDomainLevels(host) == 2 && localHostOrDomainIs('www', host)",
        "weekdayRange('MON', 'SUN') && timeRange(0, 23) && timeRange(0, 0, 0, 23, 59, 59, 'GMT')",
        "dateRange('JAN', 'DEC') && dateRange(1, 'JAN', 2020, 31, 'DEC', 2999) && !dateRange(1999)",
    ],
)
def test_what_a_script_may_ask(names, claim):
    names["www.a.test"] = "10.1.2.3"
    source = f"function FindProxyForURL(url, host) {{ return {claim} ? 'socks a:1;HTTPS b' : '' }}"
    chosen = proxy_script.ProxyScript(source).choose("https://www.a.test/secret?key=1")
    assert chosen == ["socks4://a:1", "https://b"]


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


def test_the_browser_is_told_of_the_environments_proxies(monkeypatch):
    monkeypatch.setenv(FLAGS, "")
    assert Proxies().list_flags() == []
    monkeypatch.setenv("all_proxy", "socks5h://u:pw@p:1")
    monkeypatch.setenv("https_proxy", "q:2")
    monkeypatch.setenv("no_proxy", "a.test")
    assert Proxies().list_flags() == [
        "--proxy-server=http=socks5://p:1;https=http://q:2",
        "--proxy-bypass-list=a.test;*.a.test",
    ]
    monkeypatch.setenv(FLAGS, "--no-proxy-server")
    assert Proxies().list_flags() == []
