import json
import os

import psutil
import pytest

from tests.jobs import sites
from tests.jobs.interrupting import hold, start
from tests.systems import IS_WINE, KILL

COUNT = 8
EXTRACT = ("extract", "item.txt", "--urls", "urls.txt")


@pytest.fixture
def shop(serve, tmp_path):
    routes, _ = sites.shop(1, COUNT)
    site = serve(routes)
    (tmp_path / "urls.txt").write_text("".join(f"{site}item/{n}\r\n" for n in range(COUNT)))
    (tmp_path / "item.txt").write_text("h1{title}\n")
    return site, routes


def titles_in(printed):
    return [record["title"] for record in json.loads(printed)["records"]]


def test_a_bad_url_fails_alone_and_resume_tries_only_that(pagelens, shop):
    site, routes = shop
    missing = routes.pop("/item/2")
    done = pagelens(*EXTRACT)
    assert done.returncode == 3
    assert f"{site}item/2: The server answered HTTP 404" in done.stderr
    assert len(titles_in(done.stdout)) == COUNT - 1
    routes["/item/2"] = missing
    site.requests.clear()
    done = pagelens(*EXTRACT, "--resume")
    assert (done.returncode, titles_in(done.stdout)) == (0, sites.titles(COUNT))
    assert json.loads(done.stdout)["records"][2]["source_url"] == f"{site}item/2"
    assert [path for path in site.requests if "item" in path] == ["/item/2"]


def test_a_killed_batch_resumes(pagelens, shop, tmp_path):
    site, routes = shop
    asked = hold(routes, "/item/6")
    with start(tmp_path, *EXTRACT, "--tabs", "1") as run:
        assert asked.wait(60)
        run.kill()
    done = pagelens(*EXTRACT, "--resume")
    assert titles_in(done.stdout) == sites.titles(COUNT)
    assert site.requests.count("/item/0") == 1


@pytest.mark.skipif(IS_WINE, reason="there, Dask's own cluster never starts")
def test_a_cluster_survives_the_death_of_a_worker(shop, tmp_path):
    from distributed import LocalCluster

    asked = hold(shop[1], "/item/1")
    loopback = {"host": "127.0.0.1", "dashboard_address": None, "worker_dashboard_address": None}
    loopback["scheduler_kwargs"] = {"dashboard": False, "dashboard_address": "127.0.0.1:0"}
    with (
        LocalCluster(
            n_workers=2, threads_per_worker=1, local_directory=tmp_path, **loopback
        ) as cluster,
        start(tmp_path, *EXTRACT, "--scheduler", cluster.scheduler_address) as run,
    ):
        assert asked.wait(90)
        for nanny in cluster.workers.values():
            for process in [*psutil.Process(nanny.pid).children(), psutil.Process(nanny.pid)]:
                os.kill(process.pid, KILL)
        printed, told = run.communicate()
    assert run.returncode == 0, told
    assert titles_in(printed) == sites.titles(COUNT)


def test_logins_are_never_sent_to_a_cluster(pagelens, shop):
    done = pagelens(*EXTRACT, "--profile", "--scheduler", shop[0])
    assert (done.returncode, "never leave this machine" in done.stderr) == (2, True)
