"""A detected list as a recipe's source gives, from its file, the table that was on show."""

from pathlib import Path

import pytest

from core.recipes.file import from_toml, load_recipe, to_toml
from core.recipes.read import read_page
from core.recipes.recipe import Recipe
from core.structures.detect import find_structures
from core.structures.settings import Settings
from core.table.transforms import arrange, fit_columns, merge_columns, rename_column, switch_column
from tests.jobs import sites

ADVERT = '<div class=row><h3><a href="/ad/{0}">Offer {0}</a></h3><p class=price>£1.00</p><p>Advertisement</p></div>'


def shop(first, *adverts):
    rows = [sites.row(number) for number in range(first, first + 7)]
    return sites.listing([*rows[:3], *map(ADVERT.format, adverts), *rows[3:]])


def saved(structure, columns=()):
    return from_toml(to_toml(Recipe(source=structure.source, columns=columns)), "it")


def titles(table):
    return [row["title"] for row in table.rows()]


@pytest.fixture
def restore(read):
    def restore(page, *indexes, **settings):
        outliers = find_structures(read(page))[0].outliers
        put_back = frozenset(outliers[index].nodes[0] for index in indexes)
        return find_structures(read(page), Settings(put_back=put_back, **settings))[0]

    return restore


def test_edits_an_outlier_and_the_full_text_all_survive(read, restore):
    structure = restore(page := shop(0, "A"), 0, contents="text")
    columns = rename_column(fit_columns((), structure.table.columns), 0, "product")
    columns = switch_column(merge_columns(columns, [0, 2]), 1, False)
    rows = read_page(saved(structure, columns), read(page)).table.rows()
    assert rows == arrange(structure.table, columns).rows()
    assert (len(rows), rows[3]["product"], "url" in rows[3]) == (8, "Offer A £1.00", False)
    assert rows[0]["full_text"].startswith("Teapot no. 0")


def test_restoring_every_outlier_of_a_kind_keeps_that_kind_on_other_pages(read, restore):
    found = read_page(saved(restore(shop(0, "A"), 0)), read(shop(7, "B")))
    assert (titles(found.table)[3], found.outliers) == ("Offer B", [])


def test_restoring_one_of_two_keeps_only_that_one(read, restore):
    found = read_page(saved(restore(page := shop(0, "A", "B"), 1)), read(page))
    assert [title for title in titles(found.table) if "Offer" in title] == ["Offer B"]
    assert len(found.outliers) == 1


def test_a_page_without_the_list_is_suspect(read, restore):
    found = read_page(saved(restore(shop(0))), read(sites.item(1)))
    assert (found.table.records, found.collapsed) == ([], ["title", "url", "price"])


def test_a_list_saved_in_the_second_format_still_runs(read):
    recipe = load_recipe(Path(__file__).parents[1] / "formats" / "recipe-2-list.toml")
    rows = read_page(recipe, read(shop(7, "B"))).table.rows()
    assert [row["product"] for row in rows[2:4]] == ["Blanket no. 9 £12.50", "Offer B £1.00"]
