import json
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from core.jobs.crawl.findings import find_issues, find_occurrences
from core.jobs.crawl.frontier import Frontier
from core.jobs.crawl.tables import options_of
from core.jobs.store import JobStore

FORMATS = Path(__file__).parents[1] / "formats"


def test_a_paused_crawl_of_version_1_still_opens(tmp_path):
    with JobStore(Path(shutil.copy(FORMATS / "crawl-1.sqlite", tmp_path))) as store:
        texts = [
            place.text
            for finding in find_issues(store)
            for place in find_occurrences(store, finding)
        ]
        assert texts == ["Prices", "cheap pills"]
        frontier = Frontier(store, options_of(store))
        assert frontier.take().url == "https://a.example/later"


@pytest.mark.parametrize("kind", ["plain", "recipe"])
def test_an_unfinished_crawl_of_version_1_resumes(pagelens, serve, home, tmp_path, kind):
    site = serve({"/later": "<h1>Two</h1><img src=bye>"})
    (home / "jobs").mkdir()
    stored = shutil.copy(FORMATS / f"crawl-1-{kind}.sqlite", home / "jobs/crawl-1-1.sqlite")
    with closing(sqlite3.connect(stored)) as db, db:  # its server had another port
        move = db.execute("SELECT url FROM urls WHERE id = 0").fetchone()[0], site
        db.execute("UPDATE urls SET url = replace(url, ?, ?)", move)
        db.execute("UPDATE settings SET value = replace(value, ?, ?)", move)
    (tmp_path / "name.txt").write_text("h1{name}")
    more = ["--recipe", "name.txt", "--records", "r.json"] if kind == "recipe" else []
    done = pagelens("crawl", site, "--profile", "--resume", *more)
    results = [json.loads(line)["result"] for line in done.stdout.splitlines()]
    assert (done.returncode, results) == (0, ["ok", "ok", "skipped", "skipped"])
    assert not {"/", "/bye", "/x?_wpnonce=1f"} & set(site.requests)
    if more:
        records = json.loads((tmp_path / "r.json").read_text())["records"]
        assert [record["name"] for record in records] == ["One", "Two"]
