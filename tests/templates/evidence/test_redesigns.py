import json
import re
from pathlib import Path

import pytest
from msgspec.structs import replace

from core.recipes.file import load_recipe
from core.templates.apply import apply_template
from core.templates.evidence.model import TemplateSource
from core.templates.induction.examples import learn_from
from core.templates.induction.repair import add_evidence, repair
from tests.templates.pages import (
    CARD,
    PRODUCTS,
    anonymous_detail,
    detail,
    listing,
    redesigned_detail,
    values,
)

LIST_ROWS = [{"title": each[0], "price": each[1], "description": each[4]} for each in PRODUCTS]
SHUFFLED_CARD = """<li class="product"><p class="a">{price}</p><p class="b">Code: {sku}</p>
  <h3><a href="/p/{n}">{title}</a></h3><p class="c">{description}</p></li>"""
TILE = """<div class="tile"><strong class="tile-cost">{price}</strong><div><span>{description}</span>
  </div><h4><a href="/p/{n}">{title}</a></h4><button>Buy</button></div>"""


def renamed(page):
    return re.sub(r'class="([\w-]+)"', lambda found: f'class="z{found[1][::-1]}"', page)


@pytest.fixture
def single(read):
    return learn_from(values(0), read(detail(0))).source


@pytest.fixture
def listed(read):
    return learn_from(LIST_ROWS[0], read(listing(CARD))).source


@pytest.mark.parametrize("index", [1, 2, 4])
@pytest.mark.parametrize("page", [redesigned_detail, lambda index: renamed(detail(index))])
def test_fields_are_found_again(read, single, page, index):
    found = apply_template(single, read(page(index)))
    assert found.table.rows() == [values(index)]
    assert "price" in found.refound
    assert not found.collapsed


@pytest.mark.parametrize("name", ["price", "sku", "material", "description"])
def test_a_field_that_the_page_lacks_is_null_and_named(read, single, name):
    found = apply_template(single, read(detail(1, without=[name])))
    assert found.table.rows() == [values(1) | {name: None}]
    assert found.collapsed == [name]


@pytest.mark.parametrize("name", ["sku", "material"])
def test_a_label_without_a_value_does_not_take_the_next_text(read, single, name):
    assert apply_template(single, read(detail(1, **{name: ""}))).table.rows()[0][name] is None


@pytest.mark.parametrize(
    "odd",
    [
        {"price": "Call us for a price"},
        {"sku": "none"},
        {"material": "80% wool, 20% nylon (recycled), with a lining of 100% organic cotton"},
        {"title": "7"},
        {"description": "New!"},
    ],
    ids=str,
)
def test_an_unusual_value_in_the_usual_place_is_kept(read, single, odd):
    assert apply_template(single, read(detail(1, **odd))).table.rows() == [values(1) | odd]


@pytest.mark.parametrize("price", ["£14.00 – £120.00", "£9-£15", "£1,299.00 to £2,499.00"])
@pytest.mark.parametrize(
    "page", [detail, lambda index, **odd: re.sub(r' class="\w+"', "", detail(index, **odd))]
)
def test_one_price_as_the_example_does_not_rule_out_a_range(read, page, price):
    source = learn_from(values(0), read(page(0))).source
    assert apply_template(source, read(page(1, price=price))).table.rows()[0]["price"] == price
    moved = read(redesigned_detail(1).replace(values(1)["price"], price))
    assert apply_template(source, moved).table.rows()[0]["price"] == price


@pytest.mark.parametrize(
    "rest",
    [
        "<p>Sold out</p><div>Engraving <b>£6.00</b></div>",
        "<ul><li>Postage: £2.95</li><li>Returns: £0.00</li></ul>",
        "<nav><a href='/'>Gifts under</a> <b>£20.00</b></nav>",
    ],
)
def test_a_redesigned_page_without_the_field_gives_null(read, single, rest):
    page = re.sub(r'<div class="buy">.*?</div>', rest, redesigned_detail(1))
    found = apply_template(single, read(page))
    assert found.table.rows() == [values(1) | {"price": None}]
    assert found.collapsed == ["price"]


