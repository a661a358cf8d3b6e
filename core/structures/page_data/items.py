"""The objects in a page's fetched and embedded JSON that may stand behind records."""

import re
from collections import defaultdict
from collections.abc import Iterator
from functools import lru_cache
from typing import Any, NamedTuple

from core.page.json_data import decode_json
from core.page.snapshot import Snapshot
from core.semantics.index import per_page
from core.table.table import Row
from core.text.page_text import PageText

EMBEDDED = "Embedded in the page"
_OPENING = re.compile(r"""[{\[]\s*(?:\d+,\s*)?[{\["]|(?<=JSON\.parse\()\"""")
_MOST_FAILURES = 200  # in one script, which is then code and not data
_MOST_FIELDS = 200
_DEEPEST_FIELD, _DEEPEST_ITEM = 4, 12
_SHORTEST = 40  # characters of JSON that can hold a list


class Item(NamedTuple):
    data: Any
    origin: str  # the request that brought it


Collections = dict[str, list[Item]]  # by their path, in which any index or id is *


@per_page
def find_collections(page_text: PageText) -> Collections:
    found: defaultdict[str, list[Item]] = defaultdict(list)
    sources = [(text, EMBEDDED) for text in _embedded_texts(page_text.page)]
    for text, origin in sources + [(one.body, one.request) for one in page_text.page.responses]:
        for path, items in _collections_in(text, origin).items():
            found[path] += items
    return found


def flatten(data: Any) -> Row:
    """
    >>> flatten({"node": {"id": 7, "by": {"name": "Ann"}, "tags": [{"n": "a"}, {"n": "b"}]}})
    {'id': '7', 'by.name': 'Ann', 'tags.n': ['a', 'b']}
    """
    while (
        isinstance(data, dict)
        and len(data) == 1
        and isinstance(inner := next(iter(data.values())), dict)
    ):
        data = inner
    row: Row = {}
    pending = [(str(key), value, False) for key, value in reversed(_members(data))]
    while pending and len(row) < _MOST_FIELDS:
        name, value, is_listed = pending.pop()
        if isinstance(value, list):
            pending += [(name, one, True) for one in reversed(value)]
        elif isinstance(value, dict):
            members = reversed(value.items()) if name.count(".") < _DEEPEST_FIELD - 1 else ()
            pending += [(f"{name}.{key}", one, is_listed) for key, one in members]
        elif value is not None and value != "":
            text = ("yes" if value else "no") if isinstance(value, bool) else str(value)
            text = text.encode(errors="replace").decode()  # JSON may hold half a surrogate pair
            if not is_listed:
                row[name] = text
            elif isinstance(texts := row.setdefault(name, []), list):
                texts.append(text)
    return row


def _embedded_texts(page: Snapshot) -> Iterator[str]:
    for node in page.nodes:
        if node.tag == "script":
            yield "".join(page.nodes[child].text for child in node.children)
        yield from (text for text in node.attrs.values() if text[:2] in ('{"', "[{", "[["))


@lru_cache(maxsize=64)  # a list that is scrolled through is captured many times
def _collections_in(text: str, origin: str) -> Collections:
    found: defaultdict[str, list[Item]] = defaultdict(list)
    pending = [("", value, 0) for value in _values_in(text)]
    for path, value, depth in pending:
        if isinstance(value, str):  # JSON within JSON
            pending += [(path, inner, depth + 1) for inner in _values_in(value) if '{"' in value]
            continue
        members = _members(value) if depth < _DEEPEST_ITEM else []
        is_collection = isinstance(value, list) or _is_keyed(value)
        for key, member in members:
            if is_collection and isinstance(member, dict | list) and len(member) > 0:
                found[path].append(Item(member, origin))
            if isinstance(member, dict | list) or (
                isinstance(member, str) and len(member) > _SHORTEST
            ):
                pending.append((f"{path}/{'*' if is_collection else key}", member, depth + 1))
    return found


def _values_in(text: str) -> Iterator[Any]:
    """The JSON values that a script holds, as in `window.state = {…}`."""
    position = failures = 0
    while failures < _MOST_FAILURES and (opening := _OPENING.search(text, position)):
        value, end = decode_json(text, opening.start())
        position, failures = max(end, opening.start() + 1), failures + (value is None)
        if end - opening.start() > _SHORTEST:
            yield value


def _members(value: Any) -> list[tuple[object, Any]]:
    return list(value.items() if isinstance(value, dict) else enumerate(value, 1))


def _is_keyed(value: dict[str, Any]) -> bool:
    """Whether it holds objects by their ids, as a normalised store does."""
    objects = [key for key, member in value.items() if isinstance(member, dict)]
    return sum(any(map(str.isdigit, key)) for key in objects) > max(len(value) / 2, 1)
