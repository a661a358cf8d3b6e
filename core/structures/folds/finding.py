"""The folds of a list's records, and which of them hold content and not a menu or a copy."""

import re
from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from functools import cached_property
from itertools import chain, islice

from msgspec import Struct

from core.page.snapshot import Node
from core.semantics.disclosures import (
    expansion_of,
    find_disclosures,
    find_following_panel,
    find_named_panel,
    holds_children,
    is_cell,
    is_popup,
    siblings_after,
    written_in,
)
from core.semantics.index import index_of, per_page
from core.structures.blocks import most
from core.structures.folds.panels import Panel, cut_out, cut_out_labelled, is_blank, text_of
from core.text.page_text import PageText, is_block
from core.text.visibility.concealment import Category

Records = tuple[tuple[int, ...], ...]  # the nodes of each
_WORDS = re.compile(r"[\u3040-\u9fff]{1,2}|\w+")
_CONTROLS = frozenset(("a", "button", "label", "option"))
_SENTENCE = 5  # words


class Fold(Struct, frozen=True):
    record: int  # its index
    kind: str  # the same for its like in the other records
    is_open: bool
    panel: Panel  # empty if the document lacks it
    roots: tuple[int, ...] = ()  # the panel's nodes on the page
    control: Node | None = None  # if one declares itself
    key: str = ""  # names it from one look at the page to the next


@per_page
def opened_on(page_text: PageText) -> dict[str, Panel]:
    """By key: the panels that were seen by opening them. A caller that has any adds them."""
    return {}


