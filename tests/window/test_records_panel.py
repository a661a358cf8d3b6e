import json

import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QApplication

from core.jobs.collect.plan import Plan
from core.recipes.recipe import Recipe
from core.table.table import Column, Record, Table
from core.workspace.draft import Draft
from core.workspace.run import Run
from core.workspace.state import COLLECTED
from resources import EXAMPLES

SHOP = ["title", "url", "image", "price", "old_price", "rating"]
LEFT = Qt.MouseButton.LeftButton


@pytest.fixture
def records(user):
    user.open(EXAMPLES / "shop/index.html")
    return user.window.records


def headers(records):
    return [choice.column.name for choice in records.model.specs]


def click_cell(user, records, row, column):
    records.view.setFocus()
    place = records.view.visualRect(records.model.index(row, column)).center()
    user.qtbot.mouseClick(records.view.viewport(), LEFT, pos=place)


def click_header(user, records, section):
    header = records.view.horizontalHeader()
    place = QPoint(header.sectionViewportPosition(section) + 30, 10)
    user.qtbot.mouseClick(header.viewport(), LEFT, pos=place)


def rename(user, records, name):
    user.choose("Edit", "Column", "Rename")
    user.qtbot.keyClicks(records.commands.editor, name)
    user.qtbot.keyClick(records.commands.editor, Qt.Key.Key_Return)


def test_columns_are_renamed_hidden_moved_and_merged_with_undo(user, records):
    rename(user, records, "product")
    records.view.horizontalHeader().moveSection(3, 1)
    click_cell(user, records, 0, 2)
    user.choose("Edit", "Column", "Hide")
    assert headers(records) == ["product", "price", "image", "old_price", "rating"]
    click_cell(user, records, 0, 0)
    user.choose("Edit", "Column", "Merge With", "price")
    assert records.model.text(0, 0) == "Morning Mug £14.00"

    user.open(EXAMPLES / "shop/page-2.html")
    assert headers(records) == ["product", "image", "old_price", "rating"]
    for _ in range(4):
        user.choose("Edit", "Undo Table")
    assert headers(records) == SHOP and not records.undo.isEnabled()
    user.choose("Edit", "Redo Table")
    rename(user, records, "price")
    assert headers(records)[0] == "product" and "already a column" in user.warning


def test_what_is_sorted_and_filtered_is_what_is_copied_and_exported(user, records, tmp_path):
    records.filter.setText("LAMP")
    assert records.count.text() == "1 of 8 records"
    records.filter.setText(".00 products/m")
    click_header(user, records, 3)
    click_header(user, records, 3)
    prices = [row["price"] for row in records.table().rows()]
    assert len(prices) > 1 and prices == sorted(prices, reverse=True)

    user.export("Records", tmp_path / "out.json")
    exported = json.loads((tmp_path / "out.json").read_text("utf-8"))["records"]
    user.choose("Edit", "Copy Records")
    copied = QGuiApplication.clipboard().text().splitlines()
    assert copied[0].split("\t") == SHOP and len(copied) == len(prices) + 1
    user.choose("View", "Records as JSON")
    assert json.loads(records.json.toPlainText()) == exported == records.table().rows()


def test_the_selection_is_shared_with_the_page(user, records):
    user.point_at("li.product:nth-child(2) span.price")
    current = records.view.currentIndex()
    assert (current.row(), current.column()) == (1, 3)
    click_cell(user, records, 2, 0)
    user.until(
        lambda: user.session.document.selection.nodes == records.model.record(2).sources["title"]
    )
    user.choose("Edit", "Copy Records")
    assert QGuiApplication.clipboard().text() == "Meadow Vase"


def test_rows_stream_in_without_moving_the_view(user, records):
    rows = [Record((), {"n": str(n)}, {}) for n in range(100_000)]
    run = Run(Plan(), Draft(Recipe()), Table([Column("n", "number")], rows[:500]))
    user.workspace.show_run(run)
    user.workspace.activate(COLLECTED)
    user.until(lambda: records.view.scrollTo(records.model.index(300, 0)) or records.view.rowAt(0))
    top = records.view.rowAt(0)
    run.table = Table(run.table.columns, rows)
    user.session.changed.emit()
    assert (records.model.rowCount(), records.view.rowAt(0)) == (100_000, top) and top > 0
    user.choose("Edit", "Column", "Sort Descending")
    user.until(lambda: records.model.text(0, 0) == "99999")


def test_the_export_dialog_shows_the_added_columns_and_can_do_without_them(user, records, tmp_path):
    def ask(name):
        user.will_pick_file(tmp_path / name)
        user.choose("File", "Export", "Records")
        return QApplication.activeModalWidget()

    def header(name):
        user.until((tmp_path / name).exists)
        return (tmp_path / name).read_text("utf-8-sig").splitlines()[0].replace('"', "").split(",")

    dialog = ask("some.csv")
    assert [dialog.items[0].text(at) for at in range(3)] == ["price_number", "14.00", "£14.00"]
    dialog.items[1].setCheckState(0, Qt.CheckState.Unchecked)
    dialog.accept()
    assert header("some.csv")[3:6] == ["price", "price_number", "old_price"]

    dialog = ask("never.csv")
    assert dialog.items[1].checkState(0) == Qt.CheckState.Unchecked
    dialog.reject()
    user.click(ask("none.csv").without)
    assert header("none.csv") == SHOP and not (tmp_path / "never.csv").exists()
