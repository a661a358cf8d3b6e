"""Writes resources/month_names.json from Babel's data: `python -m tests.table.month_names`."""

import json
import re

from core.table.values.locales import month_names_in
from resources import ROOT

PATH = ROOT / "month_names.json"
# Where two languages give one name to different months, the earlier wins.
WIDELY_READ = "en de fr es nl ru"
OTHERS = """pt it pl tr ar ar-SY ar-DZ ar-MA sv da nb fi is et lv lt cs sk sl hr sr sr-Latn bg uk be
    ro hu el ca gl eu cy ga sq de-AT he fa ur hi bn ta te mr th id ms fil sw af ka hy az kk uz"""


def gather_names():
    """The "rare" ones are the short names of the less widely read languages."""
    names = {"common": {}, "rare": {}}
    for language in (*WIDELY_READ.split(), *OTHERS.split()):
        for name, month in month_names_in(language).items():
            is_new = all(name not in group for group in names.values())
            if is_new and re.fullmatch(r"[^\s\d.'’-]{3,}", name):
                is_common = language in WIDELY_READ.split() or len(name) > 4
                names["common" if is_common else "rare"][name] = month
    return names


if __name__ == "__main__":
    PATH.write_text(json.dumps(gather_names(), ensure_ascii=False, indent=0) + "\n", "utf-8")
