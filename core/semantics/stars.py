"""Ratings that are only drawn: five stars of which some are lit, or a bar of them cut to length."""

import re
from bisect import bisect_left
from itertools import groupby
from typing import NamedTuple

from core.page.snapshot import TEXT, Node
from core.page.style import has_background
from core.semantics.icons import LARGEST_ICON, bar_length, name_drawing
from core.semantics.index import per_page
from core.semantics.markup import split_words
from core.text.page_text import PageText
from core.text.visibility.colour import colour_of

_STARS = 5
_GLYPHS = re.compile("[★☆]")
_NAME = re.compile(r"star(?![tv])|(?<![a-z])rating", re.IGNORECASE)
_LIT = frozenset(("on", "full", "fill", "filled", "active", "checked", "solid"))
_UNLIT = frozenset(("o", "off", "empty", "blank", "outline", "border", "inactive"))
_MOST_NODES = 60
_VIVID, _PALE = 60, 140  # of 255: how far a colour's channels lie apart, and how light a grey is


class Rating(NamedTuple):
    value: str  # out of five
    stars: list[Node]


class _Look(NamedTuple):
    words: frozenset[str]
    ink: str
    drawing: str

    @property
    def is_vivid(self) -> bool:
        channels = colour_of(self.ink)[:3]
        return max(channels) - min(channels) > _VIVID

    @property
    def is_pale(self) -> bool:
        return not self.is_vivid and min(colour_of(self.ink)[:3]) > _PALE


def find_drawn_rating(page_text: PageText, node: Node) -> Rating | None:
    """None also where it is not plain which stars are lit."""
    if not (stars := _list_stars(page_text, node)):
        return _measure_bar(page_text, node)
    looks = [_look_of(page_text, star) for star in stars]
    if stars[0] is stars[-1]:  # one text is a value as it stands, unless others are drawn
        worth = _learn_looks(page_text)
    else:
        worth = _compare_looks(looks) or _guess_worth(page_text, looks[0])
    is_plain = all(look in worth for look in looks)
    return Rating(f"{sum(worth[look] for look in looks):g}", stars) if is_plain else None


def _list_stars(page_text: PageText, node: Node) -> list[Node]:
    """A node for each."""
    if not 2 < node.end - node.id <= _MOST_NODES:
        return []
    nodes, content = page_text.page.nodes, page_text.content
    places = _locate_glyphs(page_text)
    texts = [
        nodes[at] for at in places[bisect_left(places, node.id) : bisect_left(places, node.end)]
    ]
    if texts and texts[0].tag == TEXT:
        glyphs = [text for text in texts for _ in _GLYPHS.findall(content[text.id])]
        are_apart = all(len({*content[text.id].replace(" ", "")}) == 1 for text in texts)
        is_bare = not _GLYPHS.sub("", page_text.text(node)).strip()
        return glyphs if len(glyphs) == _STARS and are_apart and is_bare else []
    if len(node.children) < _STARS:
        return []
    shown = [one for one in page_text.page.elements_in(node) if page_text.present[one.id]]
    icons = [one for one in shown if _is_icon(page_text, one)]
    if len(icons) != _STARS or len({round(one.box.top / 8) for one in icons if one.box}) > 2:
        return []
    looks = [_look_of(page_text, icon) for icon in icons]
    is_named = all(_NAME.search(" ".join(look.words)) for look in looks)
    are_copies = icons[0].tag == "svg" and len({look.drawing for look in looks}) == 1
    return icons if is_named or are_copies or _NAME.search(node.attrs.get("class", "")) else []


@per_page
def _locate_glyphs(page_text: PageText) -> list[int]:
    return [at for at, text in enumerate(page_text.content) if "★" in text or "☆" in text]


def _is_icon(page_text: PageText, node: Node) -> bool:
    if not (node.box and 0 < node.box.width <= LARGEST_ICON and node.box.height <= LARGEST_ICON):
        return False
    words = re.findall(r"[^\W_]+", page_text.text(node))
    return node.tag != "input" and (not words or words[0] == "star")  # an icon font's ligature


def _look_of(page_text: PageText, star: Node) -> _Look:
    if star.tag == TEXT:
        words = frozenset(("star", "solid" if "★" in star.text else "outline"))
        return _Look(words, star.style.color, star.style.opacity)
    parts = page_text.page.subtree(star)
    names = (one.attrs.get(key, "")[-80:] for one in parts for key in ("class", "src", "href"))
    words = frozenset(split_words(" ".join([*names, page_text.text(star)])))
    drawn = [one for one in parts if one.is_element and one.box] or [star]
    last = drawn[-1].style
    if any(one.tag == "svg" for one in drawn):
        return _Look(words, last.fill, name_drawing(parts))
    ink = last.background_color if has_background(last) else parts[-1].style.color
    return _Look(words, ink, f"{last.font_weight} {last.opacity} {last.background_image}")


def _compare_looks(looks: list[_Look]) -> dict[_Look, float]:
    """What each is worth, where they differ: the lit ones come first, and then maybe a half."""
    runs = [(look, len([*run])) for look, run in groupby(looks)]
    if runs[0][0].is_pale and runs[-1][0].is_vivid:
        runs.reverse()
    if len(runs) == 3 and runs[1][1] == 1 and runs[0][0] != runs[2][0]:
        return {runs[0][0]: 1, runs[1][0]: 0.5, runs[2][0]: 0}
    pair = zip(runs, (1, 0), strict=True) if len(runs) == 2 else ()
    return {look: 0.5 if "half" in look.words else worth for (look, _), worth in pair}


def _guess_worth(page_text: PageText, look: _Look) -> dict[_Look, float]:
    """Five alike are all lit or all unlit, which the page's other ratings tell best."""
    if look in (known := _learn_looks(page_text)):
        return {look: known[look]}
    if look.is_vivid and _LIT & look.words and not _UNLIT & look.words:
        return {look: 1}
    is_star = _NAME.search(" ".join(look.words))
    return {look: 0} if is_star and (_UNLIT & look.words or look.is_pale) else {}


@per_page
def _learn_looks(page_text: PageText) -> dict[_Look, float]:
    shown = (node for node in page_text.page.nodes if page_text.present[node.id])
    rows = filter(None, (_list_stars(page_text, node) for node in shown))
    worths = (_compare_looks([_look_of(page_text, star) for star in stars]) for stars in rows)
    return {look: worth for some in worths for look, worth in some.items()}


def _measure_bar(page_text: PageText, node: Node) -> Rating | None:
    if not _NAME.search(node.attrs.get("class", "")) or page_text.text(node).strip("★☆ "):
        return None
    parts = page_text.page.elements_in(node)
    lengths = [length for part in parts if (length := bar_length(part))]
    if len(lengths) != 1 or (share := float(lengths[0][:-1]) / 100) > 1:
        return None
    return Rating(f"{round(_STARS * share, 1):g}", page_text.page.subtree(node)[1:])
