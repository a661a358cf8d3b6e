"""The share of labelled fields that one column of `facts` gives rightly on all of a site's pages.

    python -m tests.benchmarks.facts --labelled FOLDER

FOLDER has a folder for each site, with its saved pages and a `gold.json` such as
{"page.html": {"phone": "555 0100"}}. A column's name need not be the field's.
"""

import argparse
import json
import subprocess
from pathlib import Path
from tempfile import TemporaryDirectory

from tests.benchmarks.harness import PAGELENS, report


def exactly(value):
    return " ".join(value.split()) if isinstance(value, str) else value


def trimmed(value):
    """A label that was cut from the markup may have kept a separator: ": 1911"."""
    return exactly(value).strip(" :|,;") if isinstance(value, str) else value


def read_records(pages):
    with TemporaryDirectory() as folder:
        subprocess.run([*PAGELENS, "facts", *pages, "--out-dir", folder], check=False)
        files = {page.name: Path(folder, f"{page.stem}.json") for page in pages}
        found = {name: json.loads(f.read_bytes()) for name, f in files.items() if f.exists()}
    return {name: record for name, one in found.items() for record in one["records"]}


def is_given(field, labels, records, spelling):
    wanted = {page: fields[field] for page, fields in labels.items() if field in fields}
    return any(
        all(
            spelling(records.get(page, {}).get(column)) == spelling(value)
            for page, value in wanted.items()
        )
        for column in records.get(next(iter(wanted)), {})
    )


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--labelled", type=Path, metavar="FOLDER")
    folder = parser.parse_args().labelled
    if not folder:
        report("Fields with no teaching", "needs --labelled")
        return
    if not (files := sorted(folder.glob("*/gold.json"))):
        parser.error(f"No folder in {folder} has a gold.json.")
    verdicts = {exactly: [], trimmed: []}
    for file in files:
        labels = json.loads(file.read_bytes())
        records = read_records([file.parent / page for page in labels])
        for field in sorted({field for fields in labels.values() for field in fields}):
            for spelling, given in verdicts.items():
                given.append(is_given(field, labels, records, spelling))
            if not verdicts[trimmed][-1]:
                report(f"  {file.parent.name}: {field}", "missed")
    for what, given in zip(("exactly", "but for separators"), verdicts.values(), strict=True):
        share = f"{sum(given)}/{len(given)}, {sum(given) / len(given):.0%}"
        report(f"Fields that one column gives on all pages, {what}", share, "85%")


if __name__ == "__main__":
    main()
