"""How well lists are detected on a folder of labelled pages.

    python -m tests.corpus.list_scores [FOLDER]

Beside each NAME.html is NAME.json, whose "records" are those of the page's main list, or none.
Each is an object of exact values, and its first value tells it from the others.
"""

import argparse
import json
from collections import Counter
from pathlib import Path
from statistics import fmean
from typing import NamedTuple

from core.page.tab import TabOptions
from core.structures.detect import find_structures
from core.text.page_text import PageText

CORPUS = Path(__file__).parent / "lists"


class Score(NamedTuple):
    has_list: bool
    main: bool  # the first structure is marked as the main list
    f1: float = 0.0  # of its records
    fields: float = 0.0  # the share of a field's values that one column has, averaged over fields


def score_page(path, page_text):
    labels = json.loads(path.with_suffix(".json").read_text("utf-8"))["records"]
    structures = find_structures(page_text)
    if not (labels and structures):
        return Score(bool(labels), any(one.main for one in structures))
    return Score(True, structures[0].main, *score_rows(labels, structures[0].table.rows()))


def score_rows(labels, rows):
    """F1, and the accuracy of the fields."""
    pairs = list(pair_up(labels, rows))
    accuracies = []
    for field, count in Counter(field for label in labels for field in label).items():
        right = Counter(
            column
            for label, row in pairs
            for column, value in row.items()
            if field in label and value == label[field]
        )
        accuracies.append(max(right.values(), default=0) / count)
    return 2 * len(pairs) / (len(labels) + len(rows)), fmean(accuracies)


def pair_up(labels, rows):
    """Each label with the first free row that holds its first value."""
    free = list(rows)
    for label in labels:
        key = next(iter(label.values()))
        if row := next((row for row in free if any(key in (v or "") for v in row.values())), None):
            free.remove(row)
            yield label, row


def summarise(scores):
    lists = [score for score in scores if score.has_list]
    return {
        "f1": fmean([score.f1 for score in lists] or [0]),
        "fields": fmean([score.fields for score in lists] or [0]),
        "missed mains": sum(not score.main for score in lists),
        "false mains": sum(score.main for score in scores if not score.has_list),
    }


def main():
    from gui.browser.headless import run_headless

    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("folder", nargs="?", type=Path, default=CORPUS)
    folder = parser.parse_args().folder.resolve()
    paths = [path for path in sorted(folder.glob("*.html")) if path.with_suffix(".json").exists()]
    if not paths:
        parser.error(f"{folder} has no NAME.html with a NAME.json beside it")

    def score_pages(browser):
        with browser.tab(TabOptions()) as tab:
            for path in paths:
                tab.open(path.as_uri())
                yield score_page(path, PageText(tab.capture().snapshot()))

    scores = run_headless(lambda browser: list(score_pages(browser)), network=False)
    for path, score in zip(paths, scores, strict=True):
        figures = f"F1 {score.f1:.3f}  fields {score.fields:.3f}" if score.has_list else "no list"
        print(f"{path.stem:<28} {figures:<24} {'main' if score.main else 'no main'}")
    print(", ".join(f"{name} {round(figure, 3)}" for name, figure in summarise(scores).items()))


if __name__ == "__main__":
    main()
