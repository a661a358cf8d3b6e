"""The signals that take more work: what a list's columns hold, and what is said around it."""

import re
from collections.abc import Sequence
from math import log2

from core.semantics.lexicon import compile_words, fold
from core.semantics.metadata import metadata_of
from core.structures.blocks import Block, most, sample
from core.structures.columns.build import Tabulation
from core.structures.feature_index import FeatureIndex
from core.structures.outliers import count_page_numbers, says_advert
from core.structures.pager.total import totals_in
from core.structures.ranking.weights import Signal, Signals

_SUGGESTING = compile_words(
    """related similar* recommend* you_may you_might also_like* also_bought also_viewed also_read
    see_also more_from more_like read_next read_more nearby references popular* most_read
    most_viewed trending recent_posts recent_comments ähnlich* das_könnte meistgelesen* similaires
    populaires aussi relacionad* también correlati gerelateerd* похожие популярн*""",
    "相关 関連 热门 人気",
)
_SENTENCE = re.compile(r"\w\. ?$")
_NEAR = 25  # texts after a list, among which its pager may be
_CAPTION = 60  # letters of a heading, or of a line that counts the records
_TIDY = 0.6  # of a list's text is in well-filled columns, or more


def find_table_signals(tabulation: Tabulation) -> Signals:
    index, blocks = tabulation.index, tabulation.blocks
    figures = {one.type for one in tabulation.stats if one.has_figures and one.fill >= 0.5}
    is_paged = count_page_numbers(index, index.texts_from(blocks[-1].end, _NEAR)) > 0
    above = (index.page_text.content[number] for number in index.texts_before(blocks[0].first, 2))
    captions = (text for text in above if len(text) < _CAPTION and not _SENTENCE.search(text))
    suggests = any(_SUGGESTING.search(fold(text)) for text in captions)
    holds = {
        Signal.PAGED: is_paged,
        Signal.COUNTED: not is_paged and _is_counted(index, blocks),
        Signal.PRICES: "price" in figures,
        Signal.NO_FIGURES: not figures,
        Signal.NO_DATA: not _has_data(tabulation),
        Signal.UNTIDY: max(0, log2(_TIDY / max(_tidiness(tabulation), 0.05))),
        Signal.ADVERTS: most(says_advert(index, block) for block in sample(blocks)),
        Signal.CONSENT: not figures & {"price", "date"} and _asks_consent(index, blocks),
        Signal.SUGGESTIONS: suggests and not is_titled(index, blocks),
        Signal.ONE_SUBJECT: metadata_of(index.page_text).is_about_one_thing,
    }
    return {signal: float(degree) for signal, degree in holds.items() if degree}


def is_titled(index: FeatureIndex, blocks: Sequence[Block]) -> bool:
    """Whether the page's title comes just before them, and is no logo that links home."""
    texts = [text for text in index.texts_before(blocks[0].first, 3) if not index.linked[text]]
    return any(index.nodes[title].contains(text) for title in index.by_tag["h1"] for text in texts)


def _is_counted(index: FeatureIndex, blocks: Sequence[Block]) -> bool:
    """Whether a line above them gives their number, as the total or as a part of it."""
    count, content = len(blocks), index.page_text.content
    above = (content[i] for i in index.texts_before(blocks[0].first, 8) if not index.linked[i])
    lines = (fold(text) for text in above if 5 < len(text) < _CAPTION and str(count) in text)
    return any(one.sure or one.total == count for line in lines for one in totals_in(line, count))


def _asks_consent(index: FeatureIndex, blocks: Sequence[Block]) -> bool:
    """Whether they speak of cookies, as nearly all languages call them, and the page does not."""
    some = [block for block in blocks[:8] if not block.shape & index.bit("picture")]
    texts = (index.page_text.content[b.first : min(b.end, b.first + 60)] for b in some)
    count = sum("cookie" in " ".join(text).lower() for text in texts)
    return 3 * count > len(blocks[:8]) and "cookie" not in index.page.title.lower()


def _tidiness(tabulation: Tabulation) -> float:
    """The share of the varying text that is in well-filled columns."""
    texts = [one for one in tabulation.stats if one.is_text and (one.variety or one.fill < 0.5)]
    weights = [(one.fill * min(one.length, 60), one.fill >= 0.5) for one in texts]
    total = sum(weight for weight, _ in weights)
    return sum(weight for weight, is_filled in weights if is_filled) / total if total else 1.0


def _has_data(tabulation: Tabulation) -> bool:
    """The sections of an article have neither figures nor a link each."""
    filled = [one for one in tabulation.stats if one.is_filled]
    has_link = any(one.type == "url" and "#" not in one.texts[0] for one in filled)
    is_wide = sum(one.is_text and one.length < 100 for one in filled) >= 3
    return has_link or is_wide or any(one.has_figures for one in filled)
