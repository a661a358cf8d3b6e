"""The command line that repeats a job, for a terminal or for cron."""

import hashlib
import os
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

from msgspec.structs import replace

from core.files import data_folder
from core.jobs.collect.plan import Plan
from core.page.source import stem_of
from core.page.tab import TabOptions
from core.recipes import recipe as recipes
from core.recipes.recipe import Recipe, Viewport


def command_for(plan: Plan, options: TabOptions, folder: Path) -> str:
    """Recipes that it needs are saved in the data folder; its rows go into `folder`."""
    how, viewport = plan.how, Viewport(options.width, options.height)
    if plan.recipe:
        words = [_saved(replace(plan.recipe, url=plan.url, viewport=viewport, collect=how), plan)]
    else:
        words = [plan.url]
        words += ["--paging", how.paging] * (how.paging != "auto")
        words += ["--next", how.next] * bool(how.next)
        words += ["--link", how.link, "--details", _saved(how.details, plan)] if how.details else []
        words += ["--viewport", f"{options.width}x{options.height}"] * (viewport != Viewport())
    words += ["--functions", plan.functions] * bool(plan.functions)
    words += ["--online"] * options.online if plan.url.startswith("file:") else ["--profile"]
    words += ["-o", str(folder / f"{stem_of(plan.url)}.csv")]
    return _line([_program(), "collect", *words])


def _saved(recipe: Recipe, plan: Plan) -> str:
    """Named for its content, so that it never replaces one that an older command uses."""
    digest = hashlib.sha256(recipes.to_toml(recipe).encode()).hexdigest()[:8]
    path = data_folder() / f"{stem_of(plan.url)}-{digest}{recipes.SUFFIX}"
    recipes.save(recipe, path)
    return str(path)


def _program() -> str:
    """In full, since cron has hardly any PATH."""
    return shutil.which("pagelens", path=Path(sys.executable).parent) or "pagelens"


def _line(words: list[str]) -> str:
    r"""Cron ends a line at a bare %. Outside quotes, \% is a % to both cron and the shell.

    >>> print(_line(["open", "a b%20c"]))
    open 'a b'\%20c
    """
    if os.name == "nt":
        return subprocess.list2cmdline(words)
    return " ".join("\\%".join(map(shlex.quote, word.split("%"))) for word in words)
