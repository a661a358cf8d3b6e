"""The weights of the evidence's signals, by maximum likelihood on labelled trials."""

from typing import NamedTuple

import numpy as np
from msgspec.structs import replace

from core.table.table import Record
from core.templates.apply import apply_template
from core.templates.evidence.locator import known_locators
from core.templates.evidence.verification import find_firm_fields
from core.templates.evidence.weights import WEIGHTS
from tests.corpus.learning.trials import judge

SIGNALS, REGIMES = list(WEIGHTS), 3
# Where a weight stays unless the trials move it. The regimes follow one another.
PRIOR = np.array([{"base": 0, "picked": 2}.get(s, 1) for s in SIGNALS] * REGIMES)
IS_SIGNAL = np.array([name != "base" for name in SIGNALS] * REGIMES)
PULL, TIE = 0.2, 0.1  # towards the prior, and of a signal's weights towards each other
# Too few trials have structured data, a price or date in a real redesign, or a template that
# outlives one, to weigh those.
FIXED = {"data": 3, "kind": 1, "picked": 2.8}
# A site has many clean pages that say much the same, and few redesigned ones.
WORTH = {"clean": 0.5, "drift": 0.5, "redesign": 1, "other site": 0.15}
ABSENT = 0.5  # pages lack a field less often than the trials do
RIVALS = 30  # the candidates that matter; the rest have next to no chance
MISLABELLED = 0.003  # keeps a few wrong labels from pulling at the weights without end


class Case(NamedTuple):
    """One field in one trial."""

    sites: set
    worth: float
    signals: np.ndarray  # a row for each candidate, and one of zeros for "absent"
    right: np.ndarray  # for each row


def make_cases(trial, source, page_text):
    result = apply_template(replace(source, evidence={}), page_text)
    record, firm = [*result.table.records, Record((), {}, {})][0], find_firm_fields(result.matches)
    for field in (each for each in known_locators(source, page_text) if each.name in trial.values):
        given = field.candidate_in(record)
        candidates = field.list_candidates(0, len(page_text.page.nodes), given)
        picked = [candidates.index(given)] if given and field.name in firm else []
        found = dict(field.signals(list(map(field.features.describe, candidates)), picked))
        rows = np.array([found.get(name, [0] * len(candidates)) for name in SIGNALS], np.float32).T
        rows = np.hstack([rows * share for share in field.regimes])
        right = [judge(trial.values[field.name], each.value) == "right" for each in candidates]
        likeliest = np.argsort(-rows @ (_as_vector(WEIGHTS) + PRIOR))[:RIVALS]
        kept = sorted({*likeliest, *np.flatnonzero(right)})
        yield Case(
            {trial.learned_on.site, trial.page.site},
            WORTH[trial.condition] * (1 if trial.values[field.name] else ABSENT),
            np.vstack([rows[kept], np.zeros(len(PRIOR), np.float32)]),
            np.array([*(right[at] for at in kept), not any(right)]),
        )


def fit(cases, start=None):
    """By Newton's method. No signal may count against its own sense."""
    likelihood, weights = _Likelihood(cases), _as_vector(start) if start else PRIOR.astype(float)
    is_fixed = np.array([name in FIXED for name in SIGNALS] * REGIMES)
    weights[is_fixed] = [FIXED[name] for name in SIGNALS * REGIMES if name in FIXED]
    for _ in range(100):
        value, slope, curvature = likelihood.expand(weights)
        free = ~is_fixed & ~(IS_SIGNAL & (weights <= 0) & (slope < 0))
        step = np.zeros(len(weights))
        step[free] = np.linalg.solve(curvature[np.ix_(free, free)], slope[free])
        for size in 0.5 ** np.arange(12):
            attempt = np.maximum(weights + size * step, np.where(IS_SIGNAL, 0, -np.inf))
            if (gain := likelihood.value(attempt) - value) > 0:
                weights = attempt
                break
        if gain < 0.005:
            break
    rows = weights.reshape(REGIMES, -1).T.round(1).tolist()
    return dict(zip(SIGNALS, map(tuple, rows), strict=True))


class _Likelihood:
    """Its logarithm, with the prior."""

    def __init__(self, cases):
        sizes = [len(case.right) for case in cases]
        self.starts, self.owner = np.cumsum([0, *sizes[:-1]]), np.repeat(range(len(cases)), sizes)
        self.signals = np.vstack([case.signals for case in cases])
        self.right = np.concatenate([case.right for case in cases])
        self.worth = np.array([case.worth for case in cases])
        self.pull = np.diag(np.where(IS_SIGNAL, PULL, 0.01))
        self.tie = TIE * np.kron(
            [[1, -1, 0], [-1, 2, -1], [0, -1, 1]], np.diag(IS_SIGNAL[: len(SIGNALS)])
        )

    def value(self, weights):
        _, hits = self._chances(weights)
        penalty = (weights - PRIOR) @ self.pull @ (weights - PRIOR) + weights @ self.tie @ weights
        return self.worth @ np.log(hits + MISLABELLED) - penalty / 2

    def expand(self, weights):
        """The value, its slope, and its expected curvature."""
        chances, hits = self._chances(weights)
        push = (self.worth / (hits + MISLABELLED))[self.owner] * chances
        slope = (push * (self.right - hits[self.owner])).astype(np.float32) @ self.signals
        slope = slope - self.pull @ (weights - PRIOR) - self.tie @ weights
        likely = chances > 1e-4
        rows, owner = self.signals[likely], self.owner[likely]
        weighted = rows * chances[likely, None]
        means = np.add.reduceat(weighted, np.searchsorted(owner, range(len(self.worth))))
        spread = (weighted.T * self.worth[owner]) @ rows - (means.T * self.worth) @ means
        return self.value(weights), slope, spread + self.pull + self.tie

    def _chances(self, weights):
        odds = np.exp((self.signals @ weights.astype(np.float32)).astype(float))
        chances = odds / np.add.reduceat(odds, self.starts)[self.owner]
        return chances, np.add.reduceat(chances * self.right, self.starts)


def _as_vector(weights):
    return np.array([weights[name] for name in SIGNALS], float).T.ravel()
