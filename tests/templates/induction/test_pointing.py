"""Editing a list's template by pointing at the page."""

import pytest

from core.errors import PagelensError
from core.structures.detect import find_structures
from core.templates.apply import apply_template
from core.templates.evidence.model import TemplateSource
from core.templates.induction.interactive import ClickEditor
from tests.structures.pages import each, remarked, site
from tests.systems import FILE_ROOT

SHOP = """<nav><ul><li><a href=/>Home</a></ul></nav><ul>
<li class=item><img src=1.png alt=""><h3><a href=/1>Mug</a></h3><span class=badge>New</span>
  <p><del><span>£9</span></del> <ins><span>£4</span></ins></p>
  <div><b>Code:</b> A1</div><div><b>Size:</b> S</div><a class=tag>red</a> <a class=tag>clay</a>
<li class=item><img src=2.png alt=""><h3><a href=/2>Jug</a></h3>
  <p><span>£12</span></p><span class=stock>Few</span>
  <div><b>Size:</b> L</div><a class=tag>blue</a>
<li class=item><img src=3.png alt=""><h3><a href=/3>Pot</a></h3>
  <p><del><span>£30</span></del> <ins><span>£20</span></ins></p>
  <div><b>Size:</b> M</div><div><b>Code:</b> C3</div>
<li class=offer><h3><a href=/4>Pan</a></h3><p><span>£7</span></p>
</ul>"""
TITLES = "# My shop\nli.item\n  a{title} in h3  # the name\n"


@pytest.fixture
def shop(read):
    return read(SHOP)


def at(page_text, text):
    """The element that holds this text."""
    nodes = page_text.page.nodes
    return next(nodes[node.parent] for node in nodes if node.text.strip() == text)


def editor(template, page_text):
    return ClickEditor(TemplateSource(template), page_text, {})


def column(page_text, edit, name=None):
    """Without a name, the column that the edit added."""
    source, message = edit
    name = name or message.split("“")[1].split("”")[0]
    rows = apply_template(source, page_text).table.rows()
    return [row[name] for row in rows]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("New", ["New", None, None]),
        ("£4", ["£4", None, "£20"]),
        ("A1", ["A1", None, "C3"]),
        ("L", ["S", "L", "M"]),
        ("clay", [["red", "clay"], ["blue"], None]),
    ],
)
def test_a_click_adds_a_field_to_all_records(shop, text, expected):
    edit = editor(TITLES, shop).add(at(shop, text), [])
    assert column(shop, edit) == expected
    assert column(shop, edit, "title") == ["Mug", "Jug", "Pot"]
    assert set(TITLES.splitlines()) < set(edit[0].template.splitlines())


def test_a_picture_gives_its_address(shop):
    picture = next(node for node in shop.page.nodes if node.tag == "img")
    edit = editor(TITLES, shop).add(picture, [])
    assert [url[-6:] for url in column(shop, edit)] == ["/1.png", "/2.png", "/3.png"]


def test_records_that_lack_the_first_field_get_the_second(shop):
    clicks = editor("li.item\n  span.badge{badge} strict", shop)
    assert column(shop, clicks.add(at(shop, "Mug"), [])) == ["Mug", "Jug", "Pot"]


def test_correcting_one_record_corrects_its_like(shop):
    wrong = TITLES + "  span{price:price}"
    assert column(shop, (TemplateSource(wrong), ""), "price") == ["£9", "£12", "£30"]
    edit = editor(wrong, shop).correct("price", at(shop, "£4"))
    assert column(shop, edit, "price") == ["£4", "£12", "£20"]
    assert "{price:price}" in edit[0].template


def test_pointing_at_a_missed_value_fills_it(shop):
    missing = TITLES + "  span{price} in ins strict"
    edit = editor(missing, shop).correct("price", at(shop, "£12"))
    assert column(shop, edit, "price") == ["£4", "£12", "£20"]


def test_pointing_at_a_wrong_value_removes_it(shop):
    wrong = "li.item\n  h3{title} whole\n  span{note:pattern:^[A-Z]}"
    assert column(shop, (TemplateSource(wrong), ""), "note") == ["New", "Few", None]
    edit = editor(wrong, shop).correct("note", at(shop, "Few"))
    assert column(shop, edit, "note") == ["New", None, None]


def test_records_are_added_and_left_out(shop):
    wider = editor(TITLES, shop).add(at(shop, "Pan"), [])
    assert column(shop, wider, "title") == ["Mug", "Jug", "Pot", "Pan"]
    assert column(shop, editor(wider[0].template, shop).leave_out(at(shop, "Pan")), "title") == [
        "Mug",
        "Jug",
        "Pot",
    ]


