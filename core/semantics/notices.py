"""What a page says in place of its content: that it failed, has no such thing, or has no more."""

import re
from enum import Enum, auto
from typing import TYPE_CHECKING

from core.semantics.lexicon import fold

if TYPE_CHECKING:
    from core.text.page_text import PageText

LONGEST_NOTICE = 200
_LONGEST_ERROR_PAGE = 600  # characters, apart from the site's menus and links


class Notice(Enum):
    FAILURE = auto()
    NOT_FOUND = auto()
    NO_RESULTS = auto()


# Patterns over folded text. The first kind that matches counts.
_PHRASES = {
    Notice.FAILURE: r"""
        something (?:went|has gone|is) wrong
        | (?:an|unexpected|internal|server|fatal|database) error | error (?:has )?occurred
        | (?:temporarily|service|site|page) (?:is )?(?:unavailable|down|offline)
        | try again (?:later|in a|soon) | (?:down for|under|scheduled) maintenance
        | back (?:in a moment|shortly|soon) | too many requests | rate limit | bad gateway
        | gateway time-?out | access denied | 403 forbidden | session (?:has )?expired
        | (?:could ?n.t|could not|failed to|unable to) (?:load|fetch|connect)
        | technical (?:difficulties|problem) | fehler (?:ist )?aufgetreten | schief ?gelaufen
        | vorubergehend nicht | wartungsarbeiten | nicht erreichbar
        | erreur (?:est survenue|s.est produite|interne) | temporairement indisponible
        | (?:producido|ocurrido|ocurrio) un error | algo salio mal
        | temporalmente no disponible | ocorreu um erro | algo deu errado
        | verificato un errore | qualcosa e andato storto | fout opgetreden | iets mis ?gegaan
        | wystapił bład | cos poszło nie tak | ett fel (?:har )?(?:uppstod|intraffat)
        | произошла ошибка | что-то пошло не так | временно недоступ | bir hata olustu
        | エラーが発生 | メンテナンス中 | 出错了 | 系统繁忙 | 服务器错误 | 오류가 발생
        | حدث خطأ""",
    Notice.NO_RESULTS: r"""
        no (?:more|further|older|other|matching)
        | no (?:\w+ ){1,2}(?:found|to show|to display|yet|match)
        | no (?:results|items|records|rows|data|entries|posts|products)
        | nothing (?:more|else|found|here|to show) | \b0 results
        | end of (?:the )?(?:list|results) | reached the end | that.s (?:all|everything)
        | keine (?:weiteren|ergebnisse|treffer|eintrage|artikel|produkte|daten)
        | aucune? (?:resultat|article|produit|element|donnee)
        | (?:no hay|sin) (?:mas|resultados) | no se (?:han )?encontra\w+
        | nenhum (?:resultado|produto|item) | sem resultados
        | nessun (?:risultato|prodotto|elemento) | geen (?:resultaten|producten)
        | brak (?:wynikow|produktow) | inga (?:resultat|fler) | ничего не найдено
        | нет результатов | sonuc bulunamadı | 該当する\w*(?:ありません|見つかりません)
        | 没有更多 | 暂无数据 | 결과가 없습니다 | لا توجد نتائج""",
    Notice.NOT_FOUND: r"""
        not (?:be )?found | no longer (?:available|exists) | does(?: not|n.t) exist
        | can.?n?.?t (?:be )?f(?:ou|i)nd | has been (?:removed|deleted) | nicht gefunden
        | nicht mehr verfugbar | existiert nicht | introuvable | non trouvee?
        | n.existe (?:pas|plus) | no encontrad[ao] | ya no esta disponible | nao encontrad[ao]
        | non trovat[ao] | niet gevonden | nie znaleziono | nie istnieje | hittades inte
        | не найден[ао]? | bulunamadı | 見つかりません | 不存在 | 未找到 | 찾을 수 없습니다
        | غير موجودة?""",
}
_PATTERNS = {
    kind: re.compile("|".join(fold(phrase.strip()) for phrase in re.split(r"\s\|\s", phrases)))
    for kind, phrases in _PHRASES.items()
}
_STATUS = re.compile(
    r"(?:error|fehler|erreur|http)?\W*(?:(404|410)|40[38]|429|50[0-4])?\W*(?:error)?"
)


def read_notice(text: str) -> Notice | None:
    """
    >>> read_notice("Sorry, something went wrong."), read_notice("Keine weiteren Treffer")
    (<Notice.FAILURE: 1>, <Notice.NO_RESULTS: 3>)
    """
    text = fold(text) if len(text) <= LONGEST_NOTICE else ""
    return next((kind for kind, pattern in _PATTERNS.items() if pattern.search(text)), None)


def find_error_notice(page_text: "PageText") -> tuple[Notice, str] | None:
    """The error that a page shows in place of its content: in its heading, or on an empty page."""
    from core.semantics.index import index_of  # late: a plain crawl reads notices without these
    from core.semantics.metadata import metadata_of
    from core.semantics.regions import Region, declared_region

    surroundings = (Region.MENU, Region.HEADER, Region.FOOTER, Region.ASIDE, Region.DIALOG)
    page, index, texts, length = page_text.page, index_of(page_text), list[str](), 0
    heading = "".join(page_text.text(page.nodes[i]) for i in index.by_tag.get("h1", [])[:1])
    names = [metadata_of(page_text).title_start, heading]
    for name in names:
        if notice := read_error_heading(name):
            return notice, name
    for number in index.worded:
        around = page.ancestors(page.nodes[number])
        if not any(up.tag == "a" or declared_region(up) in surroundings for up in around):
            texts.append(page_text.content[number].strip())
            if (length := length + len(texts[-1])) > _LONGEST_ERROR_PAGE:
                return None
    # On a page that is named after its heading, the words may be about a product's stock.
    for text in names if heading and heading in page.title else [*names, *texts[:2]]:
        if (notice := read_notice(text)) and notice != Notice.NO_RESULTS:
            return notice, text
    return None


def read_error_heading(text: str) -> Notice | None:
    """Only a heading that says little else counts, since a title may well be about an error.

    >>> read_error_heading("404"), read_error_heading("Why nginx says not found for my new site")
    (<Notice.NOT_FOUND: 2>, None)
    """
    text = fold(text)
    if text and (status := _STATUS.fullmatch(text)) and re.search(r"\w", text):
        return Notice.NOT_FOUND if status[1] else Notice.FAILURE
    for kind in (Notice.FAILURE, Notice.NOT_FOUND):
        rest, count = _PATTERNS[kind].subn("", text)
        if count and len(re.findall(r"[^\W\d]{3,}", rest)) <= 3:
            return kind
    return None
