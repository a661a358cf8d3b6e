"""Texts that change as time passes, such as "Posted 2 hours ago" and "3 days left"."""

import re
from functools import cache, lru_cache

from core.table.values import kind_of

# A unit is required, since "il y a 3 articles" counts things and not time. ~ is a word's ending.
_UNITS = (
    "[smhdwyj]|(?:sec|min|hr|hour|day|wk|week|mo|month|yr|year|moment|instant)s?|se[ckg][ou]n~|minu~"
    "|heures?|jours?|semaines?|mois|ans?|horas?|d[ií]as?|semanas?|m[eê]s(?:es|[ei])?|a[nñ]os?"
    "|or[aeă]|giorn[oi]|settiman[ae]|ann[oi]|zi(?:le)?|săptăm~|lun[ăi]|ani|stunden?|std|tag(?:en?)?"
    "|wochen?|monat~|jahr~|uur|dag(?:en?|ar)?|weken|maand~|jaar|timm?(?:er?|ar)|døgn|veck~|u[gk]er?"
    "|mån~|år|tunti~|päivä~|viikko~|kuuka~|vuo~|godz~|dni|dzień|ty[dg]~|mies~|rok~|lat?a?|hodin~|dn[ey]m?"
    "|týd~|měsíc~|lety|saniye|dakika|saat|gün|hafta|ay|yıl|detik|menit|jam|hari|minggu|bulan|tahun"
    "|(?:másod)?perc~|órá~|napp~|hét~|hónap~|év~|giây|phút|giờ|ngày|tuần|tháng|năm|сек~|мин~|хв~"
    "|час~|год~|дн~|ден~|недел~|тиж~|мес~|міс~|лет|р[іо]к~|δευτερόλ~|λεπτ~|ώρ~|ημέρ~|εβδομ~|μήν~|έτ~"
    "|ثان~|ثوان~|دقي~|دقائق|ساع~|يوم~|أيام|أسبوع~|أسابيع|شهر~|أشهر|سن~|דק~|שע~|יום|ימים|שבוע~|חודש~|שנ~"
).replace("~", r"[^\W\d]{0,6}")
_AMOUNT = r"\d+\+?|\b(?:a few|a couple of|an?|one|un[aeo]?|uma?|eine[mr]|een|e[nt]t?|quelques)"
_SPAN = rf"(?:{_AMOUNT}) ?(?:de )?(?:{_UNITS})(?![^\W\d])\.?"
_SPANS = rf"{_SPAN}(?:,? ?(?:and )?{_SPAN}){{0,3}}"
_ABOUT = r"(?:(?:about|almost|over|less than|more than|etwa|environ|circa|cerca de|около) )?"
_BEFORE = (
    "vor|il y a|hace|há|před|acum|πριν από|преди|منذ|قبل|לפני"
    "|(?:ends?|ending|expires?|closes?|starts?|endet) in"
)
_AFTER = (
    "ago|fa|geleden|sedan|siden|sitten|temu|назад|тому|önce|atrás|yang lalu|trước|ezelőtt"
    "|left|remaining"
)
_FUTURE = ("in ", "dans ", "en ", "em ", "tra ", "über ")  # alone in a cell: not "Ships in 3 days"
_NOW = (
    "just now|right now|moments? ago|seconds ago|today|yesterday|last (?:week|month|year)"
    "|gerade eben|heute|(?:vor)?gestern|à l['’]instant|aujourd['’]hui|hoy|ayer|hoje|ontem|oggi"
    "|ieri|vandaag|gisteren|i ?dag|i ?går|dzisiaj|wczoraj|только что|сегодня|вчера|bugün|dün"
)
_EASTERN = (
    r"\d+ ?[个個かヶ]?(?:秒钟?|分[钟鐘]?|小[时時]|時間|[天日周週月年]|週間"
    r"|초|분|시간|일|주|개월|년) ?[前전]"
    "|刚刚|剛剛|たった今|[今昨][天日]|방금(?: 전)?|오늘|어제"
)
_AGE = (
    rf"\b(?:{_BEFORE}) {_ABOUT}{_SPANS}|(?:för |for )?{_ABOUT}{_SPANS} (?:{_AFTER})\b"
    rf"|\b(?:{_NOW})\b|{_EASTERN}|^(?:(?:{'|'.join(_FUTURE)}){_ABOUT}{_SPANS}|now|hier)$"
)
# Every age has one of these words or starts, and they are far quicker to look for.
_SIGNS = set(re.findall(r"[^\W\d]{2,}", f"{_BEFORE} {_AFTER} {_NOW} hier idag igår vorgestern")) - {
    "in"
}
_FIRST_EASTERN = "\u3000"
_WORD = re.compile(r"[^\W\d]+")
_MASK = "\0"


@cache
def _compile(pattern: str) -> re.Pattern[str]:
    return re.compile(pattern)


@lru_cache(maxsize=20_000)
def mask_ages(text: str) -> str:
    """The text with one and the same mark for every age in it.

    >>> mask_ages("Posted about 2 hours ago by Ann") == mask_ages("Posted yesterday by Ann")
    True
    """
    lower = text.lower()
    has_words = lower.isascii() or max(lower) < _FIRST_EASTERN
    if has_words and _SIGNS.isdisjoint(_WORD.findall(lower)) and not lower.startswith(_FUTURE):
        return text
    masked, count = _compile(_AGE).subn(_MASK, lower)
    return masked if count else text


def differs_by_age(old: str, new: str) -> bool:
    """Whether time alone explains the difference. Sites write a date once an age has grown.

    >>> differs_by_age("by Ann, 6 days ago", "by Ann, 3 May 2026")
    True
    """
    one, other = mask_ages(old), mask_ages(new)
    if (_MASK in one) == (_MASK in other):
        return one == other
    aged, dated = (one, other.lower()) if _MASK in one else (other, one.lower())
    before, _, after = aged.partition(_MASK)
    is_alike = dated.startswith(before) and dated.endswith(after)
    return is_alike and kind_of(dated[len(before) : len(dated) - len(after)]) == "date"


def is_time_span(text: str) -> bool:
    """Such as "5h" or "2d 4h". Only its column can tell whether that is an age or a duration."""
    return bool(_compile(rf"{_SPANS}|\d+(?::\d\d){{2}}").fullmatch(text.lower()))
