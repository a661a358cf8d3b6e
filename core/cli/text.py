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
from core.text.runs import TextRun, find_runs

if TYPE_CHECKING:
    from core.text.strings.tables import StringTable

_NO_CONTENT = "The page has no main content."
_SUFFIXES = {"plain": ".txt", "markdown": ".md", "json": ""}


@click.command()
@sources_argument
@click.option(
    "--format",
    "form",
    type=click.Choice(["plain", "markdown", "json"]),
    help="json adds the hidden text, with reasons, selectors and boxes.  [default: plain]",
)
@click.option("--main", is_flag=True, help="Only the heading and the main content.")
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
    main: bool,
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
    suffix = output.suffix.lower() if output else ""
    usual = "json" if tables or suffix not in ("", ".txt") else "plain"
    form = form or ("markdown" if suffix == ".md" else usual)
    if form == "markdown" and (labels or tables):
        raise click.UsageError("Markdown cannot hold --labels or --strings.")
    analysis = {
        "plain": partial(_plain, main=main, labels=labels),
        "markdown": partial(_markdown, main=main),
        "json": partial(_full, main=main, labels=labels, strings=strings),
    }[form]
    task = Task(analysis, options, tabs_for(sources), capture=capture_with_pixel_check)
    print_pages(sources, task, profile, Output(output, out_dir, text_suffix=_SUFFIXES[form]))


def _plain(page_text: PageText, main: bool, labels: bool) -> PageResult:
    page = page_text.page
    printed = plain_text(page, runs := _find_runs(page_text, main))
    if labels:
        found = Reporter(page_text).labels()
        printed += "\n" + "".join(f"[{label.kind}] {label.text}\n" for _, label in found)
    return PageResult(document=printed, warning=_NO_CONTENT * (main and not runs))


def _full(page_text: PageText, main: bool, labels: bool, strings: StringTable | None) -> PageResult:
    page = page_text.page
    reporter = Reporter(page_text, strings)
    findings = reporter.findings(runs := _find_runs(page_text, main))
    if labels:
        findings += [label for _, label in reporter.labels()]
    columns, rows = findings_table(findings)
    return PageResult(
        document=text_document(page.url, page.title, findings),
        columns=columns,
        rows=rows,
        warning=_NO_CONTENT * (main and not runs),
    )


def _markdown(page_text: PageText, main: bool) -> PageResult:
    from core.export.markdown import as_markdown
    from core.structures.facts.content import main_lines
    from core.structures.facts.lines import lines_of

    lines = main_lines(page_text) if main else lines_of(page_text)
    warning = _NO_CONTENT * (main and not lines)
    return PageResult(document=as_markdown(page_text, lines), warning=warning)


def _find_runs(page_text: PageText, main: bool) -> list[TextRun]:
    if not main:
        return find_runs(page_text)
    from core.structures.facts.content import main_runs  # slow to load

    return main_runs(page_text, find_runs(page_text))
