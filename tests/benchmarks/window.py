"""The window: start-up, time to a filled table, stalls, scrolling and memory.

It uses the display if there is one (try `xvfb-run`), and otherwise draws off screen.
"""

import os
import subprocess
import sys
import time
from itertools import pairwise
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

import psutil
from PySide6.QtCore import QEventLoop, QTimer

from core.page.overlays import Overlay, OverlayStyle
from core.page.tab import TabOptions
from gui.browser.engine import start_application
from gui.window.view_menu import LAYERS
from tests.benchmarks.harness import report, seconds
from tests.benchmarks.pages import shop

START = """
import main, os
from PySide6.QtCore import QTimer
from gui.window import start
shown = start.new_window
def new_window(options):
    window = shown(options)
    QTimer.singleShot(0, lambda: (window.repaint(), print(flush=True), window.close()))
    return window
start.new_window = new_window
main.main()
"""
SCROLL = """(async () => {
  const times = [];
  while (times.length < 120) times.push(await new Promise(requestAnimationFrame)), scrollBy(0, 40);
  window.rate = 1000 * 119 / (times.at(-1) - times[0]);
})(), window.rate = 0"""


def until(condition):
    loop, timer = QEventLoop(), QTimer(interval=2)
    timer.timeout.connect(lambda: condition() and loop.quit())
    timer.start()
    loop.exec()
    timer.stop()


def evaluate(window, script):
    results = []
    window.view.page().runJavaScript(script, 0, results.append)
    until(lambda: results)
    return results[0]


def show(window, page):
    """Open a page, and wait until its table is filled and everything is drawn."""
    session, done = window.session, []
    window.open(str(page))
    until(
        lambda: (
            session.page and session.page.url == page.as_uri() and session.workspace.table.records
        )
    )
    filled = time.perf_counter()
    until(lambda: not session.worker.is_busy)
    session.in_tab(lambda _: None, done.append)
    until(lambda: done)
    return filled


def start_up():
    start = time.perf_counter()
    with subprocess.Popen([sys.executable, "-c", START], stdout=subprocess.PIPE) as process:
        process.stdout.readline()
        return time.perf_counter() - start


def worst_stall(action):
    ticks, timer = [time.perf_counter()], QTimer(interval=5)
    timer.timeout.connect(lambda: ticks.append(time.perf_counter()))
    timer.start()
    action()
    timer.stop()
    return max(after - before for before, after in pairwise(ticks))


def megabytes():
    family = [psutil.Process(), *psutil.Process().children(recursive=True)]
    return sum(process.memory_full_info().pss for process in family) / 1e6


def frame_rate(window):
    evaluate(window, SCROLL)
    while not (rate := evaluate(window, "rate")):
        pause = time.perf_counter() + 0.2
        until(lambda pause=pause: time.perf_counter() > pause)
    return rate


def measure(window, folder):
    def written(nodes, seed):
        page = folder / f"{nodes}-{seed}.html"
        page.write_text(shop(nodes, seed), "utf-8")
        return page

    loaded = []
    window.session.tabs.for_each(
        lambda tab: tab.view.loadFinished.connect(lambda: loaded.append(time.perf_counter()))
    )
    delays = [show(window, written(2000, seed)) - loaded[-1] for seed in range(8)]
    report("2,000 nodes, loaded to filled table", f"{median(delays) * 1000:.0f} ms", "150 ms")

    for nodes, target in (10_000, "100 ms"), (50_000, "300 ms"):
        for panel in ("structures", "text"):
            window.show_panel(getattr(window, panel))
            pages = [written(nodes, f"{panel}{seed}") for seed in range(3)]
            stall = median(worst_stall(lambda page=page: show(window, page)) for page in pages)
            report(
                f"{nodes:,} nodes, {panel} panel, longest stall", f"{stall * 1000:.0f} ms", target
            )
    window.show_panel(window.structures)

    show(window, written(10_000, "scrolling"))
    for layer in LAYERS:
        window.session.workspace.switch_layer(layer)
    bare = frame_rate(window)
    overlays = [
        Overlay((node,), "#0077bb", OverlayStyle.BRIGHT)
        for node in range(20, 10_020)
        if node % 14 in range(7)
    ]
    window.session.draw("benchmark", overlays)
    until(lambda: not window.session.worker.is_busy)
    report(
        "scrolling with 5,000 boxes (without any)",
        f"{frame_rate(window):.0f} ({bare:.0f}) frames/s",
    )
    for layer in LAYERS:
        window.session.workspace.switch_layer(layer)

    sizes = []
    for number in range(301):
        show(window, written(2000, number))
        sizes += [megabytes()] if number % 100 == 0 else []
    report(
        "memory after 0, 100, 200 and 300 more pages",
        "/".join(f"{mb:.0f}" for mb in sizes) + " MB",
        "flat",
    )
    huge = written(200_000, 0)
    report(
        "200,000 nodes, opened to filled table",
        f"{seconds(lambda: show(window, huge)):.1f} s",
        "works",
    )


def main():
    with TemporaryDirectory(ignore_cleanup_errors=True) as folder:  # Chromium writes on
        os.environ["PAGELENS_HOME"] = folder
        has_screen = bool(os.environ.get("DISPLAY"))
        os.environ.setdefault("QT_QPA_PLATFORM", "xcb" if has_screen else "offscreen")
        report("window usable", f"{median(start_up() for _ in range(5)):.2f} s", "1.5 s")
        from gui.window.start import dispose_window, new_window

        start_application(has_screen)
        window = new_window(TabOptions(timeout=120))
        measure(window, Path(folder))
        window.close()
        dispose_window(window)


if __name__ == "__main__":
    main()
