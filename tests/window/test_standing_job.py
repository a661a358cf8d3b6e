"""The job that the manual goes through, in docs/changes.md."""

import re
import shutil

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication

from core.export.reading import read_table
from resources import EXAMPLES
from tests.systems import split_command
from tests.window.jobs import changes_on_show, run_again, save_job

NAME = "Lamps and mugs"
CHANGES = [
    ("added", "Studio Table Lamp"),
    ("removed", "Morning Mug"),
    ("changed: price", "Camp Mug"),
]


def keep_shop(stock):
    text = re.sub(r'.*"Morning Mug".*\n', "", stock.read_text("utf-8"))
    stock.write_text(text.replace("£12.00", "£10.50").replace("£129.00", "£99.00"), "utf-8")


def listed(path):
    table = read_table(path)
    return list(zip(*map(table.texts, ("change", "search", "title", "price_before")), strict=True))


def test_searches_clean_up_saving_and_changes(start, tmp_path, pagelens):
    shop = shutil.copytree(EXAMPLES, tmp_path / "examples") / "shop"
    user = start()
    user.open(shop / "index.html")
    user.choose("Collect", "Collect for Each", "Search Term")
    user.window.collect.start.inputs.text.setPlainText("lamp\nmug\nsofa")
    assert [one.rows for one in user.collect().inputs] == [3, 2, 0]

    form = user.clean_up("price", "Keep Rows Where").form
    form.test.setCurrentText("is below")
    user.qtbot.keyClicks(form.value, "100")
    user.qtbot.keyClick(form.value, Qt.Key.Key_Return)
    assert len(user.rows) == 4
    save_job(user, NAME)

    keep_shop(shop / "search.js")
    user = start()
    jobs = user.window.area.start_page.jobs
    user.until(lambda: jobs.buttons)
    run_again(user, jobs.buttons[NAME])
    assert changes_on_show(user) == CHANGES
    user.export("Changes", tmp_path / "seen.csv")
    assert listed(tmp_path / "seen.csv") == [
        ("added", "lamp", "Studio Table Lamp", ""),
        ("removed", "mug", "Morning Mug", ""),
        ("changed", "mug", "Camp Mug", "£12.00"),
    ]

    shutil.copy(EXAMPLES / "shop/search.js", shop)
    user.choose("Collect", "Copy as Command")
    done = pagelens(*split_command(QApplication.clipboard().text())[1:])
    assert done.returncode == 0, done.stderr
    assert len(read_table(tmp_path / "lamps-and-mugs.csv")) == 4
    assert listed(tmp_path / "lamps-and-mugs-changes.csv") == [
        ("added", "mug", "Morning Mug", ""),
        ("removed", "lamp", "Studio Table Lamp", ""),
        ("changed", "mug", "Camp Mug", "£10.50"),
    ]
