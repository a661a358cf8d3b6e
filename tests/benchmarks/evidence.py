"""How well and how fast learned recipes find their fields; with --fit, new weights for that.

TRIALS is a JSON list. Each entry teaches a recipe on one saved snapshot and runs it on another:

    {"kind": "redesign", "site": "shop", "weight": 1, "taught_on": "old.pagelens",
     "examples": {"price": "$5"}, "page": "new.pagelens", "values": {"price": "$7"}}

A value of null says that the page lacks the field. `site` names all the sites involved, with
spaces between them, the page's own first.
"""

import json
import time
from collections import Counter, defaultdict
from functools import cache, lru_cache
from pathlib import Path
from typing import NamedTuple

import click
import numpy as np
from msgspec.structs import replace

from core.page.archive import load_snapshot
from core.table.table import Record
from core.templates.apply import apply_template
from core.templates.evidence.locate import ENOUGH
from core.templates.evidence.locator import known_locators
from core.templates.evidence.weights import WEIGHTS
from core.templates.induction.examples import learn_from
from core.templates.syntax.parser import parse
from core.text.page_text import PageText
from tests.benchmarks.harness import report

SIGNALS = list(WEIGHTS)
# Where a weight stays unless the trials move it.
PRIOR = np.array([{"base": 0, "picked": 2, "picked by name": 2}.get(name, 1) for name in SIGNALS])
PULL, TIE = 1.6, 0.4  # towards the prior, and of a signal's two weights towards each other
# Too few trials have structured data, or prices and dates in a real redesign, to weigh those.
FIXED = {"data": 3, "kind": 1}
RIVALS = 60  # the candidates that matter; the rest have next to no chance
FOLDS = 5


class Case(NamedTuple):
    trial: dict
    wanted: str | None
    values: list  # of the candidates, and None for "absent"
    signals: np.ndarray  # a row for each: those for known markup, then those for new markup


@lru_cache(maxsize=1)
def read(path):
    return PageText(load_snapshot(Path(path)))


@cache
def recipe_for(path, examples):
    return learn_from(dict(examples), PageText(load_snapshot(Path(path))), "one").source


def runs(path):
    for trial in sorted(json.loads(path.read_text("utf-8")), key=lambda trial: trial["page"]):
        recipe = recipe_for(path.parent / trial["taught_on"], tuple(trial["examples"].items()))
        yield trial, recipe, read(path.parent / trial["page"])


def cases_of(trial, recipe, page_text):
    records = apply_template(replace(recipe, evidence={}), page_text).table.records
    for field in known_locators(parse(recipe.template), recipe.evidence, page_text):
        if field.name not in trial["values"]:
            continue
        wanted, given = (
            trial["values"][field.name],
            field.candidate_in([*records, Record((), {}, {})][0]),
        )
        candidates = field.list_candidates(0, len(page_text.page.nodes), given)
        seen = [field.features.describe(candidate) for candidate in candidates]
        found = dict(field.signals(seen, [candidates.index(given)] if given else []))
        rows = np.array([found.get(name, [0] * len(candidates)) for name in SIGNALS], np.float32).T
        rows = np.hstack([rows * field.familiarity, rows * (1 - field.familiarity)])
        best = np.argsort(-rows @ np.array(list(WEIGHTS.values())).T.ravel())[:RIVALS]
        kept = sorted(
            {*best, *(at for at, candidate in enumerate(candidates) if candidate.value == wanted)}
        )
        values = [*(candidates[at].value for at in kept), None]
        yield Case(
            trial, wanted, values, np.vstack([rows[kept], np.zeros(2 * len(SIGNALS), np.float32)])
        )


