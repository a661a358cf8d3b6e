"""`pagelens crawl`."""

import signal
from collections.abc import Callable
from itertools import islice
from pathlib import Path
from threading import Event
from typing import Any

import click
import msgspec

from core.cli.app import Host
from core.cli.cleanup import files_option, make_cleaner, tell_of_cleanup
from core.cli.findings import findings_options, judge_findings, strings_option
from core.cli.options import FILE, Command, functions_option, settings_options
from core.cli.output import Output
from core.cli.terminal import emit, progress_line, say
from core.errors import BadInput, PagelensError
from core.export import sitemap
from core.export.report.kinds import Kind
from core.jobs.cleanup import Cleaner
from core.jobs.crawl.findings import Issue, find_issues, find_occurrences
from core.jobs.crawl.options import MAX_CONCURRENCY, CrawlOptions
from core.jobs.crawl.process import run_crawl
from core.jobs.crawl.results import NothingFound, Part, export, url_rows
from core.jobs.crawl.summary import Summary, describe_delay, summarise
from core.jobs.crawl.tables import open_crawl
from core.jobs.store import JobStore
from core.net.urls import start_url
from core.page.tab import TabOptions

_DURATION = click.FloatRange(0, 86400, min_open=True)
_LONG = click.FloatRange(0, 10**8, min_open=True)
_FINDINGS_TOLD = 10
_LINES_AT_ONCE = 200


def _number_option(name: str, kind: Any, unit: str, help: str) -> Callable[[Command], Command]:
    default = getattr(CrawlOptions(""), name)
    return click.option(
        f"--{name.replace('_', '-')}", type=kind, default=default, metavar=unit, help=help
    )


@click.command()
@click.argument("url")
@click.option("--subdomains", is_flag=True, help="Also crawl the host's subdomains.")
@click.option("--prefix", default="", metavar="PATH", help="Only pages whose path starts so.")
@click.option("--include", multiple=True, metavar="REGEX", help="Only pages whose URL matches.")
@click.option("--exclude", multiple=True, metavar="REGEX", help="No URL that matches.")
@click.option("--allow", multiple=True, metavar="REGEX", help="These URLs are not actions.")
@click.option("--depth", type=click.IntRange(0), metavar="N", help="Follow at most N links deep.")
@_number_option("limit", click.IntRange(1), "N", "Fetch N URLs at most.")
@_number_option("time_limit", _LONG, "SECONDS", "Stop after this long; --resume goes on.")
@click.option("--sample/--no-sample", default=True, help="Leave out variants that add nothing.")
@click.option("--nofollow", is_flag=True, help="Leave out the links that are marked nofollow.")
@click.option("--check-foreign", is_flag=True, help="Also check the links to other sites.")
@click.option("--robots/--ignore-robots", default=True, help="Obey robots.txt and its delay.")
@click.option("--profile", "login", is_flag=True, help="Use the logins made in the window.")
@_number_option("concurrency", click.IntRange(1, MAX_CONCURRENCY), "N", "Requests at a time.")
@_number_option("delay", click.FloatRange(0, 3600), "SECONDS", "A fixed time between requests.")
@_number_option("timeout", _DURATION, "SECONDS", "Give up on a request after this long.")
@click.option("--render", is_flag=True, help="Run scripts, to find their links and hidden text.")
@click.option("--recipe", type=FILE, help="Apply this recipe to the pages. Needs --records.")
@click.option("--facts", is_flag=True, help="Take the facts of the pages. Needs --records.")
@functions_option
@click.option("--recipe-pages", default="", metavar="REGEX", help="The pages for the recipe.")
@click.option("--resume", is_flag=True, help="Go on with this crawl's unfinished run.")
@click.option(
    "-o",
    "--output",
    "urls",
    type=FILE,
    help="Write the URLs here: .jsonl, .json, .csv, .xlsx, .txt (a list) or .xml (a sitemap).",
)
@strings_option
@findings_options
@click.option("--visible-text", "strings", type=FILE, help="Render, and write all strings here.")
@click.option("--records", type=FILE, help="Write the recipe's records, or the facts, here.")
@files_option
@settings_options
@click.pass_context
def crawl(
    context: click.Context,
    /,
    url: str,
    recipe: Path | None,
    facts: bool,
    resume: bool,
    files_folder: Path | None,
    fail_on: frozenset[Kind],
    tables: tuple[Path, ...],
    **given: Any,
) -> None:
    """List every URL of a site as JSON Lines, with its broken links."""
    files = _output_files(given)
    if recipe and facts:
        raise BadInput("Give either --recipe or --facts, not both.")
    reads = bool(recipe) or facts
    if reads != ("records" in files) or (given["recipe_pages"] and not reads):
        raise BadInput(f"Give {'--facts' if facts else '--recipe'} and --records together.")
    given["render"] |= reads or "strings" in files or bool(tables)
    given["strings"] = tuple(str(path.absolute()) for path in tables)
    given["functions"] = str(given["functions"] or "")
    loaded = None
    if recipe:
        from core.recipes.file import load_recipe

        loaded = load_recipe(recipe)
        given["browser"] = given["browser"].or_language(loaded.language)
    elif facts:
        from core.recipes.recipe import Recipe
        from core.structures.facts.model import PageFacts

        loaded = Recipe(source=PageFacts())
    options = CrawlOptions(start_url(url), **given)
    loading = TabOptions(timeout=options.timeout, settings=options.browser)
    output = files.get("records")
    cleaner = make_cleaner(
        loaded, files_folder, output, loading, options.delay, options.login, options
    )
    with open_crawl(options, resume, loaded) as store:
        # A stop holds for the downloads too.
        stop = cleaner.downloader.stopping if cleaner.downloader else Event()
        _run(context.obj, store, options, stop)
        summary = summarise(store)
        if summary.start_fault:
            raise PagelensError(summary.start_fault)
        is_written = _write(store, files, cleaner)
        is_clean = tell_of_cleanup(cleaner)
        issues = find_issues(store)
        _tell(store, summary, issues)
        if is_clean and not summary.can_resume:
            store.delete()
    status = 0 if summary.complete and is_written and is_clean else 3
    context.exit(judge_findings((issue.kind for issue in issues), fail_on, status))


