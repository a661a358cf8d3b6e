"""What kind of value a string is, by its shape alone, in any language and script."""

import re
from collections import Counter
from collections.abc import Iterable
from functools import lru_cache

_LONGEST = 60  # longer strings are prose, unless they are addresses
_MARKS = dict.fromkeys(
    map(ord, "\u061c\u200b\u200e\u200f\u202a\u202b\u202c\u2066\u2067\u2068\u2069")
)
_SEPARATORS = str.maketrans("٫٬，．", ". ,.")

SIGN = "[-+−–]"
DIGITS = (
    r"(?:\d{1,3}(?:[ ,.'’٬]\d{3})+|\d{1,2}(?:,\d\d)+,\d{3}|\d+)(?:[.,٫]\d+)?"  # also 12,34,567
    r"|[.,]\d+"
)
_CODES = (
    "AED ARS AUD BDT BGN BHD BRL CAD CHF CLP CNY COP CZK DKK DZD EGP EUR GBP GEL GHS HKD HUF IDR "
    "ILS INR IQD IRR ISK JOD JPY KES KRW KWD KZT LKR MAD MXN MYR NGN NOK NZD OMR PEN PHP PKR PLN "
    "QAR RMB RON RSD RUB SAR SEK SGD THB TND TRY TWD UAH USD UYU VND ZAR"
)
_CURRENCY_WORDS = (
    r"kr|zł|Kč|Ft|lei|TL|Rs|Rp|RM|Fr|KSh|S/|đ|лв|руб|р|грн|дин|円|元|원|บาท|रु|ש[\"״]ח|ر\. ?[سقع]"
    r"|د\. ?[إكبمتأا]|ج\. ?م|ريال|ریال|درهم|دينار|جنيه|تومان|(?i:euros?|dollars?)"
)
CURRENCY = (
    rf"(?:[A-Z]{{0,3}}[$¢£¥֏؋৳฿៛\u20a0-\u20c0﷼＄￡￥￦]|{_CODES.replace(' ', '|')}"
    rf"|(?:{_CURRENCY_WORDS})\.?)"
)
_AMOUNT = rf"(?:{DIGITS})(?:[.,:][-–—]{{1,2}})?"  # "12,-" is a round twelve
_PRICE = (
    rf"{SIGN}? ?(?:{CURRENCY} ?{SIGN}?{_AMOUNT}(?: ?{CURRENCY})?|{_AMOUNT} ?{CURRENCY}(?:\d\d)?)"
    rf"|R ?{_AMOUNT}[.,]\d\d|(?:{DIGITS})[,:][-–]"
)

