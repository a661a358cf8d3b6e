import json

import pytest

from tests.templates.pages import CARD, anonymous_detail, detail, listing, redesigned_detail, values

FIELDS = [f"--field={name}={value}" for name, value in values(0).items()]


@pytest.fixture(autouse=True)
def pages(tmp_path):
    for name, page in {"mug": detail(0), "new": redesigned_detail(1)}.items():
        (tmp_path / f"{name}.html").write_text(
            f"<!doctype html><meta charset=utf-8>{page}", "utf-8"
        )


def test_learn_extract_and_repair(pagelens, tmp_path):
    done = pagelens("learn", "mug.html", *FIELDS, "--viewport", "900x700", "-o", "shop.toml")
    assert (done.returncode, done.stdout) == (0, "")
    assert 'label "SKU"' in done.stderr

    done = pagelens("extract", "shop.toml", "new.html")
    assert done.returncode == 0
    found = json.loads(done.stdout)
    assert found["records"] == [values(1)]
    assert "price" in found["refound"]

    assert "unchanged" in pagelens("learn", "mug.html", "--repair", "shop.toml").stderr
    done = pagelens("learn", "new.html", "--repair", "shop.toml")
    assert done.returncode == 0
    assert "pdp-price{price}" in done.stdout
    assert "width = 900" in done.stdout


def test_a_value_that_nothing_confirms_is_suspect(pagelens, tmp_path):
    (tmp_path / "vague.html").write_text(f"<meta charset=utf-8>{anonymous_detail(1)}", "utf-8")
    pagelens("learn", "mug.html", *FIELDS, "-o", "shop.toml")
    done = pagelens("extract", "shop.toml", "vague.html")
    found = json.loads(done.stdout)
    assert (done.returncode, found["records"], found["unconfirmed"]) == (3, [values(1)], ["price"])
    assert "unconfirmed: price" in done.stderr

    done = pagelens("learn", "vague.html", "--repair", "shop.toml")
    assert done.returncode == 3
    assert "price: nothing confirms its new place" in done.stderr


def test_a_value_that_is_not_there_leaves_the_old_recipe_alone(pagelens, tmp_path):
    (tmp_path / "shop.toml").write_text("old")
    done = pagelens("learn", "mug.html", "--field", "sku=EX-MUG-110", "-o", "shop.toml")
    assert done.returncode == 1
    assert "The nearest text is “EX-MUG-101”" in done.stderr
    assert (tmp_path / "shop.toml").read_text() == "old"


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ([], "Give either example values"),
        (["--field", "price"], "NAME=VALUE"),
        (["--field", "a=1", "--field", "a=2"], "given twice"),
        (["--field", "a=1", "-o", "shop.csv"], "End the name of a recipe in .toml"),
    ],
)
def test_wrong_usage(pagelens, words, message):
    done = pagelens("learn", "mug.html", *words)
    assert done.returncode == 2
    assert message in done.stderr


def test_columns_keep_their_types_in_the_order_of_the_examples(pagelens, tmp_path):
    (tmp_path / "list.html").write_text(listing(CARD), "utf-8")
    pagelens(
        "learn", "list.html", "--field=price=£14.00", "--field=title=Morning Mug", "-o", "r.toml"
    )
    pagelens("extract", "r.toml", "-o", "rows.csv")
    header = (tmp_path / "rows.csv").read_text("utf-8-sig").splitlines()[0]
    assert header == '"price","price_number","price_currency","title"'
