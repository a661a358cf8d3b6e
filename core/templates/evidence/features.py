"""Describes any candidate of a page in the terms that evidence is kept in."""

import re
from bisect import bisect_left, bisect_right
from collections import Counter
from functools import cached_property, lru_cache
from itertools import pairwise
from string import digits
from typing import NamedTuple
from zlib import crc32

from core.page.snapshot import Node
from core.page.style import Style, pixels
from core.semantics.grid import is_data_cell
from core.semantics.index import per_page
from core.semantics.labels import COLONS, LONGEST_LABEL, column_header, is_term, label_key
from core.semantics.markup import HEADINGS, is_bold
from core.semantics.metadata import value_key
from core.semantics.regions import Region, regions_of
from core.templates.evidence.agreement import Agreement
from core.templates.evidence.candidates import Candidate, TextIndex
from core.templates.evidence.model import Evidence
from core.templates.evidence.siblings import Siblings
from core.templates.matching.elements import classes, elements_of
from core.templates.matching.fields import items_of
from core.text.page_text import PageText

SUBJECT = "(subject)"
_LONGEST_EXAMPLE = 300
_NAMES_KEPT = 8
_LEVELS_KEPT = 30
_LAYOUT_NAMES = 20
_REGIONS = (Region.MENU, Region.BREADCRUMB, Region.ASIDE, Region.FOOTER)


class Ancestry(NamedTuple):
    """What an element has from those around it."""

    names: tuple[str, ...] = ()
    tags: tuple[str, ...] = ()
    rank: int = 0
    region: str = ""
    item: int = 0


