"""Clean-up that is set up in the window gives one table, and one account, in every command."""

import json
from pathlib import Path

import pytest

from core.table.transforms import switch_column
from tests.jobs import sites

TOWNS = ["Macon, GA 31201", "New York, NY 10001", "St. Paul, MN 55101", "Remote"]
PAGES, SIZE = 2, 6
DETAILS = """version = 2
template = 'p.size{size}'
cleanup = [
    {do = "split", field = "size", at = "x", into = ["width", "height"]},
    {do = "keep-rows", field = "width", test = "is below", value = "10"},
]
"""


def listing(page):
    """The last row has the title of the first."""
    rows = (
        f'<div class=row><img src="/pictures/{n}.png" width=60 height=60>'
        f'<h3><a href="/item/{n}">{sites.title(n % (PAGES * SIZE - 1))}</a></h3>'
        f"<p class=price>1.{299 + n} €</p><p class=town>{TOWNS[n % 4]}</p></div>"
        for n in range((page - 1) * SIZE, page * SIZE)
    )
    more = f'<nav><a href="/?page={page + 1}">Weiter</a></nav>' * (page < PAGES)
    return sites.page(
        f"<p>{PAGES * SIZE} Ergebnisse</p><div>{''.join(rows)}</div>{more}", "lang=de"
    )


@pytest.fixture
def site(serve):
    answers = {"/": sites.by_number(listing)}
    for n in range(PAGES * SIZE):
        answers[f"/item/{n}"] = sites.page(f"<h1>{sites.title(n)}</h1><p class=size>{n} x 5</p>")
        answers[f"/pictures/{n}.png"] = 200, {"Content-Type": "image/png"}, f"picture {n}"
    return serve(answers), answers


def test_every_way_to_run_clean_up_agrees(user, site, pagelens, tmp_path):
    site, answers = site
    (folder := tmp_path / "out-files").mkdir()
    user.open(site)
    town = next(name for name, value in user.rows[0].items() if value == TOWNS[0])
    editor = user.clean_up(town, "Split by Example")
    editor.form.name.setText("state")
    user.qtbot.keyClicks(editor.form.part, "GA")
    user.until(lambda: not editor.form.is_busy)
    user.clean_up("price", "Change Type")
    user.clean_up("price", "Keep Rows").form.value.setText("1300")
    user.clean_up("title", "Drop Duplicates")
    user.edit_column(switch_column, town, False)
    user.window.records.view.go_to(0, 0)
    user.choose("Edit", "Delete Rows")
    user.will_pick_file(folder)
    user.clean_up("image", "Download Files")
    user.collect()
    user.until(lambda: len(user.rows) == 10 and all(row["image_file"] for row in user.rows))
    user.export("Records", tmp_path / "window.json")
    user.save_recipe(tmp_path / "r.toml")
    window = json.loads((tmp_path / "window.json").read_text("utf-8"))
    assert [
        (row["price"], row["state"], Path(row["image_file"]).read_text())
        for row in window["records"]
    ] == [(str(1299 + n), ["GA", "NY", "MN", None][n % 4], f"picture {n}") for n in range(2, 12)]

    def run(*words, to="-o", status=0):
        (output := tmp_path / "out.json").unlink(missing_ok=True)
        done = pagelens(*words, to, output)
        assert done.returncode == status, done.stderr
        assert "cells did not fit, such as “Remote”" in done.stderr
        return json.loads(output.read_text("utf-8"))

    def shared(*documents):
        rows = (row for document in documents for row in document["records"])
        return [{name: row[name] for name in window["records"][0]} for row in rows]

    for path in folder.iterdir():
        path.unlink()
    collected, second = run(*user.copy_command()), f"{site}?page=2"
    (tmp_path / "urls.txt").write_text(f"{site}\n{second}\n")
    listed = run("extract", "r.toml", "--urls", "urls.txt")
    assert shared(collected) == shared(listed) == window["records"]
    for key, value in ("complete", True), ("rows", 12), ("rows_removed", 2), ("cleanup", None):
        assert collected["receipt"][key] == listed["receipt"][key] == window["receipt"][key]
        assert value in (None, window["receipt"][key])
    assert shared(*run("extract", "r.toml", site, second)) == window["records"]
    crawl = "crawl", site, "--exclude", "item", "-o", "urls.json", "--recipe", "r.toml"
    assert shared(run(*crawl, to="--records")) == window["records"]

    (tmp_path / "size.toml").write_text(DETAILS)
    del answers["/pictures/2.png"]
    detailed = run("collect", "r.toml", "--details", "size.toml", "--files", "other", status=3)
    assert [row["width"] for row in detailed["records"]] == list("23456789")
    receipt = detailed["receipt"]
    assert (receipt["rows_removed"], receipt["files"], len(receipt["failures"])) == (4, 7, 1)
