import pytest

from core.jobs.collect.collection import Collection
from core.jobs.collect.job import CollectJob
from core.jobs.collect.plan import Limits, Plan
from core.jobs.store import JobStore
from core.page.tab import TabOptions
from core.recipes.recipe import Recipe
from tests.conftest import run_beside_qt

USUAL = Recipe()


@pytest.fixture
def collect(browser, tmp_path, monkeypatch):
    """Run a job, or resume the test's last one. Gives its rows and its receipt."""
    for grace in ("GRACE_AFTER_PRESS", "GRACE_AFTER_SCROLL"):  # no site here needs luck
        monkeypatch.setattr(f"core.jobs.collect.navigator.{grace}", 0.1)

    monkeypatch.setattr("core.net.retry.FIRST_BACK_OFF", 0.01)

    def collect(
        url,
        how=USUAL.collect,
        source=USUAL.source,
        report=lambda receipt: None,
        page_data=False,
        **limits,
    ):
        with JobStore(tmp_path / "job") as store:
            job = CollectJob(
                store,
                Plan(Recipe(url=str(url), source=source, collect=how, page_data=page_data)),
                Limits(**limits),
                report,
            )
            try:
                receipt = run_beside_qt(lambda: job.run(browser, TabOptions()))
            finally:
                browser.stopping.clear()
            return list(Collection(store, with_sources=True)), receipt

    return collect
