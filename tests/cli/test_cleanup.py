"""What commands say about clean-up, and what they refuse."""

import pytest

from resources import EXAMPLES

SHOP = EXAMPLES / "shop/index.html"


def write_recipe(folder, step):
    (folder / "r.toml").write_text(f"version = 2\ncleanup = [{{{step}}}]\n[list]\n")


def test_files_need_a_place_before_any_page_is_opened(pagelens, serve, tmp_path):
    write_recipe(tmp_path, 'do = "download", field = "image", into = "file"')
    done = pagelens("collect", "r.toml", site := serve({}))
    assert done.returncode == 2 and "--files" in done.stderr and not site.requests


def test_a_condition_that_leaves_nothing_does_not_replace_a_file(pagelens, tmp_path):
    write_recipe(tmp_path, 'do = "keep-rows", field = "title", test = "is", value = "Anvil"')
    (tmp_path / "out.csv").write_text("earlier")
    done = pagelens("collect", "r.toml", SHOP, "-o", "out.csv")
    assert done.returncode == 1 and "24 removed by clean-up" in done.stderr
    assert (tmp_path / "out.csv").read_text() == "earlier"


def test_a_condition_whose_column_is_gone_makes_the_result_suspect(pagelens, tmp_path):
    write_recipe(tmp_path, 'do = "keep-rows", field = "stock", test = "is", value = "yes"')
    done = pagelens("extract", "r.toml", SHOP)
    assert done.returncode == 3 and "there is no column stock" in done.stderr


@pytest.mark.parametrize("command", ["collect", "extract"])
def test_files_are_fetched_in_the_session_of_the_run(pagelens, serve, tmp_path, command):
    def report(request):
        named = {
            "Content-Type": "application/pdf",
            "Content-Disposition": 'inline; filename="Q 1.pdf"',
        }
        return (200, named, "%PDF") if request.headers["Cookie"] == "visit=7" else (403, {}, "")

    page = (
        200,
        {"Set-Cookie": "visit=7; HttpOnly"},
        "<h1>Reports</h1><a href=/get>First quarter</a>",
    )
    site = serve({"/": page, "/get": report})
    step = '{do = "download", field = "url", into = "file"}'
    (tmp_path / "r.toml").write_text(
        f"version = 2\ntemplate = 'a{{name}}[url=href]'\ncleanup = [{step}]"
    )
    done = pagelens(command, "r.toml", site, "-o", "out.csv")
    (file,) = (tmp_path / "out-files").iterdir()
    assert file.name.startswith("Q-1-") and file.read_text() == "%PDF", done.stderr
    assert str(file) in (tmp_path / "out.csv").read_text("utf-8-sig")
