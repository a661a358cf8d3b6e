"""Options that several commands share."""

import re
from collections.abc import Callable
from functools import wraps
from pathlib import Path
from typing import Any

import click

from core.page.tab import VIEWPORTS, TabOptions

Command = Callable[..., Any]
sources_argument = click.argument("sources", metavar="SOURCE...", nargs=-1, required=True)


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
    @wraps(command)
    def with_options(
        *args: Any, timeout: float, viewport: tuple[int, int] | None, online: bool, **rest: Any
    ) -> Any:
        options = TabOptions(*viewport or VIEWPORTS["desktop"], timeout, online)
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
        type=click.Path(dir_okay=False, path_type=Path),
        help="Write to this file: .json, .jsonl, .csv or .xlsx.",
    )(command)


def _viewport(_: click.Context, __: click.Parameter, text: str | None) -> tuple[int, int] | None:
    if text is None or text.lower() in VIEWPORTS:
        return VIEWPORTS.get((text or "").lower())
    size = re.fullmatch(r"(\d{3,4})(?:[x×](\d{3,4}))?", text.lower())
    if size is None:
        raise click.BadParameter(f"use {', '.join(VIEWPORTS)} or a size such as 1280x800.")
    return int(size[1]), int(size[2] or VIEWPORTS["desktop"][1])
