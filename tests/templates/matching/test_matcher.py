"""One record at a given root: js-harvester's meaning, without its faults."""

import pytest

from core.errors import BadInput, PagelensError
from core.templates.matching.matcher import TooSlow
from core.templates.matching.search import Search
from core.templates.matching.tabulate import record_of
from core.templates.syntax.parser import parse


@pytest.fixture
def match(read):
    def match(template, html, functions=None):
        page_text = read(html)
        root = next(node for node in page_text.page.nodes if node.attrs.get("id") == "r")
        (found,) = Search(parse(template), page_text, functions).at_roots([root])
        return found

    return match


@pytest.fixture
def values(match):
    return lambda *args: record_of(match(*args)).values


def test_score_and_maximum(match):
    template = "p\n  b{name:with:Mug}\n  img[picture=alt]\n  i{price:float}"
    # D = 7: the root earns 1 + 7, typed lines 1 + 12 + 6, and the attribute's 1 + 6 + 6.
    full = match(template, "<p id=r><b>Mug</b><img alt=x><i>4.5</i></p>")
    assert (full.score, full.max_score) == (59, 59)
    assert match(template, "<p id=r><b>Mug</b><i>4.5</i></p>").score == 46
    assert match(template, "<p id=r><b>Mug</b><img alt=x><u><i>4.5</i></u></p>").score == 58


@pytest.mark.parametrize(
    ("options", "score"),
    [("@minDepth 0", 2), ("@tagScore 2", 18), ("@tagTextScore 0", 5), ("@spaceAmount 4", 11)],
)
def test_options_change_the_score(match, options, score):
    found = match(f"{options}\np{{a}}", "<p id=r>x</p>")
    assert (found.score, record_of(found).values) == (score, {"a": "x"})


@pytest.mark.parametrize(
    ("kind", "good", "bad"),
    [
        ("int", "-12", "0x1F"),
        ("float", "20.00", "Infinity"),
        ("float", ".5", "12"),
        ("with:SKU", "A SKU: 1", "sku"),
        ("empty", "", "x"),
        ("price", "1.299,00 €", "4.5"),
        ("number", "1,299.50", "many"),
        ("date", "3 March 2024", "12"),
        ("url", "https://example.com/a", "example"),
        (r"pattern:^\d{3}-\w+$", "123-abc", "12-abc"),
    ],
)
def test_a_type_picks_its_element(values, kind, good, bad):
    assert values(f"p\n  b{{a:{kind}}}", f"<p id=r><b>{bad}</b><b>{good}</b></p>") == {"a": good}
    assert values(f"p\n  b{{a:{kind}}}", f"<p id=r><b>{bad}</b></p>") == {}


