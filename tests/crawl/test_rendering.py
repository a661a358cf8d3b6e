import pytest

from core.recipes.recipe import Recipe
from core.templates.evidence.model import TemplateSource
from tests.conftest import run_beside_qt
from tests.crawl.pages import links, moved, typed

SCRIPTED = """<body><script>document.title = "Made";
document.body.attachShadow({mode: "closed"}).innerHTML = '<a href="made">Go</a>'</script>"""
SPAM = '<p id=spam style="color: white">cheap pills</p><p hidden>A closed menu</p>'


@pytest.fixture
def rendered(crawl, browser):
    def launch(job, _profile):
        run_beside_qt(lambda: job(browser))

    return lambda site, **options: crawl(site, launch=launch, render=True, **options)


def test_links_made_by_scripts_need_rendering(serve, crawl, rendered):
    site = serve({"/": SCRIPTED, "/made": "<script>location = 'onward'</script>", "/onward": "End"})
    fast = crawl(site)
    assert set(fast) == {""} and fast.summary.needs_rendering
    found = rendered(site)
    assert found.having("ok") == {"", "made", "onward"}
    assert (found[""]["title"], found["made"]["linked_from"][0]["text"]) == ("Made", "Go")


def test_routes_in_the_fragment_are_pages(serve, rendered):
    page = """<a href="#/about">About</a><a href="#top">Top</a><p id=view></p><script>
        (onhashchange = () => view.innerHTML = location.hash ? '<a href=team>Team</a>' : '')()
        </script>"""
    assert rendered(serve({"/": page, "/team": "Team"})).having("ok") == {"", "#/about", "team"}


def test_hidden_text_that_repeats_is_one_finding(serve, rendered):
    site = serve({"/": links("a") + SPAM, "/a": "Fine" + SPAM})
    found = rendered(site)
    assert found["a"]["hidden_text"] == ["cheap pills"]
    ((finding, holders),) = found.findings.items()
    assert finding[:2] == ("hidden text", "cheap pills")
    assert [(p.page, p.selector) for p in holders] == [(site, "#spam"), (f"{site}a", "#spam")]


def test_a_page_that_lacks_the_recipes_fields_is_reported(serve, rendered):
    site = serve({"/": links("p/1", "p/2"), "/p/1": "<h1>One</h1>", "/p/2": "<p>Sold</p>"})
    found = rendered(
        site, recipe=Recipe(source=TemplateSource("h1{name}", "one")), recipe_pages="/p/"
    )
    assert [row["reason"] for row in found.values()] == [
        None,
        None,
        "No records. Not found: name. The page may have changed.",
    ]


def test_a_public_page_cannot_make_the_browser_ask_a_private_address(serve, rendered, inside):
    target = f"http://127.0.0.2:{inside.getsockname()[1]}/"
    page = f"""<img src={target}><img src=hop><script>fetch("{target}");
        navigator.serviceWorker.register("worker.js"); setTimeout(() => 0, 500)</script>"""
    worker = typed("text/javascript", f"fetch('{target}')")
    site = serve({"/": page, "/hop": moved(target), "/worker.js": worker})
    assert rendered(site, timeout=10)[""]["reason"] is None


def test_a_page_sends_nothing_that_may_change_the_site(serve, rendered):
    page = """<img src=logout><img src=hop><form id=f method=post action=form target=t></form>
        <script type=speculationrules>{"prefetch": [{"urls": ["signout"]}]}</script>
        <link rel=prefetch href=7/approve><iframe name=t></iframe><p id=out></p><script>
        fetch("item/delete"); fetch("put", {method: "PUT"}); navigator.sendBeacon("beacon", "x");
        new WebSocket(`ws://${location.host}/socket`); f.submit();
        new Worker(URL.createObjectURL(new Blob([`fetch("${location}worker", {method: "POST"})`])));
        fetch("data?action=list").then(() => out.innerHTML = "<a href=more>More</a>");
        setTimeout(() => 0, 500)</script>"""
    site = serve({"/": page, "/hop": moved("x?_wpnonce=1f"), "/data": "", "/more": "More"})
    found = rendered(site)
    assert found.having("ok") == {"", "more"}
    assert found["beacon"]["reason"] == "declares another method than GET"
    asked = {"/", "/robots.txt", "/sitemap.xml", "/favicon.ico", "/hop", "/more"}
    asked |= {path for path in site.requests if "pagelens-probe" in path}
    assert set(site.requests) - asked == {"/data?action=list"}


def test_a_page_may_post_where_the_user_allows_it(serve, rendered):
    page = """<body><script>fetch("graphql", {method: "POST"}).then((r) => r.text())
        .then((html) => document.body.innerHTML = html)</script>"""
    site = serve({"/": page, "/graphql": links("more"), "/more": "More"})
    assert rendered(site).having("ok") == {""}
    assert rendered(site, allow=("/graphql$",)).having("ok") == {"", "more"}


def test_a_frame_that_could_not_be_read_is_reported(serve, rendered):
    framed = typed("text/html", "Inside", **{"X-Frame-Options": "DENY"})
    found = rendered(serve({"/": "<p>Outside</p><iframe src=f></iframe>", "/f": framed}))
    assert "frame" in found[""]["reason"] and not found.summary.complete
    assert [issue.kind for issue in found.findings] == ["cut short"]


def test_what_scripts_make_is_audited_too(serve, rendered):
    page = """<a href=#made>A</a><a href=#lost>B</a><a href=app>C</a><p></p><script>
        document.querySelector('p').outerHTML = `<p id=made onclick="location='/x'">Go`</script>"""
    app = "<body><script>document.body.innerHTML = '<h1>Page not found</h1>'</script>"
    found = rendered(site := serve({"/": page, "/app": app, "/x": ""}))
    assert [issue[:2] for issue in found.findings] == [
        ("soft 404", f"{site}app"),
        ("missing anchor", "#lost"),
    ]
    assert found["x"]["result"] == "ok"
