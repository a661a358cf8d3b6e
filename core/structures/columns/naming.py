"""Names, types and order for the columns, and which of them start switched off."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

from core.page.style import pixels
from core.structures.arrangement import unused_name
from core.structures.blocks import sample
from core.structures.columns.alignment import Slot
from core.structures.columns.cells import Cell
from core.structures.columns.vocabulary import as_name, name_by_content, name_in_markup
from core.structures.outline import HEADINGS
from core.structures.table import Column
from core.text.values import kind_of_column

_FIRST = ("title", "url", "image", "price", "old_price")
_CONTROLS = frozenset(("a", "button", "label", "summary"))
_PERSON = re.compile(r"[/=](?:u|users?|members?|memberlist|authors?|profile)\b")
_PARTICLES = frozenset(("in", "on", "at", "to", "from", "of", "for", "and", "or", "via", "de"))
_STATUS = re.compile("stock|availab|status|condition|deliver")


@dataclass(eq=False)
class Field:
    """A slot with all that the records have put in it."""

    slot: Slot
    cells: dict[int, Cell]  # by the index of the record
    fill: float
    header: str

    @cached_property
    def first(self) -> Cell:
        some = sample(list(self.cells.values()))
        kinds = Counter((cell.place, cell.label) for cell in some)
        return max(some, key=lambda cell: kinds[cell.place, cell.label])

    @cached_property
    def texts(self) -> list[str]:
        return [cell.text for cell in sample(list(self.cells.values()))]

    @cached_property
    def variety(self) -> float:
        """The share of the values that differ; 0 for a constant."""
        distinct = len({str(cell.value) for cell in self.cells.values()})
        return distinct / len(self.cells) if distinct > 1 or len(self.cells) == 1 else 0.0

    @cached_property
    def type(self) -> str:
        sort = self.first.sort
        return sort if sort in ("url", "image") else kind_of_column(self.texts)

    @cached_property
    def length(self) -> float:
        return sum(map(len, self.texts)) / len(self.texts)

    @property
    def is_text(self) -> bool:
        return self.first.sort == "text"

    @property
    def is_headline(self) -> bool:
        return self.is_text and not HEADINGS.isdisjoint(self.first.place.way)

    @property
    def is_link(self) -> bool:
        return self.is_text and ("a" in self.first.place.way or self.first.owner.clickable)

    @property
    def has_figures(self) -> bool:
        """Whether it holds prices, dates, counts, codes or addresses, and not just words."""
        short = [text for text in self.texts if len(text) < 50 and re.search(r"\d", text)]
        return self.is_text and self.variety > 0 and 2 * len(short) > len(self.texts)

    @property
    def is_list(self) -> bool:
        return isinstance(self.first.value, list)

    def holds(self, other: "Field") -> bool:
        """Whether this field's element is around the other's, in most records that have this."""
        some = sample(list(self.cells))
        pairs = ((self.cells[at], other.cells.get(at)) for at in some)
        return 2 * sum(b is not None and a.owner.holds(b.sources[0]) for a, b in pairs) > len(some)

    def repeats(self, other: "Field") -> bool:
        """Whether it says nothing that the other does not."""
        if self.first.sort != other.first.sort or (self.is_text and self._is_named_apart(other)):
            return False
        theirs = other.cells
        return all(
            at in theirs and theirs[at].value == cell.value for at, cell in self.cells.items()
        )

    def _is_named_apart(self, other: "Field") -> bool:
        return (self.header, self.first.label) != (other.header, other.first.label)


def name_fields(fields: list[Field], taken: set[str]) -> None:
    """Give a column to each slot that lacks one, unless it only repeats another."""
    kept: list[Field] = []
    title = max(fields, key=lambda f: _title_merit(f) - 0.03 * fields.index(f), default=None)
    title = title if title and _title_merit(title) > 0 else None
    link = _main_link(fields, title)
    for one in sorted(fields, key=lambda f: (not f.slot.column, f not in (title, link), -f.fill)):
        if one.slot.column or not any(map(one.repeats, kept)):
            kept.append(one)
    kept = [one for one in fields if one in kept]
    rare = [one for one in kept if _is_rare(one)]
    texts = [one for one in kept if one.is_text]
    captions = {f: next(filter(f.holds, texts), None) for f in kept if f.first.sort == "url"}
    enabled = {
        one: one in (title, link) or not (_is_noise(one) or (one in rare and len(rare) > 3))
        for one in kept
    }
    for one, caption in captions.items():
        if one is not link:
            enabled[one] &= _is_useful_link(one, caption, enabled)
    is_post = link and _PERSON.search(link.texts[0]) and any(f.type == "date" for f in kept)
    roles = {title: "author" if is_post and title and title.length < 20 else "title", link: "url"}
    for one in sorted(
        kept, key=lambda f: (f not in roles, f in captions, not enabled[f], -round(f.fill, 1))
    ):
        if one.slot.column is None:
            name = next(filter(None, _names(one, roles.get(one, ""), captions.get(one), kept)))
            one.slot.column = Column(unused_name(name, taken), one.type, enabled[one])


def in_order(columns: list[Column]) -> list[Column]:
    """The columns that say most come first; the others stay in the page's order."""
    return sorted(columns, key=lambda c: (not c.enabled, (*_FIRST, c.name).index(c.name)))


