"""How a list marks up its text, learned by comparing its records.

One record cannot tell a bold search word from a bold name, or two paragraphs from two fields.
Many records can: a field keeps its place, and emphasis wanders.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from typing import NamedTuple
from urllib.parse import unquote_plus

from msgspec import Struct
from msgspec.structs import replace

from core.page.snapshot import TEXT, Node
from core.page.style import has_background
from core.semantics.labels import COLONS
from core.semantics.markup import HEADINGS
from core.structures.blocks import most
from core.structures.columns.paths import FieldPaths, is_bare_span
from core.structures.feature_index import WORD, font_of
from core.text.page_text import is_block

_EMPHASIS = frozenset(("em", "b", "strong", "i", "mark", "u", "sub", "sup", "code", "abbr", "font"))
_HIGHLIGHT = re.compile("highlight|match|hit|search", re.IGNORECASE)
_JOINED = re.compile(r"\w[-_]\w")
_QUALIFIER = re.compile(r"\w[./]\w+[./]\Z|\w::\Z")
_SENTENCE = re.compile(r"\W*(?:\w+\W+){5}.*[.!?]\W?$")
_FEW = 0.2  # of the records
_STEM = 4  # letters that other forms of a word share
_LONGEST_GLUE = 30
# An inline element is part of the text around it, or a field of its own; or both, if only its
# markup sets it apart, as the brand within a product's name.
BLENDS, APART, BOTH = "blends", "apart", "both"
OPENS = "opens"  # a field where it opens a line, and else part of the text


class ReadingRules(Struct, frozen=True):
    """All by the key of a path. What was decided on a list's first page holds for the others."""

    usual: tuple[str, ...] = ()  # classes
    glue: tuple[str, ...] = ()  # words between fields that most records share, such as "by"
    shared: tuple[str, ...] = ()  # texts that many records have, as they do labels
    inlines: dict[int, str] = {}  # the manner of each
    prose: dict[int, bool] = {}  # is it one text of however many paragraphs?
    padded: tuple[int, ...] = ()  # texts that hold several columns, parted by spaces or icons
    ragged: tuple[int, ...] = ()  # by number, the columns of a grid that hold running text
    badges: tuple[str, ...] = ()  # the places of unlike badges that are one list
    tables: dict[int, bool] = {}  # inside the records: do their columns give lists?
    repeats: dict[str, str] = {}  # what several cells with one path are
    heading: str = ""  # how the headings of the list's sections look
    outer_heading: str = ""  # and those of the groups that the sections are in


class Inline(NamedTuple):
    """An inline element with the words of its parent that come right before and after it."""

    node: Node
    before: str
    after: str
    ends_line: bool  # no other element follows


def learn_inline_rules(paths: FieldPaths, saved: ReadingRules) -> tuple[ReadingRules, set[int]]:
    """Also gives the elements that blend into their parent's text."""
    inlines: dict[int, list[Inline]] = defaultdict(list)
    words: Counter[str] = Counter()
    for members in paths.members:
        found = list(_inlines(paths, members))
        words.update({text for one in found for text in (one.before, one.after)})
        for one in found:
            inlines[paths.of[_unwrapped(paths, one.node).id].key].append(one)
    enough = max(2, 0.4 * len(paths.blocks))
    glue = set(saved.glue)
    glue.update(
        text
        for text, seen in words.items()
        if 0 < len(text) <= _LONGEST_GLUE and (seen >= enough or text.endswith(COLONS))
    )
    worded = {key: some for key, some in inlines.items() if any(map(_has_words, some))}
    manners = {key: _manner(paths, some, glue) for key, some in worded.items()}
    manners |= {key: BLENDS for key, some in inlines.items() if _marks_query(paths, some)}
    manners |= saved.inlines
    blended = {
        one.node.id
        for key, some in inlines.items()
        for one in some
        if _blends(one, manners.get(key, APART), glue)
    }
    return replace(saved, usual=paths.usual, glue=tuple(sorted(glue)), inlines=manners), blended


def _inlines(paths: FieldPaths, members: list[Node]) -> Iterator[Inline]:
    index = paths.index
    nodes, content, fields = index.nodes, index.page_text.content, index.fields
    lines: dict[int, list[Node]] = defaultdict(list)
    done = []
    for node in members:
        if node.tag == "br" or (node.tag != TEXT and is_block(node)):
            if node.parent in lines:
                done.append(lines.pop(node.parent))
        elif fields[node.id] and index.letters(node.id, node.end):
            lines[node.parent].append(node)
    for line in (*done, *lines.values()):
        texts = ["", *(content[n.id].strip() if n.tag == TEXT else "" for n in line), ""]
        for at, node in enumerate(line):
            if node.is_element and not any(is_block(nodes[i]) for i in index.kids.get(node.id, ())):
                yield Inline(node, texts[at], texts[at + 2], at + 2 >= len(line))


def _unwrapped(paths: FieldPaths, node: Node) -> Node:
    """A bare span around a link is read as the link is in the other records."""
    kids = [paths.index.nodes[kid] for kid in paths.index.kids.get(node.id, ())]
    return kids[0] if is_bare_span(node) and [kid.tag for kid in kids] == ["a"] else node


def _has_words(one: Inline) -> bool:
    return bool(one.before or one.after)


def _blends(one: Inline, manner: str, glue: set[str]) -> bool:
    if manner == OPENS:
        return bool(one.before) and one.before not in glue
    return manner != APART or _is_embedded(one, glue)


