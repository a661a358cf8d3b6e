import gzip
from collections import Counter
from threading import Event

import pytest

from core.errors import BadInput
from core.jobs.crawl.readers import WORTH_A_PROCESS
from resources import EXAMPLES
from tests.crawl.pages import links, moved, typed


def test_the_example_shop_is_listed_whole_and_each_url_is_fetched_once(serve, crawl):
    site = serve(EXAMPLES)
    found = crawl(f"{site}shop/index.html")
    files = {*(EXAMPLES / "shop").rglob("*.*"), EXAMPLES / "base.css"}
    files -= set(EXAMPLES.glob("shop/search.*"))  # only a form leads there
    assert {row["url"] for row in found.values()} == {
        site + path.relative_to(EXAMPLES).as_posix() for path in files
    }
    assert set(Counter(site.requests).values()) == {1}
    assert found.summary.complete and not found.findings and not found.summary.needs_rendering


def test_a_row_says_all_about_its_url(serve, crawl):
    page = "<title>Plain</title><a href=/>Home</a>"
    site = serve({"/": links("old"), "/old": moved("page.jpg", 301), "/page.jpg": page})
    found = crawl(site)
    assert found["old"]["redirect"] == f"{site}page.jpg"
    assert found["old"]["linked_from"] == [{"url": site, "text": "to old"}]
    assert found["page.jpg"] == {
        "url": f"{site}page.jpg",
        "status": 200,
        "result": "ok",
        "type": "text/html",
        "size": len(page),
        "depth": 1,
        "title": "Plain",
        "redirect": None,
        "reason": None,
        "links": 1,
        "linked_from": [{"url": f"{site}old", "text": ""}],
        "hidden_text": None,
        "same_as": None,
    }


def test_pages_are_known_by_type_and_binary_bodies_are_left(serve, crawl):
    over = Event()

    def film(request):
        request.send_response(200)
        request.send_header("Content-Type", "video/mp4")
        request.send_header("Content-Length", "5000000000")
        request.end_headers()
        over.wait(20)  # a crawl that waited for the body would time out

    routes = {"/": links("text.html", "film", "untyped", "refresh"), "/film": film}
    routes["/text.html"] = typed("text/plain", links("no"))
    routes["/untyped"] = typed("", "<html>" + links("yes"))
    routes["/refresh"] = typed("text/html", "Wait", Refresh="0;url=later")
    found = crawl(serve(routes), timeout=10)
    over.set()
    assert "no" not in found and {"yes", "later"} <= set(found)
    assert (found["film"]["result"], found["film"]["size"]) == ("ok", 5_000_000_000)


def sitemap(kind, *addresses):
    return "<list>" + "".join(f"<{kind}><loc>{a}</loc></{kind}>" for a in addresses) + "</list>"


def test_sitemaps_from_robots_through_an_index_and_gzip(serve, crawl):
    routes = {"/": links("a"), "/a": links("b"), "/b": "B", "/orphan": links("c"), "/c": "C"}
    site = serve(routes)
    routes["/robots.txt"] = typed("text/plain", f"Sitemap: {site}index.xml")
    routes["/index.xml"] = typed("text/xml", sitemap("sitemap", f"{site}one.gz"))
    packed = gzip.compress(sitemap("url", f"{site}b", f"{site}orphan").encode())
    routes["/one.gz"] = typed("application/octet-stream", packed)
    found = crawl(site)
    assert found.having("ok") == {path[1:] for path in routes}
    assert [found[url]["depth"] for url in ("b", "orphan", "c")] == [2, None, None]


def test_the_usual_sitemap_is_tried_but_not_missed(serve, crawl):
    assert set(crawl(serve({"/": "Alone"}))) == {""}
    routes = {
        "/": "",
        "/sitemap.xml": moved("/map"),
        "/map": typed("text/xml", sitemap("url", "/x")),
    }
    assert set(crawl(serve(routes))) == {"", "map", "x"}


def test_depth_is_the_shortest_way_whatever_answers_first(serve, crawl):
    deep_seen = Event()
    routes = {"/": links("slow", "a"), "/a": links("b"), "/b": links("c", "last"), "/d": ""}
    routes |= {"/c": links("d"), "/last": lambda _: deep_seen.set() or ""}
    routes["/slow"] = lambda _: deep_seen.wait(10) and links("c")
    found = crawl(serve(routes), depth=3)
    assert [(found[url]["depth"], found[url]["result"]) for url in "cd"] == [(2, "ok"), (3, "ok")]


