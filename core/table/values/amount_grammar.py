"""The one grammar by which numbers and prices are recognised and read.

It takes plain text with Western digits, and tells only how an amount is written. What that comes
to may depend on its column and its language: see `numbers`.
"""

import re
from typing import NamedTuple

DIGITS = (
    r"(?:\d{1,3}(?:(?: \d{3})+|(?:,\d{3})+|(?:\.\d{3})+|(?:['’]\d{3})+)"
    r"|\d{1,2}(?:,\d\d)+,\d{3}|\d+)(?:[.,]\d+)?|[.,]\d+"  # also 12,34,567
)
_CODES = (
    "AED ARS AUD BDT BGN BHD BRL CAD CHF CLP CNY COP CZK DKK DZD EGP EUR GBP GEL GHS HKD HUF IDR "
    "ILS INR IQD IRR ISK JOD JPY KES KRW KWD KZT LKR MAD MXN MYR NGN NOK NZD OMR PEN PHP PKR PLN "
    "QAR RMB RON RSD RUB SAR SEK SGD THB TND TRY TWD UAH USD UYU VND ZAR"
)
_CURRENCY_WORDS = (
    r"kr|zł|Kč|Ft|lei|TL|Rs|Rp|RM|Fr|KSh|S/|đ|лв|руб|р|грн|дин|円|元|원|บาท|रु|ש[\"״]ח"
    r"|ر\. ?[سقع]|د\. ?[إكبمتأا]|ج\. ?م|ريال|ریال|درهم|دينار|جنيه|تومان|(?i:euros?|dollars?)"
    r"|[Kk]n|тг|тенге|сум|ден|din|Lei|Dhs"
)
_CURRENCY = (
    rf"(?:(?:US |AU |[A-Z]{{0,3}})[$¢£¥֏؋৳฿៛\u20a0-\u20c0﷼＄￡￥￦]|{_CODES.replace(' ', '|')}"
    rf"|(?:{_CURRENCY_WORDS})\.?)"
)
# By the power of ten. Those under 0 mean different things in different languages.
_MAGNITUDES = {
    0: "g mil bil 兆 조",
    3: "k thousand tsd tys тыс тис 千 천 ألف",
    4: "万 萬 만",
    5: "lakh lakhs lac lacs",
    6: "m mm mn mln mio million millions millionen millones milhão milhões milioni miljoen млн "
    "juta jt milyon triệu 百万 مليون",
    7: "crore crores 千万",
    8: "億 亿 억",
    9: "b bn bln billion billions md mrd mld milliard milliards milliarde milliarden miliardi "
    "miljard bilhão bilhões млрд milyar miliar tỷ مليار",
    12: "t tn trn trillion трлн",
}
POWERS = {word: power for power, words in _MAGNITUDES.items() for word in words.split()}
_MEASURES = (
    "g",
    "m",
    "mm",
    "t",
    "tn",
    "mn",
    "md",
    "b",
    "mil",
)  # without a currency: metres, tonnes...
_MAGNITUDE = rf"(?i:{'|'.join(sorted(POWERS, key=len, reverse=True))})\.?"
_SIGN = "[-+−–‑－]"
_AMOUNT = re.compile(
    rf"(?P<open>\( ?)?(?:(?P<sign>{_SIGN})(?P<gap> )?)?"
    rf"(?:(?P<before>{_CURRENCY}|R(?= ?[\d ,.]+[.,]\d\d\b)) ?"
    rf"(?:(?P<late_sign>{_SIGN}) ?|(?P<late_open>\( ?))?)?"
    rf"(?P<digits>{DIGITS})(?P<round>[.,:][-–—]{{1,2}})?"  # "12,-" is a round twelve
    rf"(?: ?(?P<magnitude>{_MAGNITUDE})(?: de| d['’]| di)?)?(?P<early_close> ?\))?"
    rf"(?: ?(?P<after>{_CURRENCY})(?P<cents>\d\d)?| ?(?P<percent>[%٪]))?(?P<close> ?\))?"
    r"(?: ?(?P<ledger>[-−]|(?i:cr|dr)\.?))?"
    r"(?P<note> ?(?:[*†‡]{1,3}|(?:\[\w{1,3}\])+)|[⁰¹²³⁴-⁹])?"
)
_WITHIN = re.compile(
    rf"(?<![A-Za-z\d.,]){_AMOUNT.pattern}(?![^\W\d]|\d)"
)  # the look-behind keeps "A4 €" and half a number out
_BRACKETS = (("open", "late_open"), ("early_close", "close"))


