"""Which fields are search boxes, and how each may be set off.

Pagelens never changes a site. So a field must say that it is for searching, and a form is
submitted only if it, or the button that submits it, says so too.
"""

import re
from collections.abc import Sequence
from functools import cache
from typing import NamedTuple
from urllib.parse import urlsplit

from msgspec import Struct

from core.page.controls import Form, PageControl
from core.recipes.steps import Step
from core.semantics.actions import find_action, surely_acts
from core.semantics.lexicon import compile_words, essence, fold
from core.semantics.markup import split_words
from core.structures.pager.lexicon import ACTIONS

_WORDS = {
    "search": (
        """search find look_up lookup filter keyword* looking_for suche suchen suchbegriff*
        durchsuchen filtern recherche* chercher filtrer buscar busca búsqueda filtrar pesquisa*
        procurar cerca ricerca zoek* szukaj wyszukaj hledat vyhledat hľadať sök søg søk hae haku
        keres* caută ara arama cari tìm поиск найти искать пошук търсене αναζήτηση
        بحث ابحث חיפוש""",
        "検索 搜索 搜尋 查询 查找 검색 ค้นหา खोज",
    ),
    "go": ("go ok apply show view update refresh los anzeigen anwenden afficher aplicar", ""),
    # Of a field that is about searches, or of a button that does more than search.
    "other": (
        """save* add create rename replace subscribe alert* invite delete remove send assign engine
        seo meta search_name filter_name name_this name_your speichern hinzufügen löschen
        enregistrer ajouter supprimer guardar añadir eliminar сохранить добавить удалить""",
        "保存 追加 添加 削除 删除 저장 추가",
    ),
}
_NAMES = {"search", "query", "keyword", "keywords", "filter", "searchbox", "searchterm"}
_SHORT_NAMES = ("q", "s", "k", "kw", "term", "terms", "text")  # in a form that only gets
_TYPES = ("text", "search", "searchbox", "textbox", "combobox")
_AROUND_CONTENT = {"nav", "aside", "footer", "dialog"}


class Rank(NamedTuple):
    """What speaks for a box, strongest first."""

    is_at_list: bool = False
    is_of_all_columns: bool = False
    is_no_menu_filter: bool = False
    is_in_content: bool = False
    is_general: bool = False
    is_for_names: bool = False


class SearchBox(Struct, frozen=True):
    field: PageControl
    rank: Rank
    ways: list[tuple[Step, ...]]  # to search with it; each adds a step to the one before


def find_search_boxes(controls: Sequence[PageControl], url: str, has_list: bool) -> list[SearchBox]:
    """Best first. On a page with a list, one that filters it comes before the site's own."""
    fields = (one for one in controls if one.target.role == "field")
    boxes = [
        describe_box(field, controls, _rank(field, url, has_list))
        for field in fields
        if field.is_shown and field.is_enabled and _is_search_box(field, controls)
    ]
    return sorted(boxes, key=lambda box: box.rank, reverse=True)


def describe_box(
    field: PageControl, controls: Sequence[PageControl], rank: Rank | None = None
) -> SearchBox:
    ways: list[tuple[Step, ...]] = [(Step("type", field.lasting_target, varies=True),)]
    if field.form is None or _is_search_form(field.form, field):
        entered = (*ways[0], Step("enter", field.lasting_target))
        # A form that does not send the field may do no more than load the page again.
        ways = [entered] if field.form is None or field.is_sent else [*ways, entered]
    if button := find_button(field, controls):
        ways.append((*ways[-1], Step("click", button.lasting_target)))
    return SearchBox(field, rank or Rank(), ways)


def find_button(field: PageControl, controls: Sequence[PageControl]) -> PageControl | None:
    """The one beside a field or a drop-down, if all that it can do is search."""
    button = _next_button(field, controls)
    if button is None or _says("other", button.target.label):
        return None
    form = button.form if button.is_sent else None
    if form and (form.takes_more or surely_acts(form.action)):
        return None
    is_harmless = form.method == "get" if form else not (field.form and field.form.method != "get")
    is_go = is_harmless and _pattern("go").fullmatch(fold(button.target.label))
    return button if is_go or _is_search_button(button) else None


