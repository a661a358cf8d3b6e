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