def fit(cases):
    """Maximum likelihood, by Adam. No signal may count against its own sense."""
    signals = np.vstack([case.signals for case in cases])
    sizes = [len(case.values) for case in cases]
    starts, owner = np.cumsum([0, *sizes[:-1]]), np.repeat(range(len(cases)), sizes)
    targets = [case.wanted if case.wanted in case.values else None for case in cases]
    right = np.array([v == t for case, t in zip(cases, targets, strict=True) for v in case.values])
    worth = np.array([case.trial["weight"] for case in cases])
    is_signal = np.array([name != "base" for name in SIGNALS])
    weights, speed, spread = np.array([PRIOR, PRIOR], float), 0, 0
    for step in range(1, 801):
        odds = np.exp(signals @ weights.ravel().astype(np.float32))
        chances = odds / np.add.reduceat(odds, starts)[owner]
        hit = np.add.reduceat(chances * right, starts)
        # The 0.003 keeps a few mislabelled values from pulling at the weights without end.
        push = (worth / (hit + 0.003))[owner] * chances * (right - hit[owner])
        slope = (push.astype(np.float32) @ signals).reshape(weights.shape)
        slope -= is_signal * (PULL * (weights - PRIOR) + TIE * (weights - weights[::-1]))
        speed, spread = 0.9 * speed + 0.1 * slope, 0.99 * spread + 0.01 * slope**2
        weights += 0.1 * (1 - step / 801) * speed / np.sqrt(spread + 1e-9)
        weights[:, is_signal] = weights[:, is_signal].clip(0)
        weights[:, [SIGNALS.index(name) for name in FIXED]] = list(FIXED.values())
    return weights


def answer(case, weights):
    odds = np.exp(case.signals @ weights.ravel())
    chances = Counter({None: 0})
    for value, chance in zip(case.values[:-1], odds / odds.sum(), strict=False):
        chances[value] += chance
    return chances.most_common(1)[0]


def show(outcomes):
    """For (kind, wanted, given) triples."""
    kinds = defaultdict(list)
    for kind, wanted, given in outcomes:
        kinds[kind].append((given == wanted, given not in (None, wanted)))
    for kind, marks in sorted(kinds.items()):
        right, wrong = np.mean(marks, axis=0)
        report(f"{kind}: right / wrong, of {len(marks)} values", f"{right:.1%} / {wrong:.1%}")


def cross_validate(cases):
    sites, answers = sorted({case.trial["site"].split()[0] for case in cases}), []
    for held_out in (set(sites[fold::FOLDS]) for fold in range(FOLDS)):
        weights = fit([case for case in cases if held_out.isdisjoint(case.trial["site"].split())])
        answers += [
            (c, *answer(c, weights)) for c in cases if c.trial["site"].split()[0] in held_out
        ]
    print("On sites that were held out of the fit:")
    show(
        (c.trial["kind"], c.wanted, value if sure >= ENOUGH else None) for c, value, sure in answers
    )
    for low in (0.2, 0.4, 0.6, 0.8):
        marks = [value == c.wanted for c, value, sure in answers if low < sure <= low + 0.2]
        report(
            f"right, of {len(marks)} with confidence {low} to {low + 0.2:.1f}",
            f"{np.mean(marks):.0%}",
        )


@click.command(help=__doc__)
@click.argument("trials", type=click.Path(exists=True, path_type=Path))
@click.option("--fit", "fitting", is_flag=True, help="Print the weights that suit the trials.")
def main(trials, fitting):
    if fitting:
        cases = [case for run in runs(trials) for case in cases_of(*run)]
        cross_validate(cases)
        for name, same, changed in zip(SIGNALS, *fit(cases), strict=True):
            print(f'    "{name}": ({same:.1f}, {changed:.1f}),')
        return
    outcomes, times = [], defaultdict(list)
    for trial, recipe, page_text in runs(trials):
        fresh, start = PageText(page_text.page), time.process_time()
        row = [*apply_template(recipe, fresh).table.rows(), {}][0]
        times[trial["kind"]].append(time.process_time() - start)
        outcomes += [
            (trial["kind"], value, row.get(name)) for name, value in trial["values"].items()
        ]
    show(outcomes)
    for kind, seconds in sorted(times.items()):
        report(f"{kind}: median time for a page", f"{np.median(seconds) * 1000:.0f} ms")


if __name__ == "__main__":
    main()
