"""Whatever the pager and whatever goes wrong, a run is right or says that it is not.

SEEDS=500 in the environment tries more lists.
"""

import os

import pytest

from tests.jobs.generated import Shop

RECOVERABLE = (
    "",
    "500",
    "429",
    "dropped",
    "apology",
    "foreign apology",
    "suggestions",
    "home",
    "half",
)


RARE = (139, 175, 194, 226, 230, 247)  # repeats and failures at the very end of a list
SEEDS = sorted({*range(int(os.environ.get("SEEDS", 50))), *RARE})


@pytest.mark.parametrize("seed", SEEDS)
def test_a_generated_list(collect, serve, seed):
    shop = Shop.from_seed(seed)
    story, passes = repr(shop), not shop.fault or shop.fault_times == 1
    rows, receipt = collect(f"{serve(shop.routes)}list?page={shop.start}")
    titles = [row["title"] for row in rows if not row["title"].endswith(" 900")]
    assert set(titles) <= set(shop.titles), story
    assert titles == shop.titles or not receipt.complete, (story, receipt)
    assert receipt.complete or receipt.failures or receipt.warnings or receipt.ending != "end"
    if passes and shop.fault in RECOVERABLE:
        assert receipt.complete, (story, receipt)
