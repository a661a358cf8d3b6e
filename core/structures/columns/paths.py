"""Where an element stands within its record, in terms that hold from one record to the next."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise
from zlib import crc32

from msgspec import Struct

from core.page.snapshot import Node
from core.structures.blocks import Block, most
from core.structures.feature_index import ANONYMOUS, FeatureIndex

_FORMER = re.compile(
    r"(?<![a-z])(?:old|was|strike\w*|crossed|rrp|msrp|(?:original|compare|previous|before)\W*(?:at)?"
    r"\W*price|price\W*(?:original|compare|previous|before))(?![a-z])|oldprice"
)
_GENERATED = re.compile(r"\d|[a-z][A-Z]")


def are_renamed(index: FeatureIndex, classes: Sequence[str]) -> bool:
    """Whether a list's classes look generated, and have since left the page."""
    gone = [name for name in classes if name and name not in index.class_counts]
    return 3 * len(gone) >= len(classes) and most(map(_GENERATED.search, gone))


def is_bare_span(node: Node) -> bool:
    """Such as editors leave in some records, to give a language."""
    return node.tag == "span" and "class" not in node.attrs and "itemprop" not in node.attrs


def _list_classes(nodes: Iterable[Node]) -> set[str]:
    return set(" ".join({node.attrs.get("class", "") for node in nodes}).split())


def _wraps_all(index: FeatureIndex, node: Node) -> bool:
    parent = index.nodes[node.parent]
    letters = index.letters(node.id, node.end)
    return is_bare_span(node) and 0 < letters == index.letters(parent.id, parent.end)


class FieldPath(Struct, frozen=True, cache_hash=True, array_like=True, gc=False):
    digest: int = 0  # a digest of the telling tags and usual classes on the way to the element
    key: int = 0  # the same with the element's own tag, even if that tells nothing
    steps: tuple[str, ...] = ()  # those tags and all classes, outermost first; ".name" is a class
    own: tuple[str, ...] = ()  # the last of those steps
    struck: bool = False  # struck out, as a former price is

    @property
    def tags(self) -> list[str]:
        return [step for step in self.steps if step[0] != "."]


class FieldPaths:
    """The records of one list, and the path of every element in them."""

    def __init__(self, index: FeatureIndex, blocks: Sequence[Block], usual: Sequence[str]) -> None:
        self.index, self.blocks = index, blocks
        # A record ends where the next begins, also if that is a reply inside it.
        self.ends = [min(one.end, after.first) for one, after in pairwise(blocks)] + [
            blocks[-1].end
        ]
        self.members = [
            [n for p in b.pieces for n in self._shown_in(p.first, end if p is b else p.end)]
            for b, end in zip(blocks, self.ends, strict=True)
        ]
        self.is_renamed = are_renamed(index, usual)
        self.usual = tuple(usual) if usual and not self.is_renamed else self._usual_classes()
        self._usual = set(self.usual)
        self.of: dict[int, FieldPath] = {}
        by_step: dict[tuple[object, ...], FieldPath] = {}
        for block, members in zip(blocks, self.members, strict=True):
            for node in (members[0], index.nodes[block.first]):
                self.of.setdefault(node.parent, FieldPath())
            roots = [one.first for one in (block, *block.parts) if len(one.nodes) == 1]
            for node in members:
                if node.tag[0] in "#:":
                    self.of[node.id] = self.of.get(node.parent, FieldPath())
                elif node.id in roots or (node.parent in roots and _wraps_all(index, node)):
                    roots.append(node.id)
                    self.of[node.id] = FieldPath()
                    self.of.setdefault(node.parent, FieldPath())
                else:
                    above = self.of[node.parent] if node.parent >= members[0].id else FieldPath()
                    names = node.attrs.get("class"), node.attrs.get("itemprop")
                    step = above, node.tag, names, node.style.text_decoration_line
                    self.of[node.id] = by_step.get(step) or by_step.setdefault(
                        step, self._step(above, node)
                    )

    def _shown_in(self, first: int, end: int) -> Iterator[Node]:
        nodes, present, number = self.index.nodes, self.index.page_text.present, first
        while number < end:
            node = nodes[number]
            if present[number] or number == first:
                yield node
            number = number + 1 if present[number] and node.tag != "select" else node.end

    def _usual_classes(self) -> tuple[str, ...]:
        """Those that name a part of the records, and not a state or one record."""
        counts: Counter[str] = Counter()
        of_parts: set[str] = set()  # and not only of what holds a whole record
        for block, members in zip(self.blocks, self.members, strict=True):
            counts.update(_list_classes(members))
            of_parts |= _list_classes(n for n in members if self.index.fields[n.id] < block.fields)
        total, least = len(self.blocks), max(2, 0.3 * len(self.blocks))
        usual = (
            name for name, n in counts.items() if n >= least and (n == total or name in of_parts)
        )
        return ("", *sorted(usual))

    def _step(self, above: FieldPath, node: Node) -> FieldPath:
        names = node.attrs.get("class", "").split()
        counts = self.index.class_counts
        own = [node.tag] * (node.tag not in ANONYMOUS)
        own += [f"@{node.attrs['itemprop']}"] if "itemprop" in node.attrs else []
        telling = "/".join(own + sorted(name for name in names if name in self._usual))
        own += [f".{name}" for name in names if counts[name] > 1 or name in self._usual]
        digest = crc32(telling.encode(), above.digest)
        struck = (
            above.struck
            or "line-through" in node.style.text_decoration_line
            or _FORMER.search(" ".join(names).lower().replace("_", "-")) is not None
        )
        key = crc32(f"{node.tag} {struck}".encode(), digest)
        return FieldPath(digest, key, (*above.steps, *own)[-24:], tuple(own) or above.own, struck)
