"""What commands say about clean-up, and what they refuse."""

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
