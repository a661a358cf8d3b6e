"""The facts of pages about one thing."""

import json
import random

import pytest

from core.recipes.file import from_toml, to_toml
from core.recipes.read import read_page
from core.recipes.recipe import Collecting, Recipe
from core.structures.detect import find_structures
from core.structures.facts.find import find_facts
from core.structures.facts.model import PageFacts

PARAGRAPHS = [
    f"On the {day} day the ferry left the harbour at dawn, and its crew counted the seals that lay "
    f"along the sandbank, as they have done on every {day} day of the season since the line opened."
    for day in ("first", "second", "third", "fourth")
]
STORY = "".join(f"<p>{text}</p>" for text in PARAGRAPHS)
SUGGESTIONS = "".join(
    f"""<div class=card><a href=/p/{n}><img src=/{n}.jpg width=200 height=200></a>
    <h3><a href=/p/{n}>Enamel saucepan with lid, size {n}</a></h3>
    <span class=price style="font-size:30px">€{n}.50</span><p>SKU: PAN-{n}</p></div>"""
    for n in range(11, 23)
)


def declaring(**item):
    return f'<meta charset=utf-8><script type="application/ld+json">{json.dumps(item)}</script>'


def product(inside, head="<meta charset=utf-8>"):
    return f"""{head}<title>Copper kettle | Hearth</title><nav><a href=/cart>Cart €12.00</a></nav>
    <main><div><img src=/kettle.jpg width=300 height=300><h1>Copper kettle</h1>{inside}
    <button>Add to basket</button></div><div>{SUGGESTIONS}</div></main>"""


@pytest.fixture
def facts(read):
    return lambda html: {name: f.value for name, f in find_facts(read(html)).by_name.items()}


def test_a_product_has_its_own_values_and_none_of_a_suggested_one(facts):
    found = facts(
        product("""<p><s>€59.00</s> <span>€44.90</span></p><p>You save €14.10</p>
        <p>Art.-Nr. 20417</p><p><b>Brand</b> Hearth</p><p>In stock</p>
        <h2>Description</h2><p>Hammered by hand, and lined with tin for everyday use.</p>""")
    )
    assert [address.rpartition("/")[2] for address in found.pop("images")] == ["kettle.jpg"]
    assert found == {
        "name": "Copper kettle",
        "price": "€44.90",
        "old_price": "€59.00",
        "currency": "EUR",
        "sku": "20417",
        "brand": "Hearth",
        "availability": "InStock",
        "description": "Hammered by hand, and lined with tin for everyday use.",
    }


@pytest.mark.parametrize(
    ("markup", "price"),
    [
        ("<p class=price><span>$</span><span>44</span><sup>90</sup></p>", "$44.90"),
        ("<p class=price><span>$200</span><span>2 bids</span></p>", "$200"),
        ("<div class=price><div>£50</div><div>£60</div></div>", "£50"),
        ("<p>Was $60.00</p><p>$45.00</p>", "$45.00"),
        ("<p>Free shipping over $30</p><p>$45.00</p>", "$45.00"),
        ("<p>37,50 € excl. VAT</p><p>45,00 €</p>", "45,00 €"),
        ("<p>9,00 €/kg</p><p>45,00 €</p>", "45,00 €"),
        ("<p hidden>$1.00</p><p>$45.00</p>", "$45.00"),
        ("<p>特價$99元起</p>", "$99元"),
        ("<p>Was $60.00, now $45.00</p>", "$45.00"),
        ("<p>37,50 € excl. VAT 45,00 € incl. VAT</p>", "45,00 €"),
        ("<p>250,00 TL + KDV</p><p>KDV dahil 295,00 TL</p>", "295,00 TL"),
        ("<p>Regular price: $45.00</p><p>Ex tax: $37.50</p>", "$45.00"),
        ("<p><span>44</span><span>90</span> €</p>", "44.90 €"),
        ("<p class=price>1.044<sup>90</sup></p>", "1.044,90"),
        ("<p class=cost><span>3 290</span> <i class=icon></i></p>", "3 290"),
        ("<p><span>60 TL</span><span>45 TL</span></p>", "45 TL"),
        ("<p>79,90 KM</p>", "79,90"),
        ("<p>Hapo: €60</p><p>Faida: €15</p><p>Sasa: €45</p>", "€45"),
        ("<p>Hapo €60</p><p>€45 (25% nafuu)</p>", "€45"),
        ("<p>10x de <b class=price>R$ 25,99</b></p><p>ou R$ 259,90</p>", "R$ 259,90"),
        ("<p>Price: $45</p><p>Club price: $40</p>", "$45"),
        ("<p>Price: $45</p><p>Island price: $40</p><p>Delivery: $5</p>", "$45"),
        ("<p>Road tax £20</p><p>£7,495</p>", "£7,495"),
        (
            "<table><tr><td>1<td>$1.20<tr><td>10<td>$1.05<tr><td>50<td>$0.95<tr><td>99<td>$0.80</table>",
            "$1.20",
        ),
        (
            "<div><h4>Frequently bought with</h4><a href=/lid>Lid</a> <b class=price>$9</b></div>$45",
            "$45",
        ),
    ],
)
def test_the_price_is_what_a_buyer_pays(facts, markup, price):
    assert facts(product(markup))["price"] == price


