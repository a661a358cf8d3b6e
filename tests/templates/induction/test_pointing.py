"""Teaching a list's template by pointing at the page."""

import pytest

from core.errors import PagelensError
from core.structures.detect import find_structures
from core.templates.apply import apply_template
from core.templates.evidence.model import TemplateSource
from core.templates.induction.interactive import Teacher
from core.templates.induction.list_editor import ListEditor
from core.templates.syntax.parser import parse
from core.templates.syntax.printer import print_template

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


def column(page_text, template, name):
    rows = apply_template(TemplateSource(template=print_template(template)), page_text).table.rows()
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
    template = ListEditor(parse(TITLES), shop).add_field("new", at(shop, text))
    assert column(shop, template, "new") == expected
    assert column(shop, template, "title") == ["Mug", "Jug", "Pot"]
    assert set(TITLES.splitlines()) < set(print_template(template).splitlines())


def test_a_picture_gives_its_address(shop):
    picture = next(node for node in shop.page.nodes if node.tag == "img")
    template = ListEditor(parse(TITLES), shop).add_field("picture", picture)
    assert [url[-6:] for url in column(shop, template, "picture")] == ["/1.png", "/2.png", "/3.png"]


def test_records_that_lack_the_first_field_get_the_second(shop):
    editor = ListEditor(parse("li.item\n  span.badge{badge} strict"), shop)
    assert column(shop, editor.add_field("name", at(shop, "Mug")), "name") == ["Mug", "Jug", "Pot"]


def test_correcting_one_record_corrects_its_like(shop):
    wrong = parse(TITLES + "  span{price:price}")
    assert column(shop, wrong, "price") == ["£9", "£12", "£30"]
    template = ListEditor(wrong, shop).correct_field("price", at(shop, "£4"))
    assert column(shop, template, "price") == ["£4", "£12", "£20"]
    assert "{price:price}" in print_template(template)


def test_pointing_at_a_missed_value_fills_it(shop):
    missing = parse(TITLES + "  span{price} in ins strict")
    template = ListEditor(missing, shop).correct_field("price", at(shop, "£12"))
    assert column(shop, template, "price") == ["£4", "£12", "£20"]


def test_pointing_at_a_wrong_value_removes_it(shop):
    wrong = parse("li.item\n  h3{title} whole\n  span{note:pattern:^[A-Z]}")
    assert column(shop, wrong, "note") == ["New", "Few", None]
    template = ListEditor(wrong, shop).correct_field("note", at(shop, "Few"))
    assert column(shop, template, "note") == ["New", None, None]


def test_records_are_added_and_left_out(shop):
    wider = ListEditor(parse(TITLES), shop).add_record(at(shop, "Pan"))
    assert column(shop, wider, "title") == ["Mug", "Jug", "Pot", "Pan"]
    assert column(shop, ListEditor(wider, shop).drop_record(3), "title") == ["Mug", "Jug", "Pot"]


def test_clicks_alone_teach_records_of_two_rows(read):
    rows = (
        f"<tr class=head><td><a href=/{n}>The story of kiln {n}</a><tr><td><b>{n} votes</b>"
        for n in range(5)
    )
    page, recipe = read(f"<table>{''.join(rows)}</table>"), TemplateSource(template="")
    for text in ("The story of kiln 1", "3 votes"):
        recipe, _ = Teacher(recipe, page, {}).add(at(page, text), find_structures(page))
    found = [tuple(row.values()) for row in apply_template(recipe, page).table.rows()]
    assert found == [(f"The story of kiln {n}", f"{n} votes") for n in range(5)]


def test_what_cannot_be_learned_says_why(shop):
    with pytest.raises(PagelensError, match="outside the records"):
        ListEditor(parse("li.item\n  h3{title} whole"), shop).add_record(at(shop, "Home"))
    with pytest.raises(PagelensError, match="Point at the value"):
        ListEditor(parse(TITLES), shop).correct_field("title", at(shop, "Mug"))
