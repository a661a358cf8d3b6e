import json
import sqlite3
from contextlib import closing

from core.export.reading import read_table
from tests.jobs import sites
from tests.jobs.changing import Shop


def titles(rows):
    return [row["title"] for row in rows]


def test_a_job_is_saved_run_again_and_deleted(pagelens, serve, tmp_path, home):
    shop = Shop()
    done = pagelens("collect", serve(shop.routes), "--save", "Mug prices", "-o", "shop.sqlite")
    assert done.returncode == 0 and "first run" in done.stderr
    shop.move_on()
    done = pagelens("run", "mug prices", "-o", "shop.sqlite")
    found = json.loads(done.stdout)
    assert (done.returncode, found["key"]) == (0, "url")
    assert (titles(found["added"]), titles(found["removed"])) == (
        [sites.title(20)],
        [sites.title(0)],
    )
    assert [(c["columns"], c["old"]["price"], c["new"]["price"]) for c in found["changed"]] == [
        (["price"], "£10.50", "£1.00")
    ]
    with closing(sqlite3.connect(tmp_path / "shop.sqlite")) as db:
        assert db.execute("SELECT count(*), min(price_number) FROM records").fetchall() == [(13, 1)]

    done = pagelens("run", "Mug prices", "--key", "title", "--changes", "changes.csv")
    assert done.stdout == "" and len(read_table(tmp_path / "changes.csv")) == 0
    (job,) = json.loads(pagelens("jobs").stdout)
    assert (job["name"], job["key"]) == ("Mug prices", ["title"])
    assert [run["changes"] for run in job["runs"]] == [
        "no changes",
        "1 added, 1 removed, 1 changed",
        None,
    ]

    assert pagelens("jobs", "--delete", "Mug prices").returncode == 0
    assert [path for path in home.rglob("*") if path.parent.name in ("jobs", "saved")] == []
    assert pagelens("run", "Mug prices").returncode == 2


def test_a_bad_day_removes_nothing_and_hides_nothing_from_the_next(pagelens, serve, tmp_path):
    shop = Shop()
    pagelens("collect", serve(shop.routes), "--save", "shop")
    shop.move_on()
    shop.broken_page = 2
    done = pagelens("run", "shop")
    found = json.loads(done.stdout)
    assert (done.returncode, found["removed"], len(found["not_reached"])) == (3, [], 7)

    shop.broken_page = 1
    (tmp_path / "changes.json").write_text("kept")
    assert pagelens("run", "shop", "--changes", "changes.json").returncode == 1
    assert (tmp_path / "changes.json").read_text() == "kept"

    shop.broken_page = None
    assert "1 added, 1 removed, 1 changed" in pagelens("run", "shop").stderr


def test_a_mistake_replaces_no_job(pagelens, serve):
    site = serve(Shop(4).routes)
    pagelens("collect", site, "--save", "shop")
    assert pagelens("collect", f"{site}typo", "--save", "shop").returncode == 1
    assert pagelens("collect", site, "--save", " ").returncode == 2
    done = pagelens("run", "shop", "--key", "sku")
    assert done.returncode == 2 and "No column is named sku" in done.stderr
    (job,) = json.loads(pagelens("jobs").stdout)
    assert (job["url"], job["key"]) == (site, [])
