"""Anchors, soft 404s, and saying what was not checked."""

import pytest

from tests.crawl.pages import Everywhere, links, moved, typed


def subjects(found, kind, site):
    return {issue.subject.replace(site, "/") for issue in found.findings if issue.kind == kind}


def test_a_fragment_must_name_a_place_on_its_page(serve, crawl):
    fine = "g#here g#old g#caf%C3%A9 g#top g#:~:text=x g#/route g#tab=2 a.pdf#x hop#here #own #"
    page = links(*fine.split(), "g#Here", "hop#gone", "#lost", "g#inert", "gone#x") + "<p id=own>"
    guide = "<h2 id='here'></h2><a name=old></a><p id=café><template><p id=inert></template>"
    routes = {"/": page + "<a href=#menu role=button>Menu</a>", "/g": guide + links("#lost")}
    site = serve(routes | {"/hop": moved("g"), "/a.pdf": typed("application/pdf", "")})
    found = crawl(site)
    assert subjects(found, "missing anchor", site) == {"/g#Here", "/hop#gone", "#lost", "/g#inert"}
    (places,) = (places for issue, places in found.findings.items() if issue.subject == "#lost")
    assert [place.link for place in places] == [f"{site}#lost", f"{site}g#lost"]


def test_anchors_are_checked_across_a_resume(serve, crawl):
    routes = {"/": links("g#a", "g#b"), "/g": (500, {}, "")}
    assert not subjects(crawl(site := serve(routes)), "missing anchor", site)
    routes["/g"] = "<p id=a>"
    assert subjects(crawl(site, resume=True), "missing anchor", site) == {"/g#b"}


def test_links_that_leave_the_prefix_are_checked_but_lead_no_further(serve, crawl):
    routes = {"/docs/": links("/blog#x", "/old"), "/blog": links("/far"), "/old": moved("/gone")}
    routes["/sitemap.xml"] = typed("text/xml", "<s><url><loc>/listed</loc></url></s>")
    found = crawl(f"{(site := serve(routes))}docs/", prefix="/docs/")
    assert subjects(found, "broken link", site) == {"/gone"}
    assert subjects(found, "missing anchor", site) == {"/blog#x"}
    assert not {"/far", "/listed"} & set(site.requests)


def test_the_links_that_were_not_checked_are_counted(serve, crawl):
    page = links("http://a.test/", "http://b.test/", "logout", "staff", "mailto:a@b.test")
    found = crawl(serve({"/": page, "/staff": (403, {}, "")}))
    assert found.summary.list_remarks()[0].startswith("4 links were not checked: 2 on another site")
    assert crawl(serve({"/": ""})).summary.list_remarks() == ["Every link was checked."]


@pytest.mark.parametrize(
    ("path", "page", "is_missing"),
    [
        ("a", "<title>Page not found - Shop</title><h1>Shop</h1>", True),
        ("a", "<title>Shop</title><h1>Seite <b>nicht</b> gefunden</h1>", True),
        ("a?id=9", "<title>Shop</title><nav>Menu</nav><p>Sorry, this item does not exist.", True),
        ("status/404", "<title>404 Not Found</title><h1>404 Not Found</h1>", False),
        ("a", "<title>Why my printer is not found on the network</title>", False),
        ("find", "<title>find</title><h1>find</h1><p>Gives -1 if it is not found.", False),
        ("search", "<title>Search</title><p>No results found.", False),
    ],
)
def test_a_page_that_says_it_is_missing(serve, crawl, path, page, is_missing):
    found = crawl(site := serve({"/": links(path), f"/{path}": page}))
    assert subjects(found, "soft 404", site) == ({f"/{path}"} if is_missing else set())


HOME = "<title>Farm</title><p>Eggs and milk.</p>" + links("/real", "/gone", "/index.html")


@pytest.mark.parametrize(
    ("unknown", "expected"),
    [
        (lambda path: f"<title>Farm</title><p>Lost?<p>You tried {path}.{links('x/y')}", {"/gone"}),
        (lambda path: HOME, {"/gone"}),
        (lambda path: moved("/"), {"/gone"}),
        (lambda path: f"<title>Tag {path}</title><p>Nothing yet", set()),
        (lambda path: "<title>Farm</title><p>Loading<script src=/app></script>", set()),
        (lambda path: "<title>Farm</title><p>Members only<input type=password>", set()),
    ],
)
def test_a_page_that_equals_the_one_for_a_made_up_address(serve, crawl, unknown, expected):
    known = {"/": HOME, "/index.html": HOME, "/real": "<title>Farm</title><p>Hens"}
    site = serve(Everywhere(lambda path: known.get(path) or unknown(path)))
    found = crawl(site)
    assert subjects(found, "soft 404", site) == expected and found.summary.complete


@pytest.mark.parametrize("nofollow", [False, True])
def test_nofollow_is_heeded_on_request(serve, crawl, nofollow):
    page = "<a href=a rel='ugc nofollow'>A</a><a href=b rel=nofollow>B</a>" + links("meta", "tag")
    routes = {"/": page, "/meta": "<meta name=robots content='noindex, nofollow'>" + links("c")}
    routes["/tag"] = typed("text/html", links("d"), **{"X-Robots-Tag": "none"})
    routes |= {"/": page + links("late"), "/late": links("b")}
    found = crawl(serve(routes), nofollow=nofollow)
    assert found.having("skipped") == (set("acd") if nofollow else set())


def test_a_crawl_stops_at_its_time_limit_and_resumes(serve, crawl):
    site = serve({"/": links("a"), "/a": ""})
    found = crawl(site, delay=3600, time_limit=0.1)
    assert found.summary.can_resume and "time limit" in found.summary.list_remarks()[-1]
    assert crawl(site, resume=True).summary.complete


@pytest.mark.parametrize(
    ("agent", "binds"), [("page", False), ("Pagelens/0.1", True), ("PAGELENS", True), ("*", True)]
)
def test_whom_robots_txt_addresses(serve, crawl, agent, binds):
    rules = f"User-agent: {agent}\nDisallow: /a\n" + "# filler\n" * 300_000
    found = crawl(serve({"/": links("a"), "/robots.txt": typed("text/plain", rules)}))
    assert found["a"]["result"] == ("skipped" if binds else "broken")


def test_a_long_crawl_delay_is_capped_and_told(serve, crawl, monkeypatch):
    monkeypatch.setattr("core.jobs.crawl.robots.MAX_CRAWL_DELAY", 0.01)
    rules = typed("text/plain", "User-agent: *\nCrawl-delay: 3600")
    found = crawl(serve({"/": "", "/robots.txt": rules}))
    assert found.summary.complete and "asks for 3600 s" in found.summary.list_remarks()[-1]


def test_a_robots_txt_on_a_host_out_of_reach_forbids_all(serve, crawl):
    site = serve({"/": "", "/robots.txt": moved("http://nowhere.test/robots.txt")})
    assert "robots.txt is unreadable" in crawl(site).summary.start_fault
