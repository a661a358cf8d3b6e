from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st
from msgspec.structs import replace

from core.errors import BadInput, PagelensError
from core.recipes.recipe import Expected, Recipe, Viewport, from_toml, load, save, to_toml
from core.table.table import Column
from core.templates.apply import apply_recipe, expecting

KEPT = Path(__file__).parent.parent / "formats" / "recipe-1.toml"
RECIPE = Recipe(
    url="https://example.com/shop/",
    template='li.product\n  h2{"Näme"} whole\n  p{code:pattern:\\d+}\n',
    viewport=Viewport(390, 844),
    columns=[Column("code", "number", enabled=False), Column("Näme")],
    expected=Expected(8, {"Näme": 1.0}, [{"Näme": "Mug"}]),
)


def test_a_saved_recipe_reads_as_typed_and_opens_the_same(tmp_path):
    save(RECIPE, path := tmp_path / "my shop.toml")
    assert RECIPE.template in path.read_text("utf-8")
    assert load(path) == RECIPE


@given(st.text())
def test_any_template_text_survives(text):
    text = text.replace("\r", "")
    assert from_toml(to_toml(Recipe(template=text)), "it").template == text


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_other_encodings_line_ends_and_extensions(tmp_path, encoding):
    path = tmp_path / "recipe.TOML.txt"
    path.write_bytes(to_toml(RECIPE).replace("\n", "\r\n").encode(encoding))
    assert load(path) == RECIPE


def test_a_file_cut_short_is_refused_or_gives_the_whole_template(tmp_path):
    data, path = to_toml(RECIPE).encode(), tmp_path / "cut.toml"
    for size in range(len(data)):
        path.write_bytes(data[:size])
        try:
            assert load(path).template == RECIPE.template
        except PagelensError as error:
            assert "cut.toml" in str(error)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("version = 2\ntemplate = 'p'", "newer Pagelens"),
        ("[project]\nname = 'x'", "not a recipe"),
        ("version = 1\ntemplate = 'p'\nrecord = 'one'", "unknown field `record`"),
        ("version = 1\ntemplate = 'p{'", "line 1, column 3"),
    ],
)
def test_bad_files_name_their_fault(tmp_path, text, message):
    (path := tmp_path / "r.toml").write_text(text)
    with pytest.raises(BadInput, match=message):
        load(path)


def test_the_first_format_still_runs(read):
    page = read("<li class=product><h2>Mug</h2><span class=price>£4.00</span></li>")
    assert apply_recipe(load(KEPT), page).table.rows() == [{"price": "£4.00", "title": "Mug"}]


def shop(*cards):
    return "".join(f"<li><h3>Mug</h3>{card}</li>" for card in cards)


PRICE, BOTH = "<b>4</b>", "<b>4</b><i>new</i>"


@pytest.mark.parametrize(
    ("page", "collapsed"),
    [
        (shop(*[PRICE] * 8), []),
        (shop(PRICE), []),
        (shop(*[PRICE] * 6, "", ""), []),
        (shop(PRICE, *[""] * 7), ["price"]),
        ("<p>Closed</p>", ["title", "price", "badge"]),
    ],
    ids=["no badges", "a short last page", "a few gaps", "prices gone", "nothing"],
)
def test_collapse_is_judged_against_the_first_run(read, page, collapsed):
    recipe = Recipe(template="li\n  h3{title}\n  b{price}\n  i{badge}")
    recipe = expecting(recipe, apply_recipe(recipe, read(shop(BOTH, *[PRICE] * 7))).table)
    assert apply_recipe(recipe, read(page)).collapsed == collapsed


def test_the_recipes_own_page_may_not_shrink_to_a_few_records(read):
    recipe, page = Recipe(template="li\n  h3{title}", expected=Expected(40, {})), read(shop(""))
    assert apply_recipe(replace(recipe, url=page.page.url), page).collapsed == ["title"]
