"""Names, types and order for the columns."""

import re
from collections.abc import Iterator
from itertools import islice, pairwise

from core.page.snapshot import Node
from core.semantics.element_values import NO, YES
from core.semantics.grid import is_cell
from core.semantics.icon_labels import read_icon_label
from core.semantics.labels import leading_label
from core.semantics.lexicon import FIELD_BY_WORD
from core.semantics.markup import CONTROLS
from core.structures.blocks import most
from core.structures.columns.alignment import SMALL
from core.structures.columns.cells import is_boxed
from core.structures.columns.noise import find_noise, is_control
from core.structures.columns.roles import PERSONS, Roles, find_roles
from core.structures.columns.stats import ColumnStats
from core.structures.columns.vocabulary import (
    as_name,
    name_by_content,
    name_in_address,
    name_in_attributes,
    name_in_header,
    name_in_markup,
    name_in_values,
)
from core.structures.feature_index import FeatureIndex
from core.table.table import Column
from core.table.transforms import unused_name

_FIRST = ("title", "url", "image", "price", "old_price")
_PARTICLES = frozenset(("in", "on", "at", "to", "from", "of", "for", "and", "or", "via", "de"))
_AROUND = (
    "url",
    "time",
    "tooltip",
)  # the sorts of value that belong to the text inside their element
_PLAIN_ICON = re.compile(
    "^icon|(?:^|_)(?:rgba?|arrow|chevron|caret|angle|circle|check|dot|link)(?:_|$)"
)
_VAGUE = (
    "checked",
    "code",
    "number",
    "percent",
    "size",
)  # shapes of value that markup may name better
_AMOUNTS = ("shipping", "discount", "salary")  # that are not called a price
_FIGURES = ("date", "discount", "phone", "postcode", "quantity", "rating", "salary", "year")
_WORDS = (*PERSONS, "address", "brand", "city", "company", "description", "location", "name")


def name_columns(index: FeatureIndex, columns: list[ColumnStats], taken: set[str]) -> None:
    """Give a column to each slot that lacks one, unless it only repeats another."""
    roles = find_roles(columns)
    kept = _drop_duplicates(columns, roles)
    texts = [one for one in kept if one.is_text]
    captions = {f: next(filter(f.contains, texts), None) for f in kept if f.first.sort in _AROUND}
    captions |= dict.fromkeys(
        f for f in captions if f.first.is_label_implied
    )  # an icon names those
    links = {f: caption for f, caption in captions.items() if f.first.sort == "url"}
    off = find_noise(index.page, kept, links) - roles.keys()
    if "url" not in roles.values():  # a list of files, say, is then all that a record links to
        off -= {f for f in links if f.is_list and f.fill > 0.5 and f.variety > 0.9}
    # The first to ask gets the plain name. Those that all records have ask in the page's order,
    # which is the same on every page; and a link or an exact time is named after its text.
    turns = {f: (f not in roles, f in captions, f in off, _rarity(f)) for f in kept}
    for one in sorted(kept, key=turns.__getitem__):
        if one.slot.column is None:
            names = _names(index, one, roles.get(one, ""), captions.get(one), kept, one in off)
            name = unused_name(next(filter(None, names)), taken)
            one.slot.column = Column(name, one.type, one not in off)


def _rarity(one: ColumnStats) -> int:
    """In few steps, so that chance does not reorder columns. A table's keep their places."""
    is_logo = one.slot.first.kind == SMALL
    return 3 * is_logo + (one.fill < 0.3) + (one.fill < 0.8 and one.first.column < 0)


def _drop_duplicates(columns: list[ColumnStats], roles: Roles) -> list[ColumnStats]:
    kept: set[ColumnStats] = set()
    for one in sorted(columns, key=lambda f: (not f.slot.column, f not in roles, -f.fill)):
        if one.slot.column or not any(map(one.repeats, kept)):
            kept.add(one)
    return [one for one in columns if one in kept]


