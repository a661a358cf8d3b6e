"""Labels that have a line of their own, with their values in another cell, block or control."""

from bisect import bisect_right
from collections.abc import Iterator
from itertools import takewhile

from core.page.snapshot import Node
from core.semantics.grid import is_header_row
from core.semantics.labels import COLONS, TERMS, column_header, is_term
from core.semantics.markup import HEADINGS, is_bold
from core.structures.columns.vocabulary import name_by_content
from core.structures.facts.lines import FIGURE, Line
from core.structures.facts.pairs.pair import (
    CONTROLS,
    Pair,
    is_among_labelled_rows,
    is_label,
    is_named_label,
    outer_node,
    parts_of_like_rows,
    read_pair,
)
from core.structures.facts.subject import Subject, words_in_names

_MOST_PARTS = 40  # nodes after a label, among which its value is
_SHORT_SECTION = 90  # letters
_SHORT_FIGURE = 20
_TITLE_NAMES = frozenset(("header", "heading", "subheading", "subheader", "title", "subtitle"))


def pairs_apart(subject: Subject, line: Line) -> list[Pair]:
    if not is_label(line.text):
        return []
    outer = outer_node(subject, line.ids)
    holder = subject.nodes[outer.parent]
    if outer.tag in ("th", "td") and is_header_row(subject.page, holder):
        found = list(_under_header(subject, line, holder))
        if found or outer.tag == "th":
            return found
    return (
        list(_before_value(subject, line, outer))
        or list(_over_list(subject, line))
        or list(_under_figure(subject, line, holder))
    )


def filled_in(subject: Subject) -> Iterator[Pair]:
    """The controls that a <label> names by their id."""
    nodes, by_tag = subject.nodes, subject.index.tree.by_tag
    labels = {nodes[i].attrs.get("for"): nodes[i] for i in by_tag.get("label", ())}
    for control in (nodes[i] for tag in CONTROLS for i in by_tag.get(tag, ())):
        label = "id" in control.attrs and labels.get(control.attrs["id"])
        if label and subject.is_own(control.id) and not subject.is_teaser(control.id):
            is_choice = control.attrs.get("type") in ("radio", "checkbox")
            if is_label(text := subject.page_text.text(label).strip(" *")) and not is_choice:
                yield from read_pair(subject, text, control.id, control.end)


def _before_value(subject: Subject, line: Line, outer: Node) -> Iterator[Pair]:
    holder = subject.nodes[outer.parent]
    at = bisect_right(holder.children, outer.id)
    later = (subject.nodes[i] for i in holder.children[at : at + _MOST_PARTS])
    following = [node for node in later if _may_be_value(subject, node)]
    if not following or outer.tag == "tr":
        return
    has_colon = line.text.endswith(COLONS)
    if _is_spacer(subject, following):
        has_colon |= subject.page_text.text(following.pop(0)) in COLONS
    if has_colon or outer.tag in TERMS or _labels(subject, line, outer, following):
        last = following[0]
        if outer.tag == "dt":
            last = [last, *takewhile(lambda node: node.tag == "dd", following)][-1]
        end = last.end
        if not last.is_element or last.style.display == "inline":  # the value is the next line
            end = max(end, subject.lines[min(subject.line_at(last.id), len(subject.lines) - 1)].end)
        yield from read_pair(subject, line.text, following[0].id, end)


def _labels(subject: Subject, line: Line, outer: Node, following: list[Node]) -> bool:
    """Whether words with no colon are the label of what follows them."""
    holder, term = subject.nodes[outer.parent], subject.nodes[subject.nodes[line.first].parent]
    if subject.index.linked[line.first]:
        return False
    if _heads_one_value(subject, line, outer, following) or (
        len(following) == 1 and is_among_labelled_rows(subject, holder)
    ):
        return True
    if line.block.tag in HEADINGS:
        return False
    is_cell = outer.tag in ("td", "label") or (len(following) == 1 and len(holder.children) < 8)
    value = _first_text(subject, following[0])
    is_set = is_cell and (
        is_named_label(outer) or is_term(subject.page_text, term, outer, value, True)
    )
    return is_set or (outer.tag != "td" and _alternates(subject, outer))


