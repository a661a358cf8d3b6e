import time

import pytest

from core.errors import PagelensError
from core.net.cookies import COOKIE_FILE, load_cookies, profile_folder
from core.page.tab import TabOptions
from gui.browser.headless import HeadlessBrowser, run_beside_qt
from gui.browser.logins import LoginKeeper
from gui.browser.profile import open_profile

ROUTES = {
    "/login": (200, {"Set-Cookie": 'session="a b=é"; HttpOnly; SameSite=Strict'}, "Welcome"),
    "/logout": (200, {"Set-Cookie": "session=; Max-Age=0"}, "Goodbye"),
    "/me": lambda request: f"<p>cookie: {request.headers.get('Cookie')}</p>",
}


@pytest.fixture
def lasting(qapp):
    """A browser on the window's profile, which stays open; its keeper; and a way to browse."""
    browser = HeadlessBrowser(open_profile(profile_folder()))

    def visit(url):
        def job():
            with browser.tab(TabOptions()) as tab:
                tab.open(url)
                return "".join(node.text for node in tab.capture().snapshot().nodes)

        return run_beside_qt(job)

    yield LoginKeeper(browser.profile), visit
    browser.close()


def test_a_command_has_the_login_only_with_profile_and_only_on_its_host(
    lasting, serve, pagelens, qtbot
):
    (_, visit), site = lasting, serve(ROUTES)
    visit(f"{site}login")
    qtbot.waitUntil(lambda: bool(load_cookies(profile_folder())))
    other_host = site.replace("127.0.0.1", "localhost")
    printed = pagelens("text", f"{site}me", f"{other_host}me", "--profile").stdout
    assert printed.split("\n")[0] == visit(f"{site}me")
    assert (printed.count("session="), printed.count("None")) == (1, 1)
    assert "None" in pagelens("text", f"{site}me").stdout


def test_logging_out_and_forgetting(lasting, serve, qtbot):
    (keeper, visit), site = lasting, serve(ROUTES)
    for leave in (lambda: visit(f"{site}logout"), keeper.forget):
        visit(f"{site}login")
        qtbot.waitUntil(lambda: bool(load_cookies(profile_folder())))
        leave()
        qtbot.waitUntil(lambda: not load_cookies(profile_folder()))
        assert visit(f"{site}me") == "cookie: None"


@pytest.mark.parametrize(
    ("text", "told"), [('{"version": 1, "cook', "damaged"), ('{"version": 99}', "newer")]
)
def test_an_unreadable_cookie_file_gets_a_message(text, told):
    (profile_folder() / COOKIE_FILE).write_text(text)
    with pytest.raises(PagelensError, match=told):
        load_cookies(profile_folder())


def test_cookies_keep_their_same_site_and_partition(qapp, qtbot, serve, pagelens):
    kinds = {
        "anywhere=1": "SameSite=None; Secure",
        "strict=1": "SameSite=Strict",
        "nameless": "SameSite=None; Secure",
    }
    script = "".join(f"document.cookie = '{pair}; {how}';" for pair, how in kinds.items())
    boxed = (200, {"Set-Cookie": "boxed=1; SameSite=None; Secure; Partitioned"}, "")
    app = serve({**ROUTES, "/in": f"<script>{script}</script>", "/box": boxed})
    portal = serve(
        {"/": f"<iframe src={app}box></iframe>", "/me": f"<iframe src={app}me></iframe>"}
    )
    portal = portal.replace("127.0.0.1", "localhost")
    browser = HeadlessBrowser(open_profile(profile_folder()))
    LoginKeeper(browser.profile)

    def job():
        with browser.tab(TabOptions()) as tab:
            for url in (f"{app}in", portal):
                tab.open(url)
            deadline = time.monotonic() + 20
            while not any(one.partition for one in load_cookies(profile_folder())):
                assert time.monotonic() < deadline
                tab.settle()

    run_beside_qt(job)
    browser.close()
    printed = pagelens("text", f"{portal}me", f"{app}me", "--profile").stdout
    framed, direct = (set(line[8:].split("; ")) for line in printed.splitlines() if line)
    assert framed == {"anywhere=1", "nameless", "boxed=1"}
    assert direct == {"anywhere=1", "nameless", "strict=1"}


def test_logins_of_the_first_release_still_open(serve, pagelens):
    (profile_folder() / COOKIE_FILE).write_text(
        '{"version":1,"cookies":[{"name":"session","value":"7","domain":"127.0.0.1","path":"/",'
        '"secure":false,"http_only":true,"same_site":"Default","expires":null}]}'
    )
    assert pagelens("text", serve(ROUTES) + "me", "--profile").stdout == "cookie: session=7\n"
