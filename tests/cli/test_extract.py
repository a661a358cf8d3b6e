import json

import pytest

from core.page.archive import save_snapshot
from core.recipes.file import save_recipe
from core.recipes.recipe import Recipe, Viewport
from core.templates.evidence.model import Expected, TemplateSource

PAGE = """<style>@media (max-width: 500px) { .wide { display: none } }</style>
<li><h3>Mug</h3><b>4.50</b><i class=wide>blue</i><li><h3>Jug</h3><b>9</b>"""


@pytest.fixture
def files(tmp_path, render):
    (tmp_path / "page.html").write_text(PAGE)
    save_snapshot(tmp_path / "page.pagelens", render(PAGE))
    return lambda name, text: (tmp_path / name).write_bytes(text.encode())


def test_a_bare_template_with_roots_options_functions_and_scores(pagelens, files):
    files("t.txt", "\ufeffli\r\n\th3{title}\r\n\tb{price:func:cheap}\r\n")
    files("checks.py", "def cheap(text, element):\n    return float(text) < 5\n")
    options = ["--root", "li", "--min-depth", "0", "--functions", "checks.py", "--scores"]
    done = pagelens("extract", "t.txt", "page.pagelens", *options)
    result = json.loads(done.stdout)
    assert done.returncode == 0
    assert result["records"] == [{"title": "Mug", "price": "4.50"}, {"title": "Jug", "price": None}]
    assert result["scores"][0] == {"score": 10, "max_score": 10}


def test_a_recipe_runs_on_its_own_page_and_viewport_and_names_what_collapsed(
    pagelens, files, tmp_path
):
    recipe = Recipe(
        url=(tmp_path / "page.html").as_uri(),
        viewport=Viewport(400, 800),
        source=TemplateSource(
            "li\n  h3{title}\n  i{colour}", expected=Expected(2, {"title": 1, "colour": 1})
        ),
    )
    save_recipe(recipe, tmp_path / "r.toml")
    done = pagelens("extract", "r.toml")
    assert done.returncode == 3
    assert "found: colour." in done.stderr
    assert [row["title"] for row in json.loads(done.stdout)["records"]] == ["Mug", "Jug"]


@pytest.mark.parametrize(
    ("template", "options", "status", "message"),
    [
        ("li\n  b{a:flaot}", [], 2, 't.txt, line 2, column 7: Unknown type "flaot". Did you mean'),
        ("li{a:func:system}", [], 2, 'needs the function "system"'),
        ("\n", [], 2, "no template lines"),
        ("li{a}", ["--option", "depth=1"], 2, "minDepth"),
        ("li{a}", ["--root", "table"], 3, "selects nothing"),
    ],
)
def test_mistakes_are_explained(pagelens, files, template, options, status, message):
    files("t.txt", template)
    done = pagelens("extract", "t.txt", "page.pagelens", *options)
    assert (done.returncode, "Traceback" in done.stderr) == (status, False)
    assert message in done.stderr
