"""How often learned fields are right on labelled pages; with --fit, new weights from those pages.

FOLDERS hold labelled sites, as tests/corpus/learning/trials.py describes; by default, the project's
own. Figures are given with the weights in use, and with each site held out of the fitting. A
wrong value is silent unless the result names its field as unconfirmed.
"""

import os
import re
from collections import defaultdict
from contextlib import contextmanager
from hashlib import sha256
from pathlib import Path
from tempfile import TemporaryDirectory
from unittest.mock import patch

import click

from core.page.archive import SUFFIX, load_snapshot, save_snapshot
from core.page.tab import TabOptions
from core.templates.evidence import weights as weights_module
from core.text.page_text import PageText
from tests.corpus.learning.fitting import fit, make_cases
from tests.corpus.learning.trials import (
    CORPUS,
    count_outcomes,
    list_outcomes,
    load_sites,
    make_trials,
    pair_up,
)


@contextmanager
def rendering(trials, cache):
    """Gives a function from a page's HTML to its text. Each page is rendered once."""
    from gui.browser.headless import run_headless

    def path_of(html):
        return cache / f"{sha256(html.encode()).hexdigest()[:24]}{SUFFIX}"

    def render_all(browser):
        with browser.tab(TabOptions()) as tab:
            for html in missing:
                (page := Path(scratch, "page.html")).write_text(html, "utf-8")
                tab.open(page.as_uri())
                save_snapshot(path_of(html), tab.capture().snapshot())

    with TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        os.environ["PAGELENS_HOME"] = scratch
        (cache := cache or Path(scratch)).mkdir(parents=True, exist_ok=True)
        pages = {page.html for trial in trials for page in (trial.learned_on, trial.page)}
        if missing := [html for html in pages if not path_of(html).exists()]:
            run_headless(render_all, network=False)
        yield lambda html: PageText(load_snapshot(path_of(html)))


def score(trials, read, weights_by_column):
    """Runs the templates themselves. Each column has a function from a site to its weights."""
    results = defaultdict(list)
    for trial, source, page_text in pair_up([each for each in trials if each.is_scored], read):
        for column, weights_for in weights_by_column.items():
            with patch.dict(weights_module.WEIGHTS, weights_for(trial.page.site)):
                results[column] += list_outcomes(trial, source, page_text)
    return results


def print_figures(results):
    counts = {column: count_outcomes(outcomes) for column, outcomes in results.items()}
    print(f"{'Right / wrong / silently wrong':<35}{'values':>6}", *(f"{c:>24}" for c in counts))
    for condition in sorted(next(iter(counts.values()))):
        cells = [each[condition] for each in counts.values()]
        print(f"{condition:<35}{cells[0]['values']:>6}", *(f"{_shares(c):>24}" for c in cells))


def _shares(count):
    parts = count["right"], count["wrong"], count["wrong"] - count["wrong, suspect"]
    return " / ".join(f"{part / count['values']:.1%}" for part in parts)


def print_misses(outcomes):
    for trial, name, wanted, given, _ in outcomes:
        if given != wanted:
            where = f"{trial.condition}: {trial.page.site}/{trial.page.name}"
            print(f"{where}: {name} is {given!r:.60}, not {wanted!r:.60}")


def write_weights(weights, path):
    head = re.split("(?m)^WEIGHTS = ", Path(weights_module.__file__).read_text("utf-8"))[0]
    rows = "".join(f'    "{name}": {pair},\n' for name, pair in weights.items())
    path.write_text(f"{head}WEIGHTS = {{\n{rows}}}\n", "utf-8")


@click.command(help=__doc__)
@click.argument("folders", nargs=-1, type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.option("--fit", "fitting", is_flag=True, help="Fit the weights to all sites, and save them.")
@click.option("--weights", "output", type=Path, default=weights_module.__file__, help="Where to.")
@click.option("--cache", type=Path, help="Keep the rendered pages in this folder for the next run.")
@click.option("--misses", is_flag=True, help="List what is not right with its site held out.")
def main(folders, fitting, output, cache, misses):
    groups = {folder: load_sites(folder) for folder in folders or [CORPUS]}
    sites = [site for group in groups.values() for site in group]
    if len(sites) < 2:
        raise click.UsageError("Give at least two sites, each a folder with a gold.json.")
    trials = list(make_trials(sites))
    with rendering(trials, cache) as read:
        cases = [case for each in pair_up(trials, read) for case in make_cases(*each)]
        fitted = fit(cases)
        held_out = {
            name: fit([case for case in cases if name not in case.sites], start=fitted)
            for name in (pages[0].site for pages in sites)
        }
        if fitting:
            write_weights(fitted, output)
        in_use = fitted if fitting else dict(weights_module.WEIGHTS)
        columns = {"weights in use": lambda _: in_use, "site held out": held_out.get}
        for folder, group in groups.items():
            names = {pages[0].site for pages in group}
            results = score([each for each in trials if each.page.site in names], read, columns)
            print(f"\n{folder}: {len(group)} sites")
            print_figures(results)
            print_misses(results["site held out"] if misses else [])


if __name__ == "__main__":
    main()