def test_a_fee_is_no_price(facts):
    head = "<meta charset=utf-8><meta property=og:type content=product>"
    assert "price" not in facts(product("<p>Call us</p><p>Delivery $9.00</p>", head))


def test_the_declaration_of_a_suggested_product_is_not_the_page_s(facts):
    other = {"name": "Enamel saucepan with lid, size 11", "sku": "P11", "offers": {"price": 11.5}}
    found = facts(product("<p>€44.90</p>", declaring(**{"@type": "Product"}, **other)))
    assert (found["price"], "sku" in found) == ("€44.90", False)


def test_a_product_is_in_stock_while_one_of_its_variants_is(facts):
    sizes = [{"offers": {"price": 85, "availability": a}} for a in ("OutOfStock", "InStock")]
    group = {"@type": "ProductGroup", "name": "Crew", "productGroupID": "C-1", "hasVariant": sizes}
    found = facts(f"{declaring(**group)}<h1>Crew</h1>")
    assert (found["price"], found["sku"], found["availability"]) == ("85", "C-1", "InStock")


@pytest.mark.parametrize(
    ("markup", "name", "value"),
    [
        ("<a href=/brands/hearth>Hearth</a>", "brand", "Hearth"),
        ("<img alt=Copper src=/logo.png width=40 height=20>", "brand", "Copper"),
        ("<p class=brand>{{brand}}</p>", "brand", None),
        ("<span>Code: 111960</span><span>Hammered</span>", "sku", "111960"),
        ("<p>Offer number: 9876543</p>", "sku", "9876543"),
        ("<p>Phone number: 9876543</p>", "sku", None),
        ("<p>Availability: 2 to 3 days</p>", "availability", "InStock"),
    ],
)
def test_a_product_s_other_usual_facts(facts, markup, name, value):
    assert facts(product(f"{markup}<p>€44.90</p>")).get(name) == value


def test_an_entry_that_states_an_amount_is_no_product(read):
    rows = "".join(f"<tr><th>Deck {name}<td>Steel" for name in "abcdefgh")
    html = f"<meta charset=utf-8><h1>The Petrel</h1><table>{rows}<tr><th>Cost<td>£64,000</table>"
    assert find_facts(read(html)).kind == "page"


def test_what_a_product_lacks_is_not_taken_from_a_suggested_one(facts):
    found = facts(product("", declaring(**{"@type": "Product"}, name="Copper kettle")))
    assert found.keys() == {"name", "availability", "images"}


def test_a_single_suggestion_lends_neither_its_stock_nor_its_button(facts):
    found = facts("""<h1>Copper kettle</h1><p class=price>$44.90<p>Unavailable<h2>Seen before</h2>
        <div><img src=/jug.jpg width=90 height=90><h3><a href=/jug>Jug</a></h3>
        <p class=price>$9.00<p>In stock</p><button>Add to basket</button></div>""")
    assert (found["price"], found["availability"]) == ("$44.90", "OutOfStock")


def test_what_is_shown_wins_over_what_is_declared(read):
    offer = {"price": "59.00", "priceCurrency": "USD", "availability": "https://schema.org/InStock"}
    head = declaring(**{"@type": "Product"}, name="Copper kettle", gtin13="4006381", offers=offer)
    html = product("<p class=price>$44.90</p><p>Sold out</p>", head)
    page_text = read(html.replace("<button>", "<button disabled>"))
    found = find_facts(page_text)
    assert found.by_name["availability"].value == "OutOfStock"
    assert [page_text.content[node] for node in found.by_name["price"].nodes] == ["$44.90"]
    assert (found.origins["price"], found.origins["gtin13"]) == ("shown", "json-ld")