CASES = {
    "lines on the wrong tag let their children search": (
        "div\n  section\n    b{a}",
        "<main id=r><p><b>x</b></p></main>",
        {"a": "x"},
    ),
    "child lines move up a row": (
        "p{a:with:Name}\n  *{b:float}",
        "<div id=r><p>Name</p><p>advert</p><i>30.00</i></div>",
        {"a": "Name", "b": "30.00"},
    ),
    "one sibling is wrapped": (
        "div\n  h3{a}\n  i{b}",
        "<div id=r><h3>Mug</h3><p><i>4</i></p></div>",
        {"a": "Mug", "b": "4"},
    ),
    "a heading changes rank": ("div\n  h3{a}", "<div id=r><h2>Mug</h2></div>", {"a": "Mug"}),
    "margin lines read the root's siblings": (
        "p{a}\np{b}",
        "<p id=r>one</p><hr><p>two</p>",
        {"a": "one", "b": "two"},
    ),
    "but not the next record": (
        "div\n  h3{a}\ndiv\n  i{b}",
        "<div id=r><h3>Mug</h3></div><div><h3>Jug</h3><i>9</i></div>",
        {"a": "Mug"},
    ),
    "an element fills one field": ("p\n  b{a}\n    b{b}", "<p id=r><b>x</b></p>", {"a": "x"}),
    "order counts": (
        "p\n  b{a}[k=id]\n  i{b}",
        "<p id=r><i>y</i><b id=k>x</b>",
        {"a": "x", "k": "k"},
    ),
    "unless a line may be anywhere": (
        "p\n  b{a}\n  i{b} anywhere",
        "<p id=r><i>y</i><b>x</b>",
        {"a": "x", "b": "y"},
    ),
    "split text is a list": ("p{a:with:ig}", "<p id=r>Big <b>red</b> mug", {"a": ["Big", "mug"]}),
    "split text is not empty": ("p{a:empty}", "<p id=r>a<br>b", {}),
    "whole text": ("p{a} whole", "<p id=r>Big <b>red</b> mug", {"a": "Big red mug"}),
    "pieces of text": (
        "p\n  ::text{a}\n  b\n  ::text{b}",
        "<p id=r>Big <b>red</b> mug",
        {"a": "Big", "b": "mug"},
    ),
    "the parent's tag": ("p\n  b{a:parent:U}", "<p id=r><b>x</b><u><b>y</b></u>", {"a": "y"}),
    "a pattern's group": (r"p{a:pattern:SKU (\d+)}", "<p id=r>Our SKU 12, new", {"a": "12"}),
    "hidden text is ignored": ("p\n  b{a}", "<p id=r><b hidden>x</b><b>y</b>", {"a": "y"}),
    "unless asked for": ("p\n  b{a} hidden", "<p id=r><b hidden>x</b><b>y</b>", {"a": "x"}),
    "several attributes, links absolute": (
        "a[link=href][tip=title]",
        "<base href='https://example.com/shop/'><a id=r href='../x' title=T>x</a>",
        {"link": "https://example.com/x", "tip": "T"},
    ),
    "a class hint": ("p\n  b.new{a}", "<p id=r><b>x</b><b class='big new'>y</b>", {"a": "y"}),
    "a hint may fail": ("p\n  b.new{a}", "<p id=r><b>x</b>", {"a": "x"}),
    "unless strict": ("p\n  b.new{a} strict", "<p id=r><b>x</b>", {}),
    "a hint outlives the tag, at any depth": (
        "div\n  b(itemprop=sku){a}",
        "<div id=r><b>x</b>" + "<div>" * 12 + "<i itemprop=sku>y</i>",
        {"a": "y"},
    ),
    "a container hint": ("p\n  b{a} in u.now", "<p id=r><b>x</b><u class=now><b>y</b>", {"a": "y"}),
    "an exclusion": ("p\n  b{a} not del", "<p id=r><del><b>x</b></del><u><b>y</b>", {"a": "y"}),
    "a position": ("p\n  b{a} nth 2", "<p id=r><b>x</b><i>-</i><b>y</b><b>z</b>", {"a": "y"}),
    "a label before": (
        'dl\n  dd{a} label "isbn"',
        "<dl id=r><dt>Pages<dd>12<dt>ISBN:<dd>978</dl>",
        {"a": "978"},
    ),
    "a label inside": (
        'ul\n  li{a} label "ISBN"',
        "<ul id=r><li><b>Pages:</b> 12<li><b>ISBN:</b> 978</ul>",
        {"a": "978"},
    ),
    "a label above": (
        'tr\n  td{a} label "Price"',
        "<table><tr><th colspan=2>Name<th>Price<tr id=r><td>a<td>b<td>4</table>",
        {"a": "4"},
    ),
    "a list leaves the next line its element": (
        "p\n  a{tags} list\n  a{more}",
        "<p id=r><a>x</a><a>y</a><a>more</a>",
        {"tags": ["x", "y"], "more": "more"},
    ),
    "joined text": (
        "p\n  ::text{a} not a trim joined in p",
        "<p id=r>| un<b>break</b>able<br>mug, <a>more</a>",
        {"a": "unbreakable mug"},
    ),
    "raised cents": ("p\n  ::text{a} in p joined", "<p id=r>$12<sup>99</sup>", {"a": "$12.99"}),
    "the nearest heading": (
        "p\n  h2{a} above",
        "<h2>Old</h2><h2>New</h2><p>x</p><p id=r>y</p><h2>Next</h2>",
        {"a": "New"},
    ),
    "the last": ("p\n  b{a} nth -1", "<p id=r><b>x</b><b>y</b><b>z</b><i>-</i>", {"a": "z"}),
    "fields under a list are lists": (
        "ul\n  li list\n    b{a}\n    i{b}",
        "<ul id=r><li><b>1</b><li><b>2</b><i>x</i><li><b>3</b></ul>",
        {"a": ["1", "2", "3"], "b": ["x"]},
    ),
}


@pytest.mark.parametrize(("template", "html", "expected"), CASES.values(), ids=CASES)
def test_values(values, template, html, expected):
    assert values(template, html) == expected


def test_func_gets_the_text_and_the_element(values):
    html = "<p id=r><b>x</b><i>y</i><u>y</u></p>"
    wanted = {"wanted": lambda text, node: (text, node.tag) == ("y", "u")}
    assert values("p\n  *{a:func:wanted}", html, wanted) == {"a": "y"}
    with pytest.raises(BadInput, match='Line 2 needs the function "wanted"'):
        values("p\n  *{a:func:wanted}", html)
    with pytest.raises(PagelensError, match="broken failed on 'x'"):
        values("p\n  b{a:func:broken}", html, {"broken": lambda text, node: 1 / 0})


def test_many_lines_on_many_like_elements(values):
    template = "p\n" + "".join(f"  b{{f{n}}}\n" for n in range(40))
    html = "<p id=r>" + "".join(f"<b>{n}</b>" for n in range(200))
    assert values(template, html) == {f"f{n}": str(n) for n in range(40)}


def test_running_out_of_time_is_an_error(values):
    with pytest.raises(TooSlow, match="executionTime"):
        values("@executionTime 0\np\n  b{a}", "<p id=r><b>x</b>")


def test_first_takes_the_first_element_however_deep(values):
    html = "<p id=r><span><span><b>Mug</b></span></span> and <b>Jug</b></p>"
    assert values("p\n  b{name}", html) == {"name": "Jug"}
    assert values("p\n  b{name} first", html) == {"name": "Mug"}
