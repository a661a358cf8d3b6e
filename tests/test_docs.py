"""The examples in the manual and in docstrings work."""

import doctest
import re
import shlex
import shutil
from importlib import import_module
from pathlib import Path

import pytest

from core.templates.syntax.parser import parse
from resources import EXAMPLES

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
SOURCES = [path for top in ("core", "gui") for path in sorted((ROOT / top).rglob("*.py"))]


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", page.read_text("utf-8"), re.M | re.S)


def having(language):
    return pytest.mark.parametrize(
        "page", [page for page in PAGES if blocks(page, language)], ids=lambda page: page.name
    )


@having("console")
def test_commands(page, pagelens, serve, tmp_path):
    shutil.copytree(EXAMPLES, tmp_path, dirs_exist_ok=True)
    site = serve(tmp_path)
    script = "".join(blocks(page, "console")).replace("\\\n", "")
    for line in re.findall(r"^\$ (?:uv run )?pagelens (.*)", script, re.M):
        done = pagelens(*shlex.split(line.replace("https://example.com/", site), comments=True))
        assert done.returncode == 0, f"{line}\n{done.stderr}"


@having("template")
def test_templates(page):
    assert all(parse(block).lines for block in blocks(page, "template"))


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links(page):
    targets = re.findall(r"\]\((?!http)([^)#]+)", page.read_text("utf-8"))
    assert [target for target in targets if not (page.parent / target).exists()] == []


@pytest.mark.parametrize(
    "source",
    [path for path in SOURCES if re.search(r"^\s*>>> ", path.read_text("utf-8"), re.M)],
    ids=lambda path: str(path.relative_to(ROOT)),
)
def test_docstrings(source):
    name = ".".join(source.relative_to(ROOT).with_suffix("").parts).removesuffix(".__init__")
    failed, tried = doctest.testmod(import_module(name))
    assert tried and not failed