class Folds:
    def __init__(self, page_text: PageText, records: Records) -> None:
        self._text, self._page, self._nodes = page_text, page_text.page, page_text.page.nodes
        self._records, self._starts = records, {first for first, *_ in records}
        self.declared = self._group(self._find_declared())

    def choose(self, saved: Sequence[str]) -> list[Fold]:
        """Those to read apart from their records, given the kinds that earlier pages had."""
        chosen = list(self._find_cut_columns())
        for kind, folds in (self.declared | self._hidden).items():
            is_folded = 2 * sum(fold.is_open for fold in folds) <= len(folds)
            if kind in saved or (is_folded and self._are_sure(folds) and self.hold_content(folds)):
                chosen += folds if kind in self.declared else [*folds, *self._open_like(folds)]
        return [fold for fold in chosen if fold.panel]

    def find_unread(self, saved: Sequence[str]) -> list[Fold]:
        """Those that are hidden in the document and seem to be content, but not surely."""
        read = {fold.kind for fold in self.choose(saved)}
        often = {k: v for k, v in self._hidden.items() if 2 * len(v) >= len(self._records)}
        kinds = (folds for kind, folds in (self.declared | often).items() if kind not in read)
        return [f for folds in kinds if self.hold_content(folds) for f in folds if not f.is_open]

    def hold_content(self, folds: list[Fold]) -> bool:
        """Whether the panels say something of their own record that it does not show."""
        filled = [fold for fold in folds if fold.panel]
        if not filled or most(map(self._is_interface, filled)):
            return False
        words = [set(_WORDS.findall(text_of(fold.panel).casefold())) for fold in filled]
        seen = Counter(chain.from_iterable(words))
        common = {word for word, count in seen.items() if count > max(1, 0.9 * len(filled))}
        news = (own - common - self._shown_words(f) for own, f in zip(words, filled, strict=True))
        least = 1 if self._are_sure(filled) else _SENTENCE - 2
        return most(len(new) >= least for new in news)

    def _are_sure(self, folds: list[Fold]) -> bool:
        """Whether a person is meant to open them."""
        return folds[0].control is not None or most(map(self._follows_handle, folds[:20]))

    def _is_interface(self, fold: Fold) -> bool:
        """A menu of actions, or a form to fill in."""
        if any(is_popup(self._nodes[root]) for root in fold.roots):
            return True
        acting: dict[int, bool] = {-1: False}
        for node in fold.panel:
            acting[node.id] = acting[node.parent] or node.tag in _CONTROLS
        plain = sum(len(node.text.strip()) for node in fold.panel if not acting[node.id])
        is_form = any(node.tag in ("form", "textarea") for node in fold.panel)
        return is_form or 4 * plain < min(len(text_of(fold.panel)), 80)

    def _shown_words(self, fold: Fold) -> set[str]:
        return set(_WORDS.findall(self._shown_text(fold.record, fold.roots).casefold()))

    def _shown_text(self, at: int, without: Sequence[int] = ()) -> str:
        nodes, content = self._nodes, self._text.content
        skipped = {number for root in without for number in range(root, nodes[root].end)}
        inner = (number for root in self._records[at] for number in range(root, self._end(root)))
        return " ".join(content[n].strip() for n in inner if content[n] and n not in skipped)

    @cached_property
    def _ordered_starts(self) -> list[int]:
        return sorted(self._starts)

    def _end(self, root: int) -> int:
        """A record ends where the next begins, also if that is a reply inside it."""
        at = bisect_left(self._ordered_starts, root + 1)
        return min([self._nodes[root].end, *self._ordered_starts[at : at + 1]])

    def _inside(self, numbers: list[int], at: int) -> Iterator[Node]:
        for root in self._records[at]:
            span = slice(bisect_left(numbers, root), bisect_left(numbers, self._end(root)))
            yield from (self._nodes[number] for number in numbers[span])

    @staticmethod
    def _group(folds: Iterator[Fold]) -> dict[str, list[Fold]]:
        kinds = defaultdict(list)
        for fold in folds:
            kinds[fold.kind].append(fold)
        return dict(kinds)

    def _find_declared(self) -> Iterator[Fold]:
        controls, keys = find_disclosures(self._text), Counter[str]()
        found = [list(self._inside(controls, at)) for at in range(len(self._records))]
        closed = [(at, c) for at, some in enumerate(found) for c in some if not self._is_open(c)]
        # Where closed records end at their control, what follows it in an open one is its panel.
        ends_early = most(not self._follow(at, c, self._is_below(c)) for at, c in closed[:20])
        for at, some in enumerate(found):
            done, kinds = 0, Counter[str]()
            for control in (one for one in some if one.id >= done):
                if (roots := self._find_panel(at, control, ends_early)) is None:
                    continue
                kind = kind_of_control(self._text, control, self._records[at][0])
                kinds[kind] += 1
                kind, numbers = f"{kind} {kinds[kind]}", tuple(root.id for root in roots)
                key = f"{kind} {self._shown_text(at, numbers)}"
                keys[key] += 1
                key += f" {keys[key]}"
                panel = opened_on(self._text).get(key) or cut_out(self._text, roots)
                done = max([done, *(root.end for root in roots)])
                yield Fold(
                    at,
                    kind,
                    self._is_open(control),
                    [] if is_blank(panel) else panel,
                    numbers,
                    control,
                    key,
                )

    def _is_open(self, control: Node) -> bool:
        return bool(expansion_of(self._page, control))

    def _find_panel(self, at: int, control: Node, ends_early: bool) -> list[Node] | None:
        """None if the control is open on records of the list."""
        roots, is_open = find_named_panel(self._text, control), self._is_open(control)
        if not roots and (ends_early or not is_open):
            roots = self._follow(
                at, control, self._is_below(control) if is_open else self._is_hidden
            )
        record = self._nodes[self._records[at][0]]
        if any(self._end(r.id) < r.end or r.id in self._starts for r in roots):
            return None
        return [] if any(holds_children(self._page, r, record) for r in roots) else roots

    def _follow(self, at: int, control: Node, fits: Callable[[Node], bool]) -> list[Node]:
        last = self._nodes[self._records[at][-1]]
        found = find_following_panel(self._page, control, last, fits)
        return [node for node in found if node.id not in self._starts]

    def _is_below(self, control: Node) -> Callable[[Node], bool]:
        top = control.box.bottom - 2 if control.box else 0
        return lambda node: not self._is_hidden(node) and bool(node.box and node.box.top >= top)

    def _is_hidden(self, node: Node) -> bool:
        """Whether all of its text is, and in a way that a click or the pointer may undo."""
        content, pieces = self._text.content, self._text.visibility.pieces
        texts = [text.id for text in written_in(self._page, node)]
        if not texts or any(content[number].strip() for number in texts):
            return False
        reasons = (pieces[number][0].hidden for number in texts if number in pieces)
        return most(one and one.category == Category.INTERFACE for one in reasons)

    @cached_property
    def _hidden(self) -> dict[str, list[Fold]]:
        return self._group(self._find_undeclared())

    def _find_undeclared(self) -> Iterator[Fold]:
        """Hidden sentences that no control declares, in the records or right after them."""
        taken = [r for folds in self.declared.values() for fold in folds for r in fold.roots]
        blocks, owned = _hidden_blocks(self._text), set(taken)
        for at, record in enumerate(self._records if blocks else ()):
            last = self._nodes[record[-1]]
            after = list(islice(siblings_after(self._page, last), 1))
            after = [
                one for one in after if not self._text.present[one.id] and _is_other(one, last)
            ]
            for node in chain(self._inside(blocks, at), after):
                is_owned = any(up.id in owned for up in chain([node], self._page.ancestors(node)))
                if is_owned or is_cell(node) or not _has_sentence(self._text, node):
                    continue
                if self._is_hidden(node) and not holds_children(self._page, node, last):
                    yield Fold(at, _look_of(node), False, cut_out(self._text, [node]), (node.id,))

    def _follows_handle(self, fold: Fold) -> bool:
        """Whether what comes before it invites a click, and is no link."""
        panel = self._nodes[fold.roots[0]]
        siblings = (
            self._page.elements_in(self._nodes[panel.parent])
            if panel.id < self._nodes[self._records[fold.record][-1]].end
            else [self._nodes[self._records[fold.record][-1]]]
        )
        before = [one for one in siblings if one.id < panel.id][-1:]
        return any(
            one.style.cursor == "pointer"
            and not any(up.tag == "a" for up in chain([one], self._page.ancestors(one)))
            for one in before
        )

    def _open_like(self, folds: list[Fold]) -> Iterator[Fold]:
        """The panels of an undeclared kind that are on show."""
        kind, closed = folds[0].kind, {fold.record for fold in folds}
        for at, record in enumerate(self._records if "." in kind else ()):
            if at not in closed:
                last = self._nodes[record[-1]]
                near = chain(
                    self._nodes[record[0] + 1 : self._end(last.id)],
                    islice(siblings_after(self._page, last), 1),
                )
                for node in islice((one for one in near if _look_of(one) == kind), 1):
                    yield Fold(at, kind, True, cut_out(self._text, [node]), (node.id,))

    def _find_cut_columns(self) -> Iterator[Fold]:
        """The cells of a table's columns that are hidden with their headers, to make it fit."""
        rows = [self._nodes[record[0]] for record in self._records]
        if not rows or any(row.tag != "tr" for row in rows):
            return
        cells = [self._page.elements_in(row) for row in rows]
        for place, header in enumerate(self._headers_of(rows[0], len(cells[0]))):
            if header.style.display != "none" or not self._is_hidden(header):
                continue
            own = [(at, some[place]) for at, some in enumerate(cells) if len(some) == len(cells[0])]
            folds = [
                Fold(at, f"column {place}", False, cut_out(self._text, [cell]), (cell.id,))
                for at, cell in own
                if self._is_hidden(cell)
            ]
            if not most(map(self._is_copy, folds)):
                for fold in folds:
                    panel = cut_out_labelled(self._text, header, self._nodes[fold.roots[0]])
                    yield Fold(fold.record, fold.kind, False, panel, fold.roots)

    def _headers_of(self, row: Node, width: int) -> list[Node]:
        table = next((up for up in self._page.ancestors(row) if up.tag == "table"), row)
        above = (one for one in self._nodes[table.id : row.id] if one.tag == "tr")
        fitting = (cells for one in above if len(cells := self._page.elements_in(one)) == width)
        return next((cells for cells in fitting if most(c.tag == "th" for c in cells)), [])

    def _is_copy(self, fold: Fold) -> bool:
        """Whether a cell is for narrow screens, and says again what others do; or holds buttons."""
        words = set(_WORDS.findall(text_of(fold.panel).casefold()))
        is_control = any(node.tag == "button" for node in fold.panel)
        return is_control or 3 * len(words - self._shown_words(fold)) < len(words)


folds_of = per_page(Folds)


def kind_of_control(page_text: PageText, control: Node, record: int) -> str:
    """The tags on the way from its record."""
    depths = (len(index_of(page_text).tags_above(n).split()) for n in (control.id, record))
    steps = index_of(page_text).tags_above(control.id).split()[: next(depths) - next(depths)]
    return " ".join([control.tag, *steps])


@per_page
def _hidden_blocks(page_text: PageText) -> list[int]:
    """The outermost elements that are not on show."""
    present = page_text.present
    return [
        node.id
        for node in page_text.page.nodes
        if not present[node.id] and node.children and present[node.parent] and is_block(node)
    ]


def _has_sentence(page_text: PageText, node: Node) -> bool:
    texts = written_in(page_text.page, node)
    return any(len(_WORDS.findall(text.text[:200])) >= _SENTENCE for text in texts)


def _look_of(node: Node) -> str:
    return ".".join([node.tag, *node.attrs.get("class", "").split()[:1]])


def _is_other(node: Node, record: Node) -> bool:
    """Whether a hidden sibling is not just another record, which a filter or a pager hides."""
    return _look_of(node) != _look_of(record) or len(node.children) < len(record.children) / 2
