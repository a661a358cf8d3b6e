"""The boxes of a page that present other pages, such as suggested products."""

from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator

from core.page.snapshot import Node
from core.semantics.lexicon import fold
from core.semantics.markup import HEADINGS, is_bold
from core.structures.facts.lines import lines_of
from core.structures.facts.words import SUGGESTIONS
from core.structures.feature_index import FeatureIndex

Around = Callable[[int, int], Iterator[Node]]  # so many ancestors of a node as may be a teaser
_LONGEST_TEASER, _LONGEST_CARD = 350, 200  # letters


def find_teasers(index: FeatureIndex, around: Around) -> set[int]:
    return {
        *_alike_boxes(index),
        *_headed_cards(index, around),
        *_twice_linked_cards(index, around),
        *_suggestions(index, around),
    }


def leads_away(node: Node) -> bool:
    return node.tag == "a" and not node.attrs.get("href", "#").startswith(("#", "javascript"))


def _alike_boxes(index: FeatureIndex) -> Iterator[int]:
    marks = index.mask_of(("picture", *HEADINGS))
    for kids in (kids for kids in index.kids.values() if len(kids) > 1):
        boxes = [
            box
            for box in (index.nodes[kid] for kid in kids if index.shape[kid] & marks)
            if 0 < index.letters(box.id, box.end) < _LONGEST_TEASER and box.tag != "p"
            if index.links(box.id, box.end) and index.fields[box.id] > 1
        ]
        if 2 * len(boxes) > len(kids):
            looks = Counter((box.tag, index.opening[box.id]) for box in boxes)
            alike = [box.id for box in boxes if looks[box.tag, index.opening[box.id]] > 1]
            yield from alike if 2 * len(alike) > len(kids) else ()


def _headed_cards(index: FeatureIndex, around: Around) -> Iterator[int]:
    """A box needs no like neighbour if it has a picture, and a heading that leads away."""
    picture = index.bit("picture")
    for number in (number for tag in HEADINGS for number in index.by_tag.get(tag, ())):
        if any(map(leads_away, index.page.elements_in(index.nodes[number]))):
            box = next((n for n in around(number, 3) if index.shape[n.id] & picture), None)
            if box and index.letters(box.id, box.end) < _LONGEST_TEASER:
                yield box.id


def _twice_linked_cards(index: FeatureIndex, around: Around) -> Iterator[int]:
    """Nor if its picture and its name lead to one page."""
    by_target = defaultdict(list)
    for link in map(index.nodes.__getitem__, index.by_tag["a"]):
        by_target[link.attrs.get("href")].append(link)
    for links in (links for links in by_target.values() if len(links) > 1 and leads_away(links[0])):
        picture = next((one for one in links if not index.letters(one.id, one.end)), None)
        name = next((one for one in links if index.letters(one.id, one.end) > 5), None)
        if picture and name:
            box = next((n for n in around(picture.id, 4) if n.contains(name.id)), None)
            if box and index.letters(box.id, box.end) < _LONGEST_CARD:
                yield box.id


def _suggestions(index: FeatureIndex, around: Around) -> Iterator[int]:
    """The boxes whose titles say that they present other things."""
    for line in lines_of(index.page_text):
        is_title = line.block.tag in HEADINGS or is_bold(index.nodes[line.first].style)
        if not (is_title and len(line.text) < 60 and SUGGESTIONS.search(fold(line.text))):
            continue
        box = next((n for n in around(line.first, 4) if index.letters(line.end, n.end)), None)
        if not box or index.letters(box.id, line.first):  # the title stands before its box
            kids = index.kids.get(line.block.parent, [])
            box = next((index.nodes[i] for i in kids[bisect_left(kids, line.block.end) :]), None)
        if box and index.links(box.id, box.end) and _is_terse(index, box):
            yield box.id


def _is_terse(index: FeatureIndex, box: Node) -> bool:
    return index.plain_letters(box.id, box.end) < _LONGEST_CARD * index.links(box.id, box.end)
