import json
from zipfile import ZipFile

import pytest

from tests.jobs import sites


@pytest.fixture
def site(serve):
    return serve(sites.data_shop())


def test_collect_adds_the_unshown_fields_only_when_asked(pagelens, site):
    assert list(json.loads(pagelens("collect", site).stdout)["records"][0]) == [
        "title",
        "url",
        "price",
    ]
    done = pagelens("collect", site, "--page-data")
    rows = json.loads(done.stdout)["records"]
    assert ([row["data.stock"] for row in rows], done.returncode) == (
        [str(n * 7) for n in range(12)],
        0,
    )
    assert "s3cret" not in done.stdout


def test_a_list_that_comes_as_html_gives_its_data_attributes_and_ids(pagelens, serve):
    rows = (sites.row(n).replace("class=row", f"class=row data-sku=K{n}") for n in range(5))
    row = json.loads(pagelens("collect", serve({"/": sites.listing(rows)}), "--page-data").stdout)[
        "records"
    ][3]
    assert (row["data.sku"], row["data.url_id"]) == ("K3", "3")


def test_rows_without_any_data_are_a_doubt(pagelens, serve):
    done = pagelens("collect", serve(sites.table(sites.DONORS[:1])), "--page-data")
    assert (done.returncode, "No page data was found for 4 rows." in done.stderr) == (3, True)


def test_a_snapshot_keeps_the_answers_only_when_asked_and_never_their_secrets(
    pagelens, site, tmp_path
):
    def saved(*options):
        pagelens("snapshot", site, "-o", "shop.pagelens", *options)
        return ZipFile(tmp_path / "shop.pagelens").read("snapshot.json")

    assert b"stock" not in saved()
    assert b"s3cret" not in saved("--page-data")
    (tmp_path / "shop.toml").write_text("version = 2\n[list]\n")
    done = pagelens("extract", "shop.toml", "shop.pagelens", "--page-data")
    assert json.loads(done.stdout)["records"][1]["data.stock"] == "7"
