"""What a page says in place of its content: that it failed, has no such thing, or has no more."""

import re
from enum import Enum, auto

from core.semantics.lexicon import fold

LONGEST_NOTICE = 200


class Notice(Enum):
    FAILURE = auto()
    NOT_FOUND = auto()
    NO_RESULTS = auto()


# Patterns over folded text. The first kind that matches counts.
_PHRASES = {
    Notice.FAILURE: r"""something (?:went|has gone|is) wrong | (?:an|unexpected|internal|server|fatal|database) error
        | error (?:has )?occurred | (?:temporarily|currently|service) (?:unavailable|down|offline)
        | try again (?:later|in a|soon) | (?:down for|under|scheduled) maintenance | back (?:in a moment|shortly|soon)
        | too many requests | rate limit | bad gateway | gateway time-?out | access denied | session (?:has )?expired
        | (?:could ?n.t|could not|failed to|unable to) (?:load|fetch|connect) | technical (?:difficulties|problem)
        | fehler (?:ist )?aufgetreten | schief ?gelaufen | vorubergehend nicht | wartungsarbeiten
        | erreur (?:est survenue|s.est produite|interne) | temporairement indisponible
        | (?:producido|ocurrido|ocurrio) un error | algo salio mal | temporalmente no disponible
        | ocorreu um erro | algo deu errado | verificato un errore | qualcosa e andato storto
        | fout opgetreden | iets mis ?gegaan | wystapił bład | cos poszło nie tak | ett fel (?:har )?(?:uppstod|intraffat)
        | произошла ошибка | что-то пошло не так | временно недоступ | bir hata olustu
        | エラーが発生 | メンテナンス中 | 出错了 | 系统繁忙 | 服务器错误 | 오류가 발생 | حدث خطأ""",
    Notice.NO_RESULTS: r"""no (?:more|further|older|other|matching) | no (?:\w+ ){1,2}(?:found|to show|to display|yet|match)
        | no (?:results|items|records|rows|data|entries|posts|products) | nothing (?:more|else|found|here|to show)
        | \b0 results | end of (?:the )?(?:list|results) | reached the end | that.s (?:all|everything)
        | keine (?:weiteren|ergebnisse|treffer|eintrage|artikel|produkte|daten) | aucune? (?:resultat|article|produit|element|donnee)
        | (?:no hay|sin) (?:mas|resultados) | no se (?:han )?encontra\w+ | nenhum (?:resultado|produto|item) | sem resultados
        | nessun (?:risultato|prodotto|elemento) | geen (?:resultaten|producten) | brak (?:wynikow|produktow) | inga (?:resultat|fler)
        | ничего не найдено | нет результатов | sonuc bulunamadı | 該当する\w*(?:ありません|見つかりません) | 没有更多 | 暂无数据
        | 결과가 없습니다 | لا توجد نتائج""",
    Notice.NOT_FOUND: r"""not (?:be )?found | no longer (?:available|exists) | does(?: not|n.t) exist | can.?n?.?t (?:be )?f(?:ou|i)nd
        | has been (?:removed|deleted) | nicht gefunden | nicht mehr verfugbar | existiert nicht | introuvable | non trouvee?
        | n.existe (?:pas|plus) | no encontrad[ao] | ya no esta disponible | nao encontrad[ao] | non trovat[ao] | niet gevonden
        | nie znaleziono | nie istnieje | hittades inte | не найден[ао]? | bulunamadı | 見つかりません | 不存在 | 未找到
        | 찾을 수 없습니다 | غير موجودة?""",
}
_PATTERNS = {
    kind: re.compile("|".join(fold(phrase) for phrase in re.split(r"\s\|\s", phrases)))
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
