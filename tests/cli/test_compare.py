import csv
import json

import pytest

from core.export.tables import write_table
from core.jobs.receipt import Receipt
from core.table.table import Column

MUG, RUG, VASE = ({"title": title, "price": "£5"} for title in ("Mug", "Rug", "Vase"))


@pytest.fixture
def export(tmp_path):
    def export(name, rows, complete=True):
        columns, about = [Column("title"), Column("price")], {"receipt": Receipt(complete=complete)}
        write_table(tmp_path / name, columns, rows, about=about)
        return name

    return export


def test_the_changes_as_json_and_as_a_table(pagelens, export, tmp_path):
    files = export("old.xlsx", [MUG, RUG]), export("new.csv", [VASE, MUG | {"price": "£4"}])
    done = pagelens("compare", *files)
    found = json.loads(done.stdout)
    assert (done.returncode, done.stderr) == (
        0,
        "Compared by title: 1 added, 1 removed, 1 changed.\n",
    )
    assert (found["key"], found["added"], found["removed"]) == ("title", [VASE], [RUG])
    assert found["changed"] == [
        {"key": "Mug", "columns": ["price"], "old": MUG, "new": MUG | {"price": "£4"}}
    ]
    assert pagelens("compare", *files, "-o", "changes.csv").stdout == ""
    assert list(csv.reader((tmp_path / "changes.csv").read_text("utf-8-sig").splitlines())) == [
        ["change", "title", "price", "price_before"],
        ["added", "Vase", "£5", ""],
        ["removed", "Rug", "£5", ""],
        ["changed", "Mug", "£4", "£5"],
    ]
    pagelens("compare", files[0], files[0], "-o", "changes.csv")
    assert (tmp_path / "changes.csv").read_text("utf-8-sig") == '"change","title","price"\n'


def test_rows_that_an_incomplete_run_lacks_are_not_removed(pagelens, export):
    done = pagelens("compare", export("old.csv", [MUG, RUG]), export("new.csv", [MUG], False))
    found = json.loads(done.stdout)
    assert (done.returncode, found["removed"], found["not_reached"]) == (3, [], [RUG])


def test_mistakes(pagelens, export):
    name = export("old.csv", [MUG])
    assert pagelens("compare", name, name, "--key", "sku").returncode == 2
    assert pagelens("compare", name, name, "-o", name).returncode == 2
    done = pagelens("compare", name, "absent.sqlite")
    assert (done.returncode, done.stderr) == (
        1,
        "Cannot read absent.sqlite: there is no such file.\n",
    )
