"""The options that make one table of many lists."""

from collections.abc import Callable
from functools import wraps
from pathlib import Path
from typing import Any

import click

from core.cli.terminal import say
from core.jobs.pages.url_list import load_urls
from core.jobs.pages.value_list import load_terms, tidy_terms
from core.recipes.steps import Inputs

LIST_FILE = click.Path(dir_okay=False, allow_dash=True, path_type=Path)
column_option = click.option(
    "--column", default="", metavar="NAME", help="The column to read, if that file is a table."
)
_OPTIONS = (
    click.option("--search", multiple=True, metavar="TERM", help="Search for this. Repeatable."),
    click.option("--searches", type=LIST_FILE, help="Search for each term of this file."),
    click.option("--urls", type=LIST_FILE, help="Collect the list at each address of this file."),
    column_option,
    click.option("--search-box", metavar="TEXT|CSS", help="The search box, if not found."),
    click.option("--each-option", metavar="TEXT|CSS", help="Choose each option of this drop-down."),
    click.option(
        "--each-link", metavar="TEXT|CSS", help="Open each link of the list with this one."
    ),
)


def input_options(command: Callable[..., None]) -> Callable[..., None]:
    """The command gets them as `inputs`, which has no kind if none was given."""

    @wraps(command)
    def run(*args: Any, **given: Any) -> None:
        names = "search", "searches", "urls", "column", "search_box", "each_option", "each_link"
        inputs = _read_inputs(*(given.pop(name) for name in names))
        command(*args, inputs=inputs, **given)

    for option in reversed(_OPTIONS):
        run = option(run)
    return run


def merge_inputs(given: Inputs, own: Inputs) -> Inputs:
    """Those of the command line take the place of a recipe's own, but keep its control."""
    is_alike = given.kind in ("", own.kind)
    if given.control and not given.kind and own.kind != "terms":
        raise click.UsageError("--search-box needs --search or --searches.")
    if not is_alike:
        return given
    return Inputs(
        own.kind, given.values if given.kind else own.values, given.control or own.control
    )


def _read_inputs(
    terms: tuple[str, ...],
    searches: Path | None,
    urls: Path | None,
    column: str,
    search_box: str | None,
    dropdown: str | None,
    link: str | None,
) -> Inputs:
    if sum(map(bool, (terms or searches or search_box, urls, dropdown, link))) > 1:
        raise click.UsageError("Give only one of: searches, --urls, --each-option, --each-link.")
    if column and not (searches or urls):
        raise click.UsageError("--column needs --searches or --urls.")
    if not all(map(str.strip, terms)):
        raise click.UsageError("A search term is empty.")
    if terms or searches:
        listed = load_terms(searches, column, say) if searches else []
        return Inputs("terms", (*tidy_terms([*terms, *listed], "--search", say),), search_box or "")
    if urls:
        return Inputs("urls", (*load_urls(urls, column, say),))
    return Inputs(
        "options" if dropdown else "links" if link else "", (), dropdown or link or search_box or ""
    )