def in_order(columns: list[Column]) -> list[Column]:
    """The columns that say most come first; the others stay in the page's order."""
    ordered = sorted(columns, key=lambda c: (not c.enabled, (*_FIRST, c.name).index(c.name)))
    places = {column.name: (at, 0) for at, column in enumerate(ordered)}
    for name in list(places):  # but `text_2` never comes before `text`
        earlier, number = name, 2
        while (later := f"{name}_{number}") in places:
            places[later] = max(places[later], (places[earlier][0], number))
            earlier, number = later, number + 1

    def place(column: Column) -> tuple[int, ...]:
        """A text's link comes right before it, and its exact time or its whole right after."""
        stem, _, suffix = re.sub("^full_(.+)", r"\1_exact", column.name).rpartition("_")
        side = {"url": -1, "exact": 1}.get(suffix, 0) if stem in places else 0
        return not column.enabled, *places[stem if side else column.name], side

    return sorted(ordered, key=place)


def _names(
    index: FeatureIndex,
    one: ColumnStats,
    role: str,
    caption: ColumnStats | None,
    columns: list[ColumnStats],
    is_off: bool,
) -> Iterator[str]:
    """Best first."""
    cell, text = one.first, caption.slot.column.name if caption and caption.slot.column else ""
    if cell.sort == "url":
        yield role
        text = text or _name_by_tooltip([own.owner for own in one.cells.values()])
        text = text or _name_by_icon(index, one)
        yield "email" if cell.text.startswith("mailto:") and not caption else ""
        yield f"{text}_url" if text else "link"
    if cell.sort != "text":
        yield {"tooltip": f"full_{text or 'title'}", "time": f"{text or 'date'}_exact"}.get(
            cell.sort, cell.sort
        )
    unit = as_name(cell.label) * cell.text.endswith(f" {cell.label}")
    icon, label = _name_by_icon(index, one), "" if cell.is_label_implied else as_name(cell.label)
    yield "" if _shares_cell_by_labels(one, columns) else name_in_header(one.header)
    yield as_name(cell.owner.attrs.get("data-label", "")) if is_cell(cell.owner) else ""
    yield "old_price" if one.type == "price" and cell.path.struck else ""
    yield "author" if label == "by" else "" if label in _PARTICLES or label.isdigit() else label
    yield role
    yield icon if one.type == "number" else ""
    marked, mentioned = _name_by_markup(one, columns), name_in_values(one.texts)
    if one.type == "price":
        yield next((name for name in (marked, mentioned) if name in _AMOUNTS), "price")
    is_timed = any(f.first.sort == "time" and f.contains(one) for f in columns)
    yield "date" if one.type == "date" or is_timed else ""
    # A button goes by its words. Any other constant may be something else on the next page.
    is_constant = not one.variety and one.length < 20
    is_button = is_constant and is_off and is_control(one) and one.texts[0] not in (YES, NO)
    is_button = is_button and not _leads_to_one_page(one, columns)
    yield as_name(one.texts[0]) if is_button else ""
    yield "rank" if _counts_up(one) else ""
    yield "rating" if _is_score(one, marked, columns) else ""
    shape = name_by_content(one.texts)
    yield marked or _caption_before(one, columns) if shape in _VAGUE else ""
    yield shape
    yield "tags" if one.is_list and marked in ("badge", "tag") else marked
    yield _caption_before(one, columns)
    yield _name_by_link(one, columns)
    yield mentioned or unit or icon
    leads = {leading_label(text) for text in one.texts}  # in too few records to be a label
    yield as_name(leads.pop()) if len(leads) == 1 < len(one.texts) else ""
    yield "badge" if _is_badge(index, one) else ""
    kind = "tags" if one.is_list else "description" if one.is_prose else one.type
    beside = (f.header for f in columns if f.header and f.first.column == cell.column)
    yield f"{header}_{kind}" if (header := name_in_header(next(beside, ""))) else kind


def _shares_cell_by_labels(one: ColumnStats, columns: list[ColumnStats]) -> bool:
    """Whether its header is over several values, each of which has a name of its own."""
    beside = [f for f in columns if one.header and f.is_text and f.first.column == one.first.column]
    labels = [as_name(f.first.label) for f in beside]
    return len(labels) > 1 and all(labels) and _PARTICLES.isdisjoint(labels)


