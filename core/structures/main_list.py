"""What a finished table says of its rank, and whether the best one is the page's main list."""

import re
from collections.abc import Sequence

from core.structures.blocks import Block, sample
from core.structures.columns.build import Tabulation
from core.structures.feature_index import FeatureIndex
from core.structures.outliers import says_advert
from core.structures.search.ranking import COUNTED, FORM, MENU, PAGED, PICTURE, Factor, surroundings
from core.structures.search.zones import CONTENT, MAIN, Zones

_SIDE_DISH = re.compile(
    r"\b(?:related|similar|recommend|you (?:may|might) |also (?:like|bought|viewed|read)|see also"
    r"|more (?:from|like)|read (?:next|more)|nearby|references|ähnlich|das könnte|similaires"
    r"|(?:most )?popular|most (?:read|viewed)|trending|recent (?:posts|comments)|meistgelesen"
    r"|populaires|популярн|aussi|relacionad|también|correlati|gerelateerd|похожие)|相关|関連|热门|人気",
    re.IGNORECASE,
)
_ONE_THING = re.compile(r'"@type":\s*"(?:Product|Recipe|JobPosting|\w*Article|BlogPosting)"')
_SENTENCE = 25  # letters
_LEAST_SHARE = 0.22
_PRICED = Factor(1.3, "has prices")
_SUGGESTIONS = Factor(0.4, "headed as suggestions")


def table_factors(tabulation: Tabulation) -> list[Factor]:
    index, blocks = tabulation.index, tabulation.blocks
    factors = surroundings(index, blocks)
    if (tidiness := _tidiness(tabulation)) < 0.5:
        factors.append(Factor(max(0.1, 2 * tidiness), "its fields differ from record to record"))
    figures = {one.type for one in tabulation.stats if one.has_figures and one.fill >= 0.5}
    factors.append(_PRICED if "price" in figures else Factor(1 if figures else 0.75))
    some = sample(blocks)
    if 2 * sum(says_advert(index, block) for block in some) > len(some):
        factors.append(Factor(0.5, "marked as adverts"))
    texts = [index.page_text.text_between(b.first, min(b.end, b.first + 60)) for b in some[:8]]
    if 3 * sum("cookie" in text.lower() for text in texts) > len(texts):
        factors += [Factor(0.1, "a cookie notice")] * ("cookie" not in index.page.title.lower())
    above = (index.page_text.content[i] for i in index.texts_before(blocks[0].first, 2))
    if any(len(t) < 60 and _SIDE_DISH.search(t) for t in above) and not _is_titled(index, blocks):
        factors.append(_SUGGESTIONS)
    return factors


