from hypothesis import given
from hypothesis import strategies as st

from core.jobs.collect.dedupe import DuplicateStatus, Memory, judge
from core.jobs.collect.overlap import SeenRow, find_overlap
from core.table.table import Column

NAME = [Column("name")]


def kept(batches, columns):
    seen, memory, rows = set(), Memory(), []
    for batch in batches:
        found = judge(batch, columns, memory, seen)
        rows += [
            row for row, v in zip(batch, found.statuses, strict=True) if v != DuplicateStatus.REPEAT
        ]
        seen |= {*found.keys, found.fingerprint}
        memory = found.memory
    return rows


@given(st.lists(st.sampled_from("ab"), min_size=8, max_size=40), st.integers(1, 6))
def test_a_sliding_window_gives_each_row_once_however_alike(names, step):
    rows = [SeenRow({"name": name}, index % 8, index * 30.0) for index, name in enumerate(names)]
    gathered, before = [], []
    for first in [*range(0, len(rows) - 8, step), len(rows) - 8]:
        now = rows[first : first + 8]
        earlier = find_overlap(before, now, NAME, scrolled=True).earlier
        gathered += [row for index, row in enumerate(now) if index not in earlier]
        before = now
    assert gathered == rows


@given(st.lists(st.integers(0, 4), min_size=1, max_size=8))
def test_linked_rows_come_once_however_the_pages_overlap(overlaps):
    starts = [0]
    for overlap in overlaps:
        starts.append(starts[-1] + 5 - overlap)
    pages = [[{"url": f"https://a.test/{n}"} for n in range(start, start + 5)] for start in starts]
    links = [row["url"] for row in kept(pages, [Column("url", "url")])]
    assert links == [f"https://a.test/{n}" for n in range(starts[-1] + 5)]


def test_a_row_that_has_only_grown_older_is_the_same_row():
    columns = [Column("ref"), Column("age", "date")]
    first = [{"ref": "A-100", "age": "1 minute ago"}, {"ref": "A-101", "age": "4 minutes ago"}]
    second = [{"ref": "A-101", "age": "5 minutes ago"}, {"ref": "A-102", "age": "9 minutes ago"}]
    assert [row["ref"] for row in kept([first, second], columns)] == ["A-100", "A-101", "A-102"]


def test_a_countdown_in_each_row_is_no_news_but_a_log_of_times_is():
    def sightings(names, second):
        return [SeenRow({"name": f"{n} 10:0{i}:{second}"}, i, i * 30) for i, n in enumerate(names)]

    assert len(find_overlap(sightings("abc", 10), sightings("abc", 11), NAME, False).earlier) == 3
    assert not find_overlap(sightings("aaa", 10), sightings("aaa", 11), NAME, False).earlier
