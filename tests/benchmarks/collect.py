"""A long list from end to end: speed, memory over all processes, and export."""

import argparse
import json
import os
import subprocess
import time
from contextlib import suppress
from functools import partial
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

import psutil

from core.export.tables import FORMATS, write_table
from core.page.tab import TabOptions
from core.table.table import Column
from gui.browser.engine import start_application
from gui.window.start import dispose_window, new_window
from tests.benchmarks.harness import PAGELENS, report, seconds
from tests.benchmarks.window import megabytes, until, worst_stall
from tests.jobs import sites
from tests.servers import serving

ROWS_A_PAGE = 20


def resident_megabytes(process):
    """Of a process and its children. Shared memory counts in full, for each of them."""
    total = 0
    with suppress(psutil.Error):
        for one in [process, *process.children(recursive=True)]:
            with suppress(psutil.Error):
                total += one.memory_info().rss
    return total / 1e6


def long_list(folder, pages):
    routes, titles = sites.shop(pages, ROWS_A_PAGE, items=False)
    with serving(routes) as site:
        began, samples = time.perf_counter(), []
        run = psutil.Popen(
            [*PAGELENS, "collect", site, "-o", folder / "all.json"],
            env=os.environ | {"PAGELENS_HOME": str(folder)},
            stderr=subprocess.DEVNULL,
        )
        while run.poll() is None:
            samples.append(resident_megabytes(run))
            time.sleep(0.5)
        took = time.perf_counter() - began
    records = json.loads((folder / "all.json").read_bytes())["records"]
    assert [record["title"] for record in records] == titles
    report(f"collect: {pages:,} pages of {ROWS_A_PAGE} rows", f"{pages / took:.1f} pages/s")
    quarter = max(len(samples) // 4, 1)
    report(
        "  peak resident memory of all processes, first quarter", f"{max(samples[:quarter]):.0f} MB"
    )
    report("  and last quarter", f"{max(samples[-quarter:]):.0f} MB", "flat, under 1000 MB")


def collect_in(window):
    panel = window.collect
    panel.collect.trigger()
    until(panel.results.stop.isEnabled)
    until(lambda: not panel.results.stop.isEnabled())


def in_the_window(folder, pages, size):
    """The same job in the real window, timing how long its thread is ever kept from its events."""
    os.environ["PAGELENS_HOME"] = str(folder)
    app = start_application(screen=False)
    window = new_window(TabOptions())
    panel, view = window.collect, window.records.view
    with serving(sites.shop(pages, size, items=False)[0]) as site:
        window.open(site)
        until(panel.collect.isEnabled)
        stall = worst_stall(partial(collect_in, window))
    rows = view.model().rowCount()
    assert rows == pages * size
    report(
        f"window: {pages:,} pages, {rows:,} rows, all processes",
        f"{megabytes():.0f} MB",
        "under 1000 MB",
    )
    report("  longest pause of the interface", f"{stall * 1000:.0f} ms", "100 ms")

    def scroll(to):
        view.verticalScrollBar().setValue(to)
        view.viewport().repaint()
        app.processEvents()

    steps = [seconds(partial(scroll, to)) for to in range(0, rows, rows // 200)]
    report("  one step of scrolling the table, median", f"{median(steps) * 1000:.1f} ms", "16 ms")
    window.close()
    dispose_window(window)


def exports(folder, count):
    columns = [Column("title"), Column("price", "price"), Column("date", "date")]
    rows = [
        {"title": sites.title(n), "price": f"£{n:,}.50", "date": f"{n % 28 + 1} March 2024"}
        for n in range(count)
    ]
    for suffix, name in FORMATS.items():
        took = seconds(partial(write_table, folder / f"rows{suffix}", columns, rows))
        report(f"export: {count:,} rows as {name}", f"{took:.2f} s")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--pages", type=int, default=1000)
    parser.add_argument("--rows", type=int, default=100_000)
    args = parser.parse_args()
    with TemporaryDirectory(ignore_cleanup_errors=True) as folder:  # Chromium writes on
        long_list(Path(folder), args.pages)
        in_the_window(Path(folder), args.pages, args.rows // args.pages)
        exports(Path(folder), args.rows)


if __name__ == "__main__":
    main()
