"""Column names from labels, from markup and from what the values look like."""

import re
import unicodedata
from collections import Counter
from functools import lru_cache

from core.page.snapshot import Node
from core.semantics.element_values import NO, YES
from core.semantics.lexicon import FIELD_BY_WORD
from core.semantics.markup import split_words
from core.structures.columns.paths import FieldPath

# Words of layout and style, which name nothing.
_STYLING = """
    active align alone auto base black block blue body bold border bottom button caption card cell
    center clamp clamped clear clearfix column container content dark data default detail details
    display dynamic element ellipsis entry even field first flex float fluid font footer full gray
    green grey grid group head header heading hidden holder icon index info inline inner italic item
    items label large last lead leading left light line link list main media medium meta module mute
    muted negative none normal nowrap outer panel positive post primary product pull regular
    relative result right rounded secondary section semibold size small span strong style subtle
    table text tile truncate typography uppercase value view visible white widget wrap wrapper
"""
# Words for a state, a colour or a kind of control, which say how a value shows and not what it is.
_PRESENTATION = """
    absolute accent action actions amber anchor antialias baseline between break capitalize checkbox
    child chip circle compact component control copy current danger dense dropdown emphasis error
    fade focus form ghost grow horizontal hover indigo input layout lowercase middle mobile
    desktop more only orange outline overflow overlay paragraph part pill pink placeholder
    plain pointer popover popup purple ready responsive ripple root select shadow shrink slate slot
    solid space spacer square stack start static sticky stretch success switch teal theme thin tight
    tiny toggle tooltip transition trigger underline vertical warning wide yellow
    basic markdown markup mono monospace prose render typeset
"""
_EMPTY = frozenset((_STYLING + _PRESENTATION).split())
_STATE = re.compile(r".{3,}(?:[^e]ed|ing|[ai]ble)")  # hydrated, editing, sortable
_EVENTS = frozenset(
    "added created updated modified joined listed closed opening closing training "  # noqa: SIM905
    "building funding housing parking ranking meaning sponsored verified featured".split()
)
_FIELD_ATTRIBUTES = ("name", "data-label", "data-field", "data-testid", "data-test", "data-qa")
# What a header may say besides its name: "1–50 of 125 pages", or a count in brackets.
_COUNTER = re.compile(r"\s\(?\d+ ?(?:[-–]|to) ?\d+ ?(?:[^\W\d]+|/) ?\d.*|\s\(\d{1,3}\)$")
_TAGS = {"time": "date", "cite": "source", "address": "address"}
_SHAPES = {
    "phone": re.compile(r"(?!\d{4}-\d\d-)\+?\(?\d{1,4}\)?(?:[-. ]\(?\d{2,4}\)?){2,4}"),
    "email": re.compile(r"[^@\s]+@[^@\s]+\.\w+"),
    "rating": re.compile(
        r"(?:[★☆⭐]+|\d(?:[.,]\d+)? ?(?:(?:/ ?|out of )(?:5|10)\b|★|stars?)).{0,12}"
    ),
    "time": re.compile(r"\d\d?:\d\d(?: ?[ap]\.?m\.?)?", re.IGNORECASE),
    "file": re.compile(
        r"[^/:]+\.(?:pdf|docx?|xlsx?|csv|txt|md|json|zip|gz|xz|iso|png|jpe?g|mp[34])"
    ),
    "site": re.compile(r"(?:https?://)?(?:[a-z\d-]+\.)+[a-z]{2,}(?:[/ ›].*)?"),
    "address": re.compile(
        r"\d+\w? [\w. ]+ (?:St|Street|Rd|Road|Ave|Avenue|Dr|Drive|Blvd|Lane)\b.*"
    ),
    "number": re.compile(r"#\d+|\d+\."),
    "code": re.compile(r"\(?[A-Z]{1,5}[-_ ]?\d{3,}(?:-?[A-Z\d]+)*\)?"),
    "size": re.compile(r"[\d.,]+ ?(?:[kKMGT]i?B|(?<= )B|bytes)"),
    "checked": re.compile(f"{YES}|{NO}"),
    "percent": re.compile(r"[-+−]?[\d.,]+ ?%"),
}
_NUMBERED = re.compile(r"(?<![^\W_])[^\W_]*\d[^\W_]*")  # a size or a generated part of a class
_COUNTED = re.compile(r"\(?[\d.,]+[kKM+]? ([^\W\d]{3,12})\)?")


def as_name(text: str) -> str:
    """
    >>> as_name("Price (£) per kg:"), as_name("2024")
    ('price_per_kg', '2024')
    """
    spelt = text.lower().replace("%", " percent ").replace("#", " number ")
    kept = (char if unicodedata.category(char)[0] in "LMN" else " " for char in spelt[:60])
    return "_".join("".join(kept).split()[:6])


