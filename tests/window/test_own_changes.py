"""What Pagelens does to the live page is seen neither by a capture nor by the user."""

from threading import Event

from PySide6.QtGui import QColor

from core.errors import Cancelled
from core.page.geometry import Box
from core.page.tab import PixelProbe
from core.text.page_text import PageText
from core.text.runs import find_runs

PAGE = """<!doctype html><style>* { transition: all 5s } body { font: bold 90px sans-serif }</style>
    <p style="margin: 0">HHHH</p><p id=ghost hidden>ghost</p>"""
PROBES = [PixelProbe(Box(0, 0, 300, 120), covered=True)]


def hidden_in(capture):
    return [run.text for run in find_runs(PageText(capture.snapshot())) if run.hidden]


def has_ink(view):
    image = view.grab().toImage()
    return any(QColor(image.pixel(x, y)).value() < 60 for x in range(0, 90, 2) for y in (25, 40))


def test_during_a_pixel_check(user, serve, monkeypatch):
    user.open(serve({"/": PAGE}))
    session, view = user.session, user.session.view
    user.until(lambda: has_ink(view))
    tab, captures, screens = session.watcher.tab, [], []
    session.watcher.captured.connect(lambda capture, _: captures.append(capture))
    take_picture, real_capture, is_asking, is_taken = tab.picture, tab.capture, Event(), Event()

    def capture():
        is_asking.set()
        taken = real_capture()
        is_taken.set()
        return taken

    def picture(area):
        """With the second, the text is transparent: the worst moment for a capture to be due."""
        png = take_picture(area)
        if screens:
            is_taken.clear()
            session.watcher.refresh()
            assert is_asking.wait(10) and not is_taken.wait(1.5)
        session.tasks.post(lambda: screens.append(has_ink(view)))
        screens.append(True)
        return png

    def check(tab):
        with session.examining(tab):
            return tab.ink(PROBES)

    monkeypatch.setattr(tab, "picture", picture)
    monkeypatch.setattr(tab, "capture", capture)
    assert user.in_tab(check)[0] > 200
    user.until(lambda: screens.append(has_ink(view)) or (captures and len(screens) > 25))
    assert all(screens)
    assert [hidden_in(one) for one in captures] == [["ghost"]] * len(captures)


def test_a_check_that_is_interrupted_gives_the_text_back(user, serve, monkeypatch):
    user.open(serve({"/": PAGE}))
    tab, taken = user.session.watcher.tab, []
    take_picture = tab.picture

    def picture(area):
        if taken:
            tab.connection.stopping.set()
            raise Cancelled
        return taken.append(area) or take_picture(area)

    monkeypatch.setattr(tab, "picture", picture)
    user.session.in_tab(lambda tab: tab.ink(PROBES))
    user.until(lambda: taken and not tab.connection.stopping.is_set())
    user.until(lambda: user.in_tab(lambda tab: True))
    ink = "getComputedStyle(document.body).webkitTextFillColor"
    user.until(lambda: "0, 0, 0, 0" not in user.evaluate(ink))  # nothing waits for that message


def test_revealed_text_is_still_captured_as_hidden(user, serve):
    user.open(serve({"/": PAGE}))

    def job(tab):
        ghost = next(n for n in tab.capture().snapshot().nodes if n.attrs.get("id") == "ghost")
        with tab.step() as deadline:
            tab.worlds.call_on(ghost.handle, "reveal", deadline, "hidden")
        return tab.capture()

    assert hidden_in(user.in_tab(job)) == ["ghost"]


def test_the_window_tells_of_a_frame_that_was_not_read(user, serve):
    refused = (200, {"X-Frame-Options": "DENY"}, "secret")
    user.open(serve({"/": "<h1 id=pagelens>a</h1><iframe src=/no></iframe>", "/no": refused}))
    user.until(lambda: "1 frame could not be read" in user.warning)