def test_clicks_alone_teach_records_of_two_rows(read):
    rows = (
        f"<tr class=head><td><a href=/{n}>The story of kiln {n}</a><tr><td><b>{n} votes</b>"
        for n in range(5)
    )
    page, recipe = read(f"<table>{''.join(rows)}</table>"), TemplateSource(template="")
    for text in ("The story of kiln 1", "3 votes"):
        recipe, _ = ClickEditor(recipe, page, {}).add(at(page, text), find_structures(page))
    found = [tuple(row.values()) for row in apply_template(recipe, page).table.rows()]
    assert found == [(f"The story of kiln {n}", f"{FILE_ROOT}{n}", f"{n} votes") for n in range(5)]


def test_what_cannot_be_learned_says_why(shop):
    with pytest.raises(PagelensError, match="outside the records"):
        editor("li.item\n  h3{title} whole", shop).add(at(shop, "Home"), [])
    with pytest.raises(PagelensError, match="Point at the value"):
        editor(TITLES, shop).correct("title", at(shop, "Mug"))


ROWS = "".join(
    f"""<li class=row><h3>Kiln {n}</h3><p class=maker><a href=/makers/{n}><b>Potter {n}</b></a></p>
    <p class=stock><input value={n}0></p><select><option>Red<option {"selected" * (n % 2)}>Blue</select>
    <input type=checkbox {"checked" * (n % 2)}> <span class=notes>Fired {n}<br>Glazed</span>
    <time datetime=2026-05-0{n}T10:00>{n} days ago</time>"""
    for n in (1, 2, 3)
)


@pytest.mark.parametrize("is_detected", [False, True])
@pytest.mark.parametrize(
    ("tag", "nth", "second_row"),
    [
        ("b", 0, ["Potter 2", f"{FILE_ROOT}makers/2"]),
        ("input", 0, ["20"]),
        ("p", 1, ["20"]),
        ("select", 0, ["Red"]),
        ("input", 1, ["false"]),
        ("span", 0, ["Fired 2\nGlazed"]),
        ("time", 0, ["2 days ago", "2026-05-02T10:00"]),
    ],
)
def test_pointing_picks_all_that_detection_reads(read, is_detected, tag, nth, second_row):
    page = read(f"<ul>{ROWS}</ul>")
    node = [node for node in page.page.nodes if node.tag == tag][nth]
    lists = find_structures(page) if is_detected else []
    source, _ = editor("li.row\n  h3{title}", page).add(node, lists)
    row = apply_template(source, page).table.rows()[1]
    assert sorted(row.values()) == sorted(["Kiln 2", *second_row])
    with pytest.raises(PagelensError, match="already"):
        ClickEditor(source, page, {}).add(node, lists)


def test_a_link_on_a_detail_page_gives_its_address_too(read):
    page = read("<h1>Mug</h1><p><b>Maker:</b> <a href=/makers/7>Clay Works</a></p>")
    source, _ = editor("", page).add(at(page, "Clay Works"), [])
    rows = apply_template(source, page).table.rows()
    assert rows == [{"maker": "Clay Works", "maker_url": f"{FILE_ROOT}makers/7"}]
    assert "a{maker}[maker_url=href]" in source.template


def test_pointing_at_an_indent_adds_depth_and_parent(read):
    levels = {"Clay": 1, "Stoneware": 2, "Grog": 3, "Glaze": 1}
    rows = (f"<li aria-level={level}><i></i><b>{name}</b>" for name, level in levels.items())
    page = read(f"<ul>{''.join(rows)}</ul>")
    indent = next(node for node in page.page.nodes if node.tag == "i")
    edit = editor("li\n  b{name}", page).add(indent, [])
    assert column(page, edit, "depth") == ["0", "1", "2", "0"]
    assert column(page, edit, "parent") == [None, "Clay", "Stoneware", None]


CARD = "<div class=card><h3><a href=/p/{i}>{name}</a></h3>%s</div>"
ICON = "<tr><td>{name}<td>{town}<td><img src=/{i}.png title=Level{i} width=14 height=14>"
NOT_ONE_ELEMENT = {
    "a currency sign": (
        each(CARD % "<p><span class=sign>£</span><b>1{i}.50</b></p>"),
        "£",
        "price",
    ),
    "a line": (each(CARD % "<p>{town}<br>Tel: 01632 96011{i}</p>"), "Tel: 01632 960110", "tel"),
    "a remark": (remarked(lambda i: i % 3 == 0, remark="Row {i} is sold out"), "Row 0", "details"),
    "a heading": (
        "".join(
            f"<h2>{day}</h2>" + each(CARD % "{price}", 3, 3 * n) for n, day in enumerate("ABC")
        ),
        "B",
        "section",
    ),
    "columns that spaces line up": (
        f"<pre>{each('<a href=f{i}.txt>{name}</a>   2024-01-1{i} 10:00    {i}77&#10;')}</pre>",
        "2024-01-10",
        "number",
    ),
    "an icon": (f"<table><tr><th>Name<th>Town<th>Level{each(ICON)}</table>", "Level0", "level"),
    "stars": (
        each(CARD % "{price}<p class='star-rating stars-{n}'></p>", n=lambda i: i % 4 + 1),
        "stars-1",
        "rating",
    ),
}


