"""The field that names each record, and the link that leads to it."""

import re

from core.page.style import pixels
from core.semantics.markup import is_bold
from core.structures.blocks import most, sample
from core.structures.columns.stats import ColumnStats
from core.structures.columns.vocabulary import (
    as_name,
    name_by_content,
    name_in_markup,
)

_PERSON = re.compile(r"[/=](?:u|users?|members?|authors?|profile)\b|[?&]u(?:ser)?=\d")
_CHANGES = re.compile(r"\b(?:edit|update|delete|remove)\b")  # in a link beside a record's own
_PORTRAIT = re.compile("avatar|portrait|userpic|profile", re.IGNORECASE)
PERSONS = ("author", "user")
Roles = dict[ColumnStats, str]


def find_roles(columns: list[ColumnStats]) -> Roles:
    merits = {
        one: merit - 0.03 * at for at, one in enumerate(columns) if (merit := _title_merit(one)) > 0
    }
    title = max(merits, key=merits.__getitem__, default=None)
    link = _main_link(columns, title)
    roles = {
        title: "author" if title and _is_author(title, link, columns) else "title",
        link: "url",
    }
    return {one: role for one, role in roles.items() if one}


def _is_author(title: ColumnStats, link: ColumnStats | None, columns: list[ColumnStats]) -> bool:
    """Comments and reviews often have no title, and open with the name of who wrote them."""
    if name_in_markup(title.first.path) in PERSONS or as_name(title.first.label) == "by":
        return True
    has_portrait = any(_is_portrait_of(one, title, columns) for one in columns)
    is_named = any(f.is_filled and name_in_markup(f.first.path) in PERSONS for f in columns)
    is_person = (has_portrait and not is_named) or bool(link and _PERSON.search(link.texts[0]))
    return is_person and title.length < 20 and any(f.type == "date" for f in columns)


def _is_portrait_of(picture: ColumnStats, name: ColumnStats, columns: list[ColumnStats]) -> bool:
    """Unlike that of whoever is assigned to a task, it comes with no other text between them."""
    if picture.first.sort != "image" or not _PORTRAIT.search(
        " ".join(picture.first.path.steps[-3:])
    ):
        return False

    def leads(at: int) -> bool:
        start, end = picture.cells[at].sources[0], name.cells[at].sources[0]
        texts = (one.cells[at] for one in columns if one.is_text and at in one.cells)
        return start < end and not any(start < cell.sources[0] < end for cell in texts)

    return most(at in picture.cells and leads(at) for at in sample(list(name.cells)))


def _title_merit(one: ColumnStats) -> float:
    cell = one.first
    if not one.is_text or one.is_list or one.type != "text" or one.fill < 0.5:
        return 0
    is_marked = one.is_link or name_in_markup(cell.path) in ("title", "subject")
    if not (one.variety or (one.is_headline and is_marked)):  # a page may be of one model or thread
        return 0
    if name_in_markup(cell.path) in ("comment", "description") and not (
        one.is_link or one.is_headline
    ):
        return 0
    steps, style = cell.path.steps, cell.owner.style
    merit = 1 + 2 * (one.is_headline or "dt" in steps) + 1.2 * one.is_link
    merit += 0.5 * is_bold(style)
    merit += (pixels(style.font_size) - 14) / 6 + min(one.length, 40) / 40
    merit -= one.length > (160 if one.is_link or one.is_headline else 60)
    merit += {"title": 1.5, "name": 1.5, "author": -2, "user": -2}.get(name_in_markup(cell.path), 0)
    has_shape = name_by_content(one.texts) not in ("", "file")
    merit -= 0.5 * one.has_figures + 1.5 * bool(cell.label) + 2 * has_shape
    return float(merit * one.fill * (0.5 + one.variety / 2))


def _main_link(columns: list[ColumnStats], title: ColumnStats | None) -> ColumnStats | None:
    links = [f for f in columns if f.first.sort == "url" and not f.is_list and f.fill > 0.3]

    def merit(link: ColumnStats) -> float:
        is_page = link.first.text.startswith(("http", "file"))
        has_title = title is not None and link.contains(title)
        acts = most(map(_CHANGES.search, link.texts)) and not has_title
        return link.fill * (0.2 + link.variety) * is_page * (0.5 if acts else 1) + has_title

    best = max(links, key=merit, default=None)
    return best if best and merit(best) > 0.3 else None
