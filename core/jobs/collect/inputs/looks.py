"""What the page shows at one moment of a start, and how that compares with another moment."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator

from msgspec import Struct
from msgspec.structs import replace

from core.jobs.blockers import shows_waiting
from core.jobs.collect.list_page import Expectation, ListPage, read_list_page
from core.jobs.collect.plan import Plan
from core.jobs.worker import Compute
from core.page.capture import Capture
from core.page.snapshot import TEXT, Snapshot
from core.semantics.lexicon import essence, fold
from core.semantics.notices import Notice, read_notice
from core.semantics.regions import Region, declared_region
from core.structures.pager.controls import is_shown, tokens_of
from core.structures.pager.locate import START
from core.structures.signature import DetectedList, ListSignature
from core.table.cells import cell_text
from core.table.values import is_relative_time

_AROUND_CONTENT = (Region.MENU, Region.ASIDE, Region.FOOTER)
_BASKET = {"cart", "minicart", "basket", "wishlist"}
_STEM = 5  # letters of a word that its other forms share


class Look(Struct, frozen=True):
    page: ListPage
    rows: list[str]  # the folded text of each; a row that only says "No results" is none
    lines: list[str]  # all the folded texts on show
    notices: list[str]  # those that say that nothing was found
    spinners: int

    @property
    def is_paged(self) -> bool:
        return bool(self.page.paging.pagers)

    @property
    def is_counted(self) -> bool:
        return any(one.sure and one.total == len(self.rows) for one in self.page.totals)

    def share_with(self, term: str) -> float:
        """The share of the rows that have a word of the term."""
        stems = [word[:_STEM] for word in essence(fold(term)).split()] or [fold(term)]
        found = sum(any(stem in row for stem in stems) for row in self.rows)
        return found / len(self.rows) if self.rows and term else 0

    def lines_around(self) -> list[str]:
        """Those that are not part of a row."""
        rows = " ".join(self.rows)
        return [line for line in self.lines if line not in rows]


class Moment:
    """One capture, read for whichever list is in question."""

    def __init__(self, capture: Capture, plan: Plan, compute: Compute) -> None:
        self.capture, self._plan, self._compute = capture, plan, compute
        self._looks: dict[object, Look] = {}

    def read(self, signature: ListSignature | None) -> Look:
        """Without a signature, for the page's main list or the recipe's template."""
        if (key := _key_of(signature)) not in self._looks:
            plan = with_signature(self._plan, signature)
            look = self._looks[key] = self._compute(read_look, self.capture, plan)
            self._looks.setdefault(_key_of(look.page.signature) or key, look)
        return self._looks[key]

    @property
    def any_look(self) -> Look:
        """For what does not depend on the list."""
        return next(iter(self._looks.values()), None) or self.read(None)


def with_signature(plan: Plan, signature: ListSignature | None) -> Plan:
    if not isinstance(source := plan.recipe.source, DetectedList):
        return plan
    return replace(plan, recipe=replace(plan.recipe, source=replace(source, signature=signature)))


def read_look(capture: Capture, plan: Plan) -> Look:
    page, snapshot = read_list_page(capture, plan, Expectation(None, START, "")), capture.snapshot()
    names = [column.name for column in page.columns if column.type not in ("url", "image")]
    cells = [[cell_text(row.values.get(name)) for name in names] for row in page.rows]
    texts = [[text for text in row if text and not is_relative_time(text)] for row in cells]
    rows = [" ".join(fold(" ".join(row)).split()) for row in texts]
    if len(rows) == 1 and len(texts[0]) == 1 and read_notice(rows[0]):
        rows = []
    lines, notices = zip(*_read_lines(snapshot), ("", False), strict=True)
    in_rows = " ".join(rows)
    return Look(
        page,
        rows,
        list(filter(None, lines)),
        [line for line, says in zip(lines, notices, strict=True) if says and line not in in_rows],
        sum(map(shows_waiting, snapshot.nodes)),
    )


def mask(texts: Iterable[str], *terms: str) -> list[str]:
    """Without the terms, which a page repeats in its headings and links."""
    words = sorted(filter(None, map(fold, terms)), key=len, reverse=True)
    pattern = re.compile("|".join(map(re.escape, words)) or "$^")
    return [pattern.sub("\0", text) for text in texts]


def subtract_lines(lines: Iterable[str], others: Iterable[str], *terms: str) -> list[str]:
    """
    >>> subtract_lines(["0 hits for mug", "mug", "mug"], ["9 hits for x", "x"], "mug", "x")
    ['\\x00']
    """

    def count(texts: Iterable[str]) -> Counter[str]:
        return Counter(re.sub(r"\d+", "0", text) for text in mask(texts, *terms))

    return list((count(lines) - count(others)).elements())


def _read_lines(page: Snapshot) -> Iterator[tuple[str, bool]]:
    """Each with whether it says that nothing was found. A basket or a side bar does not count."""
    for node in page.nodes:
        if node.tag == TEXT and is_shown(node) and any(map(str.isalnum, node.text)):
            line = " ".join(fold(node.text).split())
            is_notice = read_notice(line) in (Notice.NO_RESULTS, Notice.NOT_FOUND) and not (
                line.endswith("?")
                or any(
                    declared_region(up) in _AROUND_CONTENT
                    or (up.tag != "body" and _BASKET & tokens_of(up))
                    for up in page.ancestors(node)
                )
            )
            yield line, is_notice


def _key_of(signature: ListSignature | None) -> object:
    return signature and (signature.paths, signature.opener, signature.shape, signature.classes)