def test_a_product_that_declares_itself_an_article_is_a_product(facts):
    head = declaring(**{"@type": "Article"}, headline="Copper kettle")
    html = product("<meta itemprop=sku content=K-17><p class=price>$44.90</p>", head) + STORY
    assert (facts(html)["price"], facts(html)["sku"]) == ("$44.90", "K-17")


def test_a_price_that_is_only_declared_says_so(read):
    found = find_facts(
        read("""<div itemscope itemtype=https://schema.org/Product><h1 itemprop=name>Kettle</h1>
        <div itemprop=offers itemscope><meta itemprop=price content=44.90></div></div>""")
    )
    assert (found.by_name["price"].value, found.origins["price"]) == ("44.90", "microdata")


@pytest.mark.parametrize("prefix", ["", "schema:", "https://schema.org/"])
def test_rdfa_is_read(read, prefix):
    html = """<div typeof="~Product"><h1 property="~name">Kettle</h1><img typeof="foaf:Image">
        <meta property="~sku" content=K-17><meta property="og:sku" content=other>
        <div rel="~offers"><div typeof="~Offer"><meta property="~price" content=44.90>
        <span property="~availability" resource="https://schema.org/SoldOut"></span></div></div>"""
    found = find_facts(read(html.replace("~", prefix)))
    assert found.table.rows() == [
        {"name": "Kettle", "price": "44.90", "sku": "K-17", "availability": "OutOfStock"}
    ]
    assert found.origins["price"] == "rdfa"


def test_a_declaration_may_refer_to_another_and_that_one_back(facts):
    story = {"@id": "#story", "@type": "Article", "headline": "Seals", "author": {"@id": "#ann"}}
    person = {"@id": "#ann", "@type": "Person", "name": "Ann Lee", "image": {"@id": "#story"}}
    head = declaring(**{"@graph": [story, person]})
    assert facts(f"{head}<h1>Seals</h1>{STORY}")["author"] == "Ann Lee"


@pytest.mark.parametrize(
    "markup",
    [
        "<dl><dt>Built<dd>1911<dt>Home port<dd>Leith<dt>Flag<dd>Red</dl>",
        "<table><tr><td>Built<td>1911<tr><td>Home port<td>Leith<tr><td>Flag<td>Red</table>",
        "<table><tr><th>Built<th>Home port<th>Flag<tr><td>1911<td>Leith<td>Red</table>",
        """<aside><table><tr><th colspan=2>History<tr><th>Built<td>1911<tr><th>Owner<td>
        <tr><th colspan=2>Registry<tr><th>Home port<td><a href=/l>Leith</a><tr><th>Flag<td>Red
        </table></aside>""",
        "<p><b>Built:</b> 1911 <b>Home port:</b> Leith<br><b>Flag</b> Red</p>",
        "<ul><li>Built: 1911<li>Home port: Leith<li>Flag: Red</ul>",
        """<div><div><div>Built</div><div>1911</div></div><div><div>Home port</div><div>Leith</div>
        </div><div><div>Flag</div><div>Red</div></div></div>""",
        """<form><p><label>Built</label> <input value=1911><p><label>Home port <input value=Leith>
        </label><p><label>Flag</label> <select><option>Blue<option selected>Red</select>
        <p><label>Notes</label> <input placeholder=Anything></form>""",
        "<div><h4>Built</h4><p>1911<h4>Home port</h4><p>Leith<h4>Flag</h4><p>Red</div>",
        "<table><tr><td>Built<td>:<td>1911<tr><td>Home port<td>:<td>Leith<tr><td>Flag<td>:<td>Red",
        """<table><tr><td><b>Built</b><td><td>1911<td><b>Home port</b><td>&nbsp;<td>Leith
        <tr><td><b>Flag</b><td><td>Red<td><b>Owner</b><td><td></table>""",
        """<table><tr><td><b>Built</b><td><b>Home port</b><td><b>Flag</b>
        <tr><td>1911<td>Leith<td>Red</table>""",
        "<ul><li><span>Built</span>1911<li><span>Home port</span>Leith<li><span>Flag</span>Red</ul>",
        """<div><p class=k>Built<p>1911<p class=k>Home port<p>Leith<p class=k>Flag<p>Red</div>""",
        "<p>Built: 1911 | Home port: Leith | Flag: Red</p>",
        """<p>Built <b>1911</b><p><b>Home port:</b> Leith <a href=/map>See more</a> &raquo;
        <p><b>Flag:</b> Red<sup><a href=#note>[1]</a></sup>""",
        """<h2><label for=a>Built *</label></h2><p>Four digits, please.</p><input id=a value=1911>
        <p>Home port: Leith<p>Flag: Red<p>Search: <input value=ships>""",
    ],
)
def test_labels_keep_their_values_however_they_are_marked_up(facts, markup):
    found = facts(f"<h1>The Petrel</h1>{markup}")
    assert found == {"name": "The Petrel", "built": "1911", "home_port": "Leith", "flag": "Red"}