def why_not_main(tabulation: Tabulation, zones: Zones, factors: list[Factor]) -> str:
    """A main list is what its page is about: it outweighs the other text, and comes early."""
    index, blocks = tabulation.index, tabulation.blocks
    landmark = zones.landmark(blocks[len(blocks) // 2].first)
    is_index = len(blocks) >= (20 if landmark == MAIN or _is_titled(index, blocks) else 150)
    is_menu = MENU in factors and not (is_index or PAGED in factors)
    if landmark not in (CONTENT, MAIN) or FORM in factors or is_menu:
        return "it is no part of the page's content"
    if _SUGGESTIONS in factors and PAGED not in factors:
        return "it only goes with the page's subject"
    letters = sum(index.letters(block.first, block.end) for block in _outermost(blocks))
    if _is_article(tabulation, letters / len(blocks)):
        return "it reads as the paragraphs or sections of an article"
    letters += PICTURE * sum(bool(block.shape & index.bit("picture")) for block in blocks)
    others = _other_text(index, zones, blocks) + _SENTENCE
    if letters * _strength(tabulation, factors) < _LEAST_SHARE * others:
        return "the page is mostly about something else"
    return ""


def _strength(tabulation: Tabulation, factors: list[Factor]) -> float:
    """How much each letter of the list counts against one of the page's other text."""
    strength: float = min(3.0, (len(tabulation.blocks) / 10) ** 0.5)
    strength *= min(1.0, _tidiness(tabulation) + 0.3) ** 2
    strength *= 2 if PAGED in factors or COUNTED in factors else 1
    strength *= 1 if _has_data(tabulation) else 0.4
    strength *= 0.5 if _is_about_one_thing(tabulation.index) else 1
    for doubt in (factor.weight for factor in factors[1:] if factor.weight <= 0.4):
        strength *= max(doubt, 0.1) ** 0.7
    return strength


def _is_titled(index: FeatureIndex, blocks: Sequence[Block]) -> bool:
    """Whether the page's title comes just before them, and is no logo that links home."""
    texts = [
        number for number in index.texts_before(blocks[0].first, 3) if not index.linked[number]
    ]
    return any(index.nodes[title].contains(text) for title in index.by_tag["h1"] for text in texts)


def _tidiness(tabulation: Tabulation) -> float:
    """The share of the varying text that is in well-filled columns."""
    texts = [one for one in tabulation.stats if one.is_text and (one.variety or one.fill < 0.5)]
    weights = [(one.fill * min(one.length, 60), one.fill >= 0.5) for one in texts]
    total = sum(weight for weight, _ in weights)
    return sum(weight for weight, is_filled in weights if is_filled) / total if total else 1.0


def _has_data(tabulation: Tabulation) -> bool:
    """The sections of an article have neither figures nor a link each."""
    filled = [one for one in tabulation.stats if one.fill >= 0.8 and one.variety]
    has_link = any(one.type == "url" and "#" not in one.texts[0] for one in filled)
    is_wide = sum(one.is_text and one.length < 100 for one in filled) >= 3
    return has_link or is_wide or any(one.has_figures for one in filled)


def _is_article(tabulation: Tabulation, letters: float) -> bool:
    """Long texts with no date, price or link each, that are no table, glossary or questions."""
    filled = [one for one in tabulation.stats if one.fill >= 0.8 and one.variety]
    texts = [one for one in filled if one.is_text]
    if tabulation.index.nodes[tabulation.blocks[0].first].tag in ("tr", "dt", "dl"):
        return False
    if len(tabulation.blocks) >= 15 and letters < 600 and len(texts) > 1 and texts[0].length < 80:
        return False  # a catalogue: many short entries, each under a title
    if any(one.type in ("date", "price") or (one.is_headline and one.is_link) for one in texts):
        return False
    if any(2 * sum(text.endswith(("?", "？")) for text in f.texts) > len(f.texts) for f in texts):
        return False
    if any(f.is_link and not f.is_list and (f is texts[0] or f.length > _SENTENCE) for f in texts):
        return letters > 1000
    return letters > (250 if len(texts) > 1 else 100)


def _other_text(index: FeatureIndex, zones: Zones, blocks: Sequence[Block]) -> int:
    """The letters of content outside links and records. Those before the list count most."""
    first = blocks[0].first
    title = max((number for number in index.by_tag["h1"] if number < first), default=0)
    total, spans = 0, iter(_outermost(blocks))
    span = next(spans, None)
    for number in index.texts:
        while span and span.end <= number:
            span = next(spans, None)
        is_outside = not (span and span.first <= number) and not index.linked[number]
        if is_outside and zones.landmark(number) in (CONTENT, MAIN):
            letters = index.letters(number, number + 1)
            letters //= 3 if letters < _SENTENCE else 1  # mostly labels and buttons
            total += letters * (4 if title < number < first else 1)
    return total


def _outermost(blocks: Sequence[Block]) -> list[Block]:
    kept = [blocks[0]]
    for block in blocks:
        if block.first >= kept[-1].end:
            kept.append(block)
    return kept


def _is_about_one_thing(index: FeatureIndex) -> bool:
    """By its own account, which many a list page gets wrong."""
    nodes = index.nodes
    tags = [node for node in nodes if node.tag in ("meta", "script")]
    kinds = (n.attrs.get("content", "") for n in tags if n.attrs.get("property") == "og:type")
    data = (n.children for n in tags if "ld+json" in n.attrs.get("type", ""))
    things = sum(len(_ONE_THING.findall(nodes[text].text)) for texts in data for text in texts)
    return things == 1 or any(kind.startswith(("article", "product")) for kind in kinds)
