"""One recipe gives one table: in the window, by its copied command, and by every other command."""

import csv

import pytest
from msgspec.structs import replace
from PySide6.QtCore import Qt

from core.recipes.file import load_recipe, save_recipe
from core.table.transforms import rename_column, switch_column
from core.workspace.state import TEMPLATE
from tests.jobs import sites

FUNCTIONS = """
def is_maker(text, element):
    return text.startswith("Werk")

def is_amount(text, element):
    return text.endswith("€")
"""
DETAILS = 'dd{maker:func:is_maker} label "Hersteller"\n'
LIST = """div.row
  h3
    a{title}[url=href]
  p.price{price:func:is_amount}
  p.town{town}
  p.note{note}
"""
TOWNS = ["Ulm", "Jena", "Kiel", "Trier", "Bonn", "Gera", "Hof"]
PAGES, SIZE = 2, 6


def address(number):
    return f"item/{number}{'?from=banner' * (number % SIZE == 3)}"


def row(number, label=""):
    return (
        f'<div class=row>{label}<h3><a href="/{address(number)}">{sites.title(number)}</a></h3>'
        f"<p class=price>1.{299 + number} €</p><p class=town>{TOWNS[number % 7]}</p>"
        f"<p class=note>Lager {chr(65 + number)}</p></div>"
    )


def listing(page):
    """Its fourth row is an advert."""
    numbers = range((page - 1) * SIZE, page * SIZE)
    rows = (row(n, "<small>Anzeige</small>" * (n % SIZE == 3)) for n in numbers)
    more = f'<nav><a href="/?page={page + 1}">Weiter</a></nav>' * (page < PAGES)
    return sites.page(f"<div>{''.join(rows)}</div>{more}", "lang=de")


def item(number):
    facts = f"<dt>Farbe</dt><dd>Blau</dd><dt>Hersteller</dt><dd>Werk {number}</dd>"
    return sites.page(f"<h1>{sites.title(number)}</h1><dl>{facts}</dl>", "lang=de")


@pytest.fixture
def site(serve):
    items = {f"/item/{number}": item(number) for number in range(PAGES * SIZE)}
    return serve({"/": sites.by_number(listing), **items})


def read_csv(path):
    """Spreadsheets have the typed columns. Rows are lists of pairs, so that order counts."""
    return [list(row.items()) for row in csv.DictReader(path.read_text("utf-8-sig").splitlines())]


def without(rows, *names):
    return [[(name, value) for name, value in row if name not in names] for row in rows]


def restore_the_advert(user):
    assert len(user.rows) == SIZE - 1
    user.window.structures.details.outliers.item(0).setCheckState(Qt.CheckState.Checked)
    user.until(lambda: len(user.rows) == SIZE)
    assert user.rows[3]["text"] == "Anzeige"
    user.edit_column(switch_column, "text", False)


def type_a_template(user):
    user.choose("View", "Panel", "Template")
    user.window.template.editor.replace_text(LIST)
    user.until(lambda: user.workspace.source is TEMPLATE and len(user.rows) == SIZE)


@pytest.mark.parametrize("set_up_source", [restore_the_advert, type_a_template])
def test_every_way_to_run_a_recipe_agrees(user, site, pagelens, tmp_path, set_up_source):
    (functions := tmp_path / "checks.py").write_text(FUNCTIONS, "utf-8")
    (tmp_path / "maker.tpl").write_text(DETAILS)
    (tmp_path / "urls.txt").write_text(f"{site}\n{site}?page=2\n")
    user.open(site)
    user.will_pick_file(functions)
    user.choose("Tools", "Load Template Functions")
    set_up_source(user)
    user.edit_column(rename_column, "price", "Preis")
    user.edit_column(switch_column, "note", False)
    user.merge_columns("title", "town")
    user.export("Records", tmp_path / "preview.csv")
    user.save_recipe(plain := tmp_path / "list.toml")

    recipe = load_recipe(plain)
    how = replace(recipe.collect, link="url", details=load_recipe(tmp_path / "maker.tpl"))
    save_recipe(replace(recipe, collect=how), tmp_path / "whole.toml")
    user.open(tmp_path / "whole.toml")
    assert user.collect().complete
    user.export("Records", tmp_path / "window.csv")
    window = read_csv(tmp_path / "window.csv")
    assert window == [
        [
            ("title", f"{sites.title(n)} {TOWNS[n % 7]}"),
            ("url", f"{site}{address(n)}"),
            ("Preis", f"1.{299 + n} €"),
            ("Preis_number", str(1299 + n)),
            ("Preis_currency", "EUR"),
            ("maker", f"Werk {n}"),
        ]
        for n in range(PAGES * SIZE)
    ]

    def run(*words, to="-o"):
        (output := tmp_path / "out.csv").unlink(missing_ok=True)
        done = pagelens(*words, to, output)
        assert done.returncode == 0, done.stderr
        return read_csv(output)

    lists, given = without(window, "maker"), (plain, "--functions", functions)
    assert read_csv(tmp_path / "preview.csv") == lists[:SIZE]
    assert run(*user.copy_command()) == window
    assert run("collect", *given, "--details", "maker.tpl") == window
    assert run("extract", *given) == lists[:SIZE]
    assert without(run("extract", *given, "--urls", "urls.txt"), "source_url") == lists
    crawl = "crawl", site, "--exclude", "item", "-o", "urls.json", "--recipe", *given
    assert without(run(*crawl, to="--records"), "page_url") == lists