@pytest.mark.parametrize("is_first_click", [False, True])
@pytest.mark.parametrize(("content", "mark", "name"), NOT_ONE_ELEMENT.values(), ids=NOT_ONE_ELEMENT)
def test_a_click_gives_the_detected_value_that_it_is_on(read, content, mark, name, is_first_click):
    page = read(site(content, ".star-rating { width: 60px; height: 12px; background: gold }"))
    lists, source = find_structures(page), TemplateSource("")

    def click(mark):
        said = ((node, " ".join([node.text, *node.attrs.values()])) for node in page.page.nodes)
        node = next(node for node, words in said if f" {mark} " in f" {words} ")
        return ClickEditor(source, page, {}).add(node, lists)[0]

    if not is_first_click:
        source = click("Birch Stool")
    found = [row[name] for row in apply_template(click(mark), page).table.rows()]
    assert found == [row[name] for row in lists[0].table.rows() if row[name] or not is_first_click]


def test_a_first_line_that_only_says_where_makes_no_record_of_a_field(read):
    story = "<{tag}><h3>{name}</h3><time datetime=2026-05-0{i}T10:00>{i} days ago</time></{tag}>"
    page = read(f"<section>{each(story, 4, 2, tag=lambda i: ('div', 'article')[i % 2])}</section>")
    source, _ = editor("* in section\n  h3{title} strict", page).add(at(page, "2 days ago"), [])
    assert {root.tag for root in editor("* in section\n  h3{title} strict", page).roots} == {
        "div",
        "article",
    }
    row = apply_template(source, page).table.rows()[0]
    assert [*row.values()] == ["Cedar Chest", "2 days ago", "2026-05-02T10:00"]


def test_a_field_that_a_whole_group_lacks_costs_none_of_its_records(read):
    story = "<div><h3 class=head>{name}</h3>%s</div>"
    dated = each(story % "<time class=day datetime=2026-05-0{i}>{i} days ago</time>", 3, 2)
    page = read(f"<main><section>{dated}</section><aside>{each(story % '', 3, 5)}</aside></main>")
    template = "div in main\n  h3.head{title}\n  time.day{date:date}[exact=exact] strict"
    assert len(apply_template(TemplateSource(template), page).table.records) == 6


@pytest.mark.parametrize("switch", ["</p><button>Read more</button>", "<a href=#>more</a></p>"])
def test_pointing_at_a_text_that_is_cut_short_gives_its_whole_too(read, switch):
    text = f"<p>Made in {{town}} of wal…<span hidden>nut and of oak.</span> {switch}"
    page_text = read(
        site(each(f"<div class=card><h3><a href=/p/{{i}}>{{name}}</a></h3>{text}</div>"))
    )
    piece = next(node for node in page_text.page.nodes if node.text.startswith("Made in Ashby"))
    source, _ = editor("", page_text).add(piece, find_structures(page_text))
    row = apply_template(source, page_text).table.rows()[1]
    assert "Made in Brill of walnut and of oak." in row.values()


def point_anew(page_text, text):
    edit = editor("", page_text).add(at(page_text, text), find_structures(page_text))
    return column(page_text, edit)


def test_a_first_click_leaves_out_a_table_that_shares_the_column(read):
    hits = "<tr><td>{n}<td>{name}<td>{date}<td>{price}"
    tables = (
        f"<table width=800><tr><th>Hits<th>Name<th>Day<th>{last}{rows}</table>"
        for last, rows in (
            ("Cost", each(hits, 12, n=lambda i: 100 + i)),
            ("Refund", each(hits, 3, 12, n=lambda i: 100 + i)),
        )
    )
    assert point_anew(read(site("".join(tables))), "101") == [f"{100 + i}" for i in range(12)]


def test_a_first_click_takes_no_other_line_for_a_missing_one(read):
    card = (
        "<div class=c><h3><a href=/p/{i}>{name}</a></h3>{about}<div class=line>{date}</div></div>"
    )
    about = lambda i: f"<div class=line>Tools for stall {'ABCDEFGHI'[i]}</div>" * (i % 3 > 0)  # noqa: E731
    values = point_anew(read(site(each(card, 9, about=about))), "Tools for stall B")
    assert [*filter(None, values)] == [f"Tools for stall {letter}" for letter in "BCEFHI"]


def test_a_cell_that_spans_rows_is_a_value_of_each(read):
    row = "<tr>{region}<td>{name}<td>{date}<td>{price}"
    rows = each(row, 9, region=lambda i: f"<th rowspan=3>Zone {'ABC'[i // 3]}" * (i % 3 == 0))
    page_text = read(site(f"<table width=800><tr><th>Zone<th>Item<th>Day<th>Cost{rows}</table>"))
    assert point_anew(page_text, "Zone B") == [f"Zone {letter}" for letter in "AAABBBCCC"]
