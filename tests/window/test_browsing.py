"""Downloads, prompts, the context menu, preferences and shortcuts."""

import json
import ssl
from collections import Counter
from urllib.parse import urlsplit

import pytest
from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QAction
from PySide6.QtNetwork import QNetworkProxy, QNetworkProxyFactory, QSsl, QSslCertificate, QSslKey
from PySide6.QtWidgets import QApplication

from core.recipes.file import load_recipe
from gui.window import keys
from tests.cli.test_passwords import LOGIN, listing
from tests.jobs import sites
from tests.servers import locked, serving
from tests.systems import make_certificate, needs_openssl, read_files, saves_download

FILE = (200, {"Content-Disposition": "attachment; filename=stock.csv"}, "a,b")
PDF = (200, {"Content-Type": "application/pdf"}, "%PDF-1.4")
BLOB = "Object.assign(document.createElement('a'), {download: 'b.csv', href: window.URL.createObjectURL(new Blob(['a,b']))}).click()"


def has_saved(user, path):
    return user.window.status.news.text() == f"Saved {path}"


@pytest.mark.parametrize(
    "control",
    [
        "<a href=/file>Get</a>",
        "<a href=/file target=_blank>Get</a>",
        f'<a onclick="{BLOB}">Get</a>',
    ],
    ids=["link", "new-window", "script"],
)
@saves_download
def test_a_click_downloads_a_file(user, serve, tmp_path, control):
    user.open(serve({"/": control, "/file": FILE}))
    (path := tmp_path / "mine.csv").write_text("older")
    user.will_pick_file(path)
    user.click_page("a")
    user.until(lambda: has_saved(user, path) and len(user.session.tabs.all) == 1)
    assert (path.read_text(), user.warning) == ("a,b", "")


def test_a_download_that_breaks_off_says_so_and_replaces_nothing(user, serve, tmp_path):
    cut = (200, FILE[1] | {"Content-Length": 99_999}, "a,b" * 2000)
    user.open(serve({"/": "<a href=/file>Get</a>", "/file": cut}))
    (path := tmp_path / "mine.csv").write_text("older")
    user.will_pick_file(path)
    user.click_page("a")
    user.until(lambda: "mine.csv could not be downloaded" in user.warning)
    assert path.read_text() == "older"


@saves_download
def test_a_pdf_is_saved_from_its_address(user, serve, tmp_path):
    user.will_pick_file(path := tmp_path / "paper.pdf")
    user.window.open(serve({"/paper": PDF}) + "paper")
    user.until(lambda: has_saved(user, path))
    assert path.read_text() == "%PDF-1.4" and not user.warning
    assert user.window.notice.button.text() == "Open the PDF"


@saves_download
def test_a_download_without_a_click_is_only_offered(user, serve, tmp_path):
    late = "<script>onload = () => location = '/file'</script>"
    user.open(serve({"/": "<a href=/next>On</a>", "/next": late, "/file": FILE}))
    user.click_page("a")
    user.until(lambda: "stock.csv without a click" in user.window.notice.message.text())
    user.will_pick_file(path := tmp_path / "stock.csv")
    user.click(user.window.notice.button)
    user.until(lambda: has_saved(user, path))


def test_a_typed_password_opens_the_site_and_is_kept_nowhere(user, serve, home, caplog):
    attempts, pages = [], {"/": listing(1, "<a rel=next href=/2>Next</a>"), "/2": listing(7)}
    site = serve({path: locked(LOGIN, page, attempts) for path, page in pages.items()})
    caplog.set_level("DEBUG")
    first = user.will_answer("ann", "wrong")
    again = QTimer(user.window, interval=1)
    second = []
    again.timeout.connect(
        lambda: first and (again.stop(), second.append(user.will_answer(*LOGIN.split(":"))))
    )
    again.start()
    user.open(site)
    assert site[:-1] in first[0] and "not accepted" in second[0][1]
    assert user.collect().rows == 12 and len(attempts) == 1
    assert "hunter2" not in caplog.text
    assert not any(b"hunter2" in data for data in read_files(home))


def test_a_proxy_may_ask_for_its_password(start, serve):
    attempts = []
    port = urlsplit(serve({"/": locked(LOGIN, "<title>Through</title>", attempts, True)})).port
    proxy = QNetworkProxy(QNetworkProxy.ProxyType.HttpProxy, "127.0.0.1", port)
    QNetworkProxy.setApplicationProxy(proxy)
    try:
        user = start()
        words = user.will_answer(*LOGIN.split(":"))
        user.open("http://shop.test/")
    finally:
        QNetworkProxy.setApplicationProxy(QNetworkProxy())
        QNetworkProxyFactory.setUseSystemConfiguration(True)
    assert "The proxy 127.0.0.1" in words[0]
    assert user.session.page.title == "Through" and not attempts


def test_another_sites_picture_cannot_ask_for_a_password(user, serve):
    other = serve({"/": locked(LOGIN, "", [])})
    words = user.will_answer(accept=False)
    user.open(serve({"/": f"<img src={other}><p>Hello"}))
    assert other.requests and not words