def test_an_element_that_is_left_empty_does_not_give_way_to_the_next(read):
    page = "<h1>Soup</h1><h2>Method</h2><ol><li>{}</li><li>Add the stock.</li><li>Serve.</li></ol>"
    source = learn_from({"step": "Chop the leeks."}, read(page.format("Chop the leeks.")), "one")
    assert apply_template(source.source, read(page.format(""))).table.rows() == []


def test_what_only_resembles_the_field_is_unconfirmed(read, single):
    assert apply_template(single, read(redesigned_detail(1))).unconfirmed == []
    found = apply_template(single, read(anonymous_detail(1)))
    assert found.table.rows() == [values(1)]
    assert "price" in found.unconfirmed
    assert not {"title", "sku", "material"} & {*found.unconfirmed}


def test_an_unrelated_page_gives_nothing(read, single):
    page = "<title>Not found</title><div>Sorry</div><div><a href='/'>Go to the start page</a></div>"
    found = apply_template(single, read(page))
    assert (found.table.rows(), found.collapsed) == ([], list(values(0)))
    assert repair(single, read(page)) is None


@pytest.mark.parametrize(
    "declaration",
    [
        lambda price: (
            '<script type="application/ld+json">'
            + json.dumps({"@graph": [{"@type": "Product", "offers": {"price": float(price)}}]})
            + "</script>"
        ),
        lambda price: f'<meta property="product:price:amount" content="{price}">',
        lambda price: f'<meta itemprop="price" content="{price}">',
    ],
    ids=["json-ld", "meta", "microdata"],
)
def test_structured_data_tells_like_values_apart(read, declaration):
    old = declaration("14.00") + '<h1>Mug</h1><p class="now">£14.00</p>'
    new = declaration("21.50") + "<h1>Jug</h1><div>£30.00</div><div>£21.50</div><div>£3.95</div>"
    recipe = learn_from({"x": "£14.00"}, read(old)).source
    assert apply_template(recipe, read(new)).table.rows() == [{"x": "£21.50"}]


def test_damaged_structured_data_is_passed_over(read):
    page = f'<script type="application/ld+json">{"[" * 5000}</script><h1>Mug</h1>'
    assert learn_from({"title": "Mug"}, read(page)).source.evidence["title"].agrees == ("h1",)


def test_an_edited_line_overrules_its_evidence(read, single):
    edited = replace(single, template=single.template.replace('"Material"', '"Origin"'))
    assert apply_template(edited, read(detail(1))).table.rows()[0]["material"] == "Portugal"
    assert add_evidence(edited, read(detail(1))).evidence["material"].example == "Portugal"


def test_comments_and_order_do_not_count_as_edits(read, single):
    lines = [f"{line}  # checked" for line in reversed(single.template.splitlines())]
    found = apply_template(replace(single, template="\n".join(lines)), read(redesigned_detail(1)))
    assert found.table.rows() == [values(1)]


def test_a_typed_template_gains_evidence_and_keeps_its_types(read):
    typed = add_evidence(
        TemplateSource(records="one", template="span.price{cost:price}"), read(detail(0))
    )
    assert apply_template(typed, read(redesigned_detail(2))).table.rows() == [{"cost": "£32.00"}]
    assert "{cost:price}" in repair(typed, read(redesigned_detail(2))).template


def test_a_list_of_values_is_found_again_and_repaired(read):
    old = "<h2>Features</h2><ul class='points'><li>Keeps tea warm</li><li>Easy to clean</li></ul>"
    new = """<h3>Features</h3><div class='features'><p>Swings right out</p><p>Easy to dim</p>
      <p>Solid brass</p></div><h3>Delivery</h3><p>Within three days</p>"""
    recipe = add_evidence(
        TemplateSource(records="one", template="ul.points\n  li{features} list"), read(old)
    )
    wanted = [{"features": ["Swings right out", "Easy to dim", "Solid brass"]}]
    assert apply_template(recipe, read(new)).table.rows() == wanted
    assert (
        apply_template(replace(repair(recipe, read(new)), evidence={}), read(new)).table.rows()
        == wanted
    )


