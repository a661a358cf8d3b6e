"""`pagelens snapshot`."""

import sys
from pathlib import Path

import click
from msgspec.structs import replace

from core.cli.app import Host
from core.cli.options import page_options
from core.cli.pages import needs_network, standard_input_saved
from core.cli.terminal import say
from core.errors import BadInput, PageError
from core.page.archive import SUFFIX, save_snapshot
from core.page.responses import ResponseReader
from core.page.source import locate, take_password
from core.page.tab import Browser, TabOptions
from core.text.pixel_check import capture_with_pixel_check


@click.command()
@click.argument("source", type=take_password)
@click.option(
    "-o",
    "--output",
    required=True,
    type=click.Path(dir_okay=False, path_type=Path),
    help=f"The file to write; its name ends in {SUFFIX}.",
)
@click.option("--page-data", is_flag=True, help="Also keep the JSON that the page fetched.")
@page_options
@click.pass_obj
def snapshot(
    host: Host, source: str, output: Path, page_data: bool, options: TabOptions, profile: bool
) -> None:
    """Save a rendered page. The window and every command give the same results for the file."""
    if output.suffix.lower() != SUFFIX:
        raise BadInput(f"End the name of a snapshot in {SUFFIX}.")

    gaps: list[str] = []

    def job(browser: Browser) -> None:
        with standard_input_saved([source]) as (openable,), browser.tab(options) as tab:
            try:
                tab.open(locate(openable).url)
                page = capture_with_pixel_check(tab)
                page = replace(page, responses=ResponseReader(tab).read() if page_data else ())
                picture = tab.picture(page.extent)
            except PageError as error:
                raise PageError(f"{source}: {error}") from error
        gaps.extend(page.notes.gaps)
        save_snapshot(output, page, picture, page_data)

    host.launch(job, profile, needs_network([source], options))
    if gaps:
        say(f"{source}: {' '.join(gaps)}")
        sys.exit(3)