@needs_openssl
def test_the_user_chooses_a_client_certificate(user, tmp_path):
    key, certificate = tmp_path / "key.pem", tmp_path / "certificate.pem"
    make_certificate("Ann", key, certificate)
    context = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH, cafile=certificate)
    context.load_cert_chain(certificate, key)
    context.verify_mode = ssl.CERT_REQUIRED
    user.window.profile.clientCertificateStore().add(
        QSslCertificate(certificate.read_bytes()), QSslKey(key.read_bytes(), QSsl.KeyAlgorithm.Rsa)
    )
    page = user.window.view.guarded
    page.certificateError.disconnect()  # the server's is made up too
    page.certificateError.connect(lambda error: error.acceptCertificate())
    words = user.will_answer()
    with serving({"/": "<title>Welcome</title><p>In"}, tls=context) as site:
        user.open(site)
    assert "asks who you are" in words[0] and user.session.page.title == "Welcome"


def test_confirm_and_prompt_reach_the_user_while_browsing_alone(user, serve):
    user.open(serve({"/": "<p>Hello"}))
    words = user.will_answer()
    assert user.evaluate("confirm('Delete <b>it</b>?')") and words[1] == "Delete <b>it</b>?"
    user.will_answer("Ann")
    assert user.evaluate("prompt('Name?')") == "Ann"
    user.choose("View", "Point")
    assert not user.evaluate("confirm('Delete it?')")
    assert "dismissed" in user.warning


def test_a_run_confirms_nothing(user, serve):
    ask = "<script>onclick = () => confirm('Sure?') && fetch('/yes')</script>"
    routes, _ = sites.scripted(
        f"<div id=list></div><button id=more>Load more</button>{ask}",
        "list.innerHTML = rows(0, 5); more.onclick = () => { list.innerHTML = rows(0, 10); more.remove() }",
        10,
    )
    user.open(site := serve(routes))
    words = user.will_answer()
    assert user.collect().rows == 10
    assert not words and "/yes" not in site.requests


def test_a_page_that_waits_for_the_user_is_not_taken_for_frozen(start, serve):
    user = start(timeout=2)
    user.open(serve({"/": "<p>Hello"}))
    QTimer.singleShot(3000, user.will_answer)
    assert user.evaluate("confirm('Take your time')")
    user.rest()
    assert not user.warning


def test_the_context_menu_copies_a_link_and_inspects(user, serve):
    def choose(text):
        view = user.window.view
        user.qtbot.mouseClick(view.focusProxy(), Qt.MouseButton.RightButton, pos=user.locate("a"))
        user.until(QApplication.activePopupWidget)
        menu = QApplication.activePopupWidget()
        next(one for one in menu.actions() if one.text().replace("&", "") == text).trigger()
        menu.close()

    user.open(site := serve({"/": "<p><a href=/mugs>Mugs</a>", "/mugs": "<p>Mugs"}))
    choose("Copy Link Address")
    user.until(lambda: QApplication.clipboard().text() == f"{site}mugs")
    choose("Inspect")
    user.until(lambda: user.window.inspector.isVisible() and user.window.inspector.details)
    choose("Open Link in New Tab")
    user.arrive("/mugs")


def test_preferences_reach_sites_and_recipes_and_come_back(start, serve, tmp_path):
    heard, (routes, _) = [], sites.shop(1)
    shop = routes["/"]

    def listen(request):
        heard.append((request.headers["Accept-Language"][:5], request.headers["User-Agent"]))
        return shop(request)

    user, site = start(), serve({"/": listen})
    user.choose("Edit", "Preferences")
    (dialog := user.window.preferences).language.setText("not a language")
    dialog.accept()
    assert dialog.isVisible() and "not a language code" in dialog.problem.text()
    dialog.language.setText("de-CH")
    dialog.user_agent.setText("Reader/1")
    dialog.accept()
    user.open(site)
    user.save_recipe(path := tmp_path / "shop.toml")
    assert (heard, load_recipe(path).language) == ([("de-CH", "Reader/1")], "de-CH")

    user = start()
    user.choose("Edit", "Preferences")
    dialog = user.window.preferences
    assert dialog.user_agent.text() == "Reader/1"
    dialog.language.setText("fr-FR")
    dialog.accept()
    user.open(path)
    assert heard[-1] == ("de-CH", "Reader/1")
    assert json.loads(user.evaluate("JSON.stringify(navigator.languages)"))[0] == "de-CH"


@pytest.mark.parametrize("is_mac", [False, True])
def test_no_shortcut_clashes(start, monkeypatch, is_mac):
    monkeypatch.setattr(keys, "IS_MAC", is_mac)
    entries = start().window.findChildren(QAction)
    everywhere = [a for a in entries if a.shortcutContext() is Qt.ShortcutContext.WindowShortcut]
    used = Counter(one.toString() for entry in everywhere for one in entry.shortcuts())
    assert [one for one, count in used.items() if count > 1] == []
    taken = ("Ctrl+H", "Ctrl+M", "Ctrl+Tab", "Ctrl+Space", "Alt+3")
    names = {entry.shortcut().toString() for entry in entries}
    assert not [one for one in names if (one in taken if is_mac else "Ctrl+Alt" in one)]