def find_opener(controls: Sequence[PageControl]) -> PageControl | None:
    """A link or a button that says nothing but "Search": it brings the box into view."""
    for one in controls:
        label = fold(one.target.label).removeprefix("open ").removeprefix("toggle ")
        is_search = _pattern("search").fullmatch(label) if label else _is_search_button(one)
        is_safe = not (one.is_sent or (one.target.role == "link" and find_action(one.target.name)))
        if one.target.role in ("button", "link") and one.is_shown and is_search and is_safe:
            return one
    return None


def _is_search_box(field: PageControl, controls: Sequence[PageControl]) -> bool:
    form, button = field.form, _next_button(field, controls)
    is_plain = _is_marked(field) and form is not None and form.method == "get"
    is_other = _says("other", f"{field.target.label} {field.hints}") and not is_plain
    if field.type not in _TYPES or is_other:
        return False
    has_search_button = button is not None and _is_search_button(button)
    if form and not _is_search_form(form, field):
        # It filters a list inside a form for something else, unless it fills that form in.
        is_picker = field.type == "combobox" or (field.is_sent and not has_search_button)
        return _is_declared(field) and not is_picker
    if _is_declared(field):
        return form is not None or field.type != "combobox" or "tbody" not in field.regions
    if button and _says("other", button.target.label):
        return False
    return _is_named(field) or (form is not None and _says("search", form.button or ""))


def _is_marked(field: PageControl) -> bool:
    return field.type in ("search", "searchbox") or "search" in field.regions


def _is_declared(field: PageControl) -> bool:
    return _is_marked(field) or _says("search", field.target.label)


def _is_named(field: PageControl) -> bool:
    name, gets = field.target.name, field.form is not None and field.form.method == "get"
    words = split_words(f"{name} {field.hints}")
    return not _NAMES.isdisjoint(words) or (gets and name in _SHORT_NAMES)


def _is_search_form(form: Form, field: PageControl) -> bool:
    button = form.button or ""
    if form.takes_more or surely_acts(form.action) or _says("other", button):
        return False
    if _says("search", button):
        return True
    said = essence(fold(button))
    is_neutral = said in ("", "submit") or bool(_pattern("go").fullmatch(said))
    is_named = "search" in split_words(f"{form.names} {urlsplit(form.action).path}")
    if form.method != "get":
        return is_neutral and is_named
    return is_neutral or ((is_named or _is_declared(field)) and not ACTIONS.search(said))


def _is_search_button(button: PageControl) -> bool:
    label = button.target.label
    if re.search(r"\w", label):
        return _says("search", label) and not _says("other", label) and len(label.split()) <= 3
    return label in ("🔍", "🔎") or not {"search", "magnify", "magnifying"}.isdisjoint(
        split_words(button.hints)
    )


def _next_button(field: PageControl, controls: Sequence[PageControl]) -> PageControl | None:
    return next((one for one in controls if one.target.path == field.next_button), None)


def _rank(field: PageControl, url: str, has_list: bool) -> Rank:
    here = urlsplit(url).path
    there = urlsplit(field.form.action).path if field.form else here
    stays = there == here or (here != "/" and there.startswith(here.rstrip("/") + "/"))
    is_aside = not _AROUND_CONTENT.isdisjoint(field.regions)
    words = set(split_words(f"{field.target.name} {field.target.label}"))
    is_general = _is_named(field) or _says("search", field.target.label)
    return Rank(
        stays and has_list and not is_aside,
        {"thead", "tfoot", "row"}.isdisjoint(field.regions),
        field.form is not None or not is_aside,
        not is_aside and ("header" not in field.regions or "main" in field.regions),
        is_general,
        not words.isdisjoint(("title", "name", "keyword", "keywords", "q", "query")),
    )


def _says(meaning: str, text: str) -> bool:
    return _pattern(meaning).search(fold(text)) is not None


@cache
def _pattern(meaning: str) -> re.Pattern[str]:
    return compile_words(*_WORDS[meaning])
