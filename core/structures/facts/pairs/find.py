"""All of a page's pairs, without those of its menus, its lists and other pages' teasers."""

from collections import defaultdict

from core.semantics.labels import COLONS, label_key
from core.semantics.lexicon import fold
from core.semantics.markup import HEADINGS
from core.semantics.regions import Region
from core.structures.facts.lines import Line
from core.structures.facts.pairs.apart import filled_in, pairs_apart
from core.structures.facts.pairs.inline import pairs_within
from core.structures.facts.pairs.pair import Pair
from core.structures.facts.subject import Subject, words_in_names
from core.structures.facts.words import APPEAL, FURNITURE
from core.structures.zones import CONTENT_REGIONS

_REPEATS = 3  # a label that comes this often belongs to the records of a list
_SUGGESTING = frozenset(("related", "recommended", "recommendations", "similar"))


def find_pairs(subject: Subject) -> list[Pair]:
    """In the order of the page, but for controls that stand apart from their labels."""
    pairs: list[Pair] = []
    taken: set[int] = set()  # the texts of values, none of which is a label
    for line in subject.lines:
        if line.first not in taken and _may_hold_pairs(subject, line):
            found = list(pairs_within(subject, line)) or pairs_apart(subject, line)
            pairs += found
            if line.block.tag not in ("th", *HEADINGS):
                taken.update(number for pair in found for number in pair.fact.nodes)
    filled = {pair.fact.nodes[0] for pair in pairs}
    pairs += [pair for pair in filled_in(subject) if pair.fact.nodes[0] not in filled]
    pairs = [pair for pair in pairs if not FURNITURE.match(fold(pair.label))]
    above, values = subject.index.tree.tags_above, defaultdict(set)
    keys = [(label_key(label), above(fact.nodes[0])) for label, fact in pairs]
    for key, pair in zip(keys, pairs, strict=True):
        values[key].add(str(pair.fact.value))
    return [pair for key, pair in zip(keys, pairs, strict=True) if len(values[key]) < _REPEATS]


def _may_hold_pairs(subject: Subject, line: Line) -> bool:
    """A sidebar may, since boxes of facts often stand there."""
    if subject.heading and line.ids[-1] in subject.heading.ids:
        return False
    if subject.index.linked[line.ids[-1]] and APPEAL.search(fold(line.text[:60])):
        return False
    if not subject.is_own(line.first):
        regions = {subject.zones.landmark(line.first), subject.zones.hint(line.first)}
        if line.block.tag in ("td", "th") and line.text.endswith(COLONS):
            regions.discard(Region.MENU)  # only by its name
        names = (word for node in subject.around(line.first, 12) for word in words_in_names(node))
        if not regions <= {*CONTENT_REGIONS, Region.ASIDE} or not _SUGGESTING.isdisjoint(names):
            return False
    return not subject.is_teaser(line.first)