TREE = {
    "/": links("docs/a", "docs/é", "blog/b", "mailto:a@b.example", "http://b.example/"),
    "/docs/a": links("deep") + "<img src=/logo>",
    **dict.fromkeys(("/docs/deep", "/docs/%C3%A9", "/blog/b", "/logo"), ""),
}


@pytest.mark.parametrize(
    ("options", "skipped", "reason"),
    [
        ({"include": ("/a$", "é")}, {"blog/b", "docs/deep"}, "matches no include pattern"),
        ({"exclude": ("logo|blog",)}, {"blog/b", "logo"}, "matches an exclude pattern"),
        ({"depth": 1}, {"docs/deep"}, "beyond the depth limit"),
        ({"limit": 4}, {"docs/deep", "logo"}, "beyond the limit of 4 URLs"),
        ({}, {"http://b.example/"}, "on another site"),
        ({}, {"mailto:a@b.example"}, "not a web address"),
    ],
)
def test_each_skipped_url_has_its_reason(serve, crawl, options, skipped, reason):
    site = serve(TREE)
    found = crawl(site, **options)
    assert {url for url, row in found.items() if row["reason"] == reason} == skipped
    assert not {f"/{url}" for url in skipped} & set(site.requests)


def test_a_bad_pattern_is_named(crawl):
    with pytest.raises(BadInput, match=r"\*\.pdf is not a regular expression"):
        crawl("http://127.0.0.1:9/", exclude=("*.pdf",))


def test_only_the_first_redirect_moves_the_site(serve, crawl):
    other = serve({"/": links("never")})
    home = serve({"/": links("page", "out"), "/page": "", "/out": moved(other)})
    found = crawl(serve({"/": moved(home)}))
    assert found[f"{home}page"]["result"] == "ok"
    assert found[other]["reason"] == "on another site" and not other.requests


@pytest.mark.parametrize("subdomains", [False, True])
def test_subdomains(serve, crawl, names, subdomains):
    hosts = ("www.a.test", "shop.a.test", "nota.test")
    names |= dict.fromkeys(hosts, "127.0.0.1")
    routes = {}
    urls = [site.replace("127.0.0.1", host) for site in [serve(routes)] for host in hosts]
    routes["/"] = links(*urls)
    assert crawl(urls[0], subdomains=subdomains).having("ok") == {"", *urls[1:2] * subdomains}


def test_foreign_links_are_checked_on_request_but_not_crawled(serve, crawl):
    other = serve({"/": links("never")})
    site = serve({"/": links(other, f"{other}gone", "http://nowhere.test/", "http://[")})
    found = crawl(site, check_foreign=True)
    assert {url: row["reason"] for url, row in found.items() if url} == {
        other: None,
        f"{other}gone": "HTTP 404 Not Found",
        "http://nowhere.test/": "unknown host",
        "malformed:http://[": "a malformed address",
    }


def test_findings_name_the_page_that_holds_the_link(serve, crawl):
    routes = {"/": links("p", "gone", "one"), "/p": links("old"), "/old": moved("gone")}
    site = serve(routes | {"/one": moved("two"), "/two": moved("p")})
    (broken, holders), (chain, starts) = crawl(site).findings.items()
    assert broken[:3] == ("broken link", f"{site}gone", "HTTP 404 Not Found")
    assert [(p.page, p.text, p.link) for p in holders] == [
        (site, "to gone", f"{site}gone"),
        (f"{site}p", "to old", f"{site}old"),
    ]
    assert chain[:3] == ("redirect chain", f"{site}one", f"2 redirects: {site}two → {site}p")
    assert [place.page for place in starts] == [site]


def test_pages_that_another_process_parses_give_the_same_findings(serve, crawl):
    filler = f"<!-- {'x' * WORTH_A_PROCESS} -->"
    routes = {
        "/": links("a", "gone") + filler,
        "/a": "<h1 id=top>Alpha</h1>" + links("b#here", "b#lost") + filler,
        "/b": "<h1 id=here>Beta</h1>" + filler,
        "/gone": "<p>Sorry, that page could not be found.</p><!-- %s -->" % ("x" * 20_000),
    }
    found = crawl(serve(routes))
    assert found.having("ok") == {"", "a", "b"} and found.having("broken") == {"gone"}
    assert "1 missing anchor" in found.summary.sentence()