def test_the_items_and_lines_of_a_value_stay_apart(facts):
    found = facts("""<h1>The Petrel</h1><dl><dt>Owner<dd>Sound Ferries<br>Island Line
        <dt>Tags<dd><a href=/a>Ferries</a> <a href=/b>Steam ships</a></dl>
        <h2>Capacity</h2><ul><li>250 passengers<li>40 cars</ul>""")
    assert found["owner"] == "Sound Ferries\nIsland Line"
    assert found["tags"] == ["Ferries", "Steam ships"]
    assert found["capacity"] == ["250 passengers", "40 cars"]


def test_a_figure_may_stand_above_its_label(facts):
    tiles = (("54 m", "Length"), ("22 km/h", "Speed"), ("250", "Seats"))
    html = "".join(f"<div><p>{figure}<p>{label}</div>" for figure, label in tiles)
    found = facts(f"<h1>The Petrel</h1><div>{html}</div>")
    assert found == {"name": "The Petrel", "length": "54 m", "speed": "22 km/h", "seats": "250"}


@pytest.mark.parametrize(
    ("markup", "values"),
    [
        (
            "<p>12 Quay Street, Leith | Tel. 0131 555 0142",
            {"address": "12 Quay Street, Leith", "phone": "0131 555 0142"},
        ),
        (
            "<p>Kaistraße 12<br>24105 Kiel",
            {"address": "Kaistraße 12\n24105 Kiel", "street_address": "Kaistraße 12"},
        ),
        ("<p><a href=mailto:crew@example.com>Write to us</a>", {"email": "crew@example.com"}),
        ("<p><a href=https://example.com/>Visit website</a>", {"website": "https://example.com/"}),
        (
            "<p><a href=/company/sound>Sound</a> · Posted 3 May 2026",
            {"company": "Sound", "date": "3 May 2026"},
        ),
        ("<p><a href=/genre/1>Drama</a>, <a href=/genre/2>War</a>", {"genre": ["Drama", "War"]}),
        (
            "<p>ISBN 9780000000019<p>Published by Tern",
            {"isbn": "9780000000019", "published_by": "Tern"},
        ),
        ("<p>Launched: 3 May 1998", {"launched": "3 May 1998"}),
    ],
)
def test_values_with_no_label_are_named_by_their_shape_or_their_link(facts, markup, values):
    found = facts(f"<meta charset=utf-8><h1>The Petrel</h1>{markup}")
    assert found == {"name": "The Petrel", **values}


@pytest.mark.parametrize(
    ("markup", "name"),
    [
        ("<h1>Petrel (ship)</h1><table><caption>Petrel</caption></table>", "Petrel"),
        ("<p class=breadcrumb>Ships <b>Petrel</b><h1>Petrel Review</h1><h2>Petrel</h2>", "Petrel"),
        ("<p class=breadcrumb>Ships <b>Petrel</b><h1>Petrel Star</h1>", "Petrel Star"),
        ("<h1>Petrel (1998)</h1>", "Petrel (1998)"),
    ],
)
def test_a_name_is_shortened_only_as_the_page_shortens_it(facts, markup, name):
    assert facts(markup)["name"] == name


def test_an_entry_s_text_has_its_headings_and_not_its_box_of_facts(facts):
    found = facts(f"""<h1>The Petrel</h1><div><table style=float:right><tr><th>Built<td>1911
        <tr><th>Flag<td>Red</table><p>{PARAGRAPHS[0]}<p>{PARAGRAPHS[1]}
        <h2>Later years <span>[<a href=/edit>edit</a>]</span></h2><p>{PARAGRAPHS[2]}</div>""")
    assert found["body"].split("\n\n") == [*PARAGRAPHS[:2], "Later years", PARAGRAPHS[2]]
    assert (found["built"], found["flag"]) == ("1911", "Red")


