"""The speed of detection, beside sd-pydepta on the same pages.

    python -m venv PEER && PEER/bin/pip install sd-pydepta==0.3.1
    python -m tests.benchmarks.structures --pydepta PEER/bin/python [--pages FOLDER]

Analysis starts from a captured page for Pagelens, and from the HTML for the peer. It ends with
the aligned records of every list on both sides.
"""

import argparse
import os
import subprocess
import time
import tracemalloc
from functools import partial
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from core.jobs.collect.plan import Plan
from core.page.tab import TabOptions
from core.recipes.recipe import Recipe
from core.structures.detect import find_structures
from core.table.table import Column, Record, Table
from core.table.values import kind_of
from core.text.page_text import PageText
from core.workspace.draft import Draft
from core.workspace.run import Run
from core.workspace.state import COLLECTED
from gui.browser.headless import run_headless
from gui.window.start import dispose_window, new_window
from tests.benchmarks.harness import report, seconds
from tests.structures.pages import CARD, each, site

PEER_LIMIT = 60  # seconds for one page; a run that reaches it makes the ratio a lower bound
PEER = """
import sys, time
from pydepta import Depta
html = open(sys.argv[1], encoding="utf-8", errors="replace").read()
start = time.process_time()
Depta().extract(html)
print(time.process_time() - start)
"""
LISTS = {
    "cards": lambda count: f"<div>{each(CARD, count)}</div>",
    "table rows": lambda count: (
        f"<table>{each('<tr><td>{name}<td>{town}<td>{price}', count)}</table>"
    ),
    "terms": lambda count: f"<dl>{each('<dt>{name}<dd>{blurb}', count)}</dl>",
}


def written(folder, kind, count):
    path = folder / f"{kind}-{count}.html"
    path.write_text(f"<!doctype html>{site(LISTS[kind](count))}", "utf-8")
    return path


def captures(paths):
    def job(browser):
        with browser.tab(TabOptions()) as tab:
            return [tab.open(path.absolute().as_uri()) or tab.capture() for path in paths]

    return run_headless(job)


def analyse(capture):
    kind_of.cache_clear()  # or a small page would be quicker the second time, and a large one not
    return find_structures(PageText(capture.snapshot()))


def processor_seconds(action, rounds=5):
    """The least, since other work on the machine can only add to it."""
    times = []
    for _ in range(rounds):
        start = time.process_time()
        action()
        times.append(time.process_time() - start)
    return min(times)


def peak_bytes(action):
    tracemalloc.start()
    action()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak


def peer_seconds(python, path):
    """None if it fails on the page."""
    try:
        done = subprocess.run([python, "-c", PEER, path], capture_output=True, timeout=PEER_LIMIT)
    except subprocess.TimeoutExpired:
        return PEER_LIMIT
    return None if done.returncode else float(done.stdout)


def against_peer(paths, taken, python):
    ours = [processor_seconds(partial(analyse, capture), rounds=1) for capture in taken]
    report(f"Analysis of {len(paths)} pages", f"{sum(ours):.2f} s")
    if python:
        theirs = [peer_seconds(python, path) for path in paths]
        both = [(mine, its) for mine, its in zip(ours, theirs, strict=True) if its is not None]
        mine, its = map(sum, zip(*both, strict=True))
        report(f"sd-pydepta, on the {len(both)} that it reads", f"{its:.2f} s")
        report("Times as fast, in all", f"{its / mine:.1f}", "2")
        report("Times as fast, on the median page", f"{median(b / a for a, b in both):.1f}", "2")


def growth(kind, small, large):
    for name, measure in ("time", processor_seconds), ("memory", peak_bytes):
        ratio = measure(partial(analyse, large)) / measure(partial(analyse, small))
        report(f"From 500 to 5,000 {kind}: {name}", f"{ratio:.1f} times", "at most 12")


def in_window():
    window = new_window(TabOptions())
    rows = [Record((), {"n": str(n), "name": f"Item {n}"}, {}) for n in range(100_000)]
    table, view = Table([Column("n", "number"), Column("name")], rows), window.records.view
    window.session.workspace.show_run(Run(Plan(), Draft(Recipe()), table))
    shown = seconds(lambda: window.session.workspace.activate(COLLECTED) or view.grab())
    report("Showing 100,000 rows", f"{1000 * shown:.0f} ms")
    bar = view.verticalScrollBar()
    steps = [seconds(lambda at=at: bar.setValue(at) or view.grab()) for at in range(0, 99_999, 997)]
    report("One step of scrolling through them", f"{1000 * median(steps):.1f} ms")
    window.close()
    dispose_window(window)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--pydepta", metavar="PYTHON", help="an interpreter that has sd-pydepta")
    parser.add_argument("--pages", type=Path, metavar="FOLDER", help="saved pages to compare on")
    options = parser.parse_args()
    with TemporaryDirectory(ignore_cleanup_errors=True) as name:  # Chromium writes to it late
        folder = Path(name)
        os.environ["PAGELENS_HOME"] = name
        generated = [written(folder, kind, count) for kind in LISTS for count in (20, 200)]
        pages = sorted(options.pages.glob("*.html")) if options.pages else generated
        sizes = [written(folder, kind, count) for kind in LISTS for count in (500, 5000)]
        taken = captures([*sizes, *pages])
        against_peer(pages, taken[len(sizes) :], options.pydepta)
        for at, kind in enumerate(LISTS):
            growth(kind, *taken[2 * at : 2 * at + 2])
        in_window()


if __name__ == "__main__":
    main()
