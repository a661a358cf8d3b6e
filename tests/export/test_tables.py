import csv
import io
import json
from datetime import datetime
from itertools import chain

import openpyxl
import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from core.errors import BadInput, PagelensError
from core.export.tables import clipboard_text, write_table
from core.table.table import Column

COLUMNS = [
    Column("name"),
    Column("price", "price"),
    Column("day", "date"),
    Column("tags"),
    Column("button", enabled=False),
]
ROWS = [
    {"name": "急須", "price": "1.299 €", "day": "03.04.2024", "tags": ["a", "b"], "button": "Buy"},
    {"name": "007", "price": "-4,50 €", "day": "25.12.2024"},
]
FORMULAS = ["=1+1", "+SUM(A1)", "-2+3", "@cmd", "\t=1", "{=1}", "<r><t>x</t></r>", "http://a.test/"]


def cells_of(path):
    return list(openpyxl.load_workbook(path).active.iter_rows())


def csv_rows(path):
    return list(csv.reader(io.StringIO(path.read_bytes().decode("utf-8-sig"), newline="")))


def test_json_has_every_enabled_column_and_what_is_said_about_the_rows(tmp_path):
    write_table(tmp_path / "out.JSON", COLUMNS, ROWS, about={"receipt": {"rows": 2}})
    found = json.loads((tmp_path / "out.JSON").read_bytes())
    assert found["records"][1] == {**ROWS[1], "tags": None}
    assert found["receipt"] == {"rows": 2}


def test_json_lines_with_typed_values(tmp_path):
    write_table(tmp_path / "out.jsonl", COLUMNS, ROWS, typed=True)
    second = json.loads((tmp_path / "out.jsonl").read_bytes().splitlines()[1])
    assert (second["price"], second["price_number"]) == ("-4,50 €", -4.5)
    assert (second["price_currency"], second["day_iso"]) == ("EUR", "2024-12-25")


def test_csv_is_marked_as_utf8_and_keeps_signs_and_zeros(tmp_path):
    write_table(tmp_path / "out.csv", COLUMNS, ROWS)
    assert (tmp_path / "out.csv").read_bytes().startswith(b"\xef\xbb\xbf")
    assert csv_rows(tmp_path / "out.csv") == [
        ["name", "price", "price_number", "price_currency", "day", "day_iso", "tags"],
        ["急須", "1.299 €", "1299", "EUR", "03.04.2024", "2024-04-03", "a; b"],
        ["007", "'-4,50 €", "-4.50", "EUR", "25.12.2024", "2024-12-25", ""],
    ]


def test_workbook_has_real_numbers_and_dates_beside_the_text(tmp_path):
    write_table(tmp_path / "out.xlsx", COLUMNS, ROWS)
    last = [cell.value for cell in cells_of(tmp_path / "out.xlsx")[2]]
    assert last == ["007", "-4,50 €", -4.5, "EUR", "25.12.2024", datetime(2024, 12, 25), None]


def test_no_cell_becomes_a_formula(tmp_path):
    columns, rows = [Column("=name")], [{"=name": text} for text in FORMULAS]
    write_table(tmp_path / "out.xlsx", columns, rows)
    cells = [row[0] for row in cells_of(tmp_path / "out.xlsx")]
    assert [(cell.value, cell.data_type) for cell in cells] == [
        (text, "s") for text in ["=name", *FORMULAS]
    ]
    write_table(tmp_path / "out.csv", columns, rows)
    pasted = csv.reader(io.StringIO(clipboard_text(columns, rows)), delimiter="\t")
    for (cell,) in [*csv_rows(tmp_path / "out.csv"), *pasted]:
        assert cell.strip()[0] not in "=+-@"


@given(st.lists(st.text(';,\t\r\n" =+@-a', max_size=8), min_size=2, max_size=2))
@example(["Mug", "x;=1+1;y"])
@example(["Mug", 'x;"=A1\n@b'])
def test_no_formula_appears_where_a_spreadsheet_splits_otherwise(tmp_path_factory, texts):
    columns, rows = [Column("a"), Column("b")], [dict(zip("ab", texts, strict=True))]
    write_table(path := tmp_path_factory.getbasetemp() / "split.csv", columns, rows)
    for text in (path.read_bytes().decode("utf-8-sig"), clipboard_text(columns, rows)):
        for mark in ";\t":
            cells = chain(*csv.reader(io.StringIO(text, newline=""), delimiter=mark))
            assert not any(cell.strip().startswith(tuple("=+-@")) for cell in cells)
    assert [cell.replace("'", "") for cell in csv_rows(path)[1]] == texts


def test_negative_numbers_in_a_list_stay_as_they_are():
    assert (
        clipboard_text([Column("n")], [{"n": ["3", "-5", "-1.5"]}], header=False)
        == "3; -5; -1.5\r\n"
    )


def test_a_cell_too_long_for_excel_is_refused_and_the_old_file_stays(tmp_path):
    path = tmp_path / "out.xlsx"
    path.write_text("old")
    with pytest.raises(PagelensError, match="40,000 characters of name in row 1"):
        write_table(path, [Column("name")], [{"name": "x" * 40_000}])
    assert [file.read_text() for file in tmp_path.iterdir()] == ["old"]


def test_line_breaks_survive_and_show_in_excel(tmp_path):
    rows = [{"address": "3 Mill Lane\nAshton"}, {"address": "Elm Court"}]
    for name in ("out.xlsx", "out.csv"):
        write_table(tmp_path / name, [Column("address")], rows)
    cells = [row[0] for row in cells_of(tmp_path / "out.xlsx")[1:]]
    assert [(cell.value, bool(cell.alignment.wrap_text)) for cell in cells] == [
        ("3 Mill Lane\nAshton", True),
        ("Elm Court", False),
    ]
    assert b'"3 Mill Lane\nAshton"' in (tmp_path / "out.csv").read_bytes()


def test_typed_columns_never_take_an_existing_name(tmp_path):
    columns = [Column("n", "number"), Column("n_number")]
    write_table(tmp_path / "out.csv", columns, [{"n": "1", "n_number": "mine"}])
    assert csv_rows(tmp_path / "out.csv") == [["n", "n_number_", "n_number"], ["1", "1", "mine"]]


def test_unknown_extension(tmp_path):
    with pytest.raises(BadInput, match=r"\.xlsx, \.csv"):
        write_table(tmp_path / "out.xls", COLUMNS, ROWS)


@settings(derandomize=True, max_examples=50, deadline=None)
@given(st.lists(st.text(st.characters(codec="utf-8", min_codepoint=1))))
def test_any_text_survives(tmp_path_factory, texts):
    folder = tmp_path_factory.getbasetemp()
    rows = [{"text": text} for text in texts]
    write_table(folder / "any.json", [Column("text")], rows)
    assert json.loads((folder / "any.json").read_bytes()) == {"records": rows}
    write_table(folder / "any.csv", [Column("text")], rows)
    for text, (cell,) in zip(texts, csv_rows(folder / "any.csv")[1:], strict=True):
        assert cell in (text, f"'{text}")


def test_a_typed_column_that_would_be_empty_is_left_out(tmp_path):
    columns = [Column("posted", "date"), Column("cost", "price")]
    rows = [{"posted": "3 days ago", "cost": "Free"}, {"posted": "today", "cost": "12,-"}]
    write_table(tmp_path / "out.jsonl", columns, rows, typed=True)
    last = json.loads((tmp_path / "out.jsonl").read_text("utf-8").splitlines()[-1])
    assert last == {"posted": "today", "cost": "12,-", "cost_number": 12}
