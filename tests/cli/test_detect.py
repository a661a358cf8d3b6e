import csv
import json

import pytest

from resources import EXAMPLES
from tests.structures.pages import CARD, each, site

SHOP, SEARCH = EXAMPLES / "shop/index.html", EXAMPLES / "search/index.html"


@pytest.fixture
def detect(pagelens):
    def detect(*args):
        done = pagelens("detect", *args)
        assert (done.returncode, done.stderr) == (0, "")
        return json.loads(done.stdout)["structures"]

    return detect


def test_the_main_list_comes_first_with_its_outliers(detect):
    best, *others = detect(SEARCH)
    assert best["main"] and not any(other["main"] for other in others)
    assert {"name": "date", "type": "date"} in best["columns"]
    assert [record["date"] for record in best["records"]][:2] == ["12 Mar 2026", None]
    assert [outlier["reason"] for outlier in best["outliers"]] == ["an advert"]


def test_options_add_columns_and_parts(detect):
    record = detect(SHOP, "--all-columns", "--contents", "parts")[0]["records"][0]
    assert record["add_to_basket"] == "Add to basket"
    assert {"type": "text", "value": "£14.00", "classes": ["price"]} in record["parts"]


def test_options_choose_the_list(detect):
    assert detect(SEARCH, "--like", "dt")[0]["records"][0]["title"] == "Sow"
    assert len(detect(SEARCH, "--root", "main", "--keep-outliers")[0]["records"]) == 9
    assert detect(SHOP, "--min-records", 9) == []


def test_a_spreadsheet_holds_the_first_list(pagelens, tmp_path):
    assert pagelens("detect", SHOP, "-o", "shop.csv").returncode == 0
    rows = list(csv.DictReader((tmp_path / "shop.csv").read_text("utf-8-sig").splitlines()))
    assert (len(rows), rows[1]["old_price"], rows[1]["price_number"]) == (8, "£111.00", "89.00")


@pytest.mark.parametrize(
    ("css", "status", "words"), [("#none", 1, "Nothing on the page"), ("p[", 2, "p[")]
)
def test_a_selector_that_fails_is_explained(pagelens, css, status, words):
    done = pagelens("detect", SHOP, "--root", css)
    assert done.returncode == status and words in done.stderr and "Traceback" not in done.stderr


def test_what_the_main_list_may_lack_is_said(pagelens, tmp_path):
    cards = each(CARD.replace("<h3>", "<button class=expander>+</button><h3>"))
    (tmp_path / "p.html").write_text(site(f"{cards}<script></script>"), "utf-8")
    done = pagelens("detect", "p.html")
    assert (done.returncode, "folded content" in done.stderr) == (3, True)
    assert len(json.loads(done.stdout)["structures"][0]["records"]) == 6