_MONTH = (
    r"(?:jan(?:uary?|vier|v|eiro|uari)?|feb(?:ruary?|ruari|rero|braio)?|f[eé]v(?:r|rier|ereiro)?"
    r"|mar(?:ch|s|ts?|zo|ço)?|m[äa]rz|mär|maart|apr(?:ile?)?|a[bv]r(?:il)?|ma[yij]o?|mei|maggio"
    r"|jun(?:e|io?|ho)?|jul(?:y|io?|ho)?|jui(?:n|l|llet)|giugno|luglio|aug(?:ust|usti|ustus)?|août"
    r"|ago(?:sto)?|sept?(?:i?emb(?:er|re))?|sett?embr[eo]|o[ck]t(?:ober|obre|ubre)?|ottobre"
    r"|outubro|nov(?:i?emb(?:er|re|ro))?|d[eéi][cz](?:i?emb(?:er|re|ro))?|ene(?:ro)?|gennaio"
    r"|(?:янв|фев|мар|апр|ма[йя]|июн|июл|авг|сен|окт|ноя|дек)[а-я]{0,5})\.?"
)
_WORD = r"[^\s\d.,:;/()|-]{3,12}\.?"
_DAY = r"(?:[0-2]?\d|3[01]|(?![0-9])\d\d?)(?:st|nd|rd|th|er|º|\.)?"
_YEAR = r"(?:1[5-9]\d\d|2[015]\d\d|(?![0-9])\d{4})"
_TIME = r"\d\d?[:.h]\d\d(?::\d\d(?:\.\d+)?)? ?(?:[ap]\.?m\.?|uhr)? ?(?:z|[a-z]{1,2}[cmsde]t|utc)?"
_CALENDAR_DAY = (
    rf"{_YEAR}(?P<a>[-/.]) ?\d\d?(?P=a) ?\d\d?\.?"
    rf"|{_DAY}(?P<b>[-/.]) ?{_DAY}(?P=b) ?{_YEAR}|\d\d?/\d\d?/\d\d|[0-3]\d[-.][01]\d[-.]\d\d"
    r"|(?:\d{4} ?[年년] ?)?\d\d? ?[月월] ?\d\d? ?[日일](?: ?[(（].[)）])?"
    r"|\d{4} ?[年년] ?\d\d? ?[月월]"
    rf"|{_DAY}[ -](?:de |of )?{_WORD},?[ -](?:de )?{_YEAR}(?: ?(?:г|р|r|года)\.?)?"
    rf"|{_DAY}[ -]?(?:de |of )?{_MONTH}(?:,?[ -]?'?\d\d(?:\d\d)?)?"
    rf"|{_MONTH} {_DAY}(?:,? {_YEAR})?|{_MONTH},? (?:de )?{_YEAR}"
)
_SPAN = r"(?:\d+|an?|one|une?|una|eine[mr]) ?[^\s\d]{1,10}"
_RELATIVE = (
    rf"{_SPAN} (?:ago|fa|geleden|sedan|siden|temu|назад|önce)|(?:vor|il y a|hace|há|منذ) {_SPAN}"
    r"|\d+ ?\w{1,3} ?[前전]|today|yesterday"
)
_DATE = (
    rf"(?:(?:{_WORD}|\w\w\.?), |(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*\.? )?(?:{_CALENDAR_DAY})"
    rf"(?:(?:t|,? (?:\S{{1,3}} )?){_TIME}(?:[-+]\d\d:?\d\d)?)?"
    rf"|{_RELATIVE}"
)

_SHAPES = {
    "number": re.compile(rf"{SIGN}?(?:{DIGITS})(?: ?[%٪])?"),
    "price": re.compile(_PRICE),
    "date": re.compile(_DATE, re.IGNORECASE),
}
_URL = re.compile(r"(?:https?://|www\.)\S+", re.IGNORECASE)
_PRICE_INSIDE = re.compile(rf"(?<![A-Za-z\d])(?:{_PRICE})(?![^\W\d])")


def plain(text: str) -> str:
    """The text with single ordinary spaces and without direction marks."""
    return " ".join((text if text.isascii() else text.translate(_MARKS)).split())


def western_digits(text: str) -> str:
    """
    >>> western_digits("١٢٫٥")
    '12.5'
    """
    text = plain(text)
    if text.isascii():
        return text
    return re.sub(r"\d", lambda digit: str(int(digit[0])), text).translate(_SEPARATORS)


@lru_cache(maxsize=8192)
def kind_of(text: str) -> str:
    """What the whole string is: "price", "number", "date", "url" or "text".

    >>> [kind_of(text) for text in ("1.299,00 €", "−4.5", "3 mars 2024", "3 for 2")]
    ['price', 'number', 'date', 'text']
    """
    if _URL.fullmatch(text.strip()):
        return "url"
    if len(text) > _LONGEST:
        return "text"
    text = plain(text)
    return next((kind for kind, shape in _SHAPES.items() if shape.fullmatch(text)), "text")


def is_relative_time(text: str) -> bool:
    """Whether it is a date like "5 minutes ago", which changes by itself."""
    return kind_of(text) == "date" and bool(re.fullmatch(_RELATIVE, plain(text), re.IGNORECASE))


def find_price(text: str) -> str | None:
    """The first price within a short text.

    >>> find_price("from £12.50 a night")
    '£12.50'
    """
    found = _PRICE_INSIDE.search(plain(text[: 4 * _LONGEST]))
    return found[0].strip() if found else None


def kind_of_column(texts: Iterable[str]) -> str:
    """The kind of most of the values. A few may differ, as "Sold out" does among prices."""
    kinds = Counter(
        "price" if kind == "text" and len(text) < 30 and find_price(text) else kind
        for text in texts
        if text and (kind := kind_of(text))
    )
    kind, count = kinds.most_common(1)[0] if kinds else ("text", 0)
    return kind if count >= 0.7 * kinds.total() else "text"