def _heads_one_value(subject: Subject, line: Line, outer: Node, following: list[Node]) -> bool:
    """Whether it is a minor heading, whose whole section is one short line that is no menu."""
    value, others = following[0], following[1:2]
    if line.block.tag in ("h3", "h4", "h5", "h6"):
        is_title = all(other.tag == line.block.tag for other in others)
    else:
        is_title = outer.tag not in (value.tag, *HEADINGS)
        is_title &= all(_look(other) == _look(outer) for other in others)
        is_title &= not _TITLE_NAMES.isdisjoint(words_in_names(outer))
    if not is_title or subject.index.letters(value.id, value.end) >= _SHORT_SECTION:
        return False
    acts = any(node.clickable or node.tag == "button" for node in subject.page.subtree(value))
    is_address = name_by_content([subject.page_text.text(value)]) in ("site", "email", "phone")
    return (is_address or not acts) and subject.line_at(value.end) - subject.line_at(value.id) == 1


def _alternates(subject: Subject, label: Node) -> bool:
    """Whether its box has labels of one look and values of another by turns, as a grid does."""
    kids = subject.index.kids.get(label.parent, [])
    if len(kids) < 6 or len(kids) % 2:
        return False
    terms, values = ([subject.nodes[i] for i in kids[start:12:2]] for start in (0, 1))
    looks = {(_look(one), subject.index.opening[one.id]) for one in terms}
    return (
        looks == {(_look(label), subject.index.opening[label.id])}
        and looks.isdisjoint((_look(one), subject.index.opening[one.id]) for one in values)
        and all(subject.index.letters(one.id, one.end) < _SHORT_SECTION for one in terms + values)
        and all(is_label(subject.page_text.text(one)) for one in terms)
    )


def _over_list(subject: Subject, line: Line) -> Iterator[Pair]:
    """A heading right above a plain list: "Ingredients", "Features"."""
    at, index = subject.line_at(line.end), subject.index
    if line.block.tag not in HEADINGS or index.linked[line.first] or at == len(subject.lines):
        return
    box = next((n for n in subject.around(subject.lines[at].first, 4) if n.tag == "ul"), None)
    if box and box.id > line.first:
        is_plain = index.letters(box.id, box.end) > 3 * index.linked_letters(box.id, box.end)
        if is_plain and not any(mark in subject.page_text.text(box) for mark in COLONS):
            yield from read_pair(subject, line.text, box.id, box.end)


def _under_figure(subject: Subject, line: Line, tile: Node) -> Iterator[Pair]:
    """Tiles that each show a figure above its name."""
    tiles = parts_of_like_rows(subject, tile)
    has_figures = all(len(one) < _SHORT_FIGURE and FIGURE.search(one[:2]) for one, _ in tiles)
    if tiles and has_figures and all(is_label(name) for _, name in tiles):
        figure = subject.nodes[subject.index.kids[tile.id][0]]
        if figure.end <= line.first and not subject.index.linked[line.first]:
            yield from read_pair(subject, line.text, figure.id, figure.end)


def _under_header(subject: Subject, line: Line, header: Node) -> Iterator[Pair]:
    """A table with one row under its header is one record."""
    rows = subject.index.tree.grid_of(header).rows
    if len(rows) == 2 and len(rows.get(header.id, ())) > 1 and not line.text.endswith(COLONS):
        for cell in rows[max(rows)].values():
            if not header.contains(cell.id) and column_header(subject.page_text, cell) == line.text:
                yield from read_pair(subject, line.text, cell.id, cell.end)


def _may_be_value(subject: Subject, node: Node) -> bool:
    is_control = node.tag in CONTROLS and subject.page_text.present[node.id]
    return is_control or subject.index.letters(node.id, node.end) > 0 or node.tag in ("td", "dd")


def _is_spacer(subject: Subject, cells: list[Node]) -> bool:
    """Whether the first only parts a label from its value. An empty value has a label next."""
    if len(cells) < 2 or {cells[0].tag, cells[1].tag} != {"td"}:
        return False
    text, after = (subject.page_text.text(cell) for cell in cells[:2])
    if text in COLONS:
        return True
    is_empty = not text and not any(n.tag in CONTROLS for n in subject.page.subtree(cells[0]))
    is_label_next = after.endswith(COLONS) or is_bold(_first_text(subject, cells[1]).style)
    return is_empty and not is_label_next and len(cells) % 3 == 2


def _first_text(subject: Subject, node: Node) -> Node:
    texts = subject.index.texts_from(node.id, 1)
    return subject.nodes[texts[0]] if texts and node.contains(texts[0]) else node


def _look(node: Node) -> tuple[str, str]:
    return node.tag, node.attrs.get("class", "")
