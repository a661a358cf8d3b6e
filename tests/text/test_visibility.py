import pytest

from core.text.page_text import PageText
from core.text.pixel_check import capture_with_pixel_check
from core.text.plain import plain_text
from core.text.runs import find_runs
from tests.systems import IS_WINE
from tests.text.cases import CASES, TALL


@pytest.mark.parametrize("name", CASES)
def test_exactly_what_a_person_can_read(render, name):
    if IS_WINE and name == "monospaced-cut":
        pytest.skip("there, Chromium finds no monospaced font")
    page = render(CASES[name], capture_with_pixel_check)
    text = plain_text(page, find_runs(PageText(page)))
    assert (text.count("SEEN"), text.count("GONE")) == (int("SEEN" in CASES[name]), 0), text


@pytest.mark.parametrize("name", ["ellipsis", "clip", "missing-mask", "picture", "on-a-picture"])
def test_the_same_holds_in_a_row_that_is_scrolled_out_of_its_pane(render, name):
    pane = f"<div style='height:300px;overflow:auto'>{TALL}<div style='position:relative'>{CASES[name]}</div>{TALL}</div>"
    page = render(pane, capture_with_pixel_check)
    text = plain_text(page, find_runs(PageText(page)))
    assert (text.count("SEEN"), text.count("GONE")) == (int("SEEN" in CASES[name]), 0), text


def appearing(count, effect, style="", pane="<div>"):
    return f"""{pane}{f"<p style='height:900px;{style}'>Part</p>" * count}</div><script>
        const seen = new IntersectionObserver(all => all.forEach(e => e.isIntersecting && ({effect})));
        document.querySelectorAll("p").forEach(p => seen.observe(p))</script>"""


@pytest.mark.parametrize(
    ("html", "count"),
    [
        (appearing(90, "e.target.style.opacity = 1", "opacity:0"), 90),
        (appearing(70, "e.target.innerHTML = 'Part one'").replace(">Part<", "><"), 70),
        (appearing(5, "e.target.innerHTML = 'Part'", pane="<div style='position:fixed;inset:0;overflow:auto'>").replace(">Part<", "><"), 5),
    ],
    ids=["fading", "written", "in-a-pane"],
)  # fmt: skip
def test_all_that_scrolling_reveals_is_read(drive, serve, html, count):
    def read(tab):
        tab.open(serve({"/": f"<!doctype html>{html}"}))
        return capture_with_pixel_check(tab)

    page = drive(read, timeout=150)
    assert plain_text(page, find_runs(PageText(page))).count("Part") == count
    assert not page.notes.gaps


def test_a_sweep_that_runs_out_of_time_says_so(drive, serve):
    def read(tab):
        tab.begin(serve({"/": appearing(2000, "e.target.style.opacity = 1", "opacity:0")}))
        tab.settle()
        tab.everywhere("sweep", False, 2)
        return tab.capture().snapshot()

    (gap,) = drive(read).notes.gaps
    assert "Scrolling was still bringing text out" in gap
