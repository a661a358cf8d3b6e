"""A folder of labelled pages as trials: learn fields on one page, and read them on another.

Each site is a folder with its pages and a gold.json, which maps a page's file name to its values:

    {"train.html": {"price": "$5"}, "test-1.html": {"price": "$7"}, "test-2.html": {"price": null}}

Null says that the page lacks the field. Fields are learned on train.html. A page is redesigned if
its name starts with "redesign", or its site's folder is in one named "redesigns"; it has drifted if
its name starts with "drift". Further drifted and field-less pages are made from the labelled ones.
"""

import json
from collections import Counter, defaultdict
from itertools import groupby, permutations
from pathlib import Path
from typing import NamedTuple

from core.templates.apply import apply_template
from core.templates.induction.examples import learn_from
from tests.corpus.learning.changes import drift, remove_value

CORPUS = Path(__file__).parent
TRAIN = "train.html"
CONDITIONS = ("clean", "drift", "redesign")


class Page(NamedTuple):
    site: str
    name: str
    condition: str
    html: str
    values: dict


class Trial(NamedTuple):
    learned_on: Page
    page: Page
    condition: str  # one of CONDITIONS, or "other site"

    @property
    def values(self):
        return {k: v for k, v in self.page.values.items() if self.learned_on.values.get(k)}

    @property
    def is_scored(self):
        """The other trials only give the fitting more to go by."""
        return self.learned_on.name == TRAIN and self.condition in CONDITIONS


class Outcome(NamedTuple):
    trial: Trial
    name: str
    wanted: str | None
    given: str | None
    is_suspect: bool


def load_sites(folder):
    """Each site's labelled pages, with train.html first."""
    sites = []
    for gold in sorted(folder.rglob("gold.json")):
        labels = json.loads(gold.read_text("utf-8"))
        names = sorted(labels, key=lambda name: name != TRAIN)
        sites.append([_load_page(gold.parent / name, labels[name]) for name in names])
    return sites


def make_trials(sites):
    """Each site is learned on train.html, and again on its last whole page."""
    for pages in sites:
        whole = [p for p in pages if all(p.values.values()) and p.condition != "drift"]
        for learned_on in (pages[0], *whole[1:][-1:]):
            for number, page in enumerate(pages):
                if page is not learned_on:
                    yield from _vary(learned_on, page, number)
    # Another site with the same fields stands in for a redesign, of which there are few.
    for ours, theirs in permutations(sites, 2):
        if len((trial := Trial(ours[0], theirs[1], "other site")).values) >= 3:
            yield trial


def pair_up(trials, read):
    """Each trial with its learned template and its page's text. `read` gives that for HTML."""
    sources = {}
    for html, group in groupby(sorted(trials, key=_html_of), _html_of):
        page_text = read(html)
        for trial in group:
            if (page := trial.learned_on).html not in sources:
                examples = {name: value for name, value in page.values.items() if value}
                sources[page.html] = learn_from(examples, read(page.html)).source
            yield trial, sources[page.html], page_text


def list_outcomes(trial, source, page_text):
    result = apply_template(source, page_text)
    row = [*result.table.rows(), {}][0]
    return [
        Outcome(trial, name, wanted, row.get(name), name in result.unconfirmed)
        for name, wanted in trial.values.items()
    ]


def count_outcomes(outcomes):
    """By condition: "right", "wrong" and "missing" values, and how many are suspect."""
    counts = defaultdict(Counter)
    for each in outcomes:
        condition = each.trial.condition + (", without the field" if each.wanted is None else "")
        verdict = judge(each.wanted, each.given)
        counts[condition].update(["values", verdict, *[f"{verdict}, suspect"] * each.is_suspect])
    return counts


def judge(wanted, given):
    if str(given or "").split() == (wanted or "").split():
        return "right"
    return "wrong" if given else "missing"


def _html_of(trial):
    return trial.page.html


def _load_page(path, values):
    condition = next((each for each in CONDITIONS if path.name.startswith(each)), "clean")
    if path.parents[1].name == "redesigns" and path.name != TRAIN:
        condition = "redesign"
    return Page(path.parent.name, path.name, condition, path.read_text("utf-8"), values)


def _vary(learned_on, page, number):
    """The page as it is, drifted, and without each of its fields."""
    is_redesigned = (learned_on.condition == "redesign") != (page.condition == "redesign")
    condition = "redesign" if is_redesigned else "drift" if page.condition == "drift" else "clean"
    yield Trial(learned_on, page, condition)
    fieldless = [
        page._replace(name=f"{page.name} without {name}", html=html, values={name: None})
        for name, value in page.values.items()
        if value and (html := remove_value(page.html, value))
    ]
    yield from (Trial(learned_on, each, condition) for each in fieldless)
    if condition == "clean":
        for each in (page, *fieldless[number % (len(fieldless) or 1) :][:1]):
            yield Trial(learned_on, each._replace(html=drift(each.html, number % 3)), "drift")
