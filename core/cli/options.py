"""Options that several commands share."""

import os
import re
from collections.abc import Callable
from functools import wraps
from glob import glob
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click
from msgspec.structs import replace

from core.page.settings import BrowserSettings, parse_settings
from core.page.source import is_file, take_password
from core.page.tab import VIEWPORTS, TabOptions

if TYPE_CHECKING:
    from core.recipes.recipe import Recipe

Command = Callable[..., Any]
FILE = click.Path(dir_okay=False, path_type=Path)
typed_option = click.option(
    "--typed/--no-typed",
    default=None,
    help="Add numbers, currencies and ISO dates.  [default: in CSV and XLSX]",
)
functions_option = click.option(
    "--functions", type=FILE, help="Run this Python file for the template's func types."
)
page_data_option = click.option(
    "--page-data", is_flag=True, help="Add the fields of the page's JSON that it does not show."
)


def expand_sources(
    _: click.Context, __: click.Parameter, given: tuple[str, ...]
) -> tuple[str, ...]:
    """Windows' shells leave *.html to the program."""
    if os.name != "nt":
        return given
    sources = []
    for text in given:
        is_pattern = "://" not in text and not is_file(text)
        sources += (is_pattern and sorted(glob(text, recursive=True))) or [text]  # noqa: PTH207
    return tuple(sources)


sources_argument = click.argument(
    "sources",
    metavar="SOURCE...",
    nargs=-1,
    required=True,
    type=take_password,
    callback=expand_sources,
)


def settings_options(command: Command) -> Command:
    """Adds what sites are told; the command receives `browser`. The proxy is put to use."""

    @click.option(
        "--language",
        default="",
        metavar="CODE",
        help="Ask sites for this language, such as de.  [default: a recipe's, or the system's]",
    )
    @click.option("--proxy", default="", metavar="ADDRESS", help="Use this proxy, as HOST:PORT.")
    @click.option("--user-agent", default="", metavar="TEXT", help="Give sites this browser name.")
    @wraps(command)
    def with_settings(*args: Any, language: str, proxy: str, user_agent: str, **rest: Any) -> Any:
        settings = parse_settings(language, proxy, user_agent)
        if settings.proxy:
            from core.net.proxies import use_proxy

            use_proxy(settings.proxy)
        return command(*args, browser=settings, **rest)

    return with_settings


def page_options(command: Command) -> Command:
    """Adds how pages are loaded; the command receives `options` and `profile`."""

    @click.option(
        "--timeout",
        type=click.FloatRange(0, 86400, min_open=True),
        default=TabOptions().timeout,
        metavar="SECONDS",
        help="Give up on a page after this long.",
    )
    @click.option(
        "--viewport",
        metavar="SIZE",
        callback=_viewport,
        help=f"{', '.join(VIEWPORTS)} or WIDTHxHEIGHT.  [default: desktop]",
    )
    @click.option("--online", is_flag=True, help="Let saved pages use the network.")
    @click.option("--profile", is_flag=True, help="Use the logins made in the window.")
    @settings_options
    @wraps(command)
    def with_options(
        *args: Any,
        timeout: float,
        viewport: tuple[int, int] | None,
        online: bool,
        browser: BrowserSettings,
        **rest: Any,
    ) -> Any:
        options = TabOptions(*viewport or VIEWPORTS["desktop"], timeout, online, settings=browser)
        return command(*args, options=options, **rest)

    return with_options


def output_options(command: Command) -> Command:
    """Adds where results go; the command receives `output` and `out_dir`."""
    command = click.option(
        "--out-dir",
        type=click.Path(file_okay=False, path_type=Path),
        help="Write one file for each source into this folder.",
    )(command)
    return click.option(
        "-o",
        "--output",
        type=FILE,
        help="Write to this file: .json, .jsonl, .csv, .xlsx or .sqlite.",
    )(command)


def run_options(command: Command) -> Command:
    """Adds what long runs share: `resume`, `delay`, `typed` and `with_source`."""
    options = (
        click.option("--resume", is_flag=True, help="Go on with this job's unfinished run."),
        click.option(
            "--delay",
            type=click.FloatRange(0, 3600),
            metavar="SECONDS",
            help="A fixed time between requests to a host.  [default: 1, then as it allows]",
        ),
        typed_option,
        click.option("--with-source", is_flag=True, help="Add each row's source URL and time."),
    )
    for option in reversed(options):
        command = option(command)
    return command


def for_recipe(options: TabOptions, recipe: "Recipe") -> TabOptions:
    """A recipe's page size and language apply, unless the command names others."""
    if click.get_current_context().params["viewport"] is None:
        options = replace(options, width=recipe.viewport.width, height=recipe.viewport.height)
    return replace(options, settings=options.settings.or_language(recipe.language))


def _viewport(_: click.Context, __: click.Parameter, text: str | None) -> tuple[int, int] | None:
    if text is None or text.lower() in VIEWPORTS:
        return VIEWPORTS.get((text or "").lower())
    size = re.fullmatch(r"(\d{3,4})(?:[x×](\d{3,4}))?", text.lower())
    if size is None:
        raise click.BadParameter(f"use {', '.join(VIEWPORTS)} or a size such as 1280x800.")
    return int(size[1]), int(size[2] or VIEWPORTS["desktop"][1])
