"""Floors for learned fields on the project's labelled pages, and the command that fits the weights."""

import runpy
import shutil
import subprocess
import sys

import pytest

from core.templates.evidence.weights import WEIGHTS
from core.text.page_text import PageText
from tests.corpus.learning.trials import (
    CORPUS,
    count_outcomes,
    list_outcomes,
    load_sites,
    make_trials,
    pair_up,
)

# By condition: the least share of right values, the greatest of wrong ones, and of silently wrong.
LIMITS = {
    "clean": (0.99, 0.005, 0.005),
    "clean, without the field": (0.98, 0.02, 0.01),
    "drift": (0.96, 0.015, 0.005),
    "drift, without the field": (0.94, 0.06, 0.02),
    "redesign": (0.91, 0.02, 0.015),
    "redesign, without the field": (0.92, 0.08, 0.02),
}


@pytest.mark.timeout(900)  # it renders several hundred pages
def test_the_floors_hold(render):
    trials = [trial for trial in make_trials(load_sites(CORPUS)) if trial.is_scored]
    runs = pair_up(trials, lambda html: PageText(render(html)))
    counts = count_outcomes(outcome for run in runs for outcome in list_outcomes(*run))
    assert counts.keys() == LIMITS.keys()
    for condition, (least_right, most_wrong, most_silent) in LIMITS.items():
        outcomes = counts[condition]
        assert outcomes["right"] >= least_right * outcomes["values"], (condition, outcomes)
        assert outcomes["wrong"] <= most_wrong * outcomes["values"], (condition, outcomes)
        silent = outcomes["wrong"] - outcomes["wrong, suspect"]
        assert silent <= most_silent * outcomes["values"], (condition, outcomes)


@pytest.mark.usefixtures("qapp")
def test_one_command_fits_the_weights_and_reports_held_out_figures(tmp_path):
    for site in ("flats", "library"):
        shutil.copytree(CORPUS / site, tmp_path / "sites" / site)
    words = ["-m", "tests.benchmarks.evidence", tmp_path / "sites", "--fit"]
    done = subprocess.run(
        [sys.executable, *words, "--weights", tmp_path / "weights.py"],
        cwd=CORPUS.parents[2],
        capture_output=True,
        encoding="utf-8",
        check=True,
    )
    assert "site held out" in done.stdout
    assert all(f"\n{condition} " in done.stdout for condition in LIMITS)
    fitted = runpy.run_path(str(tmp_path / "weights.py"))["WEIGHTS"]
    assert list(fitted) == list(WEIGHTS)
    assert fitted != WEIGHTS
    assert min(weight for name in fitted if name != "base" for weight in fitted[name]) >= 0
