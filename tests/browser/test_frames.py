"""Frames are read and clicked in like the page itself, or else are reported."""

import json

import pytest

from core.text.page_text import PageText
from core.text.pixel_check import capture_with_pixel_check

ROWS = "".join(f"<li><a href=/{n}>Teapot {n}</a> <b>${n}.50</b></li>" for n in range(1, 7))
REFUSED = (200, {"X-Frame-Options": "DENY"}, "secret")


def words(page):
    return PageText(page).text(page.nodes[0]).split()


def test_a_frame_that_asks_for_a_process_of_its_own(render, serve):
    apart = {"Origin-Agent-Cluster": "?1"}
    inner = serve({"/": (200, apart, "inner")})
    page = render(serve({"/": (200, apart, f"outer <iframe src={inner}></iframe>")}))
    assert (words(page), page.notes.gaps) == (["outer", "inner"], ())


def test_a_lazy_frame_far_down(render, serve):
    frame = "<p style='height: 20000px'></p><iframe loading=lazy src=/inner></iframe>"
    page = render(serve({"/": frame, "/inner": "inner"}))
    assert (words(page), page.notes.gaps) == (["inner"], ())
    assert [node.attrs["loading"] for node in page.nodes if node.tag == "iframe"] == ["lazy"]


@pytest.mark.parametrize("path", ["", "inner"])
def test_a_tall_document_whose_scripts_are_forbidden(render, serve, path):
    driven = "<style>p { animation: a; animation-timeline: view() } @keyframes a { to { color: red } }</style>"
    tall = "<script>1</script>" + "<p>line</p>" * 60
    tall = (200, {"Content-Security-Policy": "sandbox"}, tall + driven)
    site = serve({"/": "<iframe sandbox src=/inner></iframe>", "/inner": tall})
    assert words(render(site + path, capture_with_pixel_check)) == ["line"] * 60


def test_zoom_on_a_frame_leaves_the_page_alone(render):
    page = render("""<p style="position: absolute; left: 600px; top: 400px; margin: 0">here</p>
        <iframe style="zoom: 0.5" srcdoc="<p>small"></iframe>""")
    assert next((n.box.left, n.box.top) for n in page.nodes if n.tag == "p") == (600, 400)


@pytest.mark.parametrize(
    ("frame", "is_reported"),
    [
        ("<iframe src=/refused?token=1></iframe>", True),
        ("<iframe src=http://nowhere.invalid/></iframe>", True),
        ("<iframe src=/report.pdf></iframe>", True),
        ("<iframe srcdoc='<iframe src=/refused></iframe>'></iframe>", True),
        (
            "<iframe src=/refused hidden></iframe><iframe src=/refused width=1 height=1></iframe>",
            False,
        ),
        ("<iframe></iframe><iframe src=about:blank></iframe><iframe src=/empty></iframe>", False),
    ],
)
def test_a_frame_in_sight_that_was_not_read_is_reported(render, serve, frame, is_reported):
    pdf = (200, {"Content-Type": "application/pdf"}, "%PDF")
    page = render(serve({"/": frame, "/refused": REFUSED, "/report.pdf": pdf, "/empty": ""}))
    told = " ".join(page.notes.gaps)
    assert told.startswith("1 frame could not be read: http://") == is_reported == bool(told)
    assert "token" not in told


@pytest.mark.parametrize("online", [False, True])
def test_a_web_frame_in_a_saved_page_is_reported(drive, serve, tmp_path, online):
    (path := tmp_path / "page.html").write_text(f"<iframe src={serve({'/': 'inner'})}></iframe>")
    page = drive(lambda tab: tab.open(path.as_uri()) or tab.capture(), online=online, timeout=3)
    assert "1 frame could not be read" in page.snapshot().notes.gaps[0]


def test_every_command_tells_of_it_and_exits_with_3(pagelens, serve, tmp_path):
    site = serve({"/": f"<ul>{ROWS}</ul><iframe src=/refused></iframe>", "/refused": REFUSED})
    (tmp_path / "t.txt").write_text("li\n  a{name}\n  b{price}")
    for command in (
        ["snapshot", site, "-o", "s.pagelens"],
        ["text", "s.pagelens"],
        ["detect", site],
        ["extract", "t.txt", site],
        ["collect", site],
    ):
        done = pagelens(*command)
        assert (done.returncode, "frame could not be read" in done.stderr) == (3, True), command
    assert "frame" in json.loads(done.stdout)["receipt"]["warnings"][0]


BUTTON = """<p style="height: 900px"></p><button onclick="this.textContent += ' ' + event.isTrusted">go</button>"""
SPY = "<script>onclick = () => document.title = 'hit'</script>"


@pytest.mark.parametrize(
    ("style", "cover", "expected"),
    [
        ("border: 9px solid; padding: 20px; margin-top: 2000px", "", "true"),
        ("transform: scale(0.5) rotate(10deg)", "", "true"),
        ("", "<div style='position: fixed; inset: 0'></div>", "false"),
        ("", "<iframe sandbox style='position: fixed; inset: 0; width: 100%'></iframe>", "false"),
    ],
    ids=["far down", "transformed", "covered", "covered by a frame"],
)
def test_a_click_in_a_frame_is_real_unless_it_would_hit_something_else(
    drive, serve, style, cover, expected
):
    inner = serve({"/": BUTTON}).replace("127.0.0.1", "localhost")
    site = serve({"/": f"<iframe src={inner} style='{style}'></iframe>{cover}{SPY}"})

    def job(tab):
        tab.open(site)
        tab.click(next(n.handle for n in tab.capture().snapshot().nodes if n.tag == "button"))
        return tab.capture().snapshot()

    page = drive(job)
    assert (words(page), page.title) == (["go", expected], "")


def test_an_outer_page_that_shifts_under_the_mouse_does_not_get_the_click(drive, serve):
    inner = BUTTON.replace("<button", "<button onmousemove='parent.trap.hidden = false'")
    trap = "<div id=trap hidden style='position: fixed; inset: 0'></div>"
    site = serve({"/": f"<iframe src=/inner></iframe>{trap}{SPY}", "/inner": inner})

    def job(tab):
        tab.open(site)
        tab.click(next(n.handle for n in tab.capture().snapshot().nodes if n.tag == "button"))
        return tab.capture().snapshot()

    page = drive(job)
    assert (words(page), page.title) == (["go", "false"], "")
