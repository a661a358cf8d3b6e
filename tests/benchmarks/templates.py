"""Matching speed, beside js-harvester in the same Chromium.

    npm install --prefix PEER js-harvester@0.3.14
    python -m tests.benchmarks.templates --harvester PEER/node_modules/js-harvester

Both sides start from a loaded page and the template's text, and end with one record's values.
"""

import argparse
import json
import os
import time
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from PySide6.QtCore import QEventLoop
from PySide6.QtTest import QTest

from core.page.tab import TabOptions
from core.templates.apply import apply_template
from core.templates.evidence.model import TemplateSource
from core.text.page_text import PageText
from gui.browser.headless import run_headless
from gui.window.start import dispose_window, new_window
from tests.benchmarks.harness import report, seconds

PEER_LIMIT_MS = 3000  # a run that reaches it is cut short, so its ratio is a lower bound
HEAD = "article\n"
MEDIA = "  div\n    a[link=href]\n      img[picture=src]\n"
CORE = "  h3{name}\n  span{price:float}\n"
FACTS = "  div\n    span{maker}\n%s    p{about}\n    div{code:with:Code}\n"
RATING = "    div\n      span{stars:float}\n"
STOCK = "  div\n    span{stock:with:stock}\n"
TEMPLATES = [
    HEAD + CORE,
    HEAD + MEDIA + CORE,
    HEAD + MEDIA + CORE + FACTS % "",
    HEAD + MEDIA + CORE + FACTS % RATING + STOCK,
]
PEER_RUN = """(() => {
  %s
  const root = document.querySelector("article"), times = [], start = performance.now();
  do {
    const before = performance.now();
    let runs = 0;
    do { harvest(%s, root, {executionTime: %d}); runs++; } while (performance.now() - before < 20);
    times.push((performance.now() - before) / runs);
  } while (performance.now() - start < 500);
  return times.sort((a, b) => a - b)[times.length >> 1] / 1000;
})()"""


def card(number=0, extras=0, drifted=False):
    """About 25 elements, and 8 more for each extra. Drift wraps some and adds an advert."""
    wrap = (lambda html: f"<div>{html}</div>") if drifted else str
    thumbs = "<li><a href=/v><img src=v.png></a></li>" * extras
    specs = "<div><span>Size</span><span>Large</span></div><label><input></label>" * extras
    return f"""<article>
      <div><a href=/p/{number}><img src={number}.png></a><span>New</span><ul>{thumbs}</ul></div>
      <h3>Kettle {number}</h3>{wrap(f"<span>{number}.95</span>")}
      <div><span>Hearth</span><div>{wrap("<span>4.5</span>")}{"<i></i>" * 5}<a href=/r>9</a></div>
        {"<div><h3>Offer</h3><span>Today</span></div>" * drifted}
        <p>Boils quickly</p>{specs}<div>Code {number}</div><del>99.00</del></div>
      {wrap("<div><span>In stock</span><button><i></i><b>Buy</b></button></div>")}</article>"""


def our_seconds(template, page_text, roots):
    def run():
        page_text.indexes.clear()  # the page's index is built anew, as the peer's caches are
        return apply_template(TemplateSource(template=template), page_text, roots)

    assert all(run().table.rows()[0].values())
    return median(seconds(run) for _ in range(30))


def measure(tab, folder, peer):
    def show(html):
        (page := folder / "page.html").write_text(f"<!doctype html>{html}")
        tab.open(page.as_uri())
        return PageText(tab.capture().snapshot())

    for extras, drifted in ((0, False), (0, True), (15, False), (15, True)):
        page_text = show(card(1, extras, drifted))
        root = next(node for node in page_text.page.nodes if node.tag == "article")
        size = sum(node.is_element for node in page_text.page.subtree(root))
        for template in TEMPLATES:
            lines, ours = template.count("\n"), our_seconds(template, page_text, [root])
            what = f"{lines} lines, {size} elements{', drifted' * drifted}"
            if not peer:
                report(what, f"{ours * 1000:.2f} ms")
                continue
            script = PEER_RUN % (peer, json.dumps(template), PEER_LIMIT_MS)
            reply = tab.connection.call(
                "Runtime.evaluate", time.monotonic() + 60, expression=script
            )
            theirs = reply["result"]["value"]
            ratio = f"{'over ' * (theirs * 1000 >= PEER_LIMIT_MS)}{theirs / ours:.0f}x"
            what += f": {ours * 1000:.2f} ms against {theirs * 1000:.1f} ms"
            report(what, ratio, "100x" if lines >= 10 else "2x")

    page_text = show("".join(card(number) for number in range(100)))
    for template in TEMPLATES:
        what = f"100 records found and matched, {template.count(chr(10))} lines"
        report(what, f"{our_seconds(template, page_text, None) * 1000:.0f} ms")


def keystrokes(folder):
    """From a key in the real window's editor to the new table, on a page of 100 records."""

    def until(signal, action):
        loop = QEventLoop()
        signal.connect(loop.quit)
        action()
        loop.exec()
        signal.disconnect(loop.quit)

    (page := folder / "list.html").write_text("".join(map(card, range(100))))
    window = new_window(TabOptions())
    panel, session = window.template, window.session
    until(session.page_changed, lambda: window.open(str(page)))
    window.show_panel(panel)

    def type_key():
        before = session.workspace.table
        QTest.keyClick(panel.editor, "x")
        while session.workspace.table is before:
            until(session.changed, lambda: None)

    for template in TEMPLATES:
        panel.editor.replace_text(template)
        panel.editor.go_to(template.count("\n"), template.splitlines()[-1].index("{") + 2)
        times = []
        for _ in range(20):
            while session.worker.is_busy:
                until(session.worker.busy_changed, lambda: None)
            times.append(seconds(type_key))
        assert len(session.workspace.table.records) == 100
        what = f"Keystroke to table, 100 records, {template.count(chr(10))} lines"
        report(what, f"{median(times) * 1000:.0f} ms", "100 ms")
    window.close()
    dispose_window(window)


def main():
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("--harvester", type=Path, help="the folder of the npm package")
    package = parser.parse_args().harvester
    peer = (package / "src" / "harvester.js").read_text("utf-8") if package else ""

    def job(browser):
        with TemporaryDirectory() as folder, browser.tab(TabOptions()) as tab:
            measure(tab, Path(folder), peer)

    with TemporaryDirectory(ignore_cleanup_errors=True) as home:
        os.environ["PAGELENS_HOME"] = home
        run_headless(job)
        keystrokes(Path(home))


if __name__ == "__main__":
    main()
