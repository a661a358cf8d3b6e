"""A page's main content: the lines of its text, without what surrounds and interrupts them.

trafilatura proposes the text. Its answer is led back to the page's lines, and then corrected by
what only the rendered page tells.
"""

import re
import warnings
from collections import Counter
from itertools import pairwise
from typing import TYPE_CHECKING

from core.page.snapshot import TEXT, Node
from core.semantics.index import per_page
from core.semantics.lexicon import fold
from core.semantics.markup import HEADINGS
from core.semantics.regions import Region
from core.structures.facts.lines import Line
from core.structures.facts.subject import Subject, subject_of, words_in_names
from core.structures.facts.teasers import leads_away
from core.structures.facts.words import APPEAL
from core.table.values import kind_of
from core.text.page_text import PageText
from core.text.runs import TextRun

if TYPE_CHECKING:
    from lxml.html import HtmlElement

_PROSE = 60  # letters, from which a line is surely no label or button
_LONGEST_APPEAL = 200
_KEPT_ATTRIBUTES = ("class", "id", "role", "itemprop", "href")
_NOT_XML = re.compile("[\x00-\x08\x0b-\x1f\ud800-\udfff\ufffe\uffff]")
_CONTROL = re.compile(r"\[.{1,30}\]|[¶#§🔗]")
_TAG = re.compile("[a-z][a-z0-9]*")
_INSERTS = frozenset(
    "caption credit credits byline share sharing social newsletter subscribe promo related ad ads "  # noqa: SIM905
    "advert advertisement tags comments bio gallery cta signup breadcrumb recommended "
    "infobox".split()
)
_INSERT_TAGS = frozenset(("figcaption", "aside", "nav", "button", "form", "select", "footer"))


@per_page
def main_content(page_text: PageText) -> list[Line]:
    """Without the page's heading."""
    subject = subject_of(page_text)
    proposed = _propose(subject) or _short_text(subject)
    if not (prose := [line for line in proposed if len(line.text) >= _PROSE] or proposed):
        return []
    box, chosen = _container(subject, prose), {line.first for line in proposed}
    inside = [line for line in prose if box.contains(line.first)]
    usual = {_look(subject, line) for line in inside if not _is_insert(subject, line, box)}
    start = subject.heading.end if subject.heading else box.id
    styles = {name for _, name, _ in usual if name}

    def belongs(line: Line) -> bool:
        if line.first < min(start, prose[0].first):  # a menu or a kicker
            return False
        if box.contains(line.first) and (line.first in chosen or _look(subject, line) in usual):
            return True
        # The opening paragraph often stands apart from the rest.
        is_lead = start <= line.first < prose[0].first and len(line.text) >= _PROSE
        return is_lead and _look(subject, line)[1] in styles

    kept = {n.first for n in subject.lines if belongs(n) and not _is_insert(subject, n, box)}
    for line, following in pairwise(subject.lines):
        is_section = line.block.tag in HEADINGS and line.block.parent == following.block.parent
        is_section &= following.first in kept and line.first > prose[0].first
        if is_section and not _is_insert(subject, _without_controls(subject, line), box):
            kept.add(line.first)
    return [_without_controls(subject, line) for line in subject.lines if line.first in kept]


def main_lines(page_text: PageText) -> list[Line]:
    """The page's heading and its main content; nothing if it has no such content."""
    heading, content = subject_of(page_text).heading, main_content(page_text)
    return [heading, *content] if heading and content else content


def main_runs(page_text: PageText, runs: list[TextRun]) -> list[TextRun]:
    """The visible ones that belong to those lines."""
    wanted = {number for line in main_lines(page_text) for number in line.ids}
    return [run for run in runs if run.hidden is None and not wanted.isdisjoint(run.nodes)]


def _propose(subject: Subject) -> list[Line]:
    with warnings.catch_warnings(action="ignore"):  # of proxies, for fetching that it never does
        import trafilatura  # slow to load

    found = trafilatura.bare_extraction(_visible_tree(subject), fast=True, include_comments=False)
    if found is None or isinstance(found, dict):
        return []
    parts = {_squash("".join(element.itertext())) for element in found.body.iter()}
    whole = _squash("".join(found.body.itertext()))
    return [
        line
        for line in subject.lines
        if (text := _squash(line.text)) and (text in parts or (len(text) > 20 and text in whole))
    ]


