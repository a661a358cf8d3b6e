"""Pages that hold a notice of an error in place of their content, whatever their HTTP status."""

from core.semantics.index import index_of
from core.semantics.lexicon import compile_words, fold
from core.semantics.metadata import metadata_of
from core.semantics.regions import Region, declared_region
from core.text.page_text import PageText

_ERROR = compile_words(
    """unavailable not_found no_longer_available does_not_exist went_wrong try_again_later
    an_error server_error error_40* error_50* 40[34]_forbidden bad_gateway gateway_time*
    access_denied too_many_requests (?:under|for|scheduled)_maintenance
    nicht_gefunden nicht_verfügbar nicht_erreichbar ein_fehler wartungsarbeiten
    introuvable indisponible une_erreur no_encontrad* no_disponible un_error
    non_trovat* non_disponibile não_encontrad* indisponível niet_gevonden niet_beschikbaar
    nie_znaleziono niedostępn* не_найден* недоступ* ошибка""",
    "見つかりません メンテナンス中 不存在 不可用",
)
_AROUND_CONTENT = (Region.MENU, Region.HEADER, Region.FOOTER, Region.ASIDE, Region.DIALOG)
_LONGEST = 600  # characters of a notice, apart from the site's menus and links


def find_error_notice(page_text: PageText) -> str:
    """The words of the notice, or "". They title or open a page that has little else."""
    page, index, texts, length = page_text.page, index_of(page_text), list[str](), 0
    for number in index.worded:
        around = page.ancestors(page.nodes[number])
        if not any(up.tag == "a" or declared_region(up) in _AROUND_CONTENT for up in around):
            texts.append(page_text.content[number].strip())
            if (length := length + len(texts[-1])) > _LONGEST:
                return ""
    heading = "".join(page_text.text(page.nodes[i]) for i in index.by_tag.get("h1", [])[:1])
    # On a page that is named after its heading, the words may be about a product's stock.
    is_named = bool(heading) and heading in page.title
    openings = [metadata_of(page_text).title_start, heading, *([] if is_named else texts[:2])]
    return next((text for text in openings if _ERROR.search(fold(text))), "")
