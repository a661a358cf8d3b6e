"""A template in its parsed form. `parser` makes one from text, and `printer` the reverse."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Protocol, Self, TypeVar

from msgspec import Struct
from msgspec.structs import replace

_T = TypeVar("_T", bound="_Tree")
ANY_TAG = "*"
TEXT_TAG = "::text"  # stands for one piece of an element's own text

PLAIN_TYPES = ("int", "float", "str", "empty", "price", "number", "date", "url")
# The types that take an argument, each with an example of one.
ARGUMENT_TYPES = {"with": "SKU", "parent": "li", "func": "is_isbn", "pattern": r"\d+"}
TYPES = (*PLAIN_TYPES, *ARGUMENT_TYPES)
# Each word, with the field of `TemplateLine` that it sets.
FLAGS = {word: word for word in ("whole", "trim", "hidden")}
FLAGS |= {"lines": "multiline", "list": "repeated"}
FLAGS |= {word: word for word in ("joined", "above", "beside", "required", "strict")}
FLAGS |= {word: word for word in ("anywhere", "first")}
REST_CHOICES = ("read", "skip")
ASIDE = ":aside"  # a selector: the rows of a table that are no records
HINT_WORDS = ("in", "not", "label", "nth")


class Hint(Struct, frozen=True):
    """Something that is expected of an element, but may fail.

    kind        written as               name         value
    class       .price                   price
    id          #main                    main
    attribute   (itemprop=name), (alt)   itemprop     name, or "" for any
    in          in ul.results            ul.results
    not         not .advert              .advert
    label       label "ISBN"             ISBN
    nth         nth 3, nth -1            3, -1
    """

    kind: str
    name: str
    value: str = ""

    @property
    def locates(self) -> bool:
        """Whether it picks an element out wherever that is. The others only narrow a choice."""
        return self.kind not in ("nth", "not")

    @property
    def names_element(self) -> bool:
        """Whether it says what an element is, so well that its tag may change."""
        return self.kind in ("class", "id") or (self.kind == "attribute" and bool(self.value))


class TextField(Struct, frozen=True):
    """`{name:type:argument}`"""

    name: str
    type: str = ""
    argument: str = ""


class AttributeField(Struct, frozen=True):
    """`[name=attribute]`"""

    name: str
    attribute: str


class TemplateLine(Struct, frozen=True):
    tag: str  # in lower case
    hints: tuple[Hint, ...] = ()
    text: TextField | None = None
    attributes: tuple[AttributeField, ...] = ()
    whole: bool = False  # read the descendants' text too
    trim: bool = False  # drop the punctuation around the text
    hidden: bool = False  # read hidden text too
    multiline: bool = False  # written `lines`: keep the line breaks
    repeated: bool = False  # written `list`
    joined: bool = False  # as `list`, but the items make one text
    above: bool = False  # the nearest such element, even if it comes before the record
    beside: bool = False  # the element at the record's height, as in a frozen column
    required: bool = False  # a record without this line is no record
    strict: bool = False  # the tag and every hint must hold
    anywhere: bool = False  # free of the order of its sibling lines
    first: bool = False  # the first element that suits it, however deep that lies
    children: tuple[TemplateLine, ...] = ()
    number: int = 0  # in the text, from 1; 0 for a line that was never parsed
    comment: str = ""  # at the end of the line, with its "#"
    notes: tuple[str, ...] = ()  # the comment lines that come before it

    @property
    def repeats(self) -> bool:
        return self.repeated or self.joined

    @property
    def is_outside(self) -> bool:
        """Whether its element need not lie within the record."""
        return self.above or self.beside

    @property
    def text_type(self) -> str:
        return self.text.type if self.text else ""

    @property
    def is_anchored(self) -> bool:
        return any(hint.locates for hint in self.hints)

    @property
    def names(self) -> list[str]:
        """The fields that this line itself captures."""
        return [field.name for field in (self.text, *self.attributes) if field]

    def without(self, name: str) -> TemplateLine:
        """The same line, which no longer captures that field."""
        text = None if self.text and self.text.name == name else self.text
        attributes = tuple(field for field in self.attributes if field.name != name)
        return replace(self, text=text, attributes=attributes)

    def attribute_of(self, name: str) -> str:
        """The attribute that a field is read from; "" if the line has no such field."""
        return next((field.attribute for field in self.attributes if field.name == name), "")


def text_line(name: str, whole: bool = False, hidden: bool = False) -> TemplateLine:
    return TemplateLine(ANY_TAG, text=TextField(name), whole=whole, hidden=hidden)


def attribute_line(name: str, attribute: str) -> TemplateLine:
    return TemplateLine(ANY_TAG, attributes=(AttributeField(name, attribute),))


class Options(Struct, frozen=True, rename="camel"):
    """A template sets one with a line such as `@minDepth 5`. All but `rest` are js-harvester's."""

    space_amount: int = 2
    min_depth: int = 3
    execution_time: int = 15000  # milliseconds for one page
    complete_coef: float = 1.618
    tag_score: int = 1
    tag_text_score: int | None = None  # None: 2 * minDepth * tagScore
    tag_attr_score: int | None = None  # None: the same
    tag_text_type_score: int | None = None  # None: twice that
    rest: str = ""  # one of REST_CHOICES: what becomes of the parts of a record that no line reads


OPTION_NAMES = dict(zip(Options.__struct_encode_fields__, Options.__struct_fields__, strict=True))


class Template(Struct, frozen=True):
    lines: tuple[TemplateLine, ...] = ()  # those at the margin
    options: Options = Options()
    below: tuple[str, ...] = ()  # the comment lines at the very end

    @property
    def names(self) -> list[str]:
        """Every field, once, in the order of the text."""
        return list(dict.fromkeys(name for line in walk(self.lines) for name in line.names))


class _Tree(Protocol):
    @property
    def children(self) -> Sequence[Self]: ...


def walk(lines: Iterable[_T]) -> Iterator[_T]:
    """Lines, or what is made of them, and all below them, in the order of the text."""
    for line in lines:
        yield line
        yield from walk(line.children)


def rewrite(
    lines: tuple[TemplateLine, ...], change: Callable[[TemplateLine], TemplateLine | None]
) -> tuple[TemplateLine, ...]:
    """The lines after a change to each, children first. None removes a line."""
    changed = (change(replace(line, children=rewrite(line.children, change))) for line in lines)
    return tuple(line for line in changed if line)