def _output_files(given: dict[str, Any]) -> dict[Part, Path]:
    parts: tuple[Part, ...] = ("urls", "findings", "strings", "records")
    files: dict[Part, Path] = {part: path for part in parts if (path := given.pop(part))}
    for part, path in files.items():
        is_list = part == "urls" and path.suffix.lower() in sitemap.FORMATS
        Output(path, text_suffix=path.suffix if is_list or part == "findings" else "")
    return files


def _run(host: Host, store: JobStore, options: CrawlOptions, stop: Event) -> None:
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, lambda *_: stop.set())
    with progress_line() as show:
        delays = set()

        def report(done: int, total: int) -> None:
            show(f"{done:,} of {total:,} URLs")
            if (delay := store.get("crawl_delay", float) or 0) >= 1 and delay not in delays:
                delays.add(delay)
                say(describe_delay(delay))  # at once, or the crawl would look hung

        run_crawl(host.launch, store, options, stop.is_set, report)
    signal.signal(signal.SIGINT, signal.default_int_handler)
    signal.signal(signal.SIGTERM, signal.SIG_DFL)


def _write(store: JobStore, files: dict[Part, Path], cleaner: Cleaner) -> bool:
    """Whether every file was written."""
    is_written = True
    for part, path in files.items():
        try:
            export(store, part, path, cleaner)
        except NothingFound as error:
            say(str(error))
            is_written = False
        except PagelensError as error:
            raise PagelensError(
                f"{error} The results are kept: add --resume to get them."
            ) from error
    if "urls" not in files:
        rows, encoder = url_rows(store), msgspec.json.Encoder()
        while lines := encoder.encode_lines(islice(rows, _LINES_AT_ONCE)):
            emit(lines)
    return is_written


def _tell(store: JobStore, summary: Summary, issues: list[Issue]) -> None:
    told = [issue for issue in issues if issue.kind not in (Kind.SAMPLED, Kind.NOT_SHOWN)]
    for issue in told[:_FINDINGS_TOLD]:
        where = "".join(f", on {place.page}" for place in find_occurrences(store, issue, 1))
        detail = issue.detail and f" ({issue.detail})"
        say(f"{issue.kind.capitalize()}: {issue.subject[:200]}{detail}{where}")
    if len(told) > _FINDINGS_TOLD:
        say("There are more findings. --findings FILE writes them all.")
    say(f"{summary.sentence()}. {' '.join(summary.list_remarks())}")
    if summary.needs_rendering:
        say("The start page seems to make its links with scripts. Try --render.")
    if summary.can_resume:
        say("The crawl is incomplete. Add --resume to go on with it.")
