"""Whole collect runs on a shop with pictures whose answers take time, and on a list that grows."""

import argparse
import json
import os
import shutil
import subprocess
import time
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

from core.page.tab import TabOptions
from gui.browser.engine import start_application
from gui.window.start import dispose_window, new_window
from tests.benchmarks.collect import collect_in
from tests.benchmarks.harness import PAGELENS, report, seconds, side_by_side
from tests.benchmarks.window import until
from tests.jobs import sites
from tests.servers import serving

LATENCY, SIZE = 0.05, 24
DOT = '<svg xmlns="http://www.w3.org/2000/svg"><rect width="300" height="300" fill="teal"/></svg>'
TURN = """let at = 0; async function turn() { next.disabled = true;
  const { rows, total } = await (await fetch(`/rows?page=${++at}`)).json();
  list.innerHTML = rows.join(""); next.disabled = at * rows.length >= total }
next.onclick = turn; turn()"""
GROW = """let at = 0; async function grow() {
  const { rows, total } = await (await fetch(`/rows?page=${++at}`)).json();
  list.insertAdjacentHTML("beforeend", rows.join("")); if (at * rows.length >= total) more.remove() }
more.onclick = grow; grow()"""
SEARCH = """<form action=/find><input type=search name=q></form>
<script>setInterval(Object, 1000)</script>"""  # a clock, as on most sites
DOWNLOADING = """version = 2
cleanup = [{ do = "download", field = "image", into = "file" }]
[list]"""
# What an engineer would write for this one shop: no pictures, no waiting, three tabs for details.
PLAYWRIGHT = """
import asyncio, json, sys
from playwright.async_api import async_playwright

async def main(chromium, url, job):
    async with async_playwright() as playwright:
        flags = ["--blink-settings=imagesEnabled=false", "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.*"]
        site = await (await playwright.chromium.launch(executable_path=chromium, args=flags)).new_context()
        page, rows = await site.new_page(), []
        await page.goto(url, wait_until="domcontentloaded")
        while True:
            await page.locator(f"[href='/item/{len(rows)}']").wait_for(state="attached")
            rows += await page.locator(".row a").evaluate_all("all => all.map(a => ({title: a.text, url: a.href}))")
            if await (link := page.locator("nav a")).count():
                await page.goto(await link.evaluate("a => a.href"), wait_until="domcontentloaded")
            elif await (button := page.locator("#next:enabled")).count():
                await button.dispatch_event("click")
            else:
                break
        waiting = iter(rows * (job == "details"))

        async def visit():
            tab = await site.new_page()
            for row in waiting:
                await tab.goto(row["url"], wait_until="domcontentloaded")
                row["weight"] = await tab.evaluate("document.querySelector('.weight').textContent")

        await asyncio.gather(*(visit() for _ in range(3 * (job == "details"))))
        print(json.dumps({"records": rows}))

asyncio.run(main(*sys.argv[1:]))
"""


def shop(pages, latency=LATENCY):
    def picture(name):
        return f"<img src=/picture?{name} width=120 height=90>"

    def rows(page):
        return [sites.row(n, picture(n)) for n in range((page - 1) * SIZE, page * SIZE)]

    def slowly(answer):
        return lambda request: (
            time.sleep(latency) or (answer(request) if callable(answer) else answer)
        )

    def find(request):
        term = request.path.partition("q=")[2]
        found = "".join(rows(int(term))) if term.isdecimal() else "No results."
        return sites.page(f"{SEARCH}<div>{found}</div>")

    def application(control, script):
        return sites.page(f"<div id=list></div>{control}<script>{script}</script>")

    routes = {
        "/": sites.by_number(lambda page: sites.listing(rows(page), sites.next_link(page, pages))),
        "/rows": sites.by_number(
            lambda page: json.dumps({"rows": rows(page), "total": pages * SIZE})
        ),
        "/search": sites.page(SEARCH),
        "/find": find,
        "/app": application("<button id=next>Next</button>", TURN),
        "/growing": application("<button id=more>Load more</button>", GROW),
        "/picture": (200, {"Content-Type": "image/svg+xml"}, DOT),
    }
    for n in range(pages * SIZE):
        routes[f"/item/{n}"] = sites.item(n) + "".join(picture(f"{n}-{side}") for side in "abcd")
    return {path: slowly(answer) for path, answer in routes.items()}


def run(words, pages):
    done = subprocess.run(list(map(str, words)), check=True, capture_output=True)
    titles = [record["title"] for record in json.loads(done.stdout)["records"]]
    assert titles == sites.titles(pages * SIZE)


def race(folder, peers):
    (template := folder / "details.txt").write_text('dd{weight} label "Weight"')
    for job, path, pages, what, target in (
        ("list", "", 40, "40 list pages", "2x"),
        ("details", "", 10, "10 list and 240 detail pages", "2x"),
        ("app", "app", 40, "40 pages of a single-page application", "1.2x, aim 2x"),
    ):
        with serving(shop(pages)) as site:
            options = ["--details", template] * (job == "details")
            actions = {"ours": partial(run, [*PAGELENS, "collect", site + path, *options], pages)}
            if peers:
                words = [peers, "-c", PLAYWRIGHT, shutil.which("chromium"), site + path, job]
                actions["peer"] = partial(run, words, pages)
            times = side_by_side(actions)
        report(f"collect: {what}", f"{times['ours']:.1f} s")
        if peers:
            ratio = times["peer"] / times["ours"]
            report("  a tuned Playwright script", f"{times['peer']:.1f} s: {ratio:.2f}x", target)


def growth():
    times = []
    for pages in (17, 170):
        with serving(shop(pages, latency=0)) as site:
            times.append(seconds(partial(run, [*PAGELENS, "collect", site + "growing"], pages)))
        report(f"collect: a list that grows to {pages * SIZE:,} rows", f"{times[-1]:.1f} s")
    report("  ten times the rows", f"{times[1] / times[0]:.1f}x", "12x")


def searches():
    for count in (3, 30):
        terms = [f"--search={number}" for number in range(1, count + 1)]
        with serving(shop(count)) as site:
            took = seconds(partial(run, [*PAGELENS, "collect", site + "search", *terms], count))
        report(f"collect: {count} search terms", f"{took:.1f} s")


def downloads(folder):
    recipe = folder / "files.toml"
    recipe.write_text(DOWNLOADING)
    for pages in (2, 20):
        files = folder / f"files-{pages}"
        with serving(shop(pages)) as site:
            took = seconds(
                partial(run, [*PAGELENS, "collect", recipe, site, "--files", files], pages)
            )
        assert len([*files.iterdir()]) == pages * SIZE
        report(f"collect: {pages} pages and their {pages * SIZE} files", f"{took:.1f} s")


def in_the_window(pages=40):
    start_application(screen=False)
    window = new_window(TabOptions())
    with serving(shop(pages)) as site:
        window.open(site)
        until(window.collect.collect.isEnabled)
        took = seconds(partial(collect_in, window))
    assert window.records.view.model().rowCount() == pages * SIZE
    report(f"window: {pages} list pages, from the click", f"{took:.1f} s")
    window.close()
    dispose_window(window)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--peers", help="a Python that has playwright")
    peers = parser.parse_args().peers
    with TemporaryDirectory(ignore_cleanup_errors=True) as folder:  # Chromium writes on
        os.environ["PAGELENS_HOME"] = folder
        race(Path(folder), peers)
        growth()
        searches()
        downloads(Path(folder))
        in_the_window()


if __name__ == "__main__":
    main()