def _is_embedded(one: Inline, glue: set[str]) -> bool:
    """In the midst of a sentence, whatever others of its kind are."""
    sides = one.before, one.after
    return all(text and text not in glue for text in sides) and len("".join(sides)) > 60


def _manner(paths: FieldPaths, some: list[Inline], glue: set[str]) -> str:
    """Of the inline elements that have one path in the records."""
    node, texts = some[0].node, [paths.index.page_text.text(one.node) for one in some]
    are_labels = most(text.endswith(COLONS) for text in texts)
    if are_labels or paths.of[node.id].struck:
        return APART
    worded = list(filter(_has_words, some))
    if _is_highlight(worded, texts):
        return BLENDS
    if most(_is_in_a_word(paths, one) for one in some):
        return BLENDS
    is_apart = _is_set_apart(paths, worded[0].node)
    openers = [text for one, text in zip(some, texts, strict=True) if one.after and not one.before]
    is_steady = node.tag == "a" or len(openers) >= 0.8 * len(texts)
    if is_apart and is_steady and len(set(openers)) >= min(len(paths.blocks), len(texts)) / 2 > 1:
        return OPENS
    follows = sum(bool(one.before) and one.before not in glue for one in some)
    leads = sum(bool(one.after) and one.after not in glue for one in some)
    if follows + leads <= 0.15 * len(worded):  # beside glue only; "12 miles away" is one value
        has_unit = all(one.ends_line and not one.before for one in some)
        return BLENDS if has_unit and not is_apart and node.tag not in ("a", "time") else APART
    return _manner_in_text(paths, some, texts, is_apart, min(follows, leads) > 0.2 * len(some))


def _is_in_a_word(paths: FieldPaths, one: Inline) -> bool:
    """As the link is in <a>printer</a>-17, and in org.example.<a>Main</a>."""
    content, start, end = paths.index.page_text.content, one.node.id, one.node.end
    if one.after and _JOINED.match(content[end - 1][-1:] + content[end]):
        return True
    around = "".join(content[max(start - 4, one.node.parent) : start])[-20:], content[start + 1][:1]
    return bool(one.before and _QUALIFIER.search(around[0]) and around[1].isalnum())


def _is_highlight(some: list[Inline], texts: list[str]) -> bool:
    """Whether it marks the words searched for, which are the same in the midst of any sentence."""
    node, common = some[0].node, Counter(text.casefold() for text in texts).most_common(1)[0][1]
    if node.tag == "mark":
        return True
    in_sentence = (one.before[-1:].isalpha() and one.after[:1].islower() for one in some)
    return node.tag != "a" and 2 * common > len(texts) > 2 and most(in_sentence)


def _marks_query(paths: FieldPaths, some: list[Inline]) -> bool:
    """Named as a highlight, with words of the page's own search: in any place, and however few."""
    node, index = some[0].node, paths.index
    if node.tag != "mark" and not _HIGHLIGHT.search(node.attrs.get("class", "")):
        return False
    typed = (index.nodes[at].text for at in index.by_tag["input"])
    query = " ".join([unquote_plus(index.page.url.partition("?")[2]), *typed]).casefold()
    return most(index.page_text.text(one.node).casefold()[:_STEM] in query for one in some)


def _manner_in_text(
    paths: FieldPaths, some: list[Inline], texts: list[str], is_apart: bool, wanders: bool
) -> str:
    """Beside words that vary. One that wanders has such words now before it and now after."""
    node, records = some[0].node, len(paths.blocks)
    is_marked = node.tag in ("a", "time") or any(name[0] in ".@" for name in _own(paths, node))
    is_regular = 0.6 * records <= len(some) <= 1.1 * records
    is_varied = len({text.casefold() for text in texts}) > len(texts) / 2
    around = sum(len(one.before + one.after) for one in some)
    is_rare, is_code = len(some) < _FEW * records, node.tag == "code"
    if is_rare and is_code and paths.index.linked[node.parent]:
        return BLENDS
    if is_rare and not (is_code or is_marked) and most(map(_SENTENCE.match, texts)):
        return BLENDS
    if wanders:
        is_brief = len(some) > 1 and around < 40 * len(some)
        is_field = is_regular and is_marked and is_varied and is_brief
    elif node.tag in _EMPHASIS and not is_marked:
        in_title = paths.index.linked[node.id] or not HEADINGS.isdisjoint(paths.of[node.id].steps)
        is_field = is_apart and is_regular and (is_varied or not in_title)
    elif is_apart or not is_marked or node.tag == "a":
        is_field = is_apart or (is_marked and is_regular)
    else:
        return APART if sum(map(len, texts)) >= around else BLENDS if is_rare else BOTH
    return APART if is_field else BLENDS


def _own(paths: FieldPaths, node: Node) -> tuple[str, ...]:
    path = paths.of[node.id]
    return () if path.steps == paths.of[node.parent].steps else path.own


def _is_set_apart(paths: FieldPaths, node: Node) -> bool:
    index = paths.index
    inner = next(n for n in index.page.subtree(node) if WORD.search(index.page_text.content[n.id]))
    style, outer = inner.style, index.nodes[node.parent].style
    is_boxed = node.style.display.startswith("inline-") or has_background(node.style)
    return is_boxed or (font_of(style), style.color) != (font_of(outer), outer.color)
