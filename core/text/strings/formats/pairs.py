"""The formats that are plain keys and values: JSON, YAML and Java properties."""

import json
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from core.errors import PagelensError
from core.files import read_bytes, read_text
from core.text.strings.entries import Catalogue, Entry, written
from core.text.strings.languages import base_of, language_named

MAX_VALUES = 1_000_000  # in one file, where YAML's aliases may multiply them

_STRING = r'"(?:[^"\\\n]|\\.)*+"'
_COMMENT = rf"({_STRING})|//[^\n]*|/\*(?s:.*?)(?:\*/|\Z)"
_LAST_COMMA = rf"({_STRING})|,(?=\s*[]}}])"
# Browser extensions and FormatJS keep each string in an object, beside notes for translators.
_NOTES = {"description", "placeholders", "id", "meaning"}


def read_json(path: Path) -> Catalogue:
    text = read_text(path)
    for extra in (_COMMENT, _LAST_COMMA):
        text = re.sub(extra, lambda found: found[1] or "\n" * found[0].count("\n"), text)
    try:
        tree = json.loads(text)
    except json.JSONDecodeError as error:
        raise PagelensError(f"{path}, line {error.lineno}: {error.msg}.") from error
    except (RecursionError, ValueError) as error:
        raise PagelensError(f"{path} is nested too deeply or holds too long a number.") from error
    if not isinstance(tree, dict):
        return Catalogue(list(_flatten(path, tree)))
    if all(_wraps(value, "message") for value in tree.values()):
        return Catalogue(list(_unwrap(path, tree)))
    return Catalogue(list(_flatten(path, tree)), str(tree.get("@@locale", "")))


def read_yaml(path: Path) -> Catalogue:
    import yaml

    try:
        # The base loader builds nothing but strings, lists and dicts: "no" stays a word.
        documents = list(yaml.load_all(read_text(path), yaml.BaseLoader))
    except yaml.MarkedYAMLError as error:
        line = error.problem_mark.line + 1 if error.problem_mark else 1
        raise PagelensError(f"{path}, line {line}: {error.problem}.") from error
    except (yaml.YAMLError, RecursionError) as error:
        raise PagelensError(f"{path} is not valid YAML, or is nested too deeply.") from error
    entries, language = list[Entry](), ""
    for tree in documents:
        if isinstance(tree, dict) and len(tree) == 1:  # Rails puts all under the language
            ((name, inner),) = tree.items()
            if isinstance(inner, dict) and _is_locale(name, path):
                tree, language = inner, name
        entries += _flatten(path, tree)
    return Catalogue(entries, language)


def read_properties(path: Path) -> Catalogue:
    import javaproperties

    try:
        text = read_text(path)
    except PagelensError:  # as Java does, with a file that is not UTF-8
        text = read_bytes(path).decode("latin-1")
    entries, line = {}, 1
    try:
        for part in javaproperties.parse(text):
            if isinstance(part, javaproperties.KeyValue):
                entries[part.key] = Entry(part.key, written(part.value), line=line)
            line += part.source.count("\n")
    except javaproperties.InvalidUEscapeError as error:
        raise PagelensError(f"{path}, line {line}: {error}.") from error
    return Catalogue(list(entries.values()))


def _is_locale(name: str, path: Path) -> bool:
    """Not a section whose name happens to be that of a rare language, as "cat" or "new" is."""
    return bool(language_named(name)) and (len(base_of(name)) < 3 or name in str(path))


def _flatten(path: Path, tree: object) -> Iterator[Entry]:
    pending = [("", tree)]
    for _ in range(MAX_VALUES):
        if not pending:
            return
        key, value = pending.pop()
        if isinstance(value, dict) and _wraps(value, "defaultMessage"):
            yield Entry(str(value.get("id", key)), written(value["defaultMessage"]))
        elif isinstance(value, str) and key:
            yield Entry(key, written(value))
        elif isinstance(value, dict | list):
            members = value.items() if isinstance(value, dict) else enumerate(value)
            pending += [
                (key if name == "<<" else f"{key}.{name}" if key else str(name), member)
                for name, member in reversed(list(members))
                if not str(name).startswith("@")  # notes in Flutter's and MediaWiki's files
            ]
    raise PagelensError(f"{path} holds more than {MAX_VALUES:,} values.")


def _unwrap(path: Path, tree: dict[str, Any]) -> Iterator[Entry]:
    """Outside an extension's messages.json, a description may well be a string of its own."""
    for key, value in tree.items():
        yield Entry(key, written(value["message"]))
        if path.stem != "messages" and isinstance(description := value.get("description"), str):
            yield Entry(f"{key}.description", written(description))


def _wraps(value: object, name: str) -> bool:
    if not isinstance(value, dict):
        return False
    return isinstance(value.get(name), str) and value.keys() - _NOTES == {name}
