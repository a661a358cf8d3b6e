"""Stable selectors, judged by the browser's own querySelectorAll."""

import json

import pytest

from core.page.selectors import Selectors
from core.semantics.selectors.stable import find_selector
from core.text.page_text import PageText
from tests.corpus.selector_scores import query_in_browser


def selector_for(read, html, css):
    page_text = read(html)
    return find_selector(page_text, Selectors(page_text.page).select(css))


def rows(row, count=3):
    return "".join(row.replace("@", str(number)) for number in range(count))


TABLE = f"<table><tr><th>Name<th>Amount<th>Note{rows('<tr><td class=field-name>n@<td class=field-amount>@<td>x')}</table>"


@pytest.mark.parametrize(
    ("html", "meant", "expected"),
    [
        (TABLE, "td:nth-child(2)", ".field-amount"),
        (TABLE, "tr:nth-child(3) > td:nth-child(2)", "tr:nth-child(3) .field-amount"),
        (f"<ul class=shop>{rows('<li><a>@</a>')}</ul><a>Help</a>", "li a", ".shop a"),
        ("<p class='css-1x9k2z kXhYtB' id=ember412 itemprop=price>5<p>6", "[id]", '[itemprop="price"]'),
        ("<p id=notice class=cover>5<p>6", "#notice", "#notice"),
        ("<p class='mt-2 active total'>5<p>6", ".total", ".total"),
        ("<p class=Card_title__x7Yz2>5<p class=Card_note__9kQa1>6", "p:first-child", '[class*="Card_title__"]'),
        ("<h1 class=s-salad>5</h1><p class='s-1a2b3 s-9k8jq s-4tt0p'>6", "h1", "h1"),
        ("<h2 class=lead>a</h2><h3 class=rest>b</h3><h2>c</h2><h3>d</h3><p class='x'>", ".lead, .rest", ".lead, .rest"),
    ],
)  # fmt: skip
def test_the_shortest_name_that_lasts(read, html, meant, expected):
    assert selector_for(read, html, meant).css == expected


def test_a_selector_that_cannot_be_exact_counts_what_it_matches(read):
    html = rows("<p>@</p>", 30)
    found = selector_for(read, html, "p:nth-child(3n)")
    assert (found.css, len(found.matches)) == ("p", 30)


def test_no_selector_needs_a_tbody_that_the_source_lacks(read):
    html = f"<table id=outer>{rows('<tr><td><table><tr><td>@</table>')}</table>"
    found = selector_for(read, html, "#outer > * > tr")
    assert len(found.matches) == 3 and "tbody" not in found.css


AWKWARD = """
<p id=twice>a</p><p id=twice>b<o:p @click=x>c</o:p></p><div id=7><h3><a>d</a></h3></div><h3><a>e</a></h3>
<svg><linearGradient/><g><text>f</text><text>g</text></g></svg>
<i class="md:w-1/2">h</i><i class="2nd">i</i><i class="a\u00a0b">j</i><i class="größe">k</i><i class="-1">l</i>
<b class=Item>m</b><b class=item>n</b><u data-kind='a "b", c >>> \\'>o</u><u data-kind=other>p</u>
<div><template shadowrootmode=open><section><b class=item>q</b><slot></slot></section></template><b>r</b><b>s</b></div>
<dl><dt>t<dd>u<dt>v<dd>w</dl><div><div><div>x</div><div>y</div></div><div><div>z</div><div></div></div></div>
"""


@pytest.mark.parametrize("doctype", ["<!doctype html>", "<!-- quirks mode -->"])
def test_every_element_is_the_one_match_in_a_browser(render, doctype):
    page_text = PageText(page := render(html := f"{doctype}<meta charset=utf-8>{AWKWARD}"))
    elements = [node for node in page.nodes if node.is_element and not node.in_shadow]
    selectors = [find_selector(page_text, [node]).css for node in elements]
    found, _ = query_in_browser(render, html, selectors)
    assert list(zip(selectors, found, strict=True)) == [
        (css, [at]) for at, css in enumerate(selectors)
    ]
    # The search box finds them too.
    assert all(
        node in Selectors(page).select(css) for node, css in zip(elements, selectors, strict=True)
    )


def test_shadow_trees_and_frames_are_documents_of_their_own(read):
    card = "<x-card><template shadowrootmode=open><p><b class=cost>@</b><b>each</b></p></template></x-card>"
    html = f"<b class=cost>0</b>{rows(card)}<iframe srcdoc={json.dumps('<b class=cost>9</b><b>8</b>')}></iframe>"
    page_text = read(html)
    selectors = Selectors(page_text.page)
    outer, *inner, framed = selectors.select(".cost")
    found = find_selector(page_text, inner)
    assert found.css == "x-card >>> .cost"
    assert selectors.select(found.css) == inner
    assert selectors.select(find_selector(page_text, inner[1:2]).css) == inner[1:2]
    assert {find_selector(page_text, [node]).css for node in (outer, framed)} == {".cost"}
