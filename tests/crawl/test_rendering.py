import pytest

from core.jobs.crawl.render import crawl_rendered
from core.recipes.recipe import Recipe
from core.templates.evidence.model import TemplateSource
from tests.conftest import run_beside_qt
from tests.crawl.pages import links, moved, typed

SCRIPTED = """<body><script>document.title = "Made";
document.body.attachShadow({mode: "closed"}).innerHTML = '<a href="made">Go</a>'</script>"""
SPAM = '<p id=spam style="color: white">cheap pills</p><p hidden>A closed menu</p>'


@pytest.fixture
def rendered(crawl, browser):
    def run(*job):
        run_beside_qt(lambda: crawl_rendered(browser, *job))

    return lambda site, **options: crawl(site, run=run, render=True, **options)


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


def test_a_page_cannot_log_the_user_out(serve, rendered):
    site = serve({"/": "<img src=logout><script>fetch('item/delete')</script>Hello"})
    assert rendered(site, login=True).having("ok") == {""}
    assert not {"/logout", "/item/delete"} & set(site.requests)
