"""Whether the best list is what its page is about: it outweighs the other text, and comes early."""

from bisect import bisect_right
from collections.abc import Sequence

from core.semantics.grid import is_row
from core.structures.blocks import Block, count_in, in_view, most
from core.structures.columns.build import Tabulation
from core.structures.feature_index import FeatureIndex
from core.structures.ranking.signals import size_of
from core.structures.ranking.table_signals import is_titled
from core.structures.ranking.weights import Signal, Signals, score_main
from core.structures.zones import CONTENT_REGIONS, zones_of

_LEAST_SHARE = 0.22  # of the page's other text, that a main list weighs
_SENTENCE = 25  # letters
# The letters from which a record reads as part of an article: if it is one text, if it is
# several, and if it has a link of its own or is one of more than an article has sections.
_PARAGRAPH, _SECTION, _ENTRY = 100, 250, 800
_HEADED_CELL = 12  # letters that it counts for, since a figure there says as much as words do
_MOST_SECTIONS = 14
_PAGE_FULL = 100  # records, which no page has merely on the side
_LONGEST_MENU = 19  # links


def why_not_main(tabulation: Tabulation, signals: Signals) -> str:
    """Empty if it is the main list."""
    index, blocks, is_paged = tabulation.index, tabulation.blocks, Signal.PAGED in signals
    is_menu = Signal.MENU in signals and not (is_paged or _is_directory(index, blocks, signals))
    if is_menu or not score_main(signals):
        return "it is no part of the page's content"
    if Signal.SUGGESTIONS in signals and not is_paged:
        return "it only goes with the page's subject"
    if most(one.first.owner.tag in ("text", "tspan") for one in tabulation.stats):
        return "its texts are the labels of charts"
    outermost = _outermost(blocks)
    if _is_article(tabulation, count_in(index.letters, outermost) / len(blocks)):
        return "it reads as the paragraphs or sections of an article"
    least = _HEADED_CELL * sum(map(bool, tabulation.headers.values()))
    sizes = (max(size_of(index, block), least) for block in in_view(index, outermost))
    weight = sum(sizes) * score_main(signals)
    weight *= min(
        3.0, (len(in_view(index, blocks)) / 10) ** 0.5
    )  # many records count for more than their text
    pieces = sorted((p for block in outermost for p in block.pieces), key=lambda p: p.first)
    if weight < _LEAST_SHARE * (_other_text(index, pieces) + _SENTENCE):
        return "the page is mostly about something else"
    if not is_paged and len(blocks) < _PAGE_FULL:
        from core.structures.facts.beside import find_kind_beside  # slow to load

        if kind := find_kind_beside(index.page_text, outermost, Signal.NO_DATA not in signals):
            return f"the page is about one {kind}"
    return ""


def _is_directory(index: FeatureIndex, blocks: Sequence[Block], signals: Signals) -> bool:
    """Whether short links are too many for a menu, and stand where the page's content does."""
    is_page = count_in(index.letters, blocks) > 0.8 * index.letters(0, len(index.nodes))
    is_content = is_page or Signal.IN_MAIN in signals or is_titled(index, blocks)
    return is_content and len(blocks) > _LONGEST_MENU


def _is_article(tabulation: Tabulation, letters: float) -> bool:
    """Long texts with no date, price or headline link, that are no table, glossary or questions."""
    blocks, texts = tabulation.blocks, [f for f in tabulation.stats if f.is_filled and f.is_text]
    first = tabulation.index.nodes[blocks[0].first]
    if (
        is_row(first)
        or first.tag in ("dt", "dl")
        or any(one.type in ("date", "price") or (one.is_headline and one.is_link) for one in texts)
        or any(most(text.endswith(("?", "？", "؟")) for text in one.texts) for one in texts)
    ):
        return False
    links = (one for one in texts if one.is_link and not one.is_list)
    has_link = any(one is texts[0] or one.length > _SENTENCE for one in links)
    if has_link or (len(texts) > 1 and len(blocks) > _MOST_SECTIONS):
        return letters > _ENTRY
    return letters > (_SECTION if len(texts) > 1 else _PARAGRAPH)


def _other_text(index: FeatureIndex, blocks: Sequence[Block]) -> int:
    """The letters of content outside links and records. Those before the list count most."""
    firsts, zones, total = [block.first for block in blocks], zones_of(index.page_text), 0
    title = max((number for number in index.by_tag["h1"] if number < firsts[0]), default=0)
    forms = [index.nodes[n] for n in index.by_tag["form"][:20]]
    forms = [form for form in forms if not form.contains(firsts[0])]
    for number in index.texts:
        is_outside = number < firsts[0] or number >= blocks[bisect_right(firsts, number) - 1].end
        if is_outside and not index.linked[number] and zones.landmark(number) in CONTENT_REGIONS:
            letters = index.letters(number, number + 1)
            is_hint = any(form.contains(number) for form in forms)
            letters //= 3 if letters < _SENTENCE or is_hint else 1  # mostly labels and buttons
            total += letters * (4 if title < number < firsts[0] and not is_hint else 1)
    return total


def _outermost(blocks: Sequence[Block]) -> list[Block]:
    kept = [blocks[0]]
    for block in blocks:
        if block.first >= kept[-1].end:
            kept.append(block)
    return kept
