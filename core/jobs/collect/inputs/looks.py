"""What the page shows at one moment of a start, and how that compares with another moment."""

import re
from collections import Counter
from collections.abc import Iterable

from msgspec import Struct
from msgspec.structs import replace

from core.jobs.blockers import shows_waiting
from core.jobs.collect.list_page import Expectation, ListPage, read_list_page
from core.jobs.collect.plan import Plan
from core.jobs.worker import Compute
from core.page.capture import Capture
from core.page.snapshot import TEXT, Node, Snapshot
from core.semantics.lexicon import essence, fold
from core.semantics.notices import Notice, read_notice
from core.semantics.regions import Region, declared_region
from core.structures.detect import LIKE_CHOSEN, find_structures
from core.structures.pager.controls import is_shown, tokens_of
from core.structures.pager.locate import START
from core.structures.settings import Settings
from core.structures.signature import DetectedList, ListSignature
from core.table.cells import cell_text
from core.table.values import is_relative_time
from core.text.page_text import PageText

MASK = "\0"  # stands for a term
_AROUND_CONTENT = (Region.MENU, Region.ASIDE, Region.FOOTER)
_BASKET = {"cart", "minicart", "basket", "wishlist"}
_STEM = 5  # letters of a word that its other forms share


class Look(Struct, frozen=True):
    page: ListPage
    rows: list[str]  # the folded text of each; a row that only says "No results" is none
    lines: list[str]  # all the folded texts on show
    lines_around: list[str]  # those before and after the rows
    notices: list[str]  # those that say that nothing was found
    spinners: int

    @property
    def is_paged(self) -> bool:
        return bool(self.page.paging.pagers)

    @property
    def is_counted(self) -> bool:
        return any(one.sure and one.total == len(self.rows) for one in self.page.totals)

    def share_with(self, term: str) -> float:
        return share_with(term, self.rows)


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

    def read_hits(self, term: str, usual: list[str]) -> Look | None:
        """A list of links that has come with the term, though it is not the page's main one."""
        signature = self._compute(find_hits, self.capture, term, usual)
        return self.read(signature) if signature else None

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
    rows = texts_of(page)
    handles = {row.handle for row in page.rows} if rows else set()
    records = [node for node in snapshot.nodes if node.handle in handles]
    span = range(records[0].id, records[-1].end) if records else range(0)
    texts_shown = [node for node in snapshot.nodes if _is_worded(node)]
    around = [node for node in texts_shown if node.id not in span]
    return Look(
        page,
        rows,
        list(map(_line_of, texts_shown)),
        list(map(_line_of, around)),
        [_line_of(node) for node in around if _says_nothing_found(snapshot, node)],
        sum(shows_waiting(snapshot, node) for node in snapshot.nodes),
    )


def find_hits(capture: Capture, term: str, usual: list[str]) -> ListSignature | None:
    """`usual` has the lines of a page without results. What a box suggests is only a sample."""
    page_text = PageText(page := capture.snapshot())
    old = set(usual)
    new = [one for one in page.nodes if _is_worded(one) and _line_of(one) not in old]
    marked = [one for one in new if share_with(term, [_line_of(one)])]
    for node in marked[len(marked) // 2 :][:1]:  # the first may be in a heading
        if any(up.attrs.get("role") == "listbox" for up in page.ancestors(node)):
            return None
        for found in find_structures(page_text, Settings(like=node.id))[:1]:
            rows, source = found.table.rows(), found.source
            names = [column.name for column in found.table.enabled_columns if column.type == "url"]
            has_links = any(len({str(row[name]) for row in rows}) == len(rows) for name in names)
            if has_links and LIKE_CHOSEN in found.reasons and isinstance(source, DetectedList):
                return source.signature
    return None


def texts_of(page: ListPage) -> list[str]:
    names = [column.name for column in page.columns if column.type not in ("url", "image")]
    cells = [[cell_text(row.values.get(name)) for name in names] for row in page.rows]
    texts = [[text for text in row if text and not is_relative_time(text)] for row in cells]
    rows = [" ".join(fold(" ".join(row)).split()) for row in texts]
    return [] if len(rows) == 1 and len(texts[0]) == 1 and read_notice(rows[0]) else rows


def share_with(term: str, rows: list[str]) -> float:
    """The share of the rows that have a word of the term."""
    stems = [word[:_STEM] for word in essence(fold(term)).split()] or [fold(term)]
    found = sum(any(stem in row for stem in stems) for row in rows)
    return found / len(rows) if rows and term else 0


def mask(texts: Iterable[str], *terms: str) -> list[str]:
    """Without the terms, which a page repeats in its headings and links."""
    words = sorted(filter(None, map(fold, terms)), key=len, reverse=True)
    pattern = re.compile("|".join(map(re.escape, words)) or "$^")
    return [pattern.sub(MASK, text) for text in texts]


def subtract_lines(lines: Iterable[str], others: Iterable[str], *terms: str) -> list[str]:
    """
    >>> subtract_lines(["0 hits for mug", "mug", "mug"], ["9 hits for x", "x"], "mug", "x")
    ['\\x00']
    """

    def count(texts: Iterable[str]) -> Counter[str]:
        return Counter(re.sub(r"\d+", "0", text) for text in mask(texts, *terms))

    return list((count(lines) - count(others)).elements())


def _is_worded(node: Node) -> bool:
    return node.tag == TEXT and is_shown(node) and any(map(str.isalnum, node.text))


def _line_of(node: Node) -> str:
    return " ".join(fold(node.text).split())


def _says_nothing_found(page: Snapshot, node: Node) -> bool:
    """A basket or a side bar does not count, nor does "Can't find it?"."""
    notice = read_notice(text := node.text.strip())
    if not (notice == Notice.NO_RESULTS or (notice == Notice.NOT_FOUND and "?" not in text)):
        return False
    return not any(
        declared_region(up) in _AROUND_CONTENT or (up.tag != "body" and _BASKET & tokens_of(up))
        for up in page.ancestors(node)
    )


def _key_of(signature: ListSignature | None) -> object:
    return signature and (signature.paths, signature.opener, signature.shape, signature.classes)
