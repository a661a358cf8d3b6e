"""Crawling: completeness against wget, speed against Scrapy, memory with a long queue.

python -m tests.benchmarks.crawl --scrapy PYTHON_WITH_SCRAPY [--site FOLDER]...

It needs nginx and wget. The sites default to Debian's python3.11-doc and postgresql-doc-15.
"""

import json
import os
import re
import socket
import subprocess
import time
from contextlib import contextmanager, suppress
from itertools import pairwise
from pathlib import Path
from tempfile import TemporaryDirectory

import click
import psutil

from tests.benchmarks.harness import PAGELENS, process, report, side_by_side

DOCS = ("/usr/share/doc/python3.11/html", "/usr/share/doc/postgresql-doc-15/html")
SPIDERS = Path(__file__).with_name("crawl_spiders.py")
FLAT_OUT = ("--concurrency", "16", "--delay", "0")
QUEUED = 100_000
NGINX = """daemon off; master_process off; pid nginx.pid; events {{}}
http {{
    types {{ text/html html; text/css css; }}
    default_type application/octet-stream; access_log off; sendfile on;
    client_body_temp_path t; proxy_temp_path t; fastcgi_temp_path t;
    uwsgi_temp_path t; scgi_temp_path t;
    server {{
        listen 127.0.0.1:{port}; root site;
        location /wide/item/ {{ default_type text/html; return 200 "<title>Item</title>"; }}
    }}
}}"""


@contextmanager
def served(sites):
    """nginx on loopback: the sites under /0/, /1/, …, and under /wide/ a generated large one."""
    with TemporaryDirectory() as scratch:
        root = Path(scratch, "site")
        (root / "wide").mkdir(parents=True)
        for number, site in enumerate(sites):
            (root / str(number)).symlink_to(Path(site).absolute())
        _write_page(root / "index.html", (f"{n}/index.html" for n in range(len(sites))))
        _write_page(root / "wide/index.html", (f"list-{n}.html" for n in range(110)))
        for n in range(110):
            items = (f"item/shelf-{n}/a-product-with-a-usual-name-{i}" for i in range(1000))
            _write_page(root / f"wide/list-{n}.html", items)
        with socket.create_server(("127.0.0.1", 0)) as probe:
            port = probe.getsockname()[1]
        Path(scratch, "nginx.conf").write_text(NGINX.format(port=port))
        os.environ["PAGELENS_HOME"] = scratch
        nginx = subprocess.Popen(["nginx", "-p", scratch, "-c", "nginx.conf", "-e", os.devnull])
        try:
            while nginx.poll() is None and not Path(scratch, "nginx.pid").exists():
                time.sleep(0.02)
            yield f"http://127.0.0.1:{port}/"
        finally:
            nginx.terminate()
            nginx.wait()


def _write_page(path, addresses):
    path.write_text("".join(f'<a href="{a}">{a[-20:]}</a>\n' for a in addresses))


def completeness(url):
    lines = process(*PAGELENS, "crawl", url, *FLAT_OUT)().stdout.splitlines()
    ours = {row["url"] for row in map(json.loads, lines) if row["result"] == "ok"}
    with TemporaryDirectory() as scratch:
        words = ["wget", "--no-proxy", "-r", "-l", "inf", "-nv", "-P", scratch, url]
        log = subprocess.run(words, capture_output=True, text=True).stderr
    theirs = set(re.findall(r"URL: ?(\S+) \[", log))
    report("URLs that wget downloads", f"{len(theirs):,}")
    report("  of those, missed", str(len(theirs - ours)), "0")
    for missed in sorted(theirs - ours)[:10]:
        print(f"    {missed}")


def speed(url, scrapy, rounds):
    actions = {"Pagelens": process(*PAGELENS, "crawl", url, *FLAT_OUT)}
    for kind in ("tuned", "stock") if scrapy else ():
        actions[kind] = process(scrapy, "-P", SPIDERS, kind, url)
    times = side_by_side(actions, rounds)
    report("Pagelens, whole process", f"{times['Pagelens']:.2f} s")
    for kind, target in (("tuned", "2x"), ("stock", "8x")) if scrapy else ():
        ratio = times[kind] / times["Pagelens"]
        report(f"Scrapy, {kind}", f"{times[kind]:.2f} s, {ratio:.1f}x", target)


def memory(url):
    """The peak of a whole crawl, whose queue passes 100,000 URLs, and of writing its results."""
    words = [*PAGELENS, "crawl", f"{url}wide/", *FLAT_OUT]
    start, peak = time.perf_counter(), 0
    with psutil.Popen(words, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as crawl:
        while crawl.poll() is None:
            with suppress(psutil.NoSuchProcess):
                peak = max(peak, crawl.memory_info().rss)
            time.sleep(0.05)
    assert crawl.returncode == 0
    report(f"Peak memory, over {QUEUED:,} URLs queued", f"{peak / 1e6:.0f} MB", "under 200 MB")
    report("  time to fetch them all", f"{time.perf_counter() - start:.1f} s")


def fluidity(url):
    """The longest wait of the interface thread during that crawl, as the user changes views."""
    from gui.browser.engine import start_application

    app = start_application(screen=False)
    from PySide6.QtCore import QTimer

    from core.page.tab import TabOptions
    from gui.window.start import dispose_window, new_window

    window = new_window(TabOptions())
    panel, beats = window.site, []

    def begin():
        panel.address.setText(f"{url}wide/")
        panel.form.concurrency.setValue(16)
        panel.form.delay.setValue(0)
        panel.start.trigger()
        heart.start()

    def beat():
        beats.append(time.perf_counter())
        panel.results.tabs.setCurrentIndex(int((beats[-1] - beats[0]) / 2) % 3)
        if panel.summary and panel.start.isEnabled():
            app.exit()

    heart = QTimer(interval=5, timeout=beat)
    window.open(url)
    window.show_panel(panel)
    QTimer.singleShot(2000, begin)
    app.exec()
    heart.stop()
    gap = max(later - earlier for earlier, later in pairwise(beats))
    report("Longest stall of the window during that crawl", f"{gap * 1000:.0f} ms", "under 100 ms")
    window.close()
    dispose_window(window)


@click.command()
@click.option("--scrapy", type=click.Path(exists=True), help="A Python that has Scrapy.")
@click.option("--site", "sites", multiple=True, default=DOCS, type=click.Path(exists=True))
@click.option("--rounds", default=3)
def main(scrapy, sites, rounds):
    with served(sites) as url:
        completeness(url)
        speed(url, scrapy, rounds)
        memory(url)
        fluidity(url)


if __name__ == "__main__":
    main()
