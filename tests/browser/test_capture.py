"""The contract of the capture route: what every snapshot holds, whatever Qt is underneath."""

import pytest

from core.errors import PageError
from core.page.archive import load_snapshot, save_snapshot
from core.page.selectors import Selectors
from core.text.page_text import PageText

SPOT = "<body style='margin:0'><p id={0} style='position:absolute;margin:0;left:20px;top:30px'>{0}"


def one(page, css):
    (node,) = Selectors(page).select(css)
    return node


def corner(node):
    return pytest.approx((node.box.left, node.box.top), abs=1.1)


def text_of(page):
    return PageText(page).text(page.nodes[0])


@pytest.fixture
def framed(serve):
    other = serve({"/": SPOT.format("foreign")}).replace("127.0.0.1", "localhost")
    frame = "<iframe style='position:absolute;left:100px;top:{}px;border:5px solid;padding:7px' {}>"
    sources = ["src=/same", f"src={other}", f'srcdoc="{SPOT.format("inline")}" sandbox']
    frames = "".join(frame.format(1000 * n, s) + "</iframe>" for n, s in enumerate(sources, 1))
    return serve(
        {
            "/": f"<!doctype html>{frames}<script>scrollTo(0, 500)</script>",
            "/same": SPOT.format("same"),
        }
    )


@pytest.mark.parametrize("zoom", [1, 0.5, 1.5])
def test_every_frame_is_in_page_coordinates_at_any_zoom(browser, drive, framed, zoom):
    def job(tab):
        tab.open(framed)
        browser.dispatcher.call(lambda: tab.connection.page.setZoomFactor(zoom))
        while (taken := tab.capture()).scale != pytest.approx(zoom):
            pass
        return tab.capture().snapshot() if taken else None

    page = drive(job)
    for number, name in enumerate(("same", "foreign", "inline"), 1):
        assert corner(one(page, f"#{name}")) == (131.5, 1000 * number + 41.5)
    assert len(page.frames) == 4


def test_device_pixel_ratio_changes_nothing(pagelens, tmp_path, monkeypatch):
    (tmp_path / "a.html").write_text(SPOT.format("spot"))
    monkeypatch.setenv("QT_SCALE_FACTOR", "2")
    assert pagelens("snapshot", "a.html", "-o", "a.pagelens").returncode == 0
    page = load_snapshot(tmp_path / "a.pagelens")
    assert (page.width, corner(one(page, "#spot"))) == (1280, (20, 30))


def test_frameset(render, serve):
    site = serve({"/": "<frameset cols=200,*><frame src=/a><frame src=/b>", "/a": "A", "/b": "B"})
    assert text_of(render(site)) == "A B"


@pytest.mark.parametrize("mode", ["open", "closed"])
def test_shadow_roots_in_rendered_order(render, mode):
    shadow = f"<template shadowrootmode={mode}>one <slot></slot> three <iframe srcdoc=four>"
    assert text_of(render(f"<div>{shadow}</iframe></template>two</div>")) == "one two three four"


def test_a_shadow_host_that_has_gone_does_not_fail_the_page(render):
    def look(tab):
        host = one(tab.capture().snapshot(), "div").handle
        return [list(texts.values()) for texts in tab.light_children([host + 10**6, host])]

    assert render("<div><template shadowrootmode=open></template>left</div>", look) == [
        [],
        ["left"],
    ]


def test_generated_content_and_field_values(render):
    page = render(
        "<style>p{counter-reset:n 7}p::before{content:'No. ' counter(n) ' '}"
        "p::after{content:'!'}</style><p>item</p><input id=a value=old><script>a.value='new'</script>"
    )
    assert text_of(page) == "No. 7 item! new"


@pytest.mark.parametrize(
    "field",
    ["type=password", "type=PASSWORD", "name=password", "style='-webkit-text-security:disc'"],
)
def test_passwords_never_enter_a_snapshot(render, field):
    page = render(f"<input {field} value=hunter2><input {field}>")
    assert "hunter2" not in repr(page)


def test_awkward_strings(render):
    page = render(
        "<p id=a></p><p>😀 two<br>lines</p><script>a.append('x\\ud800y\\\\ud800')</script>"
    )
    assert text_of(page) == "x\ufffdy\\ud800 😀 two lines"


def test_a_hostile_page_cannot_blind_the_capture(render, serve):
    body = (
        "<img name=documentElement><img name=querySelectorAll><p>still here</p>"
        "<script>Array.prototype.map = JSON.stringify = setTimeout = null; debugger</script>"
    )
    site = serve({"/": (200, {"Content-Security-Policy": "script-src 'unsafe-inline'"}, body)})
    assert text_of(render(site)) == "still here"


def test_a_deep_page_needs_no_recursion(render):
    script = "let e=document.body;for(let i=0;i<1500;i++)e=e.appendChild(document.createElement('div'));e.append('deep')"
    assert text_of(render(f"<body><script>{script}</script>")) == "deep"


def test_a_large_page_is_laid_out_once_it_has_been_parsed(render):
    measure = "<script>requestAnimationFrame(Date); last.append(' ', last.offsetWidth)</script>"
    page = render(
        f"<div hidden>{'<br>' * 90_000}</div><p id=last style=width:70px>end</p>{measure}"
    )
    assert text_of(page) == "end 70"


def test_too_many_elements_are_refused(render):
    with pytest.raises(PageError, match="limit of 400,000 elements"):
        render("<div hidden>" + "<br>" * 400_001)
    assert text_of(render("<p>next")) == "next"


def test_a_saved_snapshot_is_the_same_but_for_its_handles(render, framed, tmp_path):
    page = render(framed)
    save_snapshot(tmp_path / "a.pagelens", page)
    for node in page.nodes:
        node.handle = 0
    assert load_snapshot(tmp_path / "a.pagelens") == page
