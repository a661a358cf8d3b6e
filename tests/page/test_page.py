"""Sources, selectors and snapshot files."""

import json
from pathlib import Path
from zipfile import ZipFile

import pytest
from hypothesis import given
from hypothesis import strategies as st

from core.errors import PagelensError
from core.page.archive import load_snapshot
from core.page.selectors import Selectors
from core.page.source import locate, stem_of
from core.text.page_text import PageText
from resources import EXAMPLES

KEPT = Path(__file__).parents[1] / "formats/snapshot-1.pagelens"


@pytest.mark.parametrize(
    ("typed", "url"),
    [
        ("example.com", "https://example.com/"),
        (" HTTP://Example.com/a b ", "http://example.com/a%20b"),
        ("example.com/page.html?q=1", "https://example.com/page.html?q=1"),
        ("localhost:8000/x", "http://localhost:8000/x"),
        ("127.0.0.1", "http://127.0.0.1/"),
        ("bücher.example", "https://xn--bcher-kva.example/"),
    ],
)
def test_addresses(typed, url):
    assert locate(typed).url == url


@pytest.mark.parametrize(
    ("typed", "message"),
    [
        ("missing.html", "no such file"),
        ("pages/missing", "no such file"),
        ("javascript:alert(1)", "not javascript:"),
        ("ftp://example.com/", "not ftp://"),
        ("http://", "not a valid address"),
        (str(EXAMPLES), "a folder, not a page"),
    ],
)
def test_bad_sources(typed, message):
    with pytest.raises(PagelensError, match=message):
        locate(typed)


@given(st.text() | st.from_regex(r"(https?|file)://.*", fullmatch=True))
def test_any_source_is_found_or_refused_and_has_a_safe_stem(typed):
    assert Path(stem_of(typed)).name == stem_of(typed) != ""
    try:
        assert locate(typed).url.startswith(("http", "file"))
    except PagelensError as error:
        assert str(error)


def test_every_element_is_found_by_its_own_selectors(render):
    page = render(
        "<p id=twice>a</p><p id=twice>b<o:p @click=x>\fc</o:p></p><svg><linearGradient/></svg>"
        "<div id='1 odd'><template shadowrootmode=open><b>d</b><slot></slot></template><i>e</i></div>"
    )
    selectors = Selectors(page)
    for node in (node for node in page.nodes if node.is_element):
        assert selectors.select(selectors.css(node)) == [node]
        assert selectors.evaluate(selectors.xpath(node)) == [node]


def test_a_snapshot_of_the_first_format_opens():
    page = load_snapshot(KEPT)
    assert (page.title, len(page.frames)) == ("Kept", 2)
    assert PageText(page).text(page.nodes[0]) == "Shown framed"


def test_a_damaged_or_newer_snapshot_is_named(tmp_path):
    (cut := tmp_path / "cut.pagelens").write_bytes(KEPT.read_bytes()[:-40])
    with pytest.raises(PagelensError, match="cut short"):
        load_snapshot(cut)
    with ZipFile(newer := tmp_path / "newer.pagelens", "w") as archive:
        archive.writestr("snapshot.json", json.dumps({"version": 99}))
    with pytest.raises(PagelensError, match="newer Pagelens"):
        load_snapshot(newer)
