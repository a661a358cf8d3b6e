"""What all commands have in common: sources, outputs, exit status and a clean end."""

import csv
import json
import subprocess
import sys
from threading import Event

import psutil
import pytest

from core.errors import PagelensError
from core.files import read_text, replacing
from gui import system
from resources import EXAMPLES
from tests.conftest import MAIN
from tests.systems import ENDINGS, KILL, linux_only

SHOP, APP = EXAMPLES / "shop/index.html", EXAMPLES / "app/index.html"


@pytest.mark.parametrize("words", [["--help"], ["--version"], ["text", "--help"], ["detect", "-h"]])
def test_help_loads_no_qt(words):
    done = subprocess.run([sys.executable, "-X", "importtime", MAIN, *words], capture_output=True)
    assert b"pagelens" in done.stdout
    assert b"PySide6" not in done.stderr


def test_text_from_standard_input_cannot_steer_the_terminal(pagelens):
    done = pagelens("text", "-", input="<p>caf&eacute; &#27;[31m<script>console.error(1)</script>")
    assert (done.stdout, done.stderr, done.returncode) == ("café \ufffd[31m\n", "", 0)


def test_text_as_json_with_labels_and_keys(pagelens):
    result = json.loads(
        pagelens("text", APP, "--labels", "--strings", APP.with_name("strings.resx")).stdout
    )
    visible = {finding["text"]: finding for finding in result["visible"]}
    assert visible["New order"]["keys"] and visible["Export list"]["keys"] == []
    (cut,) = (text for text in visible if text.startswith("Returns") and visible[text]["truncated"])
    assert "supplier" not in cut  # where it is cut depends on the font
    assert {finding["class"] for finding in result["hidden"]} == {
        "interface", "screen reader", "truncated", "covered", "suspicious",
    }  # fmt: skip
    assert {finding["kind"] for finding in result["labels"]} <= {"alt", "title", "aria-label"}


def test_one_bad_source_does_not_stop_the_rest_and_equal_stems_stay_apart(pagelens, tmp_path):
    done = pagelens("text", SHOP, "missing.html", APP, SHOP, "--out-dir", "out")
    assert (done.returncode, done.stderr) == (3, "missing.html: There is no such file.\n")
    names = sorted(path.name for path in (tmp_path / "out").iterdir())
    assert names == ["index-2.txt", "index-3.txt", "index.txt"]
    assert "Stockroom" in (tmp_path / "out/index-2.txt").read_text()


def test_several_sources_in_one_spreadsheet(pagelens, tmp_path):
    assert pagelens("detect", SHOP, SHOP.with_name("page-2.html"), "-o", "all.csv").returncode == 0
    rows = list(csv.DictReader((tmp_path / "all.csv").read_text("utf-8-sig").splitlines()))
    assert (len(rows), rows[0]["title"], rows[0]["source"]) == (16, "Morning Mug", str(SHOP))


@pytest.mark.parametrize("command", [["detect"], ["text", "--format", "json"]])
def test_a_snapshot_gives_the_same_results(pagelens, command):
    pagelens("snapshot", APP, "-o", "app.pagelens")
    assert pagelens(*command, "app.pagelens").stdout == pagelens(*command, APP).stdout != ""


@pytest.mark.parametrize(
    ("words", "status", "message"),
    [
        (["text", "missing.html"], 1, "no such file"),
        (["text", SHOP, "--viewport", "huge"], 2, "1280x800"),
        (["detect", SHOP, "-o", "out.doc"], 2, "Cannot tell the format"),
        (["text", SHOP, "-o", "no/folder.txt"], 1, "no such folder"),
        pytest.param(
            ["text", SHOP, "-o", "/dev/full", "--format", "plain"],
            1,
            "No space left",
            marks=linux_only,
        ),
        (["detcet", SHOP], 2, "detect"),
    ],
)
def test_errors_are_short(pagelens, words, status, message):
    done = pagelens(*words)
    assert done.returncode == status
    assert message in done.stderr and "Traceback" not in done.stderr


def test_a_closed_pipe_is_no_fault():
    with subprocess.Popen(
        [sys.executable, MAIN, "text", SHOP], stdout=subprocess.PIPE, stderr=subprocess.PIPE
    ) as process:
        process.stdout.close()
        assert process.stderr.read() == b""


@pytest.mark.parametrize("how", ENDINGS)
def test_no_process_is_left_behind(serve, how):
    reached, released = Event(), Event()
    site = serve({"/": "ok", "/hang": lambda _: reached.set() or (released.wait() and None)})
    words = [sys.executable, MAIN, "detect", site, site, site, site + "hang"]
    with subprocess.Popen(words, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE) as process:
        assert reached.wait(60)
        family = psutil.Process(process.pid).children(recursive=True)
        process.send_signal(how)
        complaint = process.stderr.read()
    released.set()
    _, alive = psutil.wait_procs(family, timeout=20)
    assert family and [p for p in alive if p.status() != psutil.STATUS_ZOMBIE] == []
    assert complaint == b"Stopped.\n" or how == KILL


@linux_only
def test_a_missing_system_library_is_named(monkeypatch):
    monkeypatch.setitem(system.ENGINE_LIBRARIES, "libabsent.so.9", "libabsent9")
    with pytest.raises(PagelensError, match=r"apt-get install libabsent9$"):
        system.require_libraries(screen=False)


def test_a_failed_write_leaves_the_old_file(tmp_path):
    (path := tmp_path / "kept.json").write_text("old")
    with pytest.raises(PagelensError, match="Cannot write"), replacing(path) as stream:
        stream.write(b"half")
        raise OSError(28, "No space left on device")
    assert (path.read_text(), list(tmp_path.iterdir())) == ("old", [path])


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_text_files_as_people_save_them(tmp_path, encoding):
    (path := tmp_path / "a.txt").write_bytes("é\r\nb\rc".encode(encoding))
    assert read_text(path) == "é\nb\nc"
