"""`facts`, `collect --facts` and `crawl --facts`."""

import json

import pytest

from tests.structures.test_facts import PARAGRAPHS, STORY

NAMES = ["Copper kettle", "Enamel jug", "Iron skillet", "Oak board", "Clay pot"]


def product(number):
    rows = f"<dt>Weight<dd>{number + 1} kg" + "<dt>Lid<dd>Glass" * (number == 2)
    return f"""<!doctype html><title>{NAMES[number]} | Hearth</title><h1>{NAMES[number]}</h1>
    <p class=price>${number + 20}.50</p><button>Add to cart</button><dl>{rows}</dl>"""


@pytest.fixture
def shop(tmp_path):
    (folder := tmp_path / "shop").mkdir()
    items = "".join(
        f"<li><h2><a href=p{n}.html>{name}</a></h2><p>Made in batch {n + 7} of this year</p>"
        for n, name in enumerate(NAMES)
    )
    (folder / "index.html").write_text(f"<!doctype html><h1>Kitchen</h1><ul>{items}</ul>")
    for number in range(len(NAMES)):
        (folder / f"p{number}.html").write_text(product(number))
    return folder


def test_facts_gives_one_typed_record_with_its_origins(pagelens, shop):
    done = pagelens("facts", shop / "p1.html", "--typed")
    found = json.loads(done.stdout)
    (record,) = found["records"]
    assert (done.returncode, found["kind"], found["title"]) == (0, "product", "Enamel jug | Hearth")
    assert (record["name"], record["price_number"], record["weight"]) == (
        "Enamel jug",
        21.5,
        "2 kg",
    )
    assert found["origins"]["weight"] == "labelled"


def test_collect_adds_the_facts_of_each_row_and_fails_an_error_page(pagelens, shop, serve):
    (shop / "p4.html").write_text("<h1>Page not found</h1><p>Code: E17<p>Server: web-3")
    done = pagelens("collect", serve(shop), "--facts", "--delay", 0)
    found = json.loads(done.stdout)
    assert [row["price"] for row in found["records"]] == [f"${n}.50" for n in range(20, 24)] + [
        None
    ]
    assert [row["lid"] for row in found["records"]] == [None, None, "Glass", None, None]
    assert [one["url"].rpartition("/")[2] for one in found["receipt"]["failures"]] == ["p4.html"]
    assert done.returncode == 3


def test_crawl_takes_the_facts_of_the_pages_about_one_thing(pagelens, shop, serve, tmp_path):
    (shop / "p4.html").write_text("<h1>Page not found</h1><p>Code: E17<p>Server: web-3")
    pagelens("crawl", serve(shop), "--facts", "--records", "facts.jsonl", "--delay", 0)
    rows = map(json.loads, (tmp_path / "facts.jsonl").read_text().splitlines())
    assert sorted(row["name"] for row in rows) == NAMES[:4]


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["collect", "--facts", "--details", "d.toml"], "not both"),
        (["crawl", "--facts"], "--facts and --records together"),
    ],
)
def test_wrong_usage_is_refused(pagelens, shop, serve, words, message):
    done = pagelens(*words, serve(shop))
    assert (done.returncode, message in done.stderr) == (2, True)


def test_text_gives_the_main_content_alone(pagelens, tmp_path):
    html = f"<nav><a href=/>Home</a></nav><article><h1>Seals</h1>{STORY}</article><footer>Imprint"
    (tmp_path / "story.html").write_text(html)
    whole = "\n\n".join(["Seals", *PARAGRAPHS]) + "\n"
    assert pagelens("text", "story.html", "--main").stdout == whole
    pagelens("text", "story.html", "--main", "-o", "story.md")
    assert (tmp_path / "story.md").read_text() == f"# {whole}"
    pagelens("text", "story.html", "--main", "--format", "markdown", "--out-dir", "out")
    assert (tmp_path / "out/story.md").read_text() == f"# {whole}"