def test_a_repaired_template_needs_no_evidence(read, single):
    assert repair(single, read(detail(1))) is None
    repaired = repair(single, read(redesigned_detail(1)))
    found = apply_template(replace(repaired, evidence={}), read(redesigned_detail(3)))
    assert found.table.rows() == [values(3)]
    assert list(found.table.rows()[0]) == list(values(3))
    assert repair(repaired, read(redesigned_detail(1))) is None


def test_a_list_s_columns_are_found_again_in_shuffled_records(read, listed):
    found = apply_template(listed, read(listing(SHUFFLED_CARD)))
    assert found.table.rows() == LIST_ROWS
    assert "price" in found.refound


def test_a_column_that_is_gone_is_null_and_named(read, listed):
    found = apply_template(listed, read(listing(CARD.replace('<p class="price">{price}</p>', ""))))
    assert found.table.rows() == [row | {"price": None} for row in LIST_ROWS]
    assert found.collapsed == ["price"]


def test_a_page_of_unusual_values_in_the_usual_markup_is_kept(read, listed):
    found = apply_template(listed, read(listing(CARD.replace("{price}", "Sold out"))))
    assert found.table.rows() == [row | {"price": "Sold out"} for row in LIST_ROWS]


def test_an_optional_column_does_not_take_another_s_values(read):
    sale = listing(CARD).replace("£189.50</p>", '£189.50</p><del class="was">£200.00</del>')
    recipe = learn_from({"title": "Brass Reading Lamp", "was": "£200.00"}, read(sale)).source
    found = apply_template(recipe, read(listing(CARD)))
    assert [row["was"] for row in found.table.rows()] == [None] * len(PRODUCTS)


def test_table_columns_that_change_places_follow_their_headings(read):
    def table(*names):
        head = "".join(f"<th>{name.title()}</th>" for name in names)
        row = "".join(f"<td>{{{name}}}</td>" for name in names)
        return listing(f"<tr>{row}</tr>", around=f"<table><tr>{head}</tr>{{}}</table>")

    examples = {"title": "Morning Mug", "material": "Stoneware"}
    recipe = learn_from(examples, read(table("title", "material", "sku"))).source
    found = apply_template(recipe, read(table("sku", "title", "material"))).table.rows()
    assert found == [{"title": each[0], "material": each[3]} for each in PRODUCTS]


def test_a_rebuilt_list_is_repaired(read, listed):
    new = read(listing(TILE, PRODUCTS[::-1], '<section class="grid">{}</section>'))
    assert apply_template(listed, new).collapsed
    found = apply_template(repair(listed, new), new)
    assert (found.table.rows(), found.collapsed, found.refound) == (LIST_ROWS[::-1], [], [])


def test_a_repair_says_which_field_it_lost(read, listed):
    new = read(listing(TILE.replace("{price}", ""), around="<section>{}</section>"))
    repaired = repair(listed, new)
    assert "# Not found any more: price" in repaired.template
    assert apply_template(repaired, new).table.rows()[0].keys() == {"title", "description"}


def test_no_repair_is_made_of_another_list(read, listed):
    links = "".join(
        f'<li><a href="/{word}">{word}</a></li>' for word in ["Jobs", "Press", "Help"] * 2
    )
    assert repair(listed, read(f"<h1>No products</h1><ul>{links}</ul>")) is None


def test_the_evidence_of_a_stored_recipe_still_works(read):
    recipe = load_recipe(Path(__file__).parents[2] / "formats/recipe-1-learned.toml").source
    wanted = {name: values(2)[name] for name in ("title", "price", "sku")}
    assert apply_template(recipe, read(redesigned_detail(2))).table.rows() == [wanted]
