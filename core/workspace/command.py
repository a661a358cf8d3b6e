"""The command line that repeats a job, for a terminal or for cron."""

import hashlib
import os
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

from core.files import data_folder
from core.jobs.collect.plan import Plan
from core.page.source import stem_of
from core.recipes.file import SUFFIX, save_recipe, to_toml
from core.recipes.recipe import Recipe


def build_command(plan: Plan, online: bool, folder: Path) -> str:
    """Its recipe is saved in the data folder; its rows go into `folder`."""
    recipe = plan.recipe
    words = [_store_recipe(recipe), *["--functions", plan.functions] * bool(plan.functions)]
    words += ["--online"] * online if recipe.url.startswith("file:") else ["--profile"]
    words += ["-o", str(folder / f"{stem_of(recipe.url)}.csv")]
    return _join_words([_find_program(), "collect", *words])


def _store_recipe(recipe: Recipe) -> str:
    """Named for its content, so that it never replaces one that an older command uses."""
    digest = hashlib.sha256(to_toml(recipe).encode()).hexdigest()[:8]
    path = data_folder() / f"{stem_of(recipe.url)}-{digest}{SUFFIX}"
    save_recipe(recipe, path)
    return str(path)


def _find_program() -> str:
    """In full, since cron has hardly any PATH."""
    return shutil.which("pagelens", path=Path(sys.executable).parent) or "pagelens"


def _join_words(words: list[str]) -> str:
    r"""Cron ends a line at a bare %. Outside quotes, \% is a % to both cron and the shell.

    >>> print(_join_words(["open", "a b%20c"]))
    open 'a b'\%20c
    """
    if os.name == "nt":
        return subprocess.list2cmdline(words)
    return " ".join("\\%".join(map(shlex.quote, word.split("%"))) for word in words)
