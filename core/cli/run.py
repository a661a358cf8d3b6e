"""`pagelens run`."""

import sys
from pathlib import Path

import click
from msgspec.structs import replace

from core.cli.app import Host
from core.cli.cleanup import files_option, make_cleaner
from core.cli.collect import gather, locate_start
from core.cli.compare import ignore_option, key_option
from core.cli.options import FILE, for_recipe, page_options, run_options
from core.cli.output import Output
from core.cli.saved_runs import choose_comparing, conclude_run
from core.errors import BadInput
from core.jobs.saved import load_job
from core.page.source import take_password
from core.page.tab import TabOptions
from core.recipes.read import check_functions
from core.workspace.job_runs import open_job_run


@click.command()
@click.argument("name")
@click.argument("source", required=False, type=take_password)
@click.option("-o", "--output", type=FILE, help="Write all the rows to this file.")
@click.option("--changes", type=FILE, help="Write the changes to this file, in any format.")
@key_option
@ignore_option
@files_option
@run_options
@page_options
@click.pass_obj
def run(
    host: Host,
    name: str,
    source: str | None,
    output: Path | None,
    changes: Path | None,
    key: tuple[str, ...],
    ignore: tuple[str, ...],
    files_folder: Path | None,
    resume: bool,
    delay: float | None,
    typed: bool | None,
    with_source: bool,
    options: TabOptions,
    profile: bool,
) -> None:
    """Run a saved job again, and say what has changed since its last complete run.

    Save one in the window, or with collect --save NAME. --key and --ignore are kept for later
    runs; give "" to undo them. An incomplete run exits with 3.
    """
    saved = job = load_job(name)
    how = choose_comparing(job.comparing, key, ignore)
    writer = Output(output, typed=typed, key=how.key, prints_rows=False)
    Output(changes)  # refuses now what it could not write later
    if changes and output and changes.resolve() == output.resolve() and not writer.is_database:
        raise BadInput("Give the rows and the changes a file each.")
    if source:
        recipe = replace(job.plan.recipe, url=locate_start(source))
        job = replace(job, plan=replace(job.plan, recipe=recipe))
    options = for_recipe(options, job.plan.recipe)
    settings = replace(options.settings, user_agent=options.settings.user_agent or job.user_agent)
    timeout = job.limits.timeout if options.timeout == TabOptions().timeout else options.timeout
    options = replace(
        options, online=options.online or job.online, settings=settings, timeout=timeout
    )
    limits = replace(
        job.limits, delay=job.limits.delay if delay is None else delay, timeout=timeout
    )
    profile |= job.profile
    check_functions(job.plan.recipe, job.plan.functions_file)
    if job.files and job.plan.recipe.downloads_files:
        files_folder = files_folder or Path(job.files)
    cleaner = make_cleaner(job.plan.recipe, files_folder, output, options, limits.delay, profile)
    with open_job_run(job, resume) as store:
        status = gather(
            host, store, job.plan, limits, options, profile, writer, cleaner, with_source
        )
        conclude_run(saved, store, how, changes, prints=True)
    sys.exit(status)
