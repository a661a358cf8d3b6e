"""Floors for the accuracy of detection, on pages that were written for the project."""

import pytest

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
