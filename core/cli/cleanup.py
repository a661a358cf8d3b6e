"""What the commands that run a recipe do about its clean-up."""

import signal
from collections.abc import Collection
from pathlib import Path
from typing import TYPE_CHECKING

import click

from core.cli.terminal import progress_line, say
from core.errors import BadInput
from core.jobs.cleanup import Cleaner
from core.jobs.crawl.options import CrawlOptions
from core.jobs.receipt import Receipt
from core.page.tab import TabOptions

if TYPE_CHECKING:
    from core.recipes.recipe import Recipe

_MOST_TOLD = 10  # failures
files_option = click.option(
    "--files",
    "files_folder",
    type=click.Path(file_okay=False, path_type=Path),
    help="The folder for a recipe's downloads.  [default: NAME-files, beside the output]",
)


def make_cleaner(
    recipe: "Recipe | None",
    folder: Path | None,
    output: Path | None,
    options: TabOptions,
    delay: float | None,
    profile: bool,
    crawl: CrawlOptions | None = None,
) -> Cleaner:
    """Ask before the run, so that it is refused at once if its files have nowhere to go."""
    if not (recipe and recipe.downloads_files):
        if folder:
            raise BadInput("--files is for a recipe with a download step, and there is none.")
        return Cleaner()
    if not (folder := folder or (output and output.with_name(f"{output.stem}-files"))):
        raise BadInput("This recipe downloads files. Give --files FOLDER for them.")
    from core.jobs.downloads.downloader import Downloader
    from core.jobs.downloads.folder import DownloadFolder

    class Attended(Downloader):
        def download(self, links: list[str], pages: Collection[str]) -> dict[str, str]:
            for number in (signal.SIGINT, signal.SIGTERM):
                signal.signal(number, lambda *_: self.stopping.set())
            with progress_line() as show:
                self.report = lambda done, total: show(f"{done:,} of {total:,} files")
                paths = super().download(links, pages)
            signal.signal(signal.SIGINT, signal.default_int_handler)
            signal.signal(signal.SIGTERM, signal.SIG_DFL)
            return paths

    say(f"The recipe's files go into {DownloadFolder(folder).path}")
    return Cleaner(Attended(folder, options, delay, profile, crawl))


def tell_of_cleanup(cleaner: Cleaner) -> bool:
    """For a command that has no receipt. Returns whether all went well."""
    receipt = cleaner.account(Receipt(complete=True), [], [])
    for failure in receipt.failures[:_MOST_TOLD]:
        say(f"{failure.url[:200]}: {failure.error}")
    for line in (*receipt.warnings, *receipt.cleanup_notes):
        say(line)
    return receipt.complete
