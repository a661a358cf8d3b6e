"""Clean-up of 100,000 rows in the window: how soon it shows, and the longest stall meanwhile."""

import gc
import os
import random
import time
from itertools import count
from pathlib import Path
from tempfile import TemporaryDirectory

from PySide6.QtCore import QTimer

from core.jobs.collect.plan import Plan
from core.page.tab import TabOptions
from core.recipes.recipe import Recipe
from core.table.table import Column, Record, Table
from core.workspace.draft import Draft
from core.workspace.run import Run
from core.workspace.state import COLLECTED
from gui.browser.engine import start_application
from tests.benchmarks.harness import report, seconds
from tests.benchmarks.window import until, worst_stall

ROWS = 100_000
TOWNS = ["Thomasville, GA", "New York, NY", "St. Paul, MN", "Salt Lake City, UT"]


def make_table():
    pick = random.Random(0)
    rows = (
        {
            "title": f"Item {n} (new)",
            "url": f"https://shop.test/items/{n}",
            "place": f"{pick.choice(TOWNS)} {pick.randrange(10_000, 99_999)}",
            "price": f"${pick.randrange(10**6) / 100:,.2f}",
            "date": f"{pick.randint(1, 28)} March {pick.randint(1990, 2026)}",
            "group": f"Group {n}" if n % 10 == 0 else None,
        }
        for n in range(ROWS)
    )
    kinds = {"url": "url", "price": "price", "date": "date"}
    records = [Record((), row, {}) for row in rows]
    return Table([Column(name, kinds.get(name, "text")) for name in records[0].values], records)


def measure(window, folder):
    workspace, records = window.session.workspace, window.records
    window.show_start(False)
    workspace.show_run(Run(Plan(), Draft(Recipe()), make_table()))
    workspace.activate(COLLECTED)
    editor, commands = records.cleanup.editor, records.cleanup
    steps, scroller = count(), QTimer(interval=100)  # so that the table is drawn all the while
    scroller.timeout.connect(lambda: records.view.verticalScrollBar().setValue(next(steps) % 50))
    scroller.start()

    def choose(column, words):
        records.view.go_to(0, [spec.column.name for spec in records.model.specs].index(column))
        entries = [*commands.on_cells, *commands.on_rows, commands.delete]
        next(one for one in entries if one.iconText().startswith(words)).trigger()
        return editor.form

    def take_part():
        form = choose("place", "Split by Example")
        form.part.insert(records.model.text(0, 2).partition(",")[0])
        until(lambda: not form.is_busy)

    def delete():
        before = len(workspace.draft.recipe.cleanup)
        choose("title", "Delete")
        until(lambda: len(workspace.draft.recipe.cleanup) > before)

    def export():
        window.ask_export_path = lambda *_: folder / "rows.json"
        records.export.trigger()
        until((folder / "rows.json").exists)

    def sort():
        before = records.model.text(0, 0)
        records.view.horizontalHeader().setSortIndicator(
            2, records.view.horizontalHeader().sortIndicatorOrder()
        )
        until(lambda: records.model.text(0, 0) != before)

    for what, act in {
        "split by example": take_part,
        "split at a comma": lambda: choose("place", "Split at"),
        "replace": lambda: choose("title", "Replace").text.setText("(new)"),
        "fill down": lambda: choose("group", "Fill"),
        "drop duplicates": lambda: choose("url", "Drop"),
        "delete a row": delete,
        "change type": lambda: choose("date", "Change"),
        "keep rows": lambda: choose("price", "Keep").value.setText("50"),
        "undo": workspace.undo,
        "export": export,
        "sort": sort,
    }.items():
        times = []

        def whole(act=act, times=times):
            start = time.perf_counter()
            times.append(seconds(act))
            until(lambda: workspace.cleaning.is_current)
            times.append(time.perf_counter() - start)

        stall = worst_stall(whole)
        figures = f"{times[0]:.2f} s, {times[1]:.1f} s, {stall * 1000:.0f} ms"
        report(f"then {what}: shown, all rows done, longest stall", figures, "no stall")


def main():
    gc.set_threshold(20_000, 2, 2)  # as the application has it
    with TemporaryDirectory() as folder:
        os.environ["PAGELENS_HOME"] = folder
        has_screen = bool(os.environ.get("DISPLAY"))
        os.environ.setdefault("QT_QPA_PLATFORM", "xcb" if has_screen else "offscreen")
        from gui.window.start import dispose_window, new_window

        start_application(has_screen)
        window = new_window(TabOptions())
        measure(window, Path(folder))
        window.close()
        dispose_window(window)


if __name__ == "__main__":
    main()
