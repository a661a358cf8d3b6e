"""`pagelens text`."""

from __future__ import annotations

import sys
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

import click

from core.cli.findings import findings_options, strings_option
from core.cli.options import output_options, page_options, sources_argument
from core.cli.output import Output
from core.cli.pages import print_pages, tabs_for
from core.export.findings import findings_table
from core.export.report.kinds import Kind
from core.jobs.pages.result import PageResult
from core.jobs.pages.runner import Task
from core.page.tab import TabOptions
from core.text.page_text import PageText
from core.text.pixel_check import read_with_pixel_check
from core.text.plain import plain_text
from core.text.report import Reporter, text_document
from core.text.runs import TextRun, find_runs

if TYPE_CHECKING:
    from core.localisation.check import Check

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
@strings_option
@findings_options
@output_options
@page_options
def text(
    sources: tuple[str, ...],
    form: str | None,
    main: bool,
    labels: bool,
    tables: tuple[Path, ...],
    findings: Path | None,
    fail_on: frozenset[Kind],
    output: Path | None,
    out_dir: Path | None,
    options: TabOptions,
    profile: bool,
) -> None:
    """Print the text that a person can see, and explain what is hidden."""
    suffix = output.suffix.lower() if output else ""
    usual = "json" if tables or suffix not in ("", ".txt") else "plain"
    named, form = form, form or ("markdown" if suffix == ".md" else usual)
    if form == "markdown" and (labels or tables):
        raise click.UsageError("Markdown cannot hold --labels or --strings.")
    check = None
    if tables or findings or fail_on:
        from core.localisation.check import Check

        check = Check(tables, options.settings.language)
    analysis = {
        "plain": partial(_plain, main=main, labels=labels),
        "markdown": partial(_markdown, main=main),
        "json": partial(_full, main=main, labels=labels, check=check if tables else None),
    }[form]
    task = Task(analysis, options, tabs_for(sources), capture=read_with_pixel_check)
    writer = Output(output, out_dir, text_suffix=_SUFFIXES[form])
    if check and (findings or fail_on):
        from core.cli.localisation import ReportRun

        run = ReportRun(check, findings, fail_on, writer if output or out_dir or named else None)
        sys.exit(run.read(sources, task, profile, partial(_find_runs, main=main)))
    print_pages(sources, task, profile, writer)


def _plain(page_text: PageText, main: bool, labels: bool) -> PageResult:
    page = page_text.page
    printed = plain_text(page, runs := _find_runs(page_text, main))
    if labels:
        found = Reporter(page_text).labels()
        printed += "\n" + "".join(f"[{label.kind}] {label.text}\n" for _, label in found)
    return PageResult(document=printed, warning=_NO_CONTENT * (main and not runs))


def _full(page_text: PageText, main: bool, labels: bool, check: Check | None) -> PageResult:
    page, reporter = page_text.page, Reporter(page_text)
    items = reporter.findings(runs := _find_runs(page_text, main))
    if labels:
        items += [label for _, label in reporter.labels()]
    about = {}
    if check:
        from core.localisation.survey import survey_screen

        judge = check.judge_for(screen := survey_screen(page_text, runs))
        items, about["language"] = judge.mark_items(items, screen), judge.table.language
    columns, rows = findings_table(items)
    return PageResult(
        document=text_document(page.url, page.title, items, **about),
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
