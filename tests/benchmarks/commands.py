"""`detect` and `text` as whole processes, beside Playwright and Selenium, and the text analysis."""

import argparse
import shutil
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from core.page.archive import load_snapshot
from core.text.page_text import PageText
from core.text.report import Reporter
from core.text.runs import find_runs
from tests.benchmarks.harness import PAGELENS, process, report, seconds, side_by_side
from tests.benchmarks.pages import shop

# Like Pagelens on saved pages, the peers reach no host.
OFFLINE = "--host-resolver-rules=MAP * ~NOTFOUND"
PLAYWRIGHT = f"""
import sys
from playwright.sync_api import sync_playwright
with sync_playwright() as playwright:
    browser = playwright.chromium.launch(executable_path=sys.argv[1], args=["{OFFLINE}"])
    page = browser.new_page(viewport={{"width": 1280, "height": 800}})
    for url in sys.argv[3:]:
        page.goto(url)
        page.evaluate("document.title")
    browser.close()
"""
SELENIUM = f"""
import os, sys
from selenium import webdriver
options = webdriver.ChromeOptions()
options.binary_location = sys.argv[1]
for flag in ["--headless", "--window-size=1280,800", "{OFFLINE}"] + ["--no-sandbox"] * (os.geteuid() == 0):
    options.add_argument(flag)
with webdriver.Chrome(options, webdriver.ChromeService(sys.argv[2])) as driver:
    for url in sys.argv[3:]:
        driver.get(url)
        driver.find_element("tag name", "body").text
"""


def beside_peers(pages, folder, peers):
    programs = shutil.which("chromium"), shutil.which("chromedriver")
    for command, peer, script, target in (
        ("detect", "Playwright loading them", PLAYWRIGHT, "1.3x, aim 2x"),
        ("text", "Selenium's element text", SELENIUM, "2x"),
    ):
        actions = {command: process(*PAGELENS, command, *pages, "--out-dir", folder / command)}
        if peers:
            actions[peer] = process(
                peers, "-c", script, *programs, *(page.as_uri() for page in pages)
            )
        times = side_by_side(actions, rounds=3)
        report(f"{command}, {len(pages)} pages, whole process", f"{times[command]:.2f} s")
        if peers:
            report(f"  {peer}", f"{times[peer]:.2f} s: {times[peer] / times[command]:.2f}x", target)


def text_analysis(folder):
    def analyse(page):
        page_text = PageText(page)
        Reporter(page_text).findings(find_runs(page_text))

    for nodes, target in (5000, ""), (50_000, "1 s"), (200_000, "about linear"):
        (html := folder / f"{nodes}.html").write_text(shop(nodes), "utf-8")
        process(
            *PAGELENS,
            "snapshot",
            html,
            "-o",
            saved := html.with_suffix(".pagelens"),
            "--timeout",
            120,
        )()
        page = load_snapshot(saved)
        took = median(seconds(lambda page=page: analyse(page)) for _ in range(3))
        report(f"text analysis, {nodes:,} nodes", f"{took * 1000:.0f} ms", target)
        for command in ("text", "detect"):
            report(
                f"  {command}, whole process", f"{seconds(process(*PAGELENS, command, html)):.2f} s"
            )


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "--pages", type=Path, help="a folder of saved pages; by default, generated ones"
    )
    parser.add_argument("--peers", help="a Python that has playwright and selenium")
    options = parser.parse_args()
    with TemporaryDirectory() as scratch:
        folder = Path(scratch)
        for seed in range(40):
            (folder / f"shop-{seed}.html").write_text(shop(500 + 120 * seed, seed), "utf-8")
        quick = {
            "--help": process(*PAGELENS, "--help"),
            "cold": process(*PAGELENS, "detect", folder / "shop-0.html"),
        }
        times = side_by_side(quick, rounds=7)
        report("--help", f"{times['--help'] * 1000:.0f} ms", "150 ms")
        report("one small page from a cold start", f"{times['cold']:.2f} s", "1 s")
        beside_peers(
            sorted((options.pages or folder).resolve().glob("*.html")), folder, options.peers
        )
        text_analysis(folder)


if __name__ == "__main__":
    main()
