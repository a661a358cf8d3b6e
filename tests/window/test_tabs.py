"""Tabs, the windows that pages open, and runs beside the user's browsing."""

import select
import socket
from threading import Event

import pytest

from core.workspace.queries import nodes as node_queries
from core.workspace.state import COLLECTED, LIST, Activity
from resources import EXAMPLES
from tests.jobs import sites

SHOP = EXAMPLES / "shop/index.html"


def titles(user):
    return [row["title"] for row in user.rows]


def test_each_tab_has_its_own_analysis_and_the_bar_comes_with_the_second(user, serve):
    strip = user.window.tab_strip
    user.open(SHOP)
    user.session.set_selection(price := user.ask(node_queries.select_by_css, ".price"))
    assert not strip.isVisible()
    user.choose("Go", "New Tab")
    assert strip.isVisible() and user.window.area.start_page.isVisible() and not user.rows
    user.open(site := serve(sites.shop(1)[0]))
    assert titles(user) == sites.titles(5)
    user.choose("Go", "Next Tab")
    assert titles(user)[0] == "Morning Mug" and user.window.navigation.address.text() == str(SHOP)
    user.rest()
    assert user.session.document.selection.nodes == price.nodes
    user.choose("Go", "Close Tab")
    user.rest()
    assert (titles(user), user.window.navigation.address.text()) == (sites.titles(5), site)
    assert not strip.isVisible() and not user.warning
    user.choose("Go", "Close Tab")
    user.open(SHOP)


def test_a_fault_stays_with_its_tab(user, serve):
    user.open(serve({"/": (404, {}, "<p>Not here")}))
    user.choose("Go", "New Tab")
    assert not user.warning
    user.choose("Go", "Previous Tab")
    assert "404" in user.warning


def test_the_user_browses_on_while_a_run_keeps_its_page(user, serve):
    routes, wanted = sites.scripted(
        "<div id=list></div><button id=more>Load more</button>",
        """let at = 5; list.innerHTML = rows(0, 5);
        more.onclick = async () => { more.disabled = true; open('/advert'); await fetch(`/batch${at}`);
            requestAnimationFrame(() => { list.innerHTML = rows(0, at += 5); more.disabled = at == 15 }) };""",
        15,
    )
    go_on = Event()
    routes["/batch5"] = lambda request: go_on.wait(60) and "ok"
    user.open(site := serve(routes))
    user.click(user.window.collect.collect_button)
    user.until(lambda: "/batch5" in site.requests)
    user.choose("Go", "Close Tab")
    user.open(SHOP)
    assert (user.workspace.source, titles(user)[0]) == (LIST, "Morning Mug")
    assert user.workspace.activity is Activity.COLLECTING
    go_on.set()
    user.until(lambda: user.workspace.activity is Activity.IDLE)
    assert user.workspace.run.receipt.complete and titles(user)[0] == "Morning Mug"
    user.choose("Go", "Previous Tab")
    user.arrive(site)
    assert (user.workspace.source, titles(user)) == (COLLECTED, wanted)
    assert site.requests.count("/") == 1
    assert "/advert" not in site.requests and len(user.session.tabs.all) == 2


def test_a_link_opens_a_tab_whose_list_can_be_collected(user, serve):
    routes, wanted = sites.shop(2)
    routes["/start"] = "<a target=_blank href='/?page=1'>Shop</a>"
    user.open(f"{serve(routes)}start")
    user.click_page("a")
    user.arrive("page=1")
    assert len(user.session.tabs.all) == 2
    assert user.collect().complete and titles(user) == wanted


def test_a_form_posts_to_a_new_tab(user, serve):
    def echo(request):
        return f"<p>{request.rfile.read(int(request.headers['Content-Length'])).decode()}"

    form = "<form method=post action=/echo target=_blank><input name=q value=mugs><button>Go</form>"
    user.open(serve({"/": form, "/echo": echo}))
    user.click_page("button")
    user.arrive("/echo")
    assert user.evaluate("document.body.innerText") == "q=mugs"


@pytest.mark.parametrize("opening", ["open(URL, 'login', 'width=500')", "open().location = URL"])
def test_a_sign_in_pop_up_hands_its_token_back(user, serve, opening):
    provider = serve(
        {"/in": "<button onclick=\"opener.postMessage('ok', '*'); window.close()\">In</button>"}
    )
    script = opening.replace("URL", repr(provider.replace("127.0.0.1", "localhost") + "in"))
    listen = "<script>onmessage = ({data}) => document.title = data</script>"
    user.open(site := serve({"/": f'<button onclick="window.{script}">Sign in</button>{listen}'}))
    user.click_page("button")
    user.arrive("/in")
    user.click_page("button")
    user.until(lambda: len(user.session.tabs.all) == 1 and user.window.view.title() == "ok")
    user.arrive(site)
    assert not user.warning


def test_a_window_that_nobody_asked_for_is_refused_and_reported(user, serve):
    user.open(site := serve({"/": "<p>Hello"}))
    assert user.evaluate("window.open('/advert') === null")
    user.until(lambda: f"was not opened: {site}advert" in user.warning)
    assert len(user.session.tabs.all) == 1 and "/advert" not in site.requests


def test_a_saved_page_and_the_web_take_turns_in_a_tab(user, serve, tmp_path):
    site, tabs = serve({"/": "<p>Web"}), user.session.tabs
    with socket.create_server(("127.0.0.1", 0)) as listener:
        hint = f"<link rel=pre&#99;onnect href=http://127.0.0.1:{listener.getsockname()[1]}>"
        (tmp_path / "a.html").write_text(f"{hint}<p>Saved")
        for source in (site, tmp_path / "a.html", site):
            user.open(source)
        for part in ("a.html", site):
            user.choose("Go", "Back")
            user.arrive(part)
        assert select.select([listener], [], [], 0)[0] == []
    assert len(tabs.all) == 1 and tabs.front.addresses == [site]


def test_the_windows_of_a_saved_page_stay_offline(user, serve, tmp_path):
    site = serve({"/": "<p>Web"})
    links = f"<a id=web target=_blank href={site}>Web</a> <a id=own target=_blank href=b.html>B</a>"
    (tmp_path / "a.html").write_text(links)
    (tmp_path / "b.html").write_text(f"<img src={site}picture><p>B")
    user.open(tmp_path / "a.html")
    user.click_page("#web")
    user.until(lambda: "stay offline" in user.warning)
    user.click_page("#own")
    user.arrive("b.html")
    assert not site.requests