def _short_text(subject: Subject) -> list[Line]:
    """An <article> of a sentence or two, which trafilatura takes for nothing."""
    lines = (line for line in subject.lines if line.first in subject.article)
    return [
        one
        for one in lines
        if one.block.tag == "p"
        and subject.zones.landmark(one.first) not in (Region.HEADER, Region.FOOTER)
    ]


def _squash(text: str) -> str:
    return "".join(text.split())


def _visible_tree(subject: Subject) -> "HtmlElement":
    from lxml.etree import SubElement
    from lxml.html import Element

    page_text, root = subject.page_text, Element("html")
    elements = {0: SubElement(root, "body")}
    last: dict[int, HtmlElement] = {}
    for node in subject.nodes[1:]:
        if (parent := elements.get(node.parent)) is None:
            continue
        if node.tag == TEXT and (text := _NOT_XML.sub("", page_text.content[node.id])):
            if (before := last.get(node.parent)) is None:
                parent.text = (parent.text or "") + text
            else:
                before.tail = (before.tail or "") + text
        elif node.tag == "br" or (node.is_element and subject.index.letters(node.id, node.end)):
            is_plain = _TAG.fullmatch(node.tag) and node.tag not in ("html", "body")
            attrs = {k: _NOT_XML.sub("", v) for k in _KEPT_ATTRIBUTES if (v := node.attrs.get(k))}
            element = SubElement(parent, node.tag if is_plain else "div", attrs if is_plain else {})
            elements[node.id] = last[node.parent] = element
    return root


def _container(subject: Subject, prose: list[Line]) -> Node:
    """The smallest element that holds nearly all of the prose."""
    letters: Counter[int] = Counter()
    for line in prose:
        for node in subject.page.ancestors(line.block):
            letters[node.id] += len(line.text)
    enough = 0.85 * letters[0]
    return subject.nodes[max((i for i, count in letters.items() if count >= enough), default=0)]


def _without_controls(subject: Subject, line: Line) -> Line:
    """A heading may end in a link to itself, or in one such as "[edit]"."""
    if line.block.tag not in HEADINGS:
        return line
    for at, number in enumerate(line.ids[1:6], 1):
        rest = subject.page_text.text_between(number, line.end)
        if _CONTROL.fullmatch(rest) and any(subject.index.linked[i] for i in line.ids[at:]):
            return Line(line.ids[:at], line.block, line.text.removesuffix(rest).strip())
    return line


def _look(subject: Subject, line: Line) -> tuple[str, str, str]:
    """Equal for the paragraphs of one text."""
    block = line.block
    return (
        block.tag,
        block.attrs.get("class", "").strip().partition(" ")[0],
        subject.index.tree.tags_above(block.id),
    )


def _is_insert(subject: Subject, line: Line, box: Node) -> bool:
    """Whether it only stands among the text: a heading, a caption, an advert or a link away."""
    index = subject.index
    if subject.heading and line.first in subject.heading.ids:
        return True
    is_link = index.linked_letters(line.first, line.end) > 0.7 * index.letters(line.first, line.end)
    around = (node for number in line.ids[:3] for node in subject.around(number, 4))
    if is_link and any(map(leads_away, around)) and kind_of(line.text) != "url":
        return True
    is_short = len(line.text) < _LONGEST_APPEAL and any(index.linked[i] for i in line.ids)
    if (is_short and APPEAL.search(fold(line.text))) or subject.is_teaser(line.first):
        return True
    for node in subject.page.ancestors(subject.nodes[line.first]):
        if node is box or 2 * index.letters(node.id, node.end) > index.letters(box.id, box.end):
            return False
        if node.contains(line.end - 1) and (
            node.tag in _INSERT_TAGS
            or (node.tag == "table" and node.style.float != "none")
            or not _INSERTS.isdisjoint(words_in_names(node))
        ):
            return True
    return False
