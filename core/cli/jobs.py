"""`pagelens jobs`."""

import click

from core.cli.terminal import emit, say
from core.export.documents import as_json
from core.jobs.saved import load_job
from core.workspace.history import StoredRun
from core.workspace.job_runs import delete_job, list_histories


@click.command()
@click.option("--delete", metavar="NAME", help="Delete this job, and the rows of its runs.")
def jobs(delete: str | None) -> None:
    """List the saved jobs as JSON, each with its runs, the newest first."""
    if delete is not None:
        delete_job(name := load_job(delete).name)
        say(f"Deleted the job “{name}”.")
        return
    listed = [
        {
            "name": job.name,
            "url": job.plan.recipe.url,
            "key": job.comparing.key,
            "ignore": job.comparing.ignore,
            "runs": list(map(_describe, runs)),
        }
        for job, runs in list_histories()
    ]
    emit(as_json(listed))


def _describe(run: StoredRun) -> dict[str, object]:
    began = run.began.isoformat(timespec="seconds")
    return {
        "began": began,
        "rows": run.rows,
        "complete": run.is_complete,
        "changes": run.changes or None,
    }
