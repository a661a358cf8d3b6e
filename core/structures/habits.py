"""How a list marks up its text, learned by comparing its records.

One record cannot tell a bold search word from a bold name, or two paragraphs from two fields.
Many records can: a field keeps its place, and emphasis wanders.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from msgspec import Struct

from core.page.snapshot import TEXT, Node
from core.structures.outline import HEADINGS, WORD, font_of
from core.structures.places import Places
from core.text.reading import is_block

_EMPHASIS = frozenset(("em", "b", "strong", "i", "mark", "u", "sub", "sup", "code", "abbr", "font"))
_PROSE_BLOCKS = frozenset(("p", "blockquote", "pre", "ul", "ol", "div"))
_LONGEST_GLUE = 30


class Habits(Struct, frozen=True):
    """All by the key of a place. What was decided on a list's first page holds for the others."""

    usual: tuple[str, ...] = ()  # classes
    glue: tuple[str, ...] = ()  # words between fields that most records share, such as "by"
    blends: dict[int, bool] = {}  # inline elements: is it part of the text around it?
    prose: dict[int, bool] = {}  # is it one text of however many paragraphs?
    repeats: dict[int, str] = {}  # "list", "joined" or "columns"
    heading: str = ""  # how the headings of the list's sections look


class Inline(NamedTuple):
    """An inline element with the words of its parent that come right before and after it."""

    node: Node
    before: str
    after: str


def text_habits(places: Places, known: Habits) -> tuple[Habits, set[int]]:
    """Also gives the elements that blend into their parent's text."""
    outline, count = places.outline, len(places.blocks)
    inlines: dict[int, list[Inline]] = defaultdict(list)
    holders: dict[int, list[Node]] = defaultdict(list)
    words: Counter[str] = Counter()
    for block, members in zip(places.blocks, places.members, strict=True):
        found = list(_inlines(places, members, block.first))
        words.update({text for one in found for text in one[1:] if 0 < len(text) <= _LONGEST_GLUE})
        for one in found:
            inlines[places.of[one.node.id].key].append(one)
        for node in members[1:]:
            if node.id in outline.kids:
                holders[places.of[node.id].key].append(node)
    shared = {
        text for text, seen in words.items() if seen >= max(2, 0.4 * count) or text[-1] in ":："
    }
    glue = {*known.glue, *shared}
    blends = {
        key: _blends(places, some, glue)
        for key, some in inlines.items()
        if any(map(_has_words, some))
    } | known.blends
    prose = {key: True for key, some in holders.items() if _is_prose(places, some)} | known.prose
    blended = {
        one.node.id
        for key, some in inlines.items()
        for one in some
        if blends.get(key) or (_is_embedded(one, glue) and len(one.before + one.after) > 60)
    }
    habits = Habits(places.usual, tuple(sorted(glue)), blends, prose, known.repeats, known.heading)
    return habits, blended


def _inlines(places: Places, members: list[Node], first: int) -> Iterator[Inline]:
    outline = places.outline
    nodes, content, fields = outline.nodes, outline.reading.content, outline.fields
    lines: dict[int, list[Node]] = defaultdict(list)
    done = []
    for node in members:
        if node.tag == "br" or (node.tag != TEXT and is_block(node)):
            if node.parent in lines:
                done.append(lines.pop(node.parent))
        elif fields[node.id] and outline.letters(node.id, node.end):
            lines[node.parent].append(node)
    for line in (*done, *lines.values()):
        texts = ["", *(content[n.id].strip() if n.tag == TEXT else "" for n in line), ""]
        for at, node in enumerate(line):
            if node.is_element and not any(
                is_block(nodes[i]) for i in outline.kids.get(node.id, ())
            ):
                yield Inline(node, texts[at], texts[at + 2])


def _has_words(one: Inline) -> bool:
    return bool(one.before or one.after)


def _is_embedded(one: Inline, glue: set[str]) -> bool:
    return all(text and text not in glue for text in one[1:])


def _blends(places: Places, some: list[Inline], glue: set[str]) -> bool:
    outline, count = places.outline, len(places.blocks)
    node, place = some[0].node, places.of[some[0].node.id]
    if place.struck:
        return False
    texts = [outline.reading.text(one.node) for one in some[:50]]
    if 2 * sum(text.endswith((":", "：")) for text in texts) > len(texts):
        return False
    follows = sum(bool(one.before) and one.before not in glue for one in some)
    leads = sum(bool(one.after) and one.after not in glue for one in some)
    is_apart = _is_set_apart(places, next(filter(_has_words, some)).node)
    is_marked = node.tag in ("a", "time") or any(name[0] in ".@" for name in _own(places, node))
    if not (follows or leads):  # beside glue only; "12 miles away" is one value
        return not (is_apart or node.tag in ("a", "time") or any(one.before for one in some))
    is_regular = 0.6 * count <= len(some) <= 1.1 * count
    is_varied = len({text.casefold() for text in texts}) > len(texts) / 2
    if min(follows, leads) > 0.2 * len(some):  # it wanders, or it is in the midst of the words
        is_brief = sum(len(one.before + one.after) for one in some) < 40 * len(some)
        return not (is_regular and is_marked and is_varied and is_brief)
    if node.tag in _EMPHASIS and not is_marked:
        in_title = outline.linked[node.id] or not HEADINGS.isdisjoint(place.way)
        return not (is_apart and is_regular and (is_varied or not in_title))
    return not (is_apart or (is_marked and (is_regular or node.tag != "a")))


def _own(places: Places, node: Node) -> tuple[str, ...]:
    place = places.of[node.id]
    return () if place.way == places.of[node.parent].way else place.own


def _is_set_apart(places: Places, node: Node) -> bool:
    outline = places.outline
    inner = next(
        n for n in outline.page.subtree(node) if WORD.search(outline.reading.content[n.id])
    )
    style, outer = inner.style, outline.nodes[node.parent].style
    is_boxed = node.style.display.startswith("inline-") or node.style.background_color[:4] == "rgb("
    return is_boxed or (font_of(style), style.color) != (font_of(outer), outer.color)


def _is_prose(places: Places, holders: list[Node]) -> bool:
    """Whether these elements hold plain paragraphs, some more and some fewer."""
    outline = places.outline
    counts = Counter(outline.fields[node.id] for node in holders)
    if len(counts) < 2 or max(counts.values()) > 0.75 * len(holders):
        return False
    letters = sum(outline.letters(node.id, node.end) for node in holders)
    if letters < 45 * sum(fields * seen for fields, seen in counts.items()):
        return False

    def is_plain(node: Node) -> bool:
        kids = [outline.nodes[i] for i in outline.kids[node.id]]
        blocks = [kid for kid in kids if is_block(kid) and kid.id in places.of]
        is_lead = outline.opening[node.id].endswith("normal text")
        return is_lead and all(
            kid.tag in _PROSE_BLOCKS
            and (kid.tag != "div" or len(blocks) > 1 or len(kids) > 1)
            and not any(name[1:] in places.usual for name in _own(places, kid) if name[0] == ".")
            and (kid.tag != "div" or outline.fields[kid.id] == 1)
            for kid in blocks
        )

    return sum(map(is_plain, holders)) >= 0.8 * len(holders)
