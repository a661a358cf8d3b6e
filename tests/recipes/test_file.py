from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from core.errors import BadInput, PagelensError
from core.recipes.file import from_toml, load_recipe, save_recipe, to_toml
from core.recipes.read import read_page
from core.recipes.recipe import Collecting, Recipe, Viewport
from core.table.table import Column
from core.table.transforms import ColumnSpec
from core.templates.evidence.model import Expected, TemplateSource

KEPT = Path(__file__).parent.parent / "formats" / "recipe-1.toml"
TEMPLATE = 'li.product\n  h2{"Näme"} whole\n  p{code:pattern:\\d+}\n'
RECIPE = Recipe(
    url="https://example.com/shop/",
    viewport=Viewport(390, 844),
    source=TemplateSource(TEMPLATE, expected=Expected(8, {"Näme": 1.0}, [{"Näme": "Mug"}])),
    columns=(
        ColumnSpec(Column("code", "number", enabled=False), ("code",), is_switched=True),
        ColumnSpec(Column("both"), ("Näme", "maker")),
    ),
    collect=Collecting(link="url", details=Recipe(source=TemplateSource("dd{maker}", "one"))),
)


def test_a_saved_recipe_reads_as_typed_and_opens_the_same(tmp_path):
    save_recipe(RECIPE, path := tmp_path / "my shop.toml")
    assert TEMPLATE in path.read_text("utf-8")
    assert load_recipe(path) == RECIPE


@given(st.text())
def test_any_template_text_survives(text):
    text = text.replace("\r", "")
    assert from_toml(to_toml(Recipe(source=TemplateSource(text))), "it").source.template == text


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_other_encodings_line_ends_and_extensions(tmp_path, encoding):
    path = tmp_path / "recipe.TOML.txt"
    path.write_bytes(to_toml(RECIPE).replace("\n", "\r\n").encode(encoding))
    assert load_recipe(path) == RECIPE


def test_a_file_cut_short_is_refused_or_gives_the_whole_template(tmp_path):
    data, path = to_toml(RECIPE).encode(), tmp_path / "cut.toml"
    for size in range(len(data)):
        path.write_bytes(data[:size])
        try:
            assert load_recipe(path).source.template == TEMPLATE
        except PagelensError as error:
            assert "cut.toml" in str(error)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("version = 3\ntemplate = 'p'", "newer Pagelens"),
        ("[project]\nname = 'x'", "not a recipe"),
        ("version = 1\ntemplate = 'p'\nrecord = 'one'", "unknown field `record`"),
        ("version = 2\ntemplate = 'p'\ncolumns = 3", "not a valid recipe"),
        ("version = 2\nurl = 'a.test'", "missing required field `template`"),
        ("version = 1\ntemplate = 'p{'", "line 1, column 3"),
    ],
)
def test_bad_files_name_their_fault(tmp_path, text, message):
    (path := tmp_path / "r.toml").write_text(text)
    with pytest.raises(BadInput, match=message):
        load_recipe(path)


def test_the_first_format_still_runs(read):
    page = read("<li class=product><h2>Mug</h2><span class=price>£4.00</span></li>")
    assert read_page(load_recipe(KEPT), page).table.rows() == [{"price": "£4.00", "title": "Mug"}]
