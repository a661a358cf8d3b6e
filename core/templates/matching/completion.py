"""What may come next while a template is typed."""

import re
from collections import defaultdict
from collections.abc import Iterable

from msgspec import Struct

from core.page.snapshot import Node
from core.templates.matching.elements import Elements, classes
from core.templates.syntax.ast import FLAGS, HINT_WORDS, OPTION_NAMES, REST_CHOICES, TEXT_TAG, TYPES

_MOST = 300  # names for one tag


class Vocabulary(Struct, frozen=True):
    """The page's own names. Classes and attributes are by tag."""

    tags: list[str] = []
    classes: dict[str, list[str]] = {}
    attributes: dict[str, list[str]] = {}


def vocabulary_of(elements: Elements) -> Vocabulary:
    """The commonest tags come first."""
    shown: dict[str, list[Node]] = defaultdict(list)
    for node in elements.nodes:
        if node.is_element and elements.page_text.present[node.id]:
            shown[node.tag].append(node)
    tags = _distinct(sorted(shown, key=lambda tag: (-len(shown[tag]), tag)))
    return Vocabulary(
        tags,
        {tag: _distinct(name for node in shown[tag] for name in classes(node)) for tag in tags},
        {tag: _distinct(name for node in shown[tag] for name in node.attrs) for tag in tags},
    )


def _distinct(names: Iterable[str]) -> list[str]:
    return [name for name in dict.fromkeys(names) if re.fullmatch(r"[\w-]+", name)][:_MOST]


def completions(typed: str, vocabulary: Vocabulary) -> tuple[str, list[str]]:
    """For a line up to the cursor: the word that has been begun, and the words that it may be."""
    begun = re.findall(r"[\w-]*\Z", typed)[0]
    before = typed.removesuffix(begun).lstrip()
    tag = re.findall(r"\A[\w-]*", before)[0].lower()
    choices = {
        "": [*vocabulary.tags, TEXT_TAG],
        "@": list(OPTION_NAMES),
        "@rest ": list(REST_CHOICES),
        r"[^\s{\[]+\.": vocabulary.classes.get(tag, []),
        r"[^\s{\[]+\(|[^#].*\[[^\]]+=": vocabulary.attributes.get(tag, []),
        r"[^#{]+\{[^:}]+:": list(TYPES),
        r'[^\s{#]+(\{.*\}\S*)?( [^#"]*| .*".*"[^#"]*)?(?<! in)(?<! not)(?<! nth) ': [
            *FLAGS,
            *HINT_WORDS,
        ],
    }
    words = next((words for place, words in choices.items() if re.fullmatch(place, before)), [])
    return begun, [word for word in words if word.lower().startswith(begun.lower())]
