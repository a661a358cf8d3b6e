"""The folds of a list's records, and which of them hold content and not a menu or a copy."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence

from core.semantics.disclosures import is_popup
from core.semantics.index import per_page
from core.structures.blocks import most, sample
from core.structures.folds.continuations import find_continuations
from core.structures.folds.declared import find_declared
from core.structures.folds.panels import Panel, text_of
from core.structures.folds.records import Fold, Records, RecordSpans
from core.structures.folds.undeclared import (
    find_cut_columns,
    find_open_like,
    find_sentences,
    follows_handle,
)
from core.structures.uncut import find_uncut_texts
from core.text.page_text import PageText

_CONTROLS = frozenset(("a", "button", "label", "option"))
_TELLING = 3  # words of its own, from which a hidden text that nothing opens may be content


class Folds:
    def __init__(self, page_text: PageText, records: Records) -> None:
        self._spans = RecordSpans(page_text, records)
        self.declared = _by_kind(find_declared(self._spans))
        self.roots = {r for folds in self.declared.values() for fold in folds for r in fold.roots}
        self._undeclared = _by_kind(find_sentences(self._spans, self.roots))

    def choose(self, saved: Sequence[str]) -> list[Fold]:
        """Those to read apart from their records, given the kinds that earlier pages had."""
        chosen = list(find_cut_columns(self._spans))
        for kind, folds in (self.declared | self._undeclared).items():
            is_folded = 2 * sum(fold.is_open for fold in folds) <= len(folds)
            if kind in saved or (is_folded and self._are_sure(folds) and self._hold_content(folds)):
                chosen += folds
                chosen += () if kind in self.declared else find_open_like(self._spans, folds)
        taken = self.roots.union(*(fold.roots for fold in chosen))
        chosen += find_continuations(self._spans, saved, taken)
        return [fold for fold in chosen if fold.panel]

    def find_unread(self, saved: Sequence[str]) -> list[Fold]:
        """Those that are hidden in the document and seem to be content, but not surely."""
        read, count = {fold.kind for fold in self.choose(saved)}, len(self._spans.records)
        often = {kind: folds for kind, folds in self._undeclared.items() if 2 * len(folds) >= count}
        kinds = (folds for kind, folds in (self.declared | often).items() if kind not in read)
        closed = (f for folds in kinds if self._hold_content(folds) for f in folds if not f.is_open)
        uncut = {whole.hidden for whole in find_uncut_texts(self._spans.page_text).values()}
        return [fold for fold in closed if uncut.isdisjoint(fold.roots)]

    def _hold_content(self, folds: list[Fold]) -> bool:
        """Whether the panels say something of their own record that it does not show."""
        filled = sample([fold for fold in folds if fold.panel])
        if not filled or most(map(self._is_interface, filled)):
            return False
        seen = Counter(word for fold in filled for word in fold.words)
        common = {word for word, count in seen.items() if count > max(1, 0.9 * len(filled))}
        news = [frozenset(self._spans.new_words(fold) - common) for fold in filled]
        are_sure = self._are_sure(filled)
        # Links are a menu of actions, unless each record has its own.
        are_own = are_sure and len(set(news)) > max(2, 0.8 * len(news))
        if most(_is_all_controls(fold.panel) for fold in filled) and not are_own:
            return False
        # Like sentences may differ only in what their records show too, such as a number.
        differ = len({text_of(fold.panel) for fold in filled}) > 0.8 * len(filled)
        if are_sure and differ and most(len(self._spans.new_words(f)) > _TELLING for f in filled):
            return True
        return most(len(new) >= (1 if are_sure else _TELLING) for new in news)

    def _are_sure(self, folds: Sequence[Fold]) -> bool:
        """Whether a person is meant to open them."""
        return bool(folds[0].control) or most(follows_handle(self._spans, f) for f in sample(folds))

    def _is_interface(self, fold: Fold) -> bool:
        is_form = any(node.tag in ("form", "textarea") for node in fold.panel)
        return is_form or any(is_popup(self._spans.nodes[root]) for root in fold.roots)


folds_of = per_page(Folds)


def _by_kind(folds: Iterable[Fold]) -> dict[str, list[Fold]]:
    kinds = defaultdict(list)
    for fold in folds:
        kinds[fold.kind].append(fold)
    return dict(kinds)


def _is_all_controls(panel: Panel) -> bool:
    acting = {-1: False}
    for node in panel:
        acting[node.id] = acting[node.parent] or node.tag in _CONTROLS
    plain = sum(len(node.text.strip()) for node in panel if not acting[node.id])
    return 4 * plain < min(len(text_of(panel)), 80)
