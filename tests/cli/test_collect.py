import json

import openpyxl
import psutil
import pytest

from core.jobs.store import stored_runs
from resources import EXAMPLES
from tests.jobs import sites
from tests.jobs.interrupting import hold, start
from tests.systems import ENDINGS, KILL


def titles_in(printed):
    return [record["title"] for record in json.loads(printed)["records"]]


def test_a_saved_shop_with_its_detail_pages_into_excel(pagelens, tmp_path):
    (tmp_path / "facts.txt").write_text('dd{sku} label "SKU"')
    done = pagelens(
        "collect", EXAMPLES / "shop/index.html", "--details", "facts.txt", "-o", "a b.xlsx"
    )
    assert (done.returncode, done.stdout) == (0, ""), done.stderr
    names, *rows = openpyxl.load_workbook(tmp_path / "a b.xlsx").active.values
    first = dict(zip(names, rows[0], strict=True))
    assert (len(rows), first["price_number"], first["sku"]) == (24, 14, "EX-MUG-101")
    assert stored_runs("collect") == []


def kill_renderers(run):
    for process in psutil.Process(run.pid).children(recursive=True):
        if "--type=renderer" in " ".join(process.cmdline()):
            process.kill()


@pytest.mark.parametrize("how", ENDINGS)
def test_a_run_that_is_cut_off_resumes_with_no_row_lost_or_doubled(pagelens, serve, tmp_path, how):
    routes, titles = sites.shop(6)
    site, asked = serve(routes), hold(routes, "/?page=5")  # it is asked for while page 4 is read
    with start(tmp_path, "collect", site) as run:
        assert asked.wait(60)
        run.send_signal(how)
        printed, told = run.communicate()
    assert "Traceback" not in told
    assert how == KILL or (run.returncode == 3 and titles_in(printed) in (titles[:15], titles[:20]))
    done = pagelens("collect", site, "--resume")
    assert (done.returncode, titles_in(done.stdout)) == (0, titles)
    assert "30 of 30 rows from 6 pages" in done.stderr
    assert site.requests.count("/?page=2") == 1


@pytest.mark.parametrize("path", ["/?page=3", "/?page=6"])
def test_a_crashed_renderer_costs_nothing(serve, tmp_path, path):
    routes, titles = sites.shop(6)

    def crash(request):
        del routes[path]
        kill_renderers(run)
        return routes["/"](request)

    routes[path] = crash
    with start(tmp_path, "collect", serve(routes)) as run:
        printed, told = run.communicate()
    assert path not in routes
    assert (run.returncode, titles_in(printed)) == (0, titles), told


def test_a_run_that_gets_nothing_leaves_the_last_file_alone(pagelens, serve, tmp_path):
    (tmp_path / "out.csv").write_text("yesterday")
    done = pagelens("collect", serve({"/": sites.LOGIN}), "-o", "out.csv")
    assert (done.returncode, (tmp_path / "out.csv").read_text()) == (1, "yesterday")
    assert "asks for a login" in done.stderr and "--profile" in done.stderr


def test_a_bad_output_name_is_refused_before_any_request(pagelens, serve):
    site = serve({})
    assert (pagelens("collect", site, "-o", "out.xls").returncode, site.requests) == (2, [])
