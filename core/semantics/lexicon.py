"""Matching lists of words in any language, and the words that name one and the same field."""

import re
import unicodedata

from core.table.values import western_digits

# A line is one meaning. Commas part the fields that it covers, each named by its first word. The
# words after "|" have that meaning too, but are too vague, or too common in classes, to name one.
_SYNONYMS = """
    title headline, name
    | price cost amount msrp
    author byline | by writer written
    date published | posted released
    description desc, summary excerpt teaser, snippet | intro overview about abstract synopsis plot
    category categories cat, tags tag | course genre type section term breadcrumb
    brand manufacturer | maker make publisher
    company employer | organization organisation
    address addr, location | place adr
    phone tel telephone
    | website homepage url
    rating stars, score
    | born birth birthday
    | image picture photo thumbnail
    sku | code mpn reference
    availability stock
    | instructions directions method steps preparation
    seller vendor
    user username
    city locality
    postcode zip postal
    shipping delivery
    quantity qty
"""
_WITHOUT_SYNONYMS = """subtitle time reviews votes comments replies views street region country
    email distance status discount badge condition weight duration year rank salary source hours
    kicker comment quote"""
_LINES = _SYNONYMS.strip().splitlines()
MEANINGS = [re.findall(r"\w+", line) for line in _LINES]
_FIELDS = [field.split() for line in _LINES for field in line.partition("|")[0].split(",")]
FIELD_BY_WORD = {word: words[0] for words in _FIELDS for word in words}
FIELD_BY_WORD |= {word: word for word in _WITHOUT_SYNONYMS.split()}


def fold(text: str) -> str:
    """Lower case, without accents, with Western digits.

    >>> fold("Následující  STRÁNKA")
    'nasledujici stranka'
    """
    if text.isascii():
        return " ".join(text.lower().split())
    letters = unicodedata.normalize("NFKD", western_digits(text).casefold().replace("ı", "i"))
    return unicodedata.normalize("NFC", re.sub("[\u0300-\u036f\u064b-\u0655]", "", letters))


def compile_words(words: str, unspaced: str = "") -> re.Pattern[str]:
    """A pattern for folded text: whole words, where * is any ending and _ a space; and the signs
    of scripts that have no spaces."""
    spaced = "|".join(fold(words).split()).replace("*", r"\w*").replace("_", " ")
    signs = "".join(f"|{sign}" for sign in fold(unspaced).split())
    return re.compile(rf"(?<!\w)(?:{spaced})(?!\w){signs}")


def essence(text: str) -> str:
    """What two spellings of a value have in common: its words and numbers, in lower case.

    >>> essence("“Café”  No. 5"), essence("14.50")
    ('café no 5', '14 50')
    """
    return " ".join(re.findall(r"\w+", unicodedata.normalize("NFKC", text).casefold()))
