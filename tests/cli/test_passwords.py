"""A password in an address is used, and goes nowhere else."""

import os
import zipfile

import pytest

from core.page.passwords import find_password
from core.page.source import locate
from tests.servers import locked

LOGIN = "ann:hunter2"


def listing(first, more=""):
    rows = "".join(
        f"<li><a href=/item?{n}>Mug number {n}</a> <b>£{n}.50</b>" for n in range(first, first + 6)
    )
    return f"<h1>Mugs</h1><ul>{rows}</ul>{more}"


@pytest.fixture
def attempts():
    return []


@pytest.fixture
def shop(serve, attempts):
    pages = {
        "/": listing(1, "<a rel=next href=/2>Next</a>"),
        "/2": listing(7),
        "/item": "<h2>Clay</h2>",
    }
    return serve({path: locked(LOGIN, page, attempts) for path, page in pages.items()})


@pytest.mark.parametrize(
    ("typed", "url", "secret"),
    [
        ("https://ann:p%40ss@a.test/x@y", "https://a.test/x@y", "p@ss"),
        ("http://ann:p@ss@a.test:81", "http://a.test:81/", "p@ss"),
        ("http://ann:p#s/s@a.test/", "http://a.test/", "p#s/s"),
        ("ann:pass@a.test/x", "https://a.test/x", "pass"),
        ("http://a.test:81/u@b?c=d@e", "http://a.test:81/u@b?c=d@e", None),
        ("http://[::1]/u@b", "http://[::1]/u@b", None),
    ],
)
def test_the_password_leaves_the_address(typed, url, secret):
    assert locate(typed).url == url
    assert getattr(find_password(url), "secret", None) == secret


def test_a_password_goes_to_its_own_host_and_never_with_less_tls():
    locate("http://ann:x@a.test/"), locate("https://bob:y@b.test/")
    assert find_password("https://a.test/").user == "ann"
    assert not any(map(find_password, ["http://a.test:81/", "http://x.a.test/", "http://b.test/"]))


@pytest.mark.parametrize(
    ("words", "sign"),
    [
        ("detect {} {}gone -o out.csv", "Mug number 6"),
        ("snapshot {} -o out.pagelens", "Mug number 6"),
        ("learn {}item --field name=Clay -o out.toml", "template"),
        ("extract item.txt --urls urls.txt --with-source", "Clay"),
        ("extract old.toml", "Clay"),
        ("collect {} --details item.txt --with-source", "Mug number 12"),
        ("crawl {} --delay 0 --recipe item.txt --records out.json", "Clay"),
    ],
)
def test_no_command_shows_or_stores_it(pagelens, shop, attempts, tmp_path, home, words, sign):
    address = shop.replace("//", f"//{LOGIN}@")
    (tmp_path / "item.txt").write_text("h2{material}")
    (tmp_path / "urls.txt").write_text(f"{address}item?1\n{address}item?2\n{address}gone")
    (tmp_path / "old.toml").write_text(f"version = 1\nurl = '{address}item'\ntemplate = 'h2{{a}}'")
    done = pagelens(*words.replace("{}", address).split(), "--verbose")
    written = done.stdout + done.stderr
    for path in filter(os.path.isfile, [*tmp_path.glob("out*"), *home.rglob("*")]):
        data = zipfile.Path(path, "snapshot.json") if zipfile.is_zipfile(path) else path
        written += data.read_bytes().decode(errors="replace")
    assert sign in written and "hunter2" not in written and "HTTP 401" not in written
    assert not attempts


def test_a_resumed_run_uses_it_when_it_is_given_again(pagelens, shop):
    address = shop.replace("//", f"//{LOGIN}@")
    assert pagelens("collect", address, "--max-pages", 1).returncode == 3
    done = pagelens("collect", address, "--resume")
    assert done.returncode == 0 and done.stdout.count("Mug number") == 12


@pytest.mark.parametrize(("login", "most"), [("", 0), ("ann:wrong@", 1)])
def test_a_prompt_that_cannot_be_answered(pagelens, shop, attempts, tmp_path, login, most):
    (tmp_path / "item.txt").write_text("h2{material}")
    pages = [shop.replace("//", f"//{login}") + f"item?{n}" for n in range(6)]
    done = pagelens("extract", "item.txt", *pages, "--tabs", 3)
    assert done.returncode == 1 and done.stderr.count("needs a valid password") == 6
    assert len(attempts) == most


def test_a_locked_picture_costs_no_attempt(pagelens, serve, attempts):
    assert (
        pagelens(
            "text", serve({"/": "<p>Open<img src=a.png>", "/a.png": locked(LOGIN, "", attempts)})
        ).stdout
        == "Open\n"
    )
    assert not attempts


@pytest.mark.parametrize("scheme", ["http", "https"])
@pytest.mark.parametrize(("login", "most"), [("", 0), ("ann:wrong@", 1)])
def test_a_proxys_prompt_that_cannot_be_answered(pagelens, serve, attempts, scheme, login, most):
    proxy = serve(dict.fromkeys(["/", "shop.test:443"], locked(LOGIN, "", attempts, proxy=True)))
    env = os.environ | {f"{scheme}_proxy": proxy.replace("//", f"//{login}")}
    done = pagelens("text", f"{scheme}://shop.test/", env=env)
    assert "proxy needs a valid password" in done.stderr and len(attempts) == most


def test_the_browser_gives_a_proxy_its_password(pagelens, serve):
    proxy = serve({"/": locked(LOGIN, "<p>Through", [], proxy=True)})
    env = os.environ | {"http_proxy": proxy.replace("//", f"//{LOGIN}@")}
    assert pagelens("text", "http://shop.test/", env=env).stdout == "Through\n"
