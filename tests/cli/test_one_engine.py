"""Every way of reading many pages treats a page in the same way."""

import json
import os
import socket
import subprocess
import sys
import time
from select import select

import pytest

from tests.conftest import MAIN
from tests.jobs import sites

CHECKS = """
def is_maker(text, element):
    if text == "Works 2":
        raise ValueError("not this one")
    return text.startswith("Works")
"""


@pytest.fixture
def shop(serve, tmp_path):
    routes, _ = sites.shop(1, 5)
    site = serve(routes)
    (tmp_path / "urls.txt").write_text("".join(f"{site}item/{n}\n" for n in range(5)))
    (tmp_path / "maker.tpl").write_text("dd.maker{maker} strict")
    return site, routes


@pytest.fixture(params=["sources", "urls", "details"])
def read_items(request, pagelens, shop, tmp_path):
    """Read the five item pages in one of the ways. Gives the makers, and the process."""
    site = shop[0]
    words = {
        "sources": ["extract", "maker.tpl", *(f"{site}item/{n}" for n in range(5))],
        "urls": ["extract", "maker.tpl", "--urls", "urls.txt"],
        "details": ["collect", site, "--details", "maker.tpl"],
    }[request.param]

    def read_items(*options):
        done = pagelens(*words, *options, "-o", "rows.jsonl")
        rows = map(json.loads, (tmp_path / "rows.jsonl").read_text("utf-8").splitlines())
        return [row["maker"] for row in rows if row["maker"]], done

    read_items.is_long_run = request.param != "sources"
    return read_items


def makers(*numbers):
    return [f"Works {number}" for number in numbers]


def test_a_page_without_the_fields_makes_the_result_suspect(read_items, shop):
    shop[1]["/item/3"] = sites.page("<h1>Gift card</h1><p>Any amount, sent by post.</p>")
    found, done = read_items()
    assert (found, done.returncode) == (makers(0, 1, 2, 4), 3)
    assert "item/3: No records. Not found: maker." in done.stderr
    assert "--resume" not in done.stderr


def test_a_function_serves_every_page_and_fails_on_one_alone(read_items, tmp_path):
    (tmp_path / "maker.tpl").write_text("dd{maker:func:is_maker}")
    (tmp_path / "checks.py").write_text(CHECKS)
    found, done = read_items("--functions", "checks.py")
    assert (found, done.returncode) == (makers(0, 1, 3, 4), 3)
    assert "item/2: The function is_maker failed" in done.stderr


def test_a_long_run_waits_as_long_as_the_server_asks(read_items, shop):
    item, asked = shop[1]["/item/4"], []

    def busy_at_first(request):
        asked.append(time.monotonic())
        return item if asked[1:] else (503, {"Retry-After": 1}, "Busy")

    shop[1]["/item/4"] = busy_at_first
    found, done = read_items()
    if read_items.is_long_run:
        assert (found, done.returncode, asked[1] - asked[0] >= 1) == (makers(*range(5)), 0, True)
    else:
        assert (found, done.returncode) == (makers(*range(4)), 3)


@pytest.mark.parametrize(("status", "advised"), [(500, True), (404, False)])
def test_resume_is_advised_only_where_it_can_help(pagelens, shop, status, advised):
    shop[1]["/item/1"] = (status, {}, "No")
    done = pagelens("extract", "maker.tpl", "--urls", "urls.txt")
    (failure,) = json.loads(done.stdout)["receipt"]["failures"]
    assert (failure["kind"], failure["status"], "--resume" in done.stderr) == (
        "http",
        status,
        advised,
    )


def test_only_a_list_of_urls_changes_the_shape_of_the_output(pagelens, shop):
    words = "extract", "maker.tpl", f"{shop[0]}item/1", "--scores"
    usual = json.loads(pagelens(*words).stdout)
    assert list(usual) == ["url", "records", "scores"]
    for options in (["--tabs", "2", "--delay", "0"], ["--resume"]):
        assert json.loads(pagelens(*words, *options).stdout) == usual


@pytest.mark.parametrize(
    "words",
    [
        ["learn", "saved.html", "--field", "title=Teapot no. 0"],
        ["collect", "saved.html"],
        ["extract", "maker.tpl", "--urls", "saved.txt"],
    ],
    ids=lambda words: words[0],
)
def test_saved_pages_reach_no_host_in_any_command(pagelens, shop, tmp_path, words):
    with socket.create_server(("127.0.0.1", 0)) as listener:
        hint = f"""<script>setTimeout(() => {{}}, 300); document.head.append(Object.assign(
          document.createElement("link"), {{rel: "pre" + "connect", href: "http://127.0.0.1:{listener.getsockname()[1]}"}}))</script>"""
        body = sites.listing(map(sites.row, range(5)), f"<dd class=maker>Works</dd>{hint}")
        (tmp_path / "saved.html").write_text(body, "utf-8")
        (tmp_path / "saved.txt").write_text("saved.html")
        flags = {"QTWEBENGINE_CHROMIUM_FLAGS": ""}
        assert pagelens(*words, env=os.environ | flags).returncode == 0
        assert not select([listener], [], [], 0)[0]


def test_an_empty_result_leaves_an_earlier_file(pagelens, tmp_path):
    (tmp_path / "notice.html").write_text(sites.page("<p>Closed for stocktaking.</p>"))
    for name in ("rows.csv", "rows.json"):
        (tmp_path / name).write_text("earlier rows")
        assert pagelens("detect", "notice.html", "-o", name).returncode == 1
        assert (tmp_path / name).read_text() == "earlier rows"


def test_a_reader_that_leaves_early_causes_no_traceback(serve):
    site = serve(sites.shop(2, 400, items=False)[0])
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    with subprocess.Popen([sys.executable, MAIN, "collect", site, "--with-source"], **pipes) as job:
        assert job.stdout.read(1) == b"{"
        job.stdout.close()
        assert (job.stderr.read(), job.wait()) == (b"", 1)


def test_the_log_has_the_decisions_and_no_secrets(pagelens, shop, home):
    site, routes = shop
    faults = [(503, {}, "Busy")]
    routes["/list"] = lambda request: faults.pop() if faults else routes["/"](request)
    done = pagelens("collect", f"{site}list?page=1&api_token=s3cret", "--verbose")
    log = (home / "pagelens.log").read_text("utf-8")
    assert f"{site}list?page=1&api_token=*** failed, retrying" in log
    assert "retrying" in done.stderr
    assert "s3cret" not in log + done.stderr


def test_pages_in_several_languages_leave_an_ambiguous_number_untyped(pagelens, tmp_path):
    (tmp_path / "price.tpl").write_text("p{price:price}")
    for language in ("de", "en"):
        (tmp_path / f"{language}.html").write_text(
            sites.page("<p>1.299 €</p>", f"lang={language}"), "utf-8"
        )
    pagelens("extract", "price.tpl", "de.html", "en.html", "--typed", "-o", "rows.jsonl")
    rows = map(json.loads, (tmp_path / "rows.jsonl").read_text("utf-8").splitlines())
    assert [(row["price"], row.get("price_number")) for row in rows] == [("1.299 €", None)] * 2
