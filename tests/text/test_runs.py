"""Strings, plain output and the reasons given for what is hidden."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from core.page.geometry import Box
from core.page.snapshot import TextBox
from core.text.hidden_overlays import hidden_overlays
from core.text.page_text import PageText
from core.text.pixel_check import capture_with_pixel_check
from core.text.plain import plain_text
from core.text.report import Reporter
from core.text.runs import find_runs
from core.text.visibility.colour import colour_of
from core.text.visibility.words import words_of
from tests.text.cases import CASES


@pytest.fixture
def findings(render):
    def findings(html):
        page_text = PageText(render(html, capture_with_pixel_check))
        return Reporter(page_text).findings(find_runs(page_text))

    return findings


@pytest.mark.parametrize(
    ("html", "strings"),
    [
        ("<p>un<b>believ</b>able <a href=/>link</a>.", ["unbelievable link."]),
        ("<label>First<br>name</label>", ["First name"]),
        ("<p>Fish &amp; chips&nbsp;&euro;5 soft&shy;ware", ["Fish & chips €5 software"]),
        ("<div>one</div><div>two</div>", ["one", "two"]),
        ("<span style='margin-right:9px'>one</span><span>two</span>", ["one two"]),
        ("<a href=/>Home</a> <a href=/>About</a>", ["Home", "About"]),
        ("<button>Save</button><button><b>Cancel</b></button>", ["Save", "Cancel"]),
        ("<p>Press <i style='display:inline-block'>this</i> now", ["Press this now"]),
        ("<p style='display:flex'><b>W</b><b>o</b><b>w</b>", ["Wow"]),
        ("<p style='display:flex;gap:9px'><b>one</b><b>two</b>", ["one", "two"]),
        ("<table cellspacing=0 cellpadding=0><td>one<td>two</table>", ["one", "two"]),
        ("<p>$2<i hidden>77</i>6<i style='position:absolute;left:-999px'>77</i>2", ["$262"]),
        ("<p style='display:flex;flex-direction:row-reverse;gap:9px'><b>two</b><b>one</b>", ["one", "two"]),
        ("<p style='width:30px;word-break:break-all'>long<b>word</b>here", ["longwordhere"]),
        ("<p style='width:40px'>日本語の<b>文章</b>です", ["日本語の文章です"]),
        ("<p style='text-transform:uppercase'>loud", ["LOUD"]),
        ("<div style='position:absolute'>twice</div><div style='padding:1px'>twice", ["twice"]),
        ("<p>same<p>same<style>b{}</style><script>1</script>", ["same", "same"]),
        ("a<iframe srcdoc=b></iframe>c", ["a", "b", "c"]),
    ],
)  # fmt: skip
def test_strings(findings, html, strings):
    assert [finding.text for finding in findings(html) if not finding.reason] == strings


def test_plain_text_keeps_its_shape(render):
    page = render(
        "<h1>Title</h1><p>One<br>two</p><ol><li>first<li>second</ol>"
        "<table><tr><td>a<td><td>c<tr><td>d<td>e<td>f</table><pre>x\n  y</pre>"
    )
    expected = "Title\n\nOne\ntwo\n\n1. first\n2. second\na\t\tc\nd\te\tf\n\nx\n  y\n"
    assert plain_text(page, find_runs(PageText(page))) == expected


@pytest.mark.parametrize(
    ("html", "text"),
    [
        ("<pre>  a\n\n\t<b>b</b> <i>c</i>   d\n    <b>e</b>\n</pre>", "  a\n\n\tb c   d\n    e"),
        ("<pre><div>a:</div><div>  <b>b</b></div><div>\n</div><div><i> </i><i> c</i></div>", "a:\n  b\n\n  c"),
        ("<style>i{display:inline-block}</style><pre><i>a:</i>\n<i>  <b>b</b></i>", "a:\n  b"),
        ("<pre><i>a:<br></i><i>  b<br></i><br>c", "a:\n  b\n\nc"),
        ("<code>a:<br>&nbsp;&nbsp;<b>b</b><br><i>&nbsp; &nbsp;</i>c</code>", "a:\n  b\n   c"),
        ("<table><tr><td>1<td style='white-space:pre'>  <b>b</b></table>", "1\t  b"),
        ("<p style='white-space:pre-line'> a\n   <b>b</b>\nc  d", "a\nb\nc d"),
        ("<p>\n  a\n  <b>b</b>", "a b"),
    ],
)  # fmt: skip
def test_code_keeps_its_indentation(read, html, text):
    assert plain_text(read(html).page, find_runs(read(html))) == f"{text}\n"


def wheels(digits):
    strip = "".join(f"<div>{digit}</div>" for digit in range(10))
    style = "display:inline-block;width:.9em;height:20px;line-height:20px;overflow:hidden"
    return "".join(
        f"<i style='{style}'><div style='translate:0 -{d}0%'>{strip}</div></i>" for d in digits
    )


def tiles(digits, tag="i"):
    boxes = "".join(f"<{tag} style='padding:6px'>{digit}</{tag}>" for digit in digits)
    return f"<div style='display:flex;gap:3px'>{boxes}</div>"


@pytest.mark.parametrize(
    ("html", "strings"),
    [
        (f"<div>Sold {wheels('107')} today</div>", ["Sold 107 today"]),
        (f"<div>Now <b style='display:inline-flex'>{wheels('1')}<b>,</b>{wheels('234')}</b> left", ["Now 1,234 left"]),
        (f"<div style='display:flex'>{wheels('12')}</div>", ["12"]),
        (tiles("2507"), ["2507"]),
        (tiles("21"), ["2", "1"]),
        (tiles("123"), ["1", "2", "3"]),
        (tiles("975", "button"), ["9", "7", "5"]),
    ],
    ids=range(7),
)  # fmt: skip
def test_digits_in_adjacent_boxes_are_one_number(findings, html, strings):
    assert [finding.text for finding in findings(html) if not finding.reason] == strings


def test_a_word_that_loses_letters_is_truncated(findings):
    (found,) = findings("<p style='font:20px monospace;width:8ch;overflow:hidden'>Preferences")
    assert (found.text, found.truncated) == ("Preferences", True)


@pytest.mark.parametrize(
    ("name", "category", "property"),
    [
        ("display", "interface", "display: none"),
        ("details", "interface", "closed <details>"),
        ("visibility-restored", "interface", "visibility: hidden"),
        ("opacity", "interface", "opacity: 0.01"),
        ("unslotted", "interface", "no matching <slot>"),
        ("clip", "screen reader", "clip: rect(0px, 0px, 0px, 0px)"),
        ("ellipsis", "truncated", "text-overflow: ellipsis"),
        ("line-clamp", "truncated", "-webkit-line-clamp: 1"),
        ("opaque-box", "covered", "background: rgb(238, 238, 238)"),
        ("picture", "covered", "a picture"),
        ("same-colour", "suspicious", "color: rgb(253, 253, 253)"),
        ("off-screen", "suspicious", "position: absolute"),
        ("font-size", "suspicious", "font-size: 1px"),
    ],
)
def test_reasons(findings, name, category, property):
    (gone,) = (finding for finding in findings(CASES[name]) if "GONE" in finding.text)
    assert (gone.category, gone.property) == (category, property)


@pytest.mark.parametrize(
    "html",
    [
        "<a href=/ style='display:block;width:30px;height:30px;font-size:0'>Search</a>",
        "<a href=/ style='display:block;text-indent:-9999px;overflow:hidden'>Search</a>",
        "<a href=#main style='position:absolute;top:-99px'>Skip</a>",
    ],
)
def test_the_name_of_a_control_is_not_suspicious(findings, html):
    assert [finding.category for finding in findings(html)] == ["screen reader"]


def test_where_a_string_is_and_what_hides_it(findings):
    frame = "<div id=menu style='opacity:0'><p><a href=https://example.com/>word</a></div>"
    (found,) = findings(f'<iframe name=side srcdoc="{frame}"></iframe>')
    assert (found.frame, found.id, found.url) == ("side", "menu", "https://example.com/")
    assert (found.selector, found.element) == ("#menu > p > a", "#menu")


def test_hidden_links_and_images(findings):
    found = findings(
        "<a href=https://example.com/a></a><img src=https://example.com/b width=1 height=1>"
        "<img hidden src=https://example.com/c><img src=https://example.com/d width=50 height=50>"
    )
    assert [(f.kind, f.text[-1], f.category) for f in found] == [
        ("link", "a", "suspicious"),
        ("image", "b", "suspicious"),
        ("image", "c", "interface"),
    ]


@pytest.mark.parametrize(
    ("name", "is_content"),
    [("ellipsis", True), ("line-clamp", True), ("modal", True), ("locked-page", True),
     ("opaque-box", False), ("same-colour", False), ("off-screen", False), ("font-size", False)],
)  # fmt: skip
def test_only_text_cut_short_or_behind_a_dialog_is_still_content(render, name, is_content):
    page = render(CASES[name])
    assert ("GONE" in PageText(page).text(page.nodes[0])) == is_content


def test_a_closed_menu_gets_one_mark(render):
    page_text = PageText(render("<nav>Menu<ul hidden>" + "<li><a href=/>Entry</a>" * 200))
    (mark,) = hidden_overlays(page_text, find_runs(page_text))
    assert page_text.page.nodes[mark.nodes[0]].tag == "nav"


@given(st.text(min_size=1).filter(str.strip))
def test_words_tile_their_line(text):
    words = words_of(TextBox(Box(0, 0, 500, 20), 0, len(text)), text, 16)
    assert "".join(text[word.start : word.stop] for word in words) == text
    assert sum(word.box.width for word in words) == pytest.approx(500)


@pytest.mark.parametrize(
    ("value", "rgba"),
    [
        ("oklch(0.628 0.2577 29.23)", (255, 0, 0, 1)),
        ("oklab(1 0 0 / 0.5)", (255, 255, 255, 0.5)),
        ("color(display-p3 0 none 1)", (0, 0, 255, 1)),
    ],
)
def test_colours(value, rgba):
    assert colour_of(value) == pytest.approx(rgba, abs=2)
