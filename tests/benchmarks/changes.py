"""Comparing two large runs, as a whole command, in each format."""

import argparse
import json
import os
import random
from pathlib import Path
from tempfile import TemporaryDirectory

from core.export.tables import FORMATS, write_table
from core.table.table import Column
from tests.benchmarks.harness import PAGELENS, process, report, side_by_side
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


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rows", type=int, default=100_000)
    count = parser.parse_args().rows
    with TemporaryDirectory() as folder:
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


if __name__ == "__main__":
    main()
