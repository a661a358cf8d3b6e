"""What can be told of a text from its shape alone."""

import re

from core.localisation.split import count_letters, has_word
from core.table.values import kind_of
from core.text.strings.tables import StringTable

_COMMON_ENDINGS = (
    "com|org|net|edu|gov|info|[a-z]{2}|html?|php|aspx?|txt|csv|json|xml|ya?ml|pdf|docx?|xlsx?|pptx?"
    "|png|jpe?g|gif|svg|webp|zip|exe|log|mp[34]"
)
_NAME = re.compile(rf"\S+@\S+|[\w.-]+\.(?:{_COMMON_ENDINGS})(?:[/:]\S*)?|/\S+", re.IGNORECASE)
_MEASURE = re.compile(r"[\d\W]+\s?(?:[kKMGT]i?B|px|[mck]?m|[mk]?g|m?s|h|[ap]\.?m\.?|[AP]M)\W*")
_DOTTED = re.compile(r"[A-Za-z][\w-]+(?:(?:\.|::?)[A-Za-z_][\w-]+)+")
_SHOUTED = re.compile(r"[A-Z]{2,}(?:_[A-Z\d]+)+")
_MISSING = re.compile(  # what libraries print in place of an entry that they lack
    r"(?:translation missing|missing translation):\s*([\w.-]*\w)"
    r"|\[missing \"([^\"]+)\" translation\]"
    r"|\?\?\?([\w.-]+)\?\?\?|⧼([^⧼⧽]+)⧽|^!([\w-]+\.[\w.-]+)!$",
    re.IGNORECASE,
)
_NO_VALUE = re.compile(r"\bundefined\b|\bNaN\b|\[object Object\]")


def is_value(text: str) -> bool:
    """A number, a date, a code, an address or the like, which nobody translates."""
    if not has_word(text) or kind_of(text) != "text":
        return True
    if len(text) > 200:
        return False
    is_code = all(re.search(r"\d", word) or count_letters(word) == 0 for word in text.split())
    return bool((is_code and text.isascii()) or _NAME.fullmatch(text) or _MEASURE.fullmatch(text))


def find_raw_key(table: StringTable, text: str, is_data: bool) -> str:
    """The key that is shown in place of its text, if any. Among data, only a known one counts."""
    if missing := _MISSING.search(text):
        return "".join(missing.groups(""))
    if " " in text or len(text) > 200:
        return ""
    is_dotted = _DOTTED.fullmatch(text)
    if entry := table.find_key(text):
        return entry.key if is_dotted or re.search(r"\w_\w|[a-z][A-Z]", text) else ""
    if is_dotted and table.has_namespace(re.split("[.:]", text)[0]):
        return text * (not _NAME.fullmatch(text) or text[-3] == ".")
    looks_like_one = (is_dotted and not _NAME.fullmatch(text)) or _SHOUTED.fullmatch(text)
    return text if looks_like_one and not is_data else ""


def find_missing_values(text: str) -> list[str]:
    """What a script prints for a value that it does not have."""
    return _NO_VALUE.findall(text)