def _names(one: Field, role: str, caption: Field | None, fields: list[Field]) -> Iterator[str]:
    """Best first."""
    cell = one.first
    if cell.sort == "url":
        yield role
        yield f"{caption.slot.column.name}_url" if caption and caption.slot.column else ""
        yield "email" if cell.text.startswith("mailto:") else "link"
    if cell.sort != "text":
        yield {"tooltip": "full_title"}.get(cell.sort, cell.sort)
    label = as_name(cell.label)
    yield as_name(one.header)
    yield "author" if label == "by" else "" if label in _PARTICLES else label
    yield role
    marked = name_in_markup(cell.place)
    if one.type == "price":
        yield "old_price" if cell.place.struck else marked if "ship" in marked else "price"
    yield "date" if one.type == "date" else ""
    yield as_name(one.texts[0]) if not one.variety and not marked and one.length < 20 else ""
    yield name_by_content(one.texts)
    yield marked if marked not in ("title", "url", "image") else ""
    yield _caption_before(one, fields)
    yield "tags" if one.is_list else "description" if one.length > 50 else one.type


def _caption_before(one: Field, fields: list[Field]) -> str:
    """A constant text that shares its parent with the value, like a label with no colon."""
    before = fields[fields.index(one) - 1]
    is_caption = before.is_text and not before.variety and before.cells.keys() == one.cells.keys()
    at = next(iter(one.cells))
    if is_caption and before.cells[at].owner.parent == one.cells[at].owner.parent:
        return as_name(before.texts[0])
    return ""


def _title_merit(one: Field) -> float:
    cell = one.first
    if not one.is_text or one.is_list or one.type != "text" or one.fill < 0.5 or not one.variety:
        return 0
    way, style = cell.place.way, cell.owner.style
    merit = 1 + 2 * (one.is_headline or "dt" in way) + 1.2 * one.is_link
    merit += 0.5 * (float(style.font_weight) >= 600)
    merit += (
        (pixels(style.font_size) - 14) / 6
        + min(one.length, 40) / 40
        - (one.length > (160 if one.is_link or one.is_headline else 60))
    )
    merit += {"title": 1.5, "name": 1.5, "author": -2, "user": -2}.get(
        name_in_markup(cell.place), 0
    )
    merit -= 0.5 * one.has_figures + 1.5 * bool(cell.label) + 2 * (name_by_content(one.texts) != "")
    return float(merit * one.fill * (0.5 + one.variety / 2))


def _main_link(fields: list[Field], title: Field | None) -> Field | None:
    links = [
        one for one in fields if one.first.sort == "url" and not one.is_list and one.fill > 0.3
    ]

    def merit(link: Field) -> float:
        is_page = link.first.text.startswith(("http", "file"))
        return link.fill * (0.2 + link.variety) * is_page + (
            title is not None and link.holds(title)
        )

    best = max(links, key=merit, default=None)
    return best if best and merit(best) > 0.3 else None


def _is_rare(one: Field) -> bool:
    if one.header or one.first.place.struck:
        return False
    return one.fill < (0.05 if one.first.label else 0.3 if len(one.cells) == 1 else 0.12)


def _is_noise(one: Field) -> bool:
    """The same in all records, like "Add to basket". A badge that only some have says something."""
    cell = one.first
    acts = cell.owner.tag == "button" or cell.owner.attrs.get("href", "")[:1] == "#"
    if acts and one.variety < 0.25 and one.is_text and not one.has_figures:
        return True
    if one.variety or one.type in ("price", "date") or cell.sort == "rating":
        return False
    if not one.is_text or not _CONTROLS.isdisjoint(cell.place.way[-4:]) or cell.owner.clickable:
        return True
    is_data = (
        one.header or cell.label or _STATUS.search(" ".join((*cell.place.way[-3:], cell.text)))
    )
    return one.fill > 0.9 and not is_data


def _is_useful_link(link: Field, caption: Field | None, enabled: dict[Field, bool]) -> bool:
    """Not one of a list of tags or in running text, nor that of a button such as "Reply"."""
    if link.is_list or link.fill < 0.3 or (caption and caption.is_list):
        return False
    return caption is None or enabled[caption] or _leaves_page(link)


def _leaves_page(link: Field) -> bool:
    return link.variety > 0.9 and not any("?" in text or "#" in text for text in link.texts)
