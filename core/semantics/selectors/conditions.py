"""What a selector can say about one element, and what that costs: the less, the longer it lasts."""

import re
from collections.abc import Iterator
from typing import Literal, NamedTuple

from core.page.snapshot import Node
from core.semantics.names import is_fleeting, is_generated, stem_of

NAME, WEAK_NAME, POSITION = 1.0, 2.6, 4.0
FIXED_PLACES = frozenset(("td", "th", "tr", "li", "dt", "dd", "option"))  # they take no wrapper
PLAIN_TAGS = frozenset(("div", "span"))
_NAMING = ("itemprop", "data-testid", "data-test", "data-test-id", "data-qa", "data-cy")
_TELLING = re.compile(
    r"item(prop|type)|property|role|rel|name|type|headers|for|slot"
    r"|aria-(label|colindex)|data-[\w-]+",
    re.ASCII,
)
_PRESENT = ("class", "id", "href", "title", "colspan", "datetime")  # worth asking for, or against
_STATE = re.compile(
    r"(?:^|[-_])(?:active|selected|current|hover(?:ed)?|focus(?:ed)?|open|loaded|sorted|visible)$"
    r"|^(?:is|has|js|no)-|[:\[/]"
)
_TOKEN = re.compile(r"^[A-Z]{5}|\d\D+\d\D+\d|[{/=]")  # a value for the page's own scripts
_LONGEST = 60


class Condition(NamedTuple):
    """A simple selector that an element matches, or else has in the given relation."""

    simple: str
    relation: Literal["is", "not", "has", "after"] = "is"

    @property
    def needs_tag(self) -> bool:
        """Whether it says too little to stand alone."""
        is_bare = self.simple[0] == "[" and "=" not in self.simple
        return is_bare or self.simple[0] == ":" or self.relation != "is"

    @property
    def is_tag(self) -> bool:
        return self.relation == "is" and self.simple[0] not in ".#[:"


def write_compound(conditions: frozenset[Condition]) -> str:
    forms = {"is": "{}", "not": ":not({})", "has": ":has({})"}
    own = sorted(
        (one for one in conditions if one.relation != "after"),
        key=lambda one: (not one.is_tag, one.relation != "is", "#.[:".find(one.simple[0]), one),
    )
    before = "".join(f"{one.simple} + " for one in conditions if one.relation == "after")
    return before + ("".join(forms[one.relation].format(one.simple) for one in own) or "*")


def list_simple_selectors(node: Node) -> Iterator[tuple[str, str, str]]:
    """Those that an element matches by its attributes, each with the attribute and the word."""
    for name, value in node.attrs.items():
        if name == "class":
            yield from ((f".{escape(word)}", name, word) for word in _split_classes(value))
        elif name == "id":
            yield from [(f"#{escape(value)}", name, value)] if value else ()
        elif _TELLING.fullmatch(name) and 0 < len(value) <= _LONGEST and value.isprintable():
            yield f"[{name}={quote(value)}]", name, value
        if name in _PRESENT or _TELLING.fullmatch(name):
            yield f"[{name}]", name, ""


def price_names(node: Node, hashed_prefixes: tuple[str, ...]) -> dict[str, float]:
    """The simple selectors for an element that are not generated, and their costs."""
    costs = {}
    for simple, attribute, word in list_simple_selectors(node):
        if attribute == "class" and (stem := stem_of(word)):
            costs[f"[class*={quote(stem)}]"] = NAME + 0.6
        elif not word:
            if not is_generated(attribute):
                costs[simple] = WEAK_NAME
        elif not (word.startswith(hashed_prefixes) or _is_made_up(attribute, word)):
            costs[simple] = _price_name(attribute, word) + len(simple) / 200
    return costs


def price_tag(node: Node) -> float:
    return 1.5 if node.tag in PLAIN_TAGS else 0.9


def escape(name: str) -> str:
    r"""A name as a CSS identifier.

    >>> print(escape("md:w-1/2"), escape("2nd"), escape("größe"))
    md\:w-1\/2 \32 nd größe
    """
    if name.isidentifier():
        return name
    return re.sub(r"^-$|^\d|(?<=^-)\d|[^\w-]", _escape_character, name)


def quote(value: str) -> str:
    return '"' + re.sub(r'["\\>]', _escape_character, value) + '"'  # >>> is no step in here


def _escape_character(found: re.Match[str]) -> str:
    character = found[0]
    is_plain = "!" <= character <= "~" and not character.isdigit()
    return f"\\{character}" if is_plain else f"\\{ord(character):x} "


def _split_classes(value: str) -> list[str]:
    return re.findall(r"[^ \t\n\r\f]+", value)  # a no-break space is part of a name


def _is_made_up(attribute: str, word: str) -> bool:
    is_token = attribute.startswith("data-") and _TOKEN.search(word) is not None
    return len(word) > _LONGEST or is_token or is_generated(word) or is_generated(attribute)


def _price_name(attribute: str, word: str) -> float:
    if attribute in _NAMING:
        return NAME - 0.2
    if _STATE.search(word):
        return POSITION + 1
    if attribute not in ("class", "id"):
        return POSITION - 0.5 if re.search(r"\d|\s|^true$|^false$", word) else NAME + 0.6
    cost = WEAK_NAME if is_fleeting(word) or re.search(r"\d", word) else NAME
    return cost - 0.1 * (attribute == "id")
