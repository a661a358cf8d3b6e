"""Many lists, one table, from the command line."""

import json

import pytest

from core.recipes.file import load_recipe
from tests.jobs.searchable import ITEMS, expected, shop

RECIPE = """version = 2
url = "{}"
list = {{}}
inputs = {{ kind = "terms", values = ["kettle"] }}
steps = [
  {{ action = "type", varies = true, target = {{ role = "field", label = "Search" }} }},
  {{ action = "enter", target = {{ role = "field", label = "Search" }} }},
]
"""


def pairs(done, column="search"):
    return [(row[column], row["title"]) for row in json.loads(done.stdout)["records"]]


def test_terms_of_the_command_take_the_place_of_the_recipes(pagelens, serve, tmp_path):
    (tmp_path / "find.toml").write_text(RECIPE.format(serve(shop())))
    (tmp_path / "terms.txt").write_text("easel\r\nsofa\r\neasel\r\n", "utf-16")
    done = pagelens("collect", "find.toml", "--search", "zinc", "--searches", "terms.txt")
    assert (done.returncode, pairs(done)) == (0, expected("zinc", "easel"))
    assert "passed over 1 repeat" in done.stderr
    assert len(load_recipe(tmp_path / "find.toml").steps) == 2
    assert "Run it with collect" in pagelens("extract", "find.toml").stderr


def test_collect_follows_the_pagers_that_extract_tells_of(pagelens, serve, tmp_path):
    site = serve(shop())
    (tmp_path / "urls.txt").write_text(f"{site}\n{site}find?q=kettle\n")
    done = pagelens("collect", "--urls", "urls.txt")
    assert (done.returncode, len(pairs(done, "start_url"))) == (0, len(ITEMS) + 6)
    (tmp_path / "names.txt").write_text("li\n  a{title}\n")
    done = pagelens("extract", "names.txt", "--urls", "urls.txt")
    assert done.returncode == 3
    assert f"behind a pager on 1 page, such as {site}." in done.stderr


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["a.test", "--search", "x", "--each-link", "y"], "only one of"),
        (["a.test", "--search", " "], "is empty"),
        (["a.test", "--search-box", "q"], "needs --search"),
        (["--search", "x"], "Give a SOURCE"),
    ],
)
def test_bad_options(pagelens, words, message):
    done = pagelens("collect", *words)
    assert (done.returncode, message in done.stderr) == (2, True)
