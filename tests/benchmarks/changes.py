"""Comparing two large runs, as a whole command in each format, and in the window."""

import argparse
import json
import os
import random
import time
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

from PySide6.QtCore import QTimer

from core.export.tables import FORMATS, write_table
from core.jobs.collect.dedupe import DuplicateStatus
from core.jobs.collect.plan import Plan
from core.jobs.collect.recorder import ListState
from core.jobs.collect.rows import RowTable
from core.jobs.receipt import Receipt
from core.jobs.saved import SavedJob, save_job
from core.page.tab import TabOptions
from core.table.table import Column
from core.workspace.job_runs import open_job_run
from gui.browser.engine import start_application
from gui.window.start import dispose_window, new_window
from tests.benchmarks.harness import PAGELENS, process, report, side_by_side
from tests.benchmarks.window import until, worst_stall
from tests.jobs import sites

COLUMNS = [
    Column("title"),
    Column("url", "url"),
    Column("image", "image"),
    Column("price", "price"),
    Column("rating", "number"),
    Column("posted", "date"),
]


def make_rows(count, day):
    """On day 1, one row in a hundred has gone, come or changed; all links and ages differ."""
    rows = [
        {
            "title": sites.title(n),
            "url": f"https://shop.example/item?id={n}&sid={day}f8a7c01d4e5b6a3",
            "image": f"https://shop.example/pictures/{n}.jpg",
            "price": f"£{n % 900 + day * (n % 100 == 0)}.50",
            "rating": f"{n % 50 / 10}",
            "posted": f"{n % 20 + 2 + day} days ago",
        }
        for n in range(day * count // 100, count + day * count // 100)
    ]
    random.Random(day).shuffle(rows)
    return rows


def store_runs(count):
    save_job(job := SavedJob(name="Shop", plan=Plan()))
    for day in (0, 1):
        with open_job_run(job, resume=False) as store:
            table = RowTable(store)
            with store.transaction():
                store.put("shape", ListState(columns=COLUMNS))
                store.put("receipt", Receipt(complete=True, rows=count))
                for row in make_rows(count, day):
                    table.put(None, row, 1, DuplicateStatus.NEW, "")
    return store.path


def in_the_window(count):
    """The table is scrolled meanwhile, since drawing it competes for the interpreter."""
    path, _ = store_runs(count), start_application(screen=False)
    window = new_window(TabOptions())
    changes, bar = window.changes, window.changes.view.verticalScrollBar()
    scrolling = QTimer(interval=50, timeout=lambda: bar.setValue((bar.value() + 7) % 2000))
    scrolling.start()
    window.collect.results.show_earlier(path)
    until(lambda: changes.comparison)

    def compare(choose):
        last = changes.comparison
        choose()
        until(lambda: changes.comparison is not last)

    changes.menus.key.aboutToShow.emit()
    for what, choice in (
        ("by another key", changes.menus.key.actions()[2]),
        ("with the unchanged rows", changes.with_same),
    ):
        began, stall = time.perf_counter(), worst_stall(partial(compare, choice.trigger))
        report(f"window: comparing {count:,} rows {what}", f"{time.perf_counter() - began:.2f} s")
        report("  longest pause of the interface", f"{stall * 1000:.0f} ms", "100 ms")
    window.close()
    dispose_window(window)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rows", type=int, default=100_000)
    count = parser.parse_args().rows
    with TemporaryDirectory(ignore_cleanup_errors=True) as folder:  # Chromium writes on
        os.environ["PAGELENS_HOME"] = folder
        for suffix, name in FORMATS.items():
            files = [Path(folder, f"{day}{suffix}") for day in (0, 1)]
            for day, file in enumerate(files):
                write_table(file, COLUMNS, make_rows(count, day))
            compare = process(*PAGELENS, "compare", *files)
            found = json.loads(compare().stdout)
            assert len(found["added"]) == len(found["removed"]) == count // 100
            assert 0 < len(found["changed"]) <= count // 100
            took = side_by_side({name: compare})[name]
            report(f"compare: two runs of {count:,} rows as {name}", f"{took:.2f} s", "3 s")
        in_the_window(count)


if __name__ == "__main__":
    main()
