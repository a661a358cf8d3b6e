import pytest
from hypothesis import given
from hypothesis import strategies as st

from core.errors import PagelensError
from core.recipes.file import from_toml, to_toml
from core.recipes.learn import learn_recipe
from core.recipes.read import read_page
from core.templates.apply import apply_template
from core.templates.induction.accessors import accessor_at
from core.templates.induction.examples import learn_from
from core.templates.induction.lines import margin_line
from core.templates.syntax.ast import Template
from core.templates.syntax.printer import print_template
from tests.templates.pages import CARD, PRODUCTS, detail, listing, values


@pytest.fixture
def rows(read):
    """`rows(examples, taught_on, page)` gives what the learned recipe reads from the page."""

    def rows(examples, taught_on, page=None, records=None):
        recipe = learn_recipe(examples, read(taught_on), records).recipe
        saved = from_toml(to_toml(recipe), "recipe")
        return read_page(saved, read(page or taught_on)).table.rows()

    return rows


def test_a_detail_page_gives_one_readable_line_for_each_field(read):
    learned = learn_from(values(0), read(detail(0)))
    assert (learned.source.records, learned.notes, learned.suspect) == ("one", [], False)
    lines = learned.source.template.splitlines()
    assert len(lines) == 5
    assert 'dd{sku} label "SKU" whole strict' in lines


@pytest.mark.parametrize("index", range(1, len(PRODUCTS)))
def test_the_recipe_reads_other_pages(rows, index):
    assert rows(values(0), detail(0), detail(index)) == [values(index)]


@pytest.mark.parametrize("name", values(0))
def test_one_field_of_a_detail_page_is_not_taken_for_a_list(rows, name):
    assert rows({name: values(0)[name]}, detail(0), detail(1)) == [{name: values(1)[name]}]


@pytest.mark.parametrize(
    "page",
    [
        '<nav><a href="/">{other}</a></nav><p>Colour: <span>{meant}</span></p>',
        "<p>Some say <i>{other}</i> is best.</p><dl><dt>Colour</dt><dd>{meant}</dd></dl>",
        '<p hidden class="colour">{other}</p><p>{meant}</p>',
        '<p><s>{other}</s></p><p class="now">{meant}</p>',
        '<p class="trim">{other}</p><p class="product-colour">{meant}</p>',
        "<p>{other}</p><h1>{meant}</h1>",
        "<p>Light {other}</p><p class='it'>{meant}</p>",
    ],
    ids=["menu", "prose", "hidden", "struck", "named", "heading", "part"],
)
def test_of_two_occurrences_it_takes_the_one_a_person_means(rows, page):
    taught_on, other = (
        page.format(other="Teal", meant="Teal"),
        page.format(other="Teal", meant="Red"),
    )
    assert rows({"colour": "Teal"}, taught_on, other) == [{"colour": "Red"}]


@pytest.mark.parametrize(
    ("page", "typed", "then", "wanted"),
    [
        ("<p class='w'>Weight: {} g</p>", "340", "75", "75"),
        ("<p><b>ISBN</b>: {}</p><p><b>Pages</b>: 12</p>", "9780316", "9781420", "9781420"),
        ("<p>Pages: 12<br>Year: <i></i>{}<br>Size: A4</p>", "2008", "2010", "2010"),
        ("<h1 style='text-transform: uppercase'>{}</h1>", "BIG", "Small", "Small"),
        ("<p class='by'>{}&nbsp;Lane</p>", "Long", "Short", "Short"),
        ("<a class='pdf' href='http://a.example/{}'>Manual</a>", "http://a.example/big", "b", None),
        ("<meta property='sku' content='{}'><p>Mug</p>", "A-17", "B-4", "B-4"),
    ],
    ids=["in a text", "after a colon", "between breaks", "as shown", "word", "link", "meta"],
)
def test_values_that_are_not_an_element_s_text(rows, page, typed, then, wanted):
    first = page.format(typed.rpartition("/")[2].lower() if wanted in (None, "Small") else typed)
    found = rows({"x": typed}, first, page.format(then))
    assert found == [{"x": wanted or f"http://a.example/{then}"}]


def test_a_cell_is_known_by_its_column_s_header(read):
    page = "<table><tr><th>Year</th><th>Fuel</th></tr><tr><td>2019</td><td>Petrol</td></tr></table>"
    assert 'label "Fuel"' in learn_from({"x": "Petrol"}, read(page), "one").source.template


