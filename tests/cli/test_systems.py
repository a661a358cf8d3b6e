"""Paths, shells and files as Windows has them."""

import json
import ssl
import subprocess
import sys
from pathlib import Path

import pytest

from core.errors import PagelensError
from core.files import write_bytes
from core.jobs.collect.plan import Plan
from core.jobs.crawl.verdicts import judge_fault
from core.page.settings import BrowserSettings
from core.page.source import locate, path_of, stem_of
from core.recipes.recipe import Recipe
from core.workspace.command import build_command, join_for_powershell
from tests.conftest import MAIN
from tests.systems import split_command, windows_only


def test_a_path_in_quotes(tmp_path):
    (path := tmp_path / "my page.html").write_text("<p>x")
    assert locate(f' "{path}" ').path == path


def test_a_command_for_powershell_expands_nothing():
    words = [r"C:\Ann Lee\pagelens.exe", "collect", "a&b>$c`", "Ann’s", "it's", "-o", "1,2"]
    assert join_for_powershell(words) == (
        r"& 'C:\Ann Lee\pagelens.exe' collect 'a&b>$c`' 'Ann’’s' 'it''s' -o '1,2'"
    )


def test_a_copied_command_has_the_proxy_and_the_user_agent(tmp_path):
    settings = BrowserSettings("de", "http://proxy.test:8", "Me (it's me)")
    line = build_command(Plan(Recipe(url="https://a.test/")), False, tmp_path, settings)
    assert split_command(line)[-6:-2] == ["--proxy", settings.proxy, "--user-agent", "Me (it's me)"]


def test_the_entry_without_a_console_is_the_window_command():
    script = "import sys, main; sys.argv[1:] = ['--help']; main.main_without_console()"
    done = subprocess.run([sys.executable, "-c", script], cwd=MAIN.parent, capture_output=True)
    assert done.stdout.startswith(b"Usage: pagelens window")


def test_a_fault_of_tls_in_mid_stream_is_named():
    error = ssl.SSLError(1, "[SSL] bad record mac")
    assert judge_fault(error, True)[0].reason == "the secure connection broke off"


@windows_only
def test_a_network_fault_is_told_in_the_systems_words():
    error = OSError(22, "The network name is gone.", None, 64)
    assert judge_fault(error, True)[0].reason == "the network name is gone"


@windows_only
def test_a_share_keeps_its_host():
    path = Path(r"\\nas\my share\page.html")
    assert path_of(path.as_uri()) == path


@windows_only
def test_no_result_is_named_like_a_device():
    names = ["https://a.test/CON", "aux.html", "https://nul.test/", "console.html"]
    assert list(map(stem_of, names)) == ["_CON", "_aux", "_nul.test", "console"]


@windows_only
def test_only_sources_are_expanded(pagelens, tmp_path):
    for name in "ab":
        (tmp_path / f"{name}.html").write_text(
            f"<p>{name}<script>document.write(navigator.userAgent)</script>"
        )
    done = pagelens("text", "*.html", "--user-agent", "*.html", "--format", "json")
    texts = [json.loads(line)["visible"][0]["text"] for line in done.stdout.splitlines()]
    assert texts == ["a*.html", "b*.html"]


@windows_only
def test_a_file_that_is_open_elsewhere(tmp_path):
    (path := tmp_path / "list.csv").write_text("old")
    with path.open(), pytest.raises(PagelensError, match="such as Excel"):
        write_bytes(path, b"new")
    assert (path.read_text(), list(tmp_path.iterdir())) == ("old", [path])


@windows_only
def test_a_spreadsheet_that_is_open_is_refused_before_the_run(pagelens, serve, tmp_path):
    import _winapi

    (path := tmp_path / "list.xlsx").write_text("old")
    site, readers_only = serve({}), 1
    held = _winapi.CreateFile(str(path), _winapi.GENERIC_WRITE, readers_only, 0, 3, 0, 0)
    done = pagelens("collect", site, "-o", path)
    _winapi.CloseHandle(held)
    assert (done.returncode, "such as Excel" in done.stderr, site.requests) == (1, True, [])