def _leads_to_one_page(one: ColumnStats, columns: list[ColumnStats]) -> bool:
    """As the name of the only author does. An action's link is each record's own."""
    links = (f for f in columns if f.first.sort == "url" and not f.variety and f.contains(one))
    return any("#" not in link.texts[0] for link in links)


def _is_badge(index: FeatureIndex, one: ColumnStats) -> bool:
    """By its look, since which records have one, and what it says, differs from page to page."""
    is_word = one.type == "text" and one.length < 20 and not one.is_list
    return is_word and one.first.owner.tag not in CONTROLS and is_boxed(index, one.first)


def _name_by_markup(one: ColumnStats, columns: list[ColumnStats]) -> str:
    """Unless the values belie it, as where it is the class of a box around several fields."""
    name = name_in_attributes(one.first.owner) or name_in_markup(one.first.path)
    has_digits = most(re.search(r"\d", text) for text in one.texts)
    others = (f for f in columns if f is not one and f.is_text and f.fill > 0.5)
    is_wrong = (
        name in ("title", "url", "image")
        or any(name_in_header(f.header) == name for f in columns if f.header)
        or (one.first.owner.tag == "svg" and name not in FIELD_BY_WORD)  # its set of icons
        or (name == "price" and one.type == "text")
        or (name == "discount" and one.type == "text" and "%" not in one.texts[0] and has_digits)
        or (name in _FIGURES and not has_digits and name != "discount")
        or (name in _WORDS and one.type == "number")
        or (name not in FIELD_BY_WORD and any(name_in_markup(f.first.path) == name for f in others))
    )
    return "" if is_wrong else name


def _name_by_tooltip(elements: list[Node]) -> str:
    """What they are all called for those who cannot see their icon, such as "Edit"."""
    tips = {node.attrs.get("aria-label") or node.attrs.get("title", "") for node in elements}
    return as_name(tip) if len(tips) == 1 and len((tip := tips.pop()).split()) <= 2 else ""


def _name_by_icon(index: FeatureIndex, one: ColumnStats) -> str:
    """A figure beside an icon that is called "Bedrooms" counts those."""
    texts = (index.nodes[cell.sources[0]] for cell in islice(one.cells.values(), 5))
    names = {read_icon_label(index.page_text, text) for text in texts}
    name = as_name(names.pop()) if len(names) == 1 else ""
    return "" if _PLAIN_ICON.search(name) or name.count("_") > 1 else name


def _name_by_link(one: ColumnStats, columns: list[ColumnStats]) -> str:
    """A text that leads to "/category/lamps" is a category."""
    links = (f for f in columns if one.is_link and f.first.sort == "url" and f.contains(one))
    return next((name_in_address(link.texts) for link in links), "")


def _counts_up(one: ColumnStats) -> bool:
    """As "1.", "2." or "#26", "#27" do, and the numbers of tickets do not."""
    places = [re.fullmatch(r"#(\d{1,6})|(\d{1,6})\.", cell.text) for cell in one.cells.values()]
    numbers = [int(place[1] or place[2]) for place in places if place]
    return len(numbers) == len(places) and most(b == a + 1 for a, b in pairwise(numbers))


def _is_score(one: ColumnStats, marked: str, columns: list[ColumnStats]) -> bool:
    """A number such as 4.5, beside stars or under a class that calls it a rank."""
    is_starred = any(
        f.first.sort == "rating" and f.cells.keys() == one.cells.keys() for f in columns
    )
    is_small = most(re.fullmatch(r"\d[.,]\d\d?", text) for text in one.texts)
    return is_small and (is_starred or marked in ("rank", "ranking"))


def _caption_before(one: ColumnStats, columns: list[ColumnStats]) -> str:
    """A constant text that shares its parent with the value, like a label with no colon."""
    before = columns[columns.index(one) - 1]
    is_caption = before.is_text and not before.variety and before.cells.keys() == one.cells.keys()
    is_caption &= not (before.slot.column and before.slot.column.name == "title")
    is_caption, at = is_caption and not re.search(r"\d", before.texts[0]), next(iter(one.cells))
    if is_caption and one.variety and before.cells[at].owner.parent == one.cells[at].owner.parent:
        return as_name(before.texts[0])
    return ""
