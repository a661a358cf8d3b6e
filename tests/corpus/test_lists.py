"""Floors for the accuracy of detection, on pages that were written for the project."""

import random

import msgspec
import pytest
from msgspec.structs import replace

from core.structures.detect import find_structures
from core.structures.relocate import relocate
from core.structures.settings import Settings
from core.structures.signature import DetectedList
from tests.corpus.list_scores import CORPUS, score_page, score_rows, summarise

PAGES = sorted(CORPUS.glob("*.html"))


def test_accuracy_stays_above_its_floors(read):
    scores = {path.stem: score_page(path, read(path)) for path in PAGES}
    figures = summarise(scores.values())
    assert figures["f1"] >= 0.99, scores
    assert figures["fields"] >= 0.97, scores
    assert figures["missed mains"] == 0, scores
    assert figures["false mains"] == 0, scores


def test_the_scorer_counts_missing_and_extra_rows_and_shifted_values():
    labels = [{"name": name, "cost": str(cost)} for cost, name in enumerate("ABCD")]
    rows = [{"x": "A", "y": "0"}, {"x": "B", "z": "1"}, {"x": "A", "y": "0"}, {"x": "E"}]
    assert score_rows(labels, rows) == pytest.approx((0.5, (2 / 4 + 1 / 4) / 2))
    assert score_rows(labels, labels) == (1, 1)


def settings_to_try(page_text):
    structures = find_structures(page_text)
    outliers = [outlier.nodes[0] for one in structures for outlier in one.outliers]
    elements = [
        page_text.page.nodes[n].parent for n, text in enumerate(page_text.content) if text.strip()
    ]
    yield Settings()
    yield Settings(keep_outliers=True, contents="text")
    yield Settings(put_back=frozenset(outliers[::2]))
    yield Settings(tolerance=40, min_records=2, min_size=0)
    yield from (Settings(like=node) for node in random.Random(1).sample(elements, 4))
    for one in structures:
        yield Settings(within=page_text.page.nodes[one.table.records[-1].nodes[0]].parent)


@pytest.mark.parametrize("path", PAGES, ids=lambda path: path.stem)
def test_a_saved_list_gives_the_table_that_was_shown(read, path):
    page_text = read(path)
    for settings in settings_to_try(page_text):
        for shown in find_structures(page_text, settings):
            saved = msgspec.json.decode(msgspec.json.encode(shown.source), type=DetectedList)
            assert relocate(page_text, saved) == (shown.table, saved, shown.left_out), settings
            # Through its saved columns, as when the page has changed.
            changed = replace(saved, signature=replace(saved.signature, digest=0))
            assert relocate(page_text, changed)[0] == shown.table, settings
