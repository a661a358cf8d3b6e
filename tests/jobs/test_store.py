import sqlite3
from contextlib import closing

import pytest

from core.errors import PagelensError
from core.jobs.store import VERSION, JobStore, open_job, stored_runs


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    monkeypatch.setenv("PAGELENS_HOME", str(tmp_path / "a home#%41"))


def named(name):
    return lambda store: store.get("name", str) == name


def test_resume_finds_the_last_run_of_the_same_job():
    for identity, value in [("a", 1), ("a", 2), ("b", 3)]:
        with open_job("test", named(identity), resume=False) as store:
            assert store.get("value", int) is None
            store.put("value", value)
            store.put("name", identity)
    with open_job("test", named("a"), resume=True) as store:
        assert store.get("value", int) == 2


def test_old_runs_do_not_pile_up():
    for _ in range(6):
        open_job("test", lambda store: True, resume=False).close()
    assert len(stored_runs("test")) == 3


def test_a_failed_transaction_leaves_nothing(tmp_path):
    with JobStore(tmp_path / "job") as store:
        with pytest.raises(KeyboardInterrupt), store.transaction():
            store.put("value", 1)
            raise KeyboardInterrupt
        assert store.get("value", int) is None


def test_one_writer_at_a_time_but_readers_may_watch(tmp_path):
    with JobStore(tmp_path / "job") as store:
        store.put("value", 1)
        with pytest.raises(PagelensError, match="already running"):
            JobStore(tmp_path / "job")
        with JobStore(tmp_path / "job", writing=False) as reader:
            assert reader.get("value", int) == 1


def test_newer_and_truncated_stores_get_a_message(tmp_path):
    path = tmp_path / "job"
    JobStore(path).close()
    with closing(sqlite3.connect(path)) as db:
        db.execute(f"PRAGMA user_version = {VERSION + 1}")
    with pytest.raises(PagelensError, match="newer Pagelens"):
        JobStore(path)
    path.write_bytes(path.read_bytes()[:3000])
    with pytest.raises(PagelensError, match="Cannot use the job store"):
        JobStore(path)
