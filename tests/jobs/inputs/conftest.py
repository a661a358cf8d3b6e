import pytest

from core.jobs.collect.collection import Collection
from core.jobs.collect.job import CollectJob
from core.jobs.collect.plan import Limits, Plan
from core.jobs.store import JobStore
from core.page.tab import TabOptions
from core.recipes.recipe import Recipe
from core.recipes.steps import Inputs
from tests.conftest import run_beside_qt
from tests.jobs.searchable import shorten_waits


@pytest.fixture
def run(browser, tmp_path, monkeypatch):
    """Run a job, or resume the test's last one. Gives (input, name) of each row, and the receipt."""
    shorten_waits(monkeypatch)

    def run(url, *values, kind="terms", control="", steps=(), report=lambda _: None, **limits):
        inputs = Inputs(kind, values, control)
        plan = Plan(Recipe(url=str(url), steps=tuple(steps), inputs=inputs))
        with JobStore(tmp_path / "job") as store:
            job = CollectJob(store, plan, Limits(**limits), report)
            try:
                receipt = run_beside_qt(lambda: job.run(browser, TabOptions()))
            finally:
                browser.stopping.clear()
            rows = list(Collection(store))
        return [(row.get(inputs.column), row.get("title") or row["name"]) for row in rows], receipt

    return run
