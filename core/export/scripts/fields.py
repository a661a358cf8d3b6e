"""The code that reads one field of a record. It is tried on the page, and must give every value."""

from bisect import bisect_left
from collections import Counter
from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

from core.export.scripts.code import Code, call, literal
from core.page.snapshot import TEXT, Node, Snapshot
from core.semantics.selectors.conditions import escape
from core.semantics.selectors.stable import find_holders, find_inner_selector
from core.semantics.selectors.tree import tree_of
from core.table.table import Record
from core.templates.matching.fields import items_of
from core.text.page_text import PageText, is_block

_MOST_SIBLINGS = 6  # in one record
_UNKNOWN = "\0"  # it equals no value
_OWN = "text()[normalize-space()]"
_TEXT_NODES = {  # by XPath: which of the element's own texts
    "text()": slice(None),
    **{f"{_OWN}[{place}]": slice(place - 1, place) for place in range(1, 7)},
    f"{_OWN}[last()]": slice(-1, None),
}


class Reader(NamedTuple):
    """A helper function of the script, with its last argument."""

    helper: str
    argument: str = ""

    def read(self, page: Snapshot, element: Node) -> str:
        """What that function would return."""
        if self.helper in ("attribute", "link"):
            value = element.attrs.get(self.argument, "").strip()
            return page.resolve(element, value) if value and self.helper == "link" else value
        side = element.frame, element.in_shadow
        texts = [
            n for n in page.subtree(element) if n.tag == TEXT and (n.frame, n.in_shadow) == side
        ]
        if self.argument in _TEXT_NODES:
            own = [n for n in texts if n.parent == element.id and n.text.strip(" \t\r\n")]
            texts = own[_TEXT_NODES[self.argument]]
        # A snapshot lacks the white space between blocks, so what is there cannot be known.
        inner = page.nodes[texts[0].id : texts[-1].id] if texts else []
        if self.helper == "text" and any(is_block(n) for n in inner if n.is_element):
            return _UNKNOWN
        return " ".join(("" if self.helper == "text" else " ").join(n.text for n in texts).split())

    def write(self, element: str, css: str) -> Code:
        is_usual = self in (Reader("text"), Reader("link", "href"))
        return call(
            self.helper, Code(element), *(filter(None, [css]) if is_usual else (css, self.argument))
        )


def write_field(page_text: PageText, records: list[Record], field: str) -> Code | None:
    """An expression in `record`, the first element of one; None if none would be right."""
    page = page_text.page
    if not (located := _locate(page_text, records, field)):
        return None
    css, found = located
    is_list = any(isinstance(record.values.get(field), list) for record in records)
    found = [elements[: None if is_list else 1] for elements in found]
    wanted = [list(filter(None, items_of(record.values.get(field)))) for record in records]
    for is_trimmed in (False, True):
        for reader in _list_readers(next((one[0] for one in found if one), page.nodes[0])):
            raw = [[reader.read(page, element) for element in elements] for elements in found]
            before, after = _find_affixes(raw, wanted) if is_trimmed else ("", "")
            values = [
                [v.removeprefix(before).removesuffix(after).strip() for v in row] for row in raw
            ]
            placeholder = ""
            if not is_list:
                placeholder = _find_placeholder(values, wanted)
                values = [[v for v in row if v not in ("", placeholder)] for row in values]
            if values != wanted:
                continue
            code = reader.write("item", "") if is_list else reader.write("record", css)
            code = call("trim", code, before, after) if is_trimmed else code
            code = call("unless", code, placeholder) if placeholder else code
            if is_list:
                items = f"[{code.source} for item in find(record, {literal(css)})] or None"
                return code._replace(source=items)
            return code
    return None


def _locate(
    page_text: PageText, records: list[Record], field: str
) -> tuple[str, list[list[Node]]] | None:
    """What follows `:scope` in the field's selector, and what that matches for each record."""
    page = page_text.page
    holders = [find_holders(page, record, field) for record in records]
    record, first = next(
        ((r, own[0]) for r, own in zip(records, holders, strict=True) if own), (None, None)
    )
    if not (record and first):
        return None
    tree = tree_of(page_text, start := page.nodes[record.nodes[0]])
    run = list(islice(tree.following(start), _MOST_SIBLINGS))
    place = next((at for at, node in enumerate(run) if node.contains(first.id)), None)
    if place is None:
        return None
    tags = [node.tag for node in run[1 : place + 1]]
    runs = (list(islice(tree.following(page.nodes[r.nodes[0]]), place + 1)) for r in records)
    roots = [run[-1] if [node.tag for node in run[1:]] == tags else None for run in runs]
    steps = [f"+ {escape(tag)}" for tag in tags]
    if first is run[place]:
        return " ".join(steps), [[root] if root else [] for root in roots]
    pairs = [(root, holder) for root, own in zip(roots, holders, strict=True) for holder in own]
    if not all(
        root and root.id < h.id < root.end and tree_of(page_text, h) is tree for root, h in pairs
    ):
        return None
    inner = find_inner_selector(page_text, [h for _, h in pairs], list(filter(None, roots)))

    def within(root: Node) -> list[Node]:
        low, high = (bisect_left(inner.matches, at) for at in (root.id + 1, root.end))
        return [page.nodes[number] for number in inner.matches[low:high]]

    return " ".join([*steps, inner.css]), [within(root) if root else [] for root in roots]


def _list_readers(sample: Node) -> Iterator[Reader]:
    yield Reader("text")
    yield from (Reader("text_nodes", xpath) for xpath in (".//text()", *_TEXT_NODES))
    # A lazy picture's `src` is right only once it has been scrolled to.
    names = sorted(sample.attrs, key=lambda name: name == "src")
    yield from (Reader(helper, name) for helper in ("link", "attribute") for name in names)


def _find_affixes(raw: list[list[str]], wanted: list[list[str]]) -> tuple[str, str]:
    """The label before the values and the unit after them. What has digits is data, not either."""
    pairs = (pair for row in zip(raw, wanted, strict=True) for pair in zip(*row, strict=False))
    parts = [text.partition(value) for text, value in pairs if value in text]
    before, after = (
        Counter(one[side] for one in parts if one[side] and not any(map(str.isdigit, one[side])))
        for side in (0, 2)
    )
    return max(before, key=before.__getitem__, default=""), max(
        after, key=after.__getitem__, default=""
    )


def _find_placeholder(values: list[list[str]], wanted: list[list[str]]) -> str:
    """The sign, such as a dash, that the page shows for no value."""
    signs = (v for row, own in zip(values, wanted, strict=True) if not own for v in row)
    return next(
        (sign for sign in signs if len(sign) == 1 and not sign.isalnum() and sign != _UNKNOWN), ""
    )