class Written(NamedTuple):
    digits: str
    currency: str = ""
    magnitude: str = ""  # as written: "k", "Mio."
    is_negative: bool = False
    reversal: str = ""  # a mark that may stand for a minus: "(", "- ", "-", "CR" or "DR"
    is_price: bool = False
    has_exponent: bool = False  # or a footnote's number, which looks the same


class PriceInText(NamedTuple):
    before: str
    text: str
    after: str
    written: Written


def parse_amount(text: str) -> Written | None:
    """How the number or price is written, if the whole text is one.

    >>> parse_amount("($1.2 million)")[:5], parse_amount("COVID-19")
    (('1.2', '$', 'million', False, '('), None)
    """
    return _written(found) if (found := _AMOUNT.fullmatch(text)) else None


def search_price(text: str) -> PriceInText | None:
    """The first price among words. Brackets and dashes around it are taken for punctuation."""
    for found in _WITHIN.finditer(text):
        start = found.start("sign") if found["sign"] and not found["gap"] else None
        start = found.start("before" if found["before"] else "digits") if start is None else start
        parts = ("digits", "round", "magnitude", "after", "cents")
        end = max(map(found.end, parts))
        if (written := parse_amount(text[start:end])) and written.is_price:
            return PriceInText(text[:start], text[start:end], text[end:], written)
    return None


def _written(found: re.Match[str]) -> Written | None:
    digits, magnitude = found["digits"], (found["magnitude"] or "").rstrip(".")
    currency = found["before"] or found["after"] or ""
    signs = [sign for sign in found.group("sign", "late_sign") if sign]
    opened, closed = (sum(map(bool, found.group(*names))) for names in _BRACKETS)
    if opened != closed or opened > 1 or len(signs) > 1 or (currency and found["percent"]):
        return None
    if not currency and _is_something_else(found, magnitude):
        return None
    if found["cents"]:  # 12€99
        if magnitude or "," in digits or found["before"]:  # "$25 $19" is two prices
            return None
        digits += f",{found['cents']}"
    is_minus, ledger = signs not in ([], ["+"]), (found["ledger"] or "").rstrip(".")
    marks = ["("] * (opened and not signs) + ["- "] * bool(is_minus and found["gap"])
    marks += [ledger.replace("−", "-")] * bool(ledger)
    if len(marks) > 1 or (ledger and signs):
        return None
    is_raised = bool(found["note"]) and found["note"].isdigit()
    return Written(
        digits,
        currency,
        magnitude,
        is_minus and not marks,
        "".join(marks),
        bool(currency or found["round"]),
        is_raised and not (currency or found["percent"]),
    )


def _is_something_else(found: re.Match[str], magnitude: str) -> bool:
    """A measure, a code, an open range of years or an IP address."""
    digits = found["digits"]
    if magnitude in ("K", "M", "B"):  # "2700K" is a colour, "512 B" a size and "12B" a seat
        is_whole, is_spaced = digits.isdigit(), found.start("magnitude") > found.end("digits")
        return is_whole and (
            len(digits) > 3 or (magnitude == "B" or (is_spaced and magnitude == "M"))
        )
    if magnitude:
        return magnitude.lower() in _MEASURES or bool(found["percent"])
    if found["ledger"] and re.fullmatch(r"(?:1[5-9]|20)\d\d", digits):
        return True
    parts = digits.split(".")
    is_address = len(parts) == 4 and all(part.isdigit() and int(part) < 256 for part in parts)
    return is_address and not any(part.startswith("0") for part in parts)
