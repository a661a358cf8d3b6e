"""`pagelens snapshot`."""

from pathlib import Path

import click

from core.cli.app import Host
from core.cli.options import page_options
from core.cli.pages import needs_network, standard_input_saved
from core.errors import BadInput, PageError
from core.page.archive import SUFFIX, save_snapshot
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
@page_options
@click.pass_obj
def snapshot(host: Host, source: str, output: Path, options: TabOptions, profile: bool) -> None:
    """Save a rendered page. The window and every command give the same results for the file."""
    if output.suffix.lower() != SUFFIX:
        raise BadInput(f"End the name of a snapshot in {SUFFIX}.")

    def job(browser: Browser) -> None:
        with standard_input_saved([source]) as (openable,), browser.tab(options) as tab:
            try:
                tab.open(locate(openable).url)
                page = capture_with_pixel_check(tab)
                picture = tab.picture(page.extent)
            except PageError as error:
                raise PageError(f"{source}: {error}") from error
        save_snapshot(output, page, picture)

    host.launch(job, profile, needs_network([source], options))