def test_a_value_only_in_hidden_text_is_learned_as_such(read):
    page = '<h1>Mug</h1><div hidden><span class="ean">{}</span></div>'
    learned = learn_from({"ean": "4006381"}, read(page.format("4006381")))
    assert "hidden" in learned.source.template
    assert "only in hidden text" in learned.notes[0]
    found = apply_template(learned.source, read(page.format("5012345")))
    assert found.table.rows() == [{"ean": "5012345"}]


def test_every_missing_value_is_named_with_the_nearest_text(read):
    with pytest.raises(PagelensError) as error:
        learn_from({"title": "Mornin Mugg", "sku": "EX-MUG-102"}, read(detail(0)))
    assert "“Morning Mug”" in str(error.value)
    assert "“EX-MUG-101”" in str(error.value)


def test_a_part_of_a_number_is_not_an_occurrence(read):
    with pytest.raises(PagelensError):
        learn_from({"price": "14"}, read("<p>£114.00 or £14.50</p>"))


def test_names_with_the_page_s_own_number_stay_out_of_the_template(read):
    page = (
        '<ol class="steps"><li id="step-48213-1">Boil it.</li><li id="step-48213-2">Eat.</li></ol>'
    )
    assert "48213" not in learn_from({"x": "Eat."}, read(page), "one").source.template


def test_values_from_a_list_give_all_its_records(rows):
    examples = {"price": "£189.50", "title": "Brass Reading Lamp", "sku": "EX-LMP-7"}
    found = rows(examples | {"link": "https://shop.example/p/1"}, listing(CARD))
    assert list(found[0]) == ["price", "title", "sku", "link"]
    assert found == [
        {"price": price, "title": title, "sku": sku, "link": f"https://shop.example/p/{n}"}
        for n, (title, price, sku, *_) in enumerate(PRODUCTS)
    ]


def test_values_from_several_rows_of_facts_are_one_record(rows):
    facts = ["Four cylinders", "Manual gearbox", "Front wheel drive", "Five doors", "Petrol"]
    page = "<ul>" + "".join(f"<li><span>{fact}</span> <a href=/>More</a></li>" for fact in facts)
    examples = {"engine": "Four cylinders", "drive": "Front wheel drive"}
    assert rows(examples, page) == [examples]


@pytest.mark.parametrize("with_title", [True, False])
def test_a_list_may_have_a_hidden_field(rows, with_title):
    page = listing(CARD.replace("</li>", '<span class="made" hidden>{material}</span></li>'))
    examples = {"material": "Stoneware"} | ({"title": "Morning Mug"} if with_title else {})
    assert [row["material"] for row in rows(examples, page)] == [each[3] for each in PRODUCTS]


def test_the_user_may_insist_on_one_record_or_on_a_list(rows):
    assert rows({"title": "Meadow Vase"}, listing(CARD), records="one") == [
        {"title": "Meadow Vase"}
    ]
    with pytest.raises(PagelensError, match="not in the records of one list"):
        rows({"title": "Morning Mug"}, detail(0), records="all")


def test_pointing_at_a_value_gives_its_line(read):
    page_text = read(detail(0))
    node = next(node for node in page_text.page.nodes if node.text == "Stoneware")
    line = margin_line(accessor_at(node, "material", page_text), page_text)
    assert print_template(Template((line,))) == 'dd{material} label "Material" whole strict\n'


TREES = st.recursive(
    st.just("@"),
    lambda inner: st.builds(
        lambda tag, name, parts: f"<{tag}{name}>{' '.join(parts)}</{tag}>",
        st.sampled_from(["div", "span", "b", "section"]),
        st.sampled_from(["", "", " class=box", " class=item-2041", " hidden"]),
        st.lists(inner, min_size=1, max_size=3),
    ),
    max_leaves=12,
)


@given(tree=TREES, choice=st.integers(0, 11))
def test_any_text_of_any_page_is_given_back(read, tree, choice):
    first, *parts = tree.split("@")
    page = first + "".join(f"word{at}x{part}" for at, part in enumerate(parts))
    value = f"word{choice % len(parts)}x"
    learned = learn_from({"x": value}, read(page), "one")
    assert apply_template(learned.source, read(page)).table.rows() == [{"x": value}]
