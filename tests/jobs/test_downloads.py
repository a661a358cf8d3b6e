"""Downloading the files of a column."""

import time
from itertools import pairwise
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from core.errors import ErrorKind
from core.jobs.downloads import downloader as module
from core.jobs.downloads.downloader import Downloader
from core.jobs.downloads.folder import name_file
from core.net.cookies import Cookie, profile_folder, save_cookies
from core.page.tab import TabOptions

PICTURE = 200, {"Content-Type": "image/png"}, b"\x89PNG picture"


@pytest.fixture
def download(tmp_path, home):
    """Gives the names of the files by link, and the errors by link."""

    def download(page, *links, **options):
        run = Downloader(tmp_path / "files", TabOptions(), **options)
        paths = run.download(list(links), [page])
        assert all(Path(path).parent == tmp_path / "files" for path in paths.values())
        return paths, {failure.url: failure for failure in run.failures}

    return download


def test_namesakes_keep_apart_and_nothing_is_replaced_or_fetched_twice(download, serve, tmp_path):
    site = serve({"/a/mug.png": PICTURE, "/b/mug.png": (200, PICTURE[1], b"other")})
    links = f"{site}a/mug.png", f"{site}b/mug.png"
    (tmp_path / "files").mkdir()
    (own := tmp_path / "files/mug.png").write_text("mine")
    paths, _ = download(site, *links)
    assert [Path(paths[link]).read_bytes() for link in links] == [PICTURE[2], b"other"]
    Path(paths[links[0]]).write_text("retouched")
    assert download(site, *links) == (paths, {}) and len(site.requests) == 2
    assert (own.read_text(), Path(paths[links[0]]).read_text()) == ("mine", "retouched")


@pytest.mark.parametrize(
    ("link", "kind", "suggested", "stem", "ending"),
    [
        ("https://a.test/", "image/jpeg", "", "file", ".jpg"),
        ("https://a.test/Grüße%20aus.JPEG?w=9", "image/jpeg", "", "Grüße-aus", ".jpeg"),
        ("https://a.test/x.jpg", "image/webp", "", "x", ".webp"),
        ("https://a.test/get.php?id=1", "application/pdf", "", "get", ".pdf"),
        ("https://a.test/get", "application/zip", "..\\..\\Q1: plan.docx", "Q1-plan", ".docx"),
        ("https://a.test/con.v2.tar.gz", "application/gzip", "", "con-v2", ".tar.gz"),
        ("https://a.test/a.lnk", "application/octet-stream", "", "a", ".lnk.download"),
    ],
)
def test_names(link, kind, suggested, stem, ending):
    name = name_file(link, kind, suggested)
    assert name.startswith(f"{stem}-") and name[len(stem) + 13 :] == ending


@given(st.text(), st.text())
def test_any_name_is_safe_on_any_system(path, suggested):
    name = name_file(f"https://a.test/{path}", "", suggested)
    assert len(name.encode()) < 100 and name[0] not in ".- " and name[-1] not in ". "
    assert name.isprintable() and not set(name) & set('<>:"/\\|?*')


def test_what_is_not_the_file_is_not_saved(download, serve, tmp_path, monkeypatch):
    def broken_off(request):
        request.send_response(200)
        request.send_header("Content-Length", "500")
        request.end_headers()
        request.wfile.write(b"half")

    monkeypatch.setattr(module, "MAX_FILE_BYTES", 1000)
    answers = {
        "/login.pdf": (302, {"Location": "/login"}, ""),
        "/login": "<h1>Log in</h1>",
        "/huge.zip": (200, {"Content-Type": "application/zip"}, b"0" * 1001),
        "/empty.png": (200, PICTURE[1], b""),
        "/half.png": broken_off,
        "/loop.png": (302, {"Location": "/loop.png"}, ""),
    }
    site = serve(answers)
    links = [site + path[1:] for path in (*answers, "/gone.png")]
    links += ["mailto:a@b.test", "n/a", "data:nonsense", Path(__file__).as_uri()]
    paths, failures = download(site, *links)
    assert not paths and list(failures) == links and not (tmp_path / "files").exists()
    assert failures[f"{site}gone.png"].status == 404 and failures[f"{site}half.png"].may_pass


def test_links_that_give_an_order_stay_shut(download, serve):
    site = serve({"/a.png": (302, {"Location": "/posts/7/delete"}, "")})
    _, failures = download(site, f"{site}a.png", f"{site}cart?action=delete&id=3")
    assert [one.kind for one in failures.values()] == [ErrorKind.UNSAFE] * 2
    assert site.requests == ["/a.png"]


def test_a_busy_server_is_asked_again_at_the_pace_of_the_run(download, serve):
    times = []

    def answer(_):
        times.append(time.monotonic())
        return (503, {}, "") if len(times) == 1 else PICTURE

    site = serve({"/a.png": answer})
    paths, _ = download(site, *(f"{site}a.png?{n}" for n in range(3)), delay=0.3)
    assert len(paths) == 3 and len(times) == 4
    assert sum(two - one for one, two in pairwise(times)) > 0.6


def test_logins_go_only_to_the_site_of_the_page(download, serve):
    def answer(request):
        seen.append(request.headers["Cookie"])
        return PICTURE

    seen, site = [], serve({"/a.png": answer})
    cookies = [Cookie("id", "7", host, "/", False) for host in ("127.0.0.1", "localhost")]
    save_cookies(profile_folder(), cookies)
    download(site, f"{site}a.png?1", login=True)
    download(site, f"{site}a.png?2")
    download(site, f"{site}a.png?3".replace("127.0.0.1", "localhost"), login=True)
    assert seen == ["id=7", None, None]


def test_a_public_page_cannot_point_into_the_private_network(download, serve, monkeypatch):
    monkeypatch.setattr(module, "_may_be_private", lambda origin: False)
    page, inside = serve({}), serve({"/a.png": PICTURE})
    assert download(page, f"{inside}a.png")[0] == {} and not inside.requests


def test_a_saved_page_gives_its_own_files_and_reaches_no_host(download, serve, tmp_path):
    site = serve({"/a.png": PICTURE})
    (tmp_path / "saved").mkdir()
    for name in ("saved/a.pdf", "b.png", "diary.txt"):
        (tmp_path / name).write_text(name)
    links = [(tmp_path / name).as_uri() for name in ("saved/a.pdf", "b.png", "diary.txt")]
    links += ["data:image/png;base64,cG5n", f"{site}a.png"]
    paths, _ = download((tmp_path / "saved/page.html").as_uri(), *links)
    assert [Path(path).read_text() for path in paths.values()] == ["saved/a.pdf", "b.png", "png"]
    assert not site.requests


def test_a_run_ends_at_its_bound_and_accounts_for_the_rest(download, serve, monkeypatch):
    monkeypatch.setattr(module, "MOST_BYTES", 3 * len(PICTURE[2]))
    site = serve({"/a.png": PICTURE})
    paths, failures = download(site, *(f"{site}a.png?{n}" for n in range(20)))
    assert len(paths) <= 3 and len(paths) + len(failures) == 20
    assert all("at most" in one.error and one.may_pass for one in failures.values())
