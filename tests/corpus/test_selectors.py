"""Floors for the selectors of columns, on pages that were written for the project."""

from statistics import fmean

from tests.corpus.list_scores import CORPUS
from tests.corpus.selector_scores import score_columns


def test_a_selector_gives_its_column_and_outlasts_wrappers(render):
    pages = sorted(CORPUS.glob("*.html"))
    scores = [one for path in pages for one in score_columns(render, path.read_text("utf-8"))]
    assert [one.css for one in scores if not one.is_counted_right] == []
    assert fmean(one.is_exact for one in scores) >= 0.97, scores
    assert fmean(one.lasts for one in scores) >= 0.88, scores
