import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from core.errors import PagelensError
from core.export.changes import write_changes
from core.export.reading import read_table
from core.export.tables import write_table
from core.jobs.receipt import Receipt
from core.table.compare.changes import compare_runs
from core.table.table import Column

COLUMNS = [Column("title"), Column("url", "url"), Column("price", "price")]


def product(number, price="£5.00", session="a1"):
    url = f"https://shop.example/{number}?PHPSESSID={session}"
    return {"title": f"Mug {number}", "url": url, "price": price}


@pytest.fixture
def path(tmp_path):
    return tmp_path / "shop.sqlite"


def sql(path, query):
    with closing(sqlite3.connect(path)) as db, db:
        return db.execute(query).fetchall()


def test_rows_are_updated_by_key_and_none_is_deleted(path):
    write_table(path, COLUMNS, [product(1), product(2)])
    write_table(path, COLUMNS, [product(3, session="b2"), product(2, "£4.50", "b2")])
    rows = sql(path, "SELECT title, price_number FROM records")
    assert rows == [("Mug 1", 5), ("Mug 2", 4.5), ("Mug 3", 5)]
    assert read_table(path).texts("title") == ["Mug 2", "Mug 3"]


def test_a_chosen_key_is_kept_and_a_wrong_one_changes_nothing(path):
    write_table(path, COLUMNS, [product(1)], key=["title"])
    write_table(path, COLUMNS, [product(1) | {"title": "Cup"}])
    with pytest.raises(PagelensError, match="named sku"):
        write_table(path, [*COLUMNS, Column("stock")], [product(9)], key=["sku"])
    assert sql(path, "SELECT title FROM records") == [("Mug 1",), ("Cup",)]
    assert len(sql(path, "SELECT * FROM records")[0]) == 6


def test_rows_that_only_share_a_title_or_a_maker_are_not_overwritten(path):
    write_table(path, COLUMNS, [product(1), product(2)])
    write_table(path, COLUMNS, [product(n) | {"url": f"https://other.example/{n}"} for n in (1, 2)])
    for number in (3, 4, 4):
        write_table(path, COLUMNS, [product(number) | {"url": "https://maker.example/"}])
    assert [title[-1] for (title,) in sql(path, "SELECT title FROM records")] == list("121234")


def test_changes_go_into_a_table_of_their_own(path):
    write_table(path, COLUMNS, [product(1), product(2)])
    for price in ("£4.00", "£3.00"):
        old = read_table(path)
        write_table(path, COLUMNS, [product(1, price), product(2)])
        write_changes(path, compare_runs(old, read_table(path)))
    assert sql(path, "SELECT price_before, price FROM changes") == [
        ("£5.00", "£4.00"),
        ("£4.00", "£3.00"),
    ]
    assert sql(path, "SELECT price FROM records") == [("£3.00",), ("£5.00",)]


def test_a_failed_first_export_leaves_no_file(path):
    with pytest.raises(PagelensError):
        write_table(path, COLUMNS, [product(1)], key=["sku"])
    assert list(path.parent.iterdir()) == []


def test_an_incomplete_run_empties_no_cell(path):
    write_table(path, COLUMNS, [product(1), product(2)])
    for complete, price in ((False, "£5.00"), (True, None)):
        rows = [product(1, None), product(2)]
        write_table(path, COLUMNS, rows, about={"receipt": Receipt(complete=complete)})
        assert sql(path, "SELECT price FROM records")[0] == (price,)


def test_the_owner_s_tables_columns_and_settings_stay(path):
    sql(path, "CREATE TABLE Records (title, url, price)")
    sql(path, "INSERT INTO Records VALUES ('Mug 1', 'mine', 1)")
    sql(path, "PRAGMA user_version = 41")
    write_table(path, COLUMNS, [product(1)])
    sql(path, "ALTER TABLE records_2 ADD COLUMN note DEFAULT 'buy'")
    sql(path, "CREATE VIEW cheap AS SELECT price, note FROM records_2")
    write_table(path, [*COLUMNS, Column("stock")], [product(1, "£2.00") | {"stock": "007"}])
    assert sql(path, "SELECT * FROM Records") == [("Mug 1", "mine", 1)]
    assert sql(path, "SELECT *, (SELECT stock FROM records_2) FROM cheap") == [
        ("£2.00", "buy", "007")
    ]
    assert sql(path, "PRAGMA user_version") == [(41,)]


def test_another_list_gets_another_table(path):
    write_table(path, COLUMNS, [product(1)])
    write_table(path, [Column("title"), Column("author")], [{"title": "Mug 1", "author": "Ann"}])
    write_table(path, COLUMNS, [product(1, "£1.00")])
    assert sql(path, "SELECT price FROM records") == [("£1.00",)]
    assert sql(path, "SELECT author FROM records_2") == [("Ann",)]


def test_rows_without_a_key_are_not_doubled_and_any_name_will_do(path):
    names = ['a"; DROP TABLE records; --', "Size", "size", "last_seen", "rowid", "_rowid_", "{0}"]
    for _ in range(2):
        write_table(path, list(map(Column, names)), [dict.fromkeys(names, "x")] * 3)
    assert [row[:-1] for row in sql(path, "SELECT * FROM records")] == [("x",) * 7] * 3


def test_another_kind_of_file_and_a_newer_version_are_left_alone(path):
    path.write_bytes(b"notes " * 100)
    with pytest.raises(PagelensError, match="not a database"):
        write_table(path, COLUMNS, [product(1)])
    assert path.read_bytes() == b"notes " * 100
    write_table(path := path.with_suffix(".db"), COLUMNS, [product(1)])
    sql(path, "UPDATE pagelens_tables SET version = 2")
    with pytest.raises(PagelensError, match="newer Pagelens"):
        write_table(path, COLUMNS, [product(2)])


def test_a_database_of_format_1_is_updated(path):
    shutil.copy(Path(__file__).parents[1] / "formats/export-1.sqlite", path)
    assert read_table(path).texts("title") == ["Mug 1", "Mug 2"]
    write_table(path, COLUMNS, [product(2, "£4.00")])
    assert sql(path, "SELECT price FROM records") == [("£5.00",), ("£4.00",)]
