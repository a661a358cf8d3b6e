"""Unfinished runs of the first release open and resume."""

import json
import re
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from core.jobs.collect.collection import Collection
from core.jobs.collect.job import CollectJob
from core.jobs.collect.plan import Limits
from core.jobs.store import JobStore
from core.page.tab import TabOptions
from tests.conftest import run_beside_qt
from tests.jobs import sites

FORMATS = Path(__file__).parent.parent / "formats"
DONORS = [donor for page in sites.DONORS for donor in page]
RECIPE = """version = 1
template = '''
tr
  td{name}
  td{gift:price}
'''
columns = [{ name = "gift", type = "price", enabled = true }]
"""


@pytest.fixture
def site(serve):
    return serve(sites.table(sites.DONORS) | {f"/item/{n}": sites.item(n) for n in range(3)})


@pytest.fixture
def leave_behind(home, site):
    """Put a kept store among the jobs, as if it had been made on this test's server."""

    def move(value):
        text = value.decode() if isinstance(value, bytes) else value
        text = text and re.sub(r"http://127\.0\.0\.1:\d+/", site, text)
        return text.encode() if isinstance(value, bytes) else text

    def leave_behind(name):
        (home / "jobs").mkdir()
        path = home / "jobs" / f"{name.split('-')[0]}-537ee655c079ed1c-1798897241172023566.sqlite"
        with closing(sqlite3.connect(shutil.copy(FORMATS / f"{name}.sqlite", path))) as db, db:
            db.create_function("move", 1, move)
            db.execute("UPDATE settings SET value = move(value)")
            db.execute("UPDATE visits SET url = move(url), outcome = move(outcome)")
        return path

    return leave_behind


def pages_asked(site):
    return [path for path in site.requests if "favicon" not in path]


def test_a_store_opens_whole(tmp_path):
    with JobStore(shutil.copy(FORMATS / "collect-1.sqlite", tmp_path / "job")) as store:
        rows = Collection(store)
        assert [row["title"] for row in rows] == sites.titles(10)
        assert rows.receipt.tally == "10 of 15 rows from 2 pages"


def test_a_detected_list_resumes(pagelens, site, leave_behind):
    leave_behind("collect-1-list")
    done = pagelens("collect", site, "--resume")
    assert [tuple(row.values()) for row in json.loads(done.stdout)["records"]] == DONORS
    assert done.returncode == 0
    assert sorted(pages_asked(site))[:3] == ["/?page=2", "/?page=3", "/?page=4"]


def test_a_template_resumes(pagelens, site, leave_behind, tmp_path):
    leave_behind("collect-1-template")
    (tmp_path / "r.toml").write_text(RECIPE)
    done = pagelens("collect", "r.toml", site, "--resume")
    assert [tuple(row.values())[::-1] for row in json.loads(done.stdout)["records"]] == DONORS
    assert (done.returncode, pages_asked(site)[0]) == (0, "/?page=2")


def test_a_list_with_edited_columns_resumes(browser, leave_behind):
    with JobStore(leave_behind("collect-1-edited")) as store:
        job = CollectJob(store, Collection(store).plan, Limits())
        assert run_beside_qt(lambda: job.run(browser, TabOptions())).complete
        rows = [list(row.items()) for row in Collection(store)]
    assert [row[:2] for row in rows] == [[("gift", gift), ("who", name)] for name, gift in DONORS]


def test_a_list_of_urls_resumes(pagelens, site, leave_behind, tmp_path):
    leave_behind("extract-1")
    (tmp_path / "m.tpl").write_text("dd.maker{maker}")
    (tmp_path / "u.txt").write_text("".join(f"{site}item/{n}\n" for n in range(3)))
    done = pagelens("extract", "m.tpl", "--urls", "u.txt", "--resume")
    assert [row["maker"] for row in json.loads(done.stdout)["records"]] == [
        "Works 0",
        "Works 1",
        "Works 2",
    ]
    assert (done.returncode, pages_asked(site)) == (0, ["/item/1"])


def test_another_job_does_not_take_it_up(pagelens, site, leave_behind):
    leave_behind("collect-1-template")
    assert pagelens("collect", site, "--resume").returncode == 0
    assert pages_asked(site)[0] == "/"