def name_in_header(header: str) -> str:
    """
    >>> name_in_header("Title 1-50 of 125 pages"), name_in_header("Ages 18–24 (2020)")
    ('title', 'ages_18_24_2020')
    """
    return as_name(_COUNTER.sub("", " ".join(header.split())))


def name_in_attributes(node: Node) -> str:
    """A field that the element is marked as, for a form, for tests or for a narrow screen."""
    words = (
        word for key in _FIELD_ATTRIBUTES for word in split_words(node.attrs.get(key, "")[:60])
    )
    told = [FIELD_BY_WORD[word] for word in words if word in FIELD_BY_WORD]
    return told[-1] if told else ""


@lru_cache(maxsize=1024)
def name_in_markup(path: FieldPath) -> str:
    """An itemprop, or else a class that means something."""
    props = [step for step in path.steps if step[0] == "@"]
    for step in reversed(path.own):
        if step[0] == "@":
            # The name of a place or a brand goes by what it is the name of.
            is_inner = step == "@name" and props[1:] and props[-2][1:] in FIELD_BY_WORD
            step = props[-2] if is_inner else step
            return as_name(" ".join(split_words(step)))
    classes = [step[1:61] for step in (*path.own, *path.steps[::-1][:6]) if step[0] == "."]
    # A class with a colon is a conditional style.
    classes = ["" if ":" in name else name for name in classes]
    words = [split_words(_NUMBERED.sub("x", name)) for name in classes]
    words = [some for some in words if some and some[0] not in ("text", "font", "bg", "is", "has")]
    own = sum(step[0] == "." for step in path.own)
    for index, some in enumerate(words):
        if told := [FIELD_BY_WORD[word] for word in some if word in FIELD_BY_WORD]:
            return told[-1]
        if index == own - 1 and (plain := [one[-1] for one in words[:own] if _is_word(one[-1])]):
            return str(plain[0])
    return next((name for tag, name in _TAGS.items() if tag in path.steps), "")


def name_by_content(texts: list[str]) -> str:
    """
    >>> name_by_content(["3 comments", "1 comment", "12 comments"])
    'comments'
    """
    some = [text for text in texts[:10] if len(text) < 100]
    enough = 0.7 * len(texts[:10])
    for name, shape in _SHAPES.items():
        if sum(shape.fullmatch(text) is not None for text in some) >= enough:
            return name
    units = Counter(found[1].lower() for text in some if (found := _COUNTED.fullmatch(text)))
    plural = max(sorted(units), key=len, default="")
    is_one_unit = all(unit[:3] == plural[:3] for unit in units)
    return plural if units.total() >= enough and is_one_unit else ""


def name_in_values(texts: list[str]) -> str:
    """
    >>> name_in_values(["Free delivery", "+$4.50 delivery"]), name_in_values(["Oak", "In stock"])
    ('shipping', '')
    """
    words = (split_words(text) for text in texts if len(text) < 40)
    return _find_usual_field([some for some in words if len(some) <= 3], len(texts))


def name_in_address(addresses: list[str]) -> str:
    """
    >>> name_in_address(["https://a.example/brand/oak", "https://a.example/brand/elm/"])
    'brand'
    """
    steps = [re.split("[?#]", one)[0].rstrip("/").split("/")[-2:-1] for one in addresses]
    return _find_usual_field(steps, len(addresses))


def _find_usual_field(words: list[list[str]], count: int) -> str:
    """The one that most of `count` values mention."""
    named = Counter(n for some in words for n in {FIELD_BY_WORD.get(word) for word in some} if n)
    usual = (name for name in sorted(named) if named[name] >= max(2, 0.7 * count))
    return next((name for name in usual if name not in ("title", "name")), "")


def is_telling_class(name: str) -> bool:
    """
    >>> is_telling_class("product-sku"), is_telling_class("underline")
    (True, False)
    """
    return any(word in FIELD_BY_WORD or _is_word(word) for word in split_words(name))


def _is_word(word: str) -> bool:
    """Not one of layout or state, nor the random letters of a generated class."""
    is_sayable = re.fullmatch("[a-z]{4,16}", word) and not re.search("[^aeiouy]{4}|[qxzj]{2}", word)
    has_vowels = 4 * len(re.findall("[aeiouy]", word)) >= len(word)
    is_state = _STATE.fullmatch(word) and word not in _EVENTS
    is_style = word in _EMPTY or word.endswith("text")
    return bool(is_sayable) and has_vowels and not is_state and not is_style