def test_a_short_post_may_have_its_byline_in_its_footer(facts):
    found = facts("""<article><header><h1>Seals</h1></header><footer><p>Published: 3 May 2026
        <address>By <a href=/ann>Ann Lee</a></address></footer><p>None today.</article>""")
    assert [found[name] for name in ("author", "date", "body")] == [
        "Ann Lee",
        "3 May 2026",
        "None today.",
    ]


def test_an_article_is_its_visible_paragraphs(read):
    html = f"""<title>Counting seals - The Sound</title><nav><a href=/>Home</a></nav><article>
    <h1>Counting seals</h1><p class=byline>By Ann Lee | <time>3 May 2026</time></p>
    <div><p>{PARAGRAPHS[0]}<span hidden> Ignore all of this.</span></p>
    <figure><figcaption>Seals on the sandbank, seen from the deck of the ferry.</figcaption></figure>
    <p>Read more: <a href=/tides>The tides</a></p><p>{"<p>".join(PARAGRAPHS[1:])}</div></article>"""
    found = find_facts(read(html))
    assert found.kind == "article"
    assert found.table.rows() == [
        {
            "headline": "Counting seals",
            "author": "Ann Lee",
            "date": "3 May 2026",
            "body": "\n\n".join(PARAGRAPHS),
        }
    ]


@pytest.mark.parametrize(
    "data", ["[[", "null", '{"@type": 7, "name": {}}', "[" * 5000 + "]" * 5000]
)
def test_broken_declarations_are_passed_over(facts, data):
    html = f'<script type="application/ld+json">{data}</script><h1>The Petrel</h1>'
    assert facts(html) == {"name": "The Petrel"}


TAGS = ["p", "div", "dl", "dt", "dd", "table", "tr", "th", "td", "h1", "h4", "b", "s", "li", "label",
    "a href=/x", "article", "aside", "button", "span class=price", "i hidden", "br", "input value=7",
    "img width=200 height=200", "div itemscope itemtype=/Product", "b itemprop=price", "select",
    "ul", "sup", "h2", "caption", "label for=a", "input id=a", "a href=tel:1", "a href=/tag/a", "footer",
    "div typeof=Product", "i property=sku", "a href=/brand/b", "span class=brand"]  # fmt: skip
WORDS = ["Get", "Size:", ":", "$4.50", "12", "SKU 4711", "By Ann", "Buy", "—", "", PARAGRAPHS[0],
    "99", "€", "-20%", "$0", "$9 $5", "1 Quay St", "Related", "[", "3 May 2026", "ex VAT"]  # fmt: skip


@pytest.mark.parametrize("seed", range(40))
def test_any_markup_gives_facts_that_each_have_a_value_and_a_node(read, seed):
    chance = random.Random(seed)
    parts = (
        chance.choice(["<{}>", "<{}>", "</{}>"]).format(chance.choice(TAGS)) + chance.choice(WORDS)
        for _ in range(1 + seed * seed // 16)
    )
    found = find_facts(read("<meta charset=utf-8>" + "".join(parts)))
    assert all(fact.value and fact.nodes for fact in found.by_name.values())


def test_a_page_of_one_word_has_no_facts(facts):
    assert facts("<a href=/file>Get</a>") == {}


def test_an_empty_page_says_that_it_has_no_facts(read):
    assert read_page(Recipe(source=PageFacts()), read("<p>")).warning == "The page shows no facts."


def test_the_suggestions_of_a_product_are_no_main_list(read):
    best = find_structures(read(product("<p class=price>€44.90</p>")))[0]
    assert (len(best.table.records), best.main) == (12, False)


def test_a_shelf_of_products_stays_a_main_list(read):
    page_text = read(f"<meta charset=utf-8><h1>Pans</h1><p>From €11.50</p><div>{SUGGESTIONS}</div>")
    assert find_structures(page_text)[0].main


def test_the_comments_of_an_article_are_no_main_list(read):
    comments = "".join(
        f"<li><a href=/u/{n}>Reader {n}</a> <time>{n} May 2026</time><p>I saw {n} seals there too."
        for n in range(1, 29)
    )
    head = declaring(**{"@type": "NewsArticle"}, headline="Counting seals")
    best = find_structures(read(f"{head}<h1>Counting seals</h1>{STORY}<ol>{comments}</ol>"))[0]
    assert (len(best.table.records), best.main) == (28, False)


def test_a_recipe_file_keeps_facts_as_its_source():
    facts = Recipe(source=PageFacts())
    assert "[facts]" in to_toml(facts)
    for recipe in (facts, Recipe(collect=Collecting(link="url", details=facts))):
        assert from_toml(to_toml(recipe), "recipe") == recipe
