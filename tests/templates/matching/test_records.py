"""A template with no root finds its own records."""

import pytest

from core.templates.apply import apply_template
from core.templates.evidence.model import TemplateSource

MENU = "<nav><ul><li><a href=/>Home</a><li><a href=/about>About</a></ul></nav>"


def cards(*insides, tag="div", attrs="class=card"):
    return "<main>" + "".join(f"<{tag} {attrs}>{x}</{tag}>" for x in insides) + "</main>"


CASES = {
    "neither the container nor a card's halves": (
        "div\n  h3{a}\n  b{b}",
        "<div>" + cards(*(f"<div><h3>{n}</h3></div><div><b>{n}0</b></div>" for n in "12")),
        [("1", "10"), ("2", "20")],
    ),
    "a poor record among good ones, but no menu item": (
        "li\n  a{a}\n  b{b}",
        MENU + cards("<a>1</a><b>x</b>", "<a>2</a>", tag="li", attrs=""),
        [("1", "x"), ("2", None)],
    ),
    "hints choose among look-alikes": (
        "li.hit\n  a{a}",
        MENU + cards("<a>1</a>", "<a>2</a>", tag="li", attrs="class=hit"),
        [("1",), ("2",)],
    ),
    "a renamed class loses nothing": (
        "div.card\n  h3.name{a}\n  b.cost{b}",
        cards("<h3>1</h3><b>x</b>", "<h3>2</h3><b>y</b>", attrs="class=tile"),
        [("1", "x"), ("2", "y")],
    ),
    "an empty list does not become the menu": ("li.hit\n  a{a}[b=href]", MENU, []),
    "nor another list": (
        "div.card in #results\n  h3{a}\n  b{b}",
        "<div id=results></div>" + cards("<h3>Also seen</h3><b>x</b>"),
        [],
    ),
    "a missing field does not take its neighbour": (
        "div.card\n  b.cost{a}",
        cards("<b class=stock>few</b><b class=cost>4</b>", "<b class=stock>none</b>"),
        [("4",)],
    ),
    "but takes what stands in for it": (
        "div.card\n  b.cost{a}",
        cards("<b class=cost>4</b>", "<b class=offer>3</b>"),
        [("4",), ("3",)],
    ),
    "required": (
        "div.card\n  h3{a}\n  b{b} required",
        cards("<h3>1</h3><b>x</b>", "<h3>Advert</h3>"),
        [("1", "x")],
    ),
    "hidden copies": (
        "div.card\n  a[a=title]",
        cards("<a title=1>x</a>") + cards("<a title=2>x</a>", attrs="class=card hidden"),
        [("1",)],
    ),
    "also when a field is hidden": (
        "div.card\n  b{a}\n  i{b} hidden",
        cards("<b>1</b><i hidden>x</i>") + cards("<b>1</b><i>x</i>", attrs="class=card hidden"),
        [("1", "x")],
    ),
    "records of several siblings": (
        "dt{a}\ndd{b}",
        "<dl><dt>1<dd>x<dt>2<dt>3<dd>z</dl>",
        [("1", "x"), ("2", None), ("3", "z")],
    ),
    "pairs of rows that look alike": (
        "tr\n  td{a}\ntr\n  td{b}",
        "<table><tr><td>1<tr><td>x<tr><td>2<tr><td>y</table>",
        [("1", "x"), ("2", "y")],
    ),
    "an empty cell keeps its place": (
        "tr\n  td{a}\n  td{b}\n  td{c}",
        "<table><tr><th>A<th>B<th>C<tr><td>1<td>2<td>3<tr><td><td>5<td>6</table>",
        [("1", "2", "3"), (None, "5", "6")],
    ),
    "inside a frame": (
        "p\n  b{a}",
        "<iframe srcdoc='<p><b>1</b><p><b>2</b>'></iframe>",
        [("1",), ("2",)],
    ),
}


@pytest.mark.parametrize(("template", "html", "expected"), CASES.values(), ids=CASES)
def test_all_records(read, template, html, expected):
    rows = apply_template(TemplateSource(template=template), read(html)).table.rows()
    assert [tuple(row.values()) for row in rows] == expected


def test_one_record_takes_each_margin_line_from_anywhere(read):
    template = 'dd{isbn} label "ISBN"\nh1{title}\nmeta(name=author)[author=content]\nh2{absent}'
    page = "<meta name=author content=Ann><div><h1>Tides</h1></div><dl><dt>Pages<dd>9<dt>ISBN<dd>97"
    rows = apply_template(TemplateSource(template=template, records="one"), read(page)).table.rows()
    assert rows == [{"isbn": "97", "title": "Tides", "author": "Ann", "absent": None}]


def test_values_keep_their_nodes(read):
    page_text = read(cards("<h3>1</h3><i>x</i><i>y</i>"))
    (record,) = apply_template(
        TemplateSource(template="div\n  h3{a}\n  i{b} list"), page_text
    ).table.records
    tags = {
        name: [page_text.page.nodes[i].tag for i in ids] for name, ids in record.sources.items()
    }
    assert tags == {"a": ["h3"], "b": ["i", "i"]}
