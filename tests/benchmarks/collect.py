"""A long list from end to end: speed, memory over all processes, and export."""

import argparse
import json
import os
import subprocess
import time
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory

import psutil

from core.export.tables import FORMATS, write_table
from core.structures.table import Column
from tests.benchmarks.harness import PAGELENS, report, seconds
from tests.jobs import sites
from tests.servers import serving

ROWS_A_PAGE = 20


def megabytes(process):
    """Of a process and its children, counting shared memory once."""
    total = 0
    with suppress(psutil.Error):
        for one in [process, *process.children(recursive=True)]:
            with suppress(psutil.Error):
                memory = one.memory_full_info()
                total += getattr(memory, "pss", memory.uss)
    return total / 1e6


def long_list(folder, pages):
    routes, titles = sites.shop(pages, ROWS_A_PAGE)
    with serving(routes) as site:
        began, samples = time.perf_counter(), []
        run = psutil.Popen(
            [*PAGELENS, "collect", site, "-o", folder / "all.json"],
            env=os.environ | {"PAGELENS_HOME": str(folder)},
            stderr=subprocess.DEVNULL,
        )
        while run.poll() is None:
            samples.append(megabytes(run))
            time.sleep(0.5)
        took = time.perf_counter() - began
    records = json.loads((folder / "all.json").read_bytes())["records"]
    assert [record["title"] for record in records] == titles
    report(f"collect: {pages:,} pages of {ROWS_A_PAGE} rows", f"{pages / took:.1f} pages/s")
    quarter = max(len(samples) // 4, 1)
    report("  peak memory of all processes, first quarter", f"{max(samples[:quarter]):.0f} MB")
    report("  and last quarter", f"{max(samples[-quarter:]):.0f} MB", "flat, under 1000 MB")


def exports(folder, count):
    columns = [Column("title"), Column("price", "price"), Column("date", "date")]
    rows = [
        {"title": sites.title(n), "price": f"£{n:,}.50", "date": f"{n % 28 + 1} March 2024"}
        for n in range(count)
    ]
    for suffix, name in FORMATS.items():
        took = seconds(lambda: write_table(folder / f"rows{suffix}", columns, rows))  # noqa: B023
        report(f"export: {count:,} rows as {name}", f"{took:.2f} s")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--pages", type=int, default=1000)
    parser.add_argument("--rows", type=int, default=100_000)
    args = parser.parse_args()
    with TemporaryDirectory() as folder:
        long_list(Path(folder), args.pages)
        exports(Path(folder), args.rows)


if __name__ == "__main__":
    main()
