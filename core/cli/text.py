"""`pagelens text`."""

from __future__ import annotations

from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

import click

from core.cli.options import output_options, page_options, sources_argument
from core.cli.output import Output
from core.cli.pages import print_pages, tabs_for
from core.export.findings import findings_table
from core.jobs.pages.result import PageResult
from core.jobs.pages.runner import Task
from core.page.tab import TabOptions
from core.text.page_text import PageText
from core.text.pixel_check import capture_with_pixel_check
from core.text.plain import plain_text
from core.text.report import Reporter, text_document
from core.text.runs import find_runs

if TYPE_CHECKING:
    from core.text.strings.tables import StringTable


@click.command()
@sources_argument
@click.option(
    "--format",
    "form",
    type=click.Choice(["plain", "json"]),
    help="json adds the hidden text, with reasons, selectors and boxes.  [default: plain]",
)
@click.option("--labels", is_flag=True, help="Also list alt, title and aria-label texts.")
@click.option(
    "--strings",
    "tables",
    multiple=True,
    type=click.Path(dir_okay=False, path_type=Path),
    help="Match the text to the keys of a .resx, .po or JSON resource file. May be repeated.",
)
@output_options
@page_options
def text(
    sources: tuple[str, ...],
    form: str | None,
    labels: bool,
    tables: tuple[Path, ...],
    output: Path | None,
    out_dir: Path | None,
    options: TabOptions,
    profile: bool,
) -> None:
    """Print the text that a person can see, and explain what is hidden."""
    strings = None
    if tables:
        from core.text.strings.tables import load_strings

        strings = load_strings(tables)
    is_data_file = output and output.suffix.lower() not in ("", ".txt")
    plain = form == "plain" if form else not (is_data_file or tables)
    analysis = (
        partial(_plain, labels=labels) if plain else partial(_full, labels=labels, strings=strings)
    )
    task = Task(analysis, options, tabs_for(sources), capture=capture_with_pixel_check)
    print_pages(sources, task, profile, Output(output, out_dir, plain=plain))


def _plain(page_text: PageText, labels: bool) -> PageResult:
    page = page_text.page
    printed = plain_text(page, find_runs(page_text))
    if labels:
        found = Reporter(page_text).labels()
        printed += "\n" + "".join(f"[{label.kind}] {label.text}\n" for _, label in found)
    return PageResult(document=printed)


def _full(page_text: PageText, labels: bool, strings: StringTable | None) -> PageResult:
    page = page_text.page
    reporter = Reporter(page_text, strings)
    findings = reporter.findings(find_runs(page_text))
    if labels:
        findings += [label for _, label in reporter.labels()]
    columns, rows = findings_table(findings)
    return PageResult(
        document=text_document(page.url, page.title, findings), columns=columns, rows=rows
    )
