import shutil
from pathlib import Path

from core.jobs.crawl.findings import findings, places
from core.jobs.crawl.frontier import Frontier
from core.jobs.crawl.tables import options_of
from core.jobs.store import JobStore


def test_a_paused_crawl_of_version_1_still_opens(tmp_path):
    kept = Path(__file__).parents[1] / "formats/crawl-1.sqlite"
    with JobStore(Path(shutil.copy(kept, tmp_path))) as store:
        texts = [place.text for finding in findings(store) for place in places(store, finding)]
        assert texts == ["Prices", "cheap pills"]
        frontier = Frontier(store, options_of(store))
        assert frontier.take().url == "https://a.example/later"