class PageFeatures:
    """With `hidden`, concealed text counts too."""

    def __init__(self, page_text: PageText, hidden: bool) -> None:
        self.page_text, self.elements = page_text, elements_of(page_text)
        self.nodes = self.elements.nodes
        self.texts = TextIndex(self.elements, hidden)
        self._siblings = Siblings(self.texts)
        self.agreement = Agreement(page_text)
        strings = self.texts.strings
        self.keys = [self.key_of(text) for text in strings]
        self._worded = [at for at, text in enumerate(strings) if any(map(str.isalpha, text))]
        self._sizes = [pixels(self.nodes[i].style.font_size) for i in self.texts.ids]
        self._rising_sizes = sorted(self._sizes)
        self._ancestries = [Ancestry()]
        for node in self.nodes[1:]:
            around = self._ancestries[node.parent]
            self._ancestries.append(self._ancestry(node, around) if node.is_element else around)
        self._described: dict[tuple[int, str], Evidence] = {}

    def describe(self, candidate: Candidate) -> Evidence:
        key = candidate.node.id, candidate.value
        if key not in self._described:
            self._described[key] = self._describe(candidate)
        return self._described[key]

    def markup(self, candidate: Candidate) -> str:
        """Equal for values that play the same part, such as the items of one list."""
        nodes = (candidate.node, self.nodes[candidate.outer.parent])
        names = [
            name for node in nodes for name in classes(node)[:1] if not re.search(r"[-_]\d", name)
        ]
        return " ".join([self.describe(candidate).path, *names])

    def key_of(self, text: str) -> str:
        """How a neighbouring text is remembered: by its end, or as the subject of the page.

        On another page the subject is another, and this one may be among the related items.
        """
        return SUBJECT if text in self.agreement.subjects else label_key(text[-LONGEST_LABEL:])

    def text_before(self, candidate: Candidate) -> str:
        """The nearest that has a word in it."""
        previous = self._previous(candidate)
        return "" if previous is None else self.texts.strings[previous]

    @cached_property
    def facts(self) -> dict[str, str]:
        """By name, the key of each value that the page shows. Of several, the first."""
        from core.structures.facts.find import find_facts  # its word lists take time to compile

        present, facts = self.page_text.present, find_facts(self.page_text).by_name
        shown = {name: fact for name, fact in facts.items() if any(present[i] for i in fact.nodes)}
        return {name: value_key(items_of(fact.value)[0]) for name, fact in shown.items()}

    @cached_property
    def names(self) -> set[str]:
        """Those of all the page's elements."""
        return {name for node in self.nodes if node.attrs for name in names_of(node)}

    @cached_property
    def layout(self) -> str:
        """Some of the names on show, picked by their hash so as to come from all over the page.

        Ids come last, since many are made from one page's content.
        """
        shown = [node for node in self.nodes if self.page_text.present[node.id]]
        names = {name for node in shown for name in names_of(node) if not re.search(r"\d\d", name)}
        ids = {node.attrs.get("id") for node in shown}
        ranked = sorted(names, key=lambda name: (name in ids, crc32(name.encode())))
        return " ".join(ranked[:_LAYOUT_NAMES])

    @cached_property
    def looks(self) -> list[str]:
        """Hashes of the short texts with their styles. Other markup alone does not change them."""
        return [
            f"{crc32(f'{text} {size} {_look(self.nodes[i].style)}'.encode()) % 16**5:05x}"
            for i, text, size in zip(self.texts.ids, self.texts.strings, self._sizes, strict=True)
            if _is_caption(text)
        ]

    @property
    def frame(self) -> str:
        """Some looks from the top and the bottom, where the pages of a site are most alike."""
        return " ".join(sorted({*self.looks[:30], *self.looks[-30:]})[:_LAYOUT_NAMES])

    def _describe(self, candidate: Candidate) -> Evidence:
        has_text = candidate.stop > candidate.first
        start = self.nodes[self.texts.ids[candidate.first]] if has_text else candidate.node
        ancestry = self._ancestries[candidate.node.id]
        earlier = bisect_left(self._worded, candidate.first)
        later = bisect_left(self._worded, candidate.stop)
        before = [self.keys[at] for at in reversed(self._worded[max(earlier - 3, 0) : earlier])]
        lead, previous = self.key_of(candidate.lead), self._previous(candidate)
        size = max(self._sizes[candidate.first : candidate.stop], default=0)
        box = start.box or candidate.node.box
        twins = self._twins[candidate.first] if has_text else (0, 0)
        return Evidence(
            example=candidate.value[:_LONGEST_EXAMPLE],
            label=lead or self._label(candidate),
            caption=self._caption(candidate),
            before=tuple([lead, *before[:2]] if lead else before),
            after=self.keys[self._worded[later]] if later < len(self._worded) else "",
            headings=self._headings_above(candidate),
            agrees=self.agreement.sources_of(candidate.value),
            font_size=size,
            larger=len(self._sizes) - bisect_right(self._rising_sizes, size),
            look=_look(candidate.node.style),
            rank=ancestry.rank,
            line_part=self._line_part(candidate),
            breaks=sum(self._line_breaks[candidate.first + 1 : candidate.stop]),
            pieces=candidate.stop - candidate.first,
            item=ancestry.item,
            twins_before=twins[0],
            twins_after=twins[1],
            follows_blank=has_text and self._siblings.follows_blank(candidate, previous),
            in_teaser=has_text and self._siblings.is_in_teaser(candidate),
            region=ancestry.region,
            left=round(box.left) if box else 0,
            top=round(box.top) if box else 0,
            names=self._own_names(candidate),
            within=" ".join(self._ancestries[candidate.outer.parent].names),
            path=" ".join(ancestry.tags),
        )

    def _ancestry(self, node: Node, around: Ancestry) -> Ancestry:
        names = names_of(node)
        regions = regions_of(node, names)
        return Ancestry(
            tuple(dict.fromkeys((*names, *around.names)))[:_NAMES_KEPT] if names else around.names,
            (*around.tags[-_LEVELS_KEPT:], node.tag),
            int(node.tag[1]) if node.tag in HEADINGS else around.rank,
            next((str(region) for region in regions if region in _REGIONS), around.region),
            self.elements.position(node) if node.tag == "li" else around.item,
        )

    def _own_names(self, candidate: Candidate) -> str:
        node, names = candidate.node, list(names_of(candidate.node))
        while node is not candidate.outer:
            node = self.nodes[node.parent]
            names += names_of(node)
        return " ".join(list(dict.fromkeys(names))[:_NAMES_KEPT])

    def _label(self, candidate: Candidate) -> str:
        """Its column's heading, or the text before if that is set as a label."""
        if is_data_cell(candidate.outer) and (
            heading := column_header(self.page_text, candidate.outer)
        ):
            return label_key(heading[:LONGEST_LABEL])
        previous, strings = self._previous(candidate), self.texts.strings
        if previous is None or len(strings[previous]) > LONGEST_LABEL:
            return ""
        lead = " ".join(strings[previous : candidate.first][:2])
        has_colon = lead.endswith(COLONS) or candidate.value.startswith(COLONS)
        term = self.texts.candidate(self.nodes[self.texts.ids[previous]], strings[previous])
        opens_line = self._line_part(term) == "start"
        if has_colon or is_term(self.page_text, term.node, term.outer, candidate.node, opens_line):
            return self.keys[previous]
        return ""

    def _caption(self, candidate: Candidate) -> str:
        first, stop = self.texts.span(self.nodes[candidate.outer.parent])
        is_pair = stop - first == candidate.stop - candidate.first + 1
        if not is_pair or self._ancestries[candidate.node.id].rank:
            return ""
        at = first if first < candidate.first else stop - 1
        return (
            self.keys[at]
            if _is_caption(self.texts.strings[at]) and not self.texts.is_link(at)
            else ""
        )

    def _previous(self, candidate: Candidate) -> int | None:
        earlier = bisect_left(self._worded, candidate.first)
        return self._worded[earlier - 1] if earlier else None

    def _line_part(self, candidate: Candidate) -> str:
        starts, ends = self._line_breaks[candidate.first], self._line_breaks[candidate.stop]
        return ("middle", "start", "end", "all")[starts + 2 * ends]

    @cached_property
    def _line_breaks(self) -> list[bool]:
        """For each text, whether it starts a line of its own; and one more for the end."""
        texts = [self.nodes[i] for i in self.texts.ids]
        breaks = [self.page_text.break_between(*pair) is not None for pair in pairwise(texts)]
        return [True, *breaks, True]

    @cached_property
    def _twins(self) -> list[tuple[int, int]]:
        """For each text, the lines in the same markup before and after its own."""
        seen: Counter[tuple[str, ...]] = Counter()
        counts = []
        for at, i in enumerate(self.texts.ids):
            block = self.nodes[self.nodes[i].parent]
            while block.style.display == "inline":
                block = self.nodes[block.parent]
            ancestry = self._ancestries[block.id]
            key = *ancestry.tags, *(name.rstrip(digits) for name in ancestry.names)
            seen[key] += self._line_breaks[at]
            counts.append((key, seen[key]))
        return [(max(count - 1, 0), seen[key] - count) for key, count in counts]

    def _headings_above(self, candidate: Candidate) -> tuple[str, ...]:
        starts, headings = self._sections
        return headings[bisect_right(starts, candidate.first) - 1]

    @cached_property
    def _sections(self) -> tuple[list[int], list[tuple[str, ...]]]:
        """The text at which each section starts, and the headings that it then stands under."""
        starts, headings = [0], list[tuple[str, ...]]([()])
        above: list[tuple[str, str]] = []
        for i in sorted(i for tag in HEADINGS for i in self.elements.tagged(tag)):
            first, stop = self.texts.span(self.nodes[i])
            if stop > max(first, starts[-1]):
                text, level = " ".join(self.texts.strings[first:stop]), self.nodes[i].tag
                above = [each for each in above if each[0] < level]
                above.append((level, self.key_of(text)))
                starts.append(stop)
                headings.append(tuple(text for _, text in reversed(above[-2:])))
        return starts, headings


features_of = per_page(PageFeatures)


def names_of(node: Node) -> tuple[str, ...]:
    """What the markup calls an element. A name with a long number belongs to one page only."""
    if not node.attrs or node.tag in ("html", "body"):
        return ()
    names = [*node.attrs.get("itemprop", "").split(), *node.attrs.get("id", "").split()]
    return tuple(
        name[:60] for name in names + classes(node)[:4] if not re.search(r"[-_]\d{3}", name)
    )


@lru_cache(maxsize=1024)
def _look(style: Style) -> str:
    weight = "bold" if is_bold(style) else "regular"
    marks = (style.font_style, style.text_decoration_line)
    colour = style.color.replace(" ", "")
    return " ".join([weight, *(mark for mark in marks if mark not in ("normal", "none")), colour])


def _is_caption(text: str) -> bool:
    is_short = len(text) <= LONGEST_LABEL and text.count(" ") < 4
    return is_short and any(map(str.isalpha, text)) and not any(map(str.isdigit, text))
