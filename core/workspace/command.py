"""The command line that repeats a job, for a terminal or for cron."""

import hashlib
import os
import re
import shlex
import shutil
import sys
from pathlib import Path

from core.files import data_folder
from core.jobs.collect.plan import Plan
from core.jobs.saved import SavedJob
from core.page.settings import BrowserSettings
from core.page.source import stem_of
from core.recipes.file import SUFFIX, save_recipe, to_toml
from core.recipes.recipe import Recipe

SHELL = "PowerShell" if os.name == "nt" else "sh, bash, zsh or cron"  # what the line is quoted for


def build_command(
    plan: Plan,
    online: bool,
    folder: Path,
    settings: BrowserSettings | None = None,
    files: Path | None = None,
) -> str:
    """Its recipe is saved in the data folder; its rows go into `folder`, downloads into `files`."""
    recipe = plan.recipe
    words = [_store_recipe(recipe), *["--functions", plan.functions] * bool(plan.functions)]
    words += ["--online"] * online if recipe.url.startswith("file:") else ["--profile"]
    words += ["--files", str(files)] if files and recipe.downloads_files else []
    words += [*_describe_settings(settings), "-o", str(folder / f"{stem_of(recipe.url)}.csv")]
    return _join(["collect", *words])


def build_job_command(job: SavedJob, folder: Path, settings: BrowserSettings) -> str:
    """Its rows and its changes go into `folder`."""
    rows, changes = (str(folder / f"{job.stem}{end}.csv") for end in ("", "-changes"))
    return _join(["run", job.name, *_describe_settings(settings), "-o", rows, "--changes", changes])


def _describe_settings(settings: BrowserSettings | None) -> list[str]:
    """The language is in the recipe."""
    given = {"--proxy": settings.proxy, "--user-agent": settings.user_agent} if settings else {}
    return [word for option, value in given.items() if value for word in (option, value)]


def _join(words: list[str]) -> str:
    join = join_for_powershell if os.name == "nt" else join_for_sh
    return join([_find_program(), *words])


def _store_recipe(recipe: Recipe) -> str:
    """Named for its content, so that it never replaces one that an older command uses."""
    digest = hashlib.sha256(to_toml(recipe).encode()).hexdigest()[:8]
    path = data_folder() / f"{stem_of(recipe.url)}-{digest}{SUFFIX}"
    save_recipe(recipe, path)
    return str(path)


def _find_program() -> str:
    """In full, since cron has hardly any PATH."""
    return shutil.which("pagelens", path=Path(sys.executable).parent) or "pagelens"


def join_for_sh(words: list[str]) -> str:
    r"""Cron ends a line at a bare %. Outside quotes, \% is a % to both cron and the shell.

    >>> print(join_for_sh(["open", "a b%20c"]))
    open 'a b'\%20c
    """
    return " ".join("\\%".join(map(shlex.quote, word.split("%"))) for word in words)


def join_for_powershell(words: list[str]) -> str:
    """No quoting suits both it and cmd.exe. Its quotes include the typographic ones.

    >>> print(join_for_powershell(["C:/Ann's/p.exe", "-o", "a&b"]))
    & 'C:/Ann''s/p.exe' -o 'a&b'
    """
    doubled = (re.sub("['‘’‚‛]", r"\g<0>\g<0>", word) for word in words)
    return "& " + " ".join(w if re.fullmatch("[a-z-]+", w) else f"'{w}'" for w in doubled)
