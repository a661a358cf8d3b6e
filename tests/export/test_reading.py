import json
import shutil
from datetime import date
from itertools import product

import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from core.errors import PagelensError
from core.export.reading import read_table
from core.export.tables import FORMATS, write_table
from core.jobs.receipt import Receipt
from core.table.compare.changes import Comparing, compare_runs
from core.table.table import Column

COLUMNS = [
    Column("sku"),
    Column("title"),
    Column("price", "price"),
    Column("added", "date"),
    Column("tags"),
]
ROWS = [
    {"sku": "007", "title": "=Mug; -large", "price": "£14.00", "added": "3 May 2026", "tags": ["red", "blue"]},
    {"sku": "012", "title": 'Lamp, "tall"\r\nin two lines', "price": "£1,299.50", "added": "2026-05-04", "tags": None},
    {"sku": "340", "title": "Café _x0041_ 花瓶", "price": None, "added": "5 May 2026", "tags": ["new"]},
]  # fmt: skip


def export(path, rows=ROWS, **options):
    write_table(path, COLUMNS, rows, **options)
    return read_table(path)


@pytest.mark.parametrize(("old", "new"), [*product(FORMATS, repeat=2)])
def test_any_two_formats_compare(tmp_path, old, new):
    rows = [ROWS[0] | {"price": "£12.00"}, *ROWS[1:], ROWS[2] | {"sku": "341", "title": "Rug"}]
    changes = compare_runs(export(tmp_path / f"a{old}"), export(tmp_path / f"b{new}", rows))
    assert (changes.key, changes.added, changes.removed) == (["sku"], [3], [])
    assert (changes.changed, changes.notes) == ({0: ["price"]}, [])


@pytest.mark.parametrize("suffix", FORMATS)
@pytest.mark.parametrize("complete", [True, False, None])
def test_every_format_and_its_copy_know_whether_the_run_was_complete(tmp_path, suffix, complete):
    about = {} if complete is None else {"receipt": Receipt(complete=complete)}
    write_table(path := tmp_path / f"a{suffix}", COLUMNS, ROWS, about=about)
    assert read_table(shutil.copy(path, tmp_path / f"b{suffix}")).is_complete is complete


@given(st.lists(st.text("a1 ,;\t\n\"'=-@|", max_size=6), min_size=2, max_size=6))
def test_any_text_comes_back_from_csv(tmp_path_factory, texts):
    rows = [{"sku": f"n{at}", "title": text} for at, text in enumerate(texts)]
    old, new = (export(tmp_path_factory.getbasetemp() / name, rows) for name in ("a.json", "a.csv"))
    assert compare_runs(old, new, Comparing(("sku",))).tally == "no changes"


def test_csv_as_a_german_spreadsheet_saves_it(tmp_path):
    lines = [
        "Products in May;;;;;",
        ";;;;;",
        "SKU;Title ;price;added;tags;",
        '7;"\'=Mug; \'-large";14;03.05.2026;"red; blue";',
        '12;"Lamp, ""tall""\nin two lines";1.299,50;04.05.2026;;',
        "340;Café _x0041_ 花瓶;;06.05.2026;new;",
        ";;;;;",
    ]
    (tmp_path / "b.csv").write_text("\n".join(lines), "utf-8", newline="\r\n")
    changes = compare_runs(export(tmp_path / "a.json"), read_table(tmp_path / "b.csv"))
    assert (changes.key, changes.tally, changes.changed) == (["SKU"], "1 changed", {2: ["added"]})


def test_csv_that_is_saved_again_is_still_known_to_be_incomplete(tmp_path):
    write_table(path := tmp_path / "a.csv", COLUMNS, ROWS[2:], about={"receipt": Receipt()})
    path.write_text(path.read_text("utf-8-sig").replace('"', "").replace(",", ";"), "utf-8")
    assert read_table(path).is_complete is False


def test_csv_as_exported_is_compared_to_the_letter(tmp_path):
    old, new = (export(tmp_path / f"{n}.csv", [ROWS[0] | {"tags": n}]) for n in ("1.10", "1.1"))
    assert compare_runs(old, new).changed == {0: ["tags"]}


def test_a_workbook_that_has_been_worked_on(tmp_path):
    old = export(path := tmp_path / "a.xlsx", about={"receipt": Receipt(complete=False)})
    book = openpyxl.load_workbook(path)
    sheet = book.active
    sheet["A2"], sheet["C2"], sheet["F2"], sheet["C3"] = 7, 14, date(2026, 5, 3), 1299
    sheet.insert_rows(1, 2)
    sheet["A1"], sheet.title = "Products", "May"
    book.create_sheet("Notes", 0)["A1"] = "Checked"
    book.save(path)
    changes = compare_runs(old, read_table(path))
    assert (changes.tally, changes.changed) == ("1 changed", {1: ["price"]})
    assert changes.new.is_complete is False


@pytest.mark.parametrize(
    "document",
    [
        [{"title": "Mug"}, {"title": "Rug"}],
        {"url": "a", "structures": [{"records": [{"title": "Mug"}, {"title": "Rug"}]}]},
        [{"url": "a", "records": [{"title": "Mug"}]}, {"url": "b", "records": [{"title": "Rug"}]}],
    ],
)
def test_the_json_of_every_command(tmp_path, document):
    (tmp_path / "a.json").write_text(json.dumps(document))
    assert read_table(tmp_path / "a.json").texts("title") == ["Mug", "Rug"]


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.json", b'{"records": [{"a"', "damaged"),
        ("a.json", b'{"name": "Mug"}', "holds no table"),
        ("a.json", b"[1, 2]", "holds no table"),
        ("a.jsonl", b'{"a": 1}\n{"a": \n', "line 2"),
        ("a.jsonl", b"", "is empty"),
        ("a.csv", b"", "is empty"),
        ("a.csv", b'a,b\n1,"2\n3,4\n', "quote"),
        ("a.csv", b"a,b\n1,2\n3,4,5\n", "column 3 has no heading"),
        ("a.xlsx", b"a,b\n", "not a workbook"),
        ("a.sqlite", b"a,b\n" * 100, "not a database"),
        ("a.pdf", b"", "Cannot tell the format"),
    ],
)
def test_what_is_no_table_is_refused(tmp_path, name, content, message):
    (tmp_path / name).write_bytes(content)
    with pytest.raises(PagelensError, match=message):
        read_table(tmp_path / name)
