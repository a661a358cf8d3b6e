"""The language that a file's path names, and the files that differ in nothing else."""

import re
from collections import Counter
from collections.abc import Iterator
from functools import cache, lru_cache
from pathlib import Path
from typing import NamedTuple

from core.page.settings import as_language_tag

_FOLDERS_ABOVE = 2  # as in de/LC_MESSAGES/app.po
# Codes that are also words, as in how_to.json or ts/.
_WORDS = frozenset("am an as be id io is my new no or os so to ts".split())  # noqa: SIM905


class Naming(NamedTuple):
    language: str  # "" if the path names none
    family: Path  # the path without the language


def name_files(paths: list[Path]) -> list[Naming]:
    """Where a path can be read in several ways, the reading that more files share wins."""
    readings = [[*_readings(path.absolute()), Naming("", path.absolute())] for path in paths]
    sizes = Counter(naming.family for choices in readings for naming in set(choices))

    def rank(naming: Naming) -> tuple[bool, int]:
        size = sizes[naming.family]
        is_believable = bool(naming.language) and (size > 1 or _is_unmistakable(naming.language))
        return is_believable, size if is_believable else not naming.language

    return [max(choices, key=rank) for choices in readings]


@lru_cache(4096)
def language_named(code: str) -> str:
    """
    >>> [language_named(code) for code in ("pt_BR", "sr@latin", "common")]
    ['pt-BR', 'sr-Latn', '']
    """
    tag = as_language_tag(code.replace("@latin", "-Latn").partition("@")[0]) or ""
    is_well_formed = re.fullmatch(r"[a-z]+(-[A-Z][a-z]{3})?(-[A-Z]{2}|-\d{3})?", tag)
    script = re.search(r"-([A-Z][a-z]{3})", tag)
    if not is_well_formed or (script and script[1] not in ("Hans", "Hant", "Latn", "Cyrl", "Arab")):
        return ""
    return tag if base_of(tag) in _language_names() else ""


def base_of(language: str) -> str:
    return language.partition("-")[0]


def script_of(language: str) -> str:
    """The one that it is likely to be written in, as "zh-TW" is in "Hant"."""
    from babel.core import get_global

    likely = get_global("likely_subtags")
    fuller = (likely.get(tag.replace("-", "_"), "") for tag in (language, base_of(language)))
    found = re.search("[A-Z][a-z]{3}", " ".join([language, *fuller]))
    return found[0] if found else ""


def describe_language(language: str) -> str:
    """
    >>> describe_language("pt-BR")
    'Portuguese (pt-BR)'
    """
    return f"{_language_names().get(base_of(language), '')} ({language})".strip()


@cache
def _language_names() -> dict[str, str]:
    from babel import Locale

    return dict(Locale("en").languages)


def _is_unmistakable(language: str) -> bool:
    """A rare code, or one that is also a word, counts only beside a like file."""
    from babel import localedata

    return language not in _WORDS and localedata.exists(base_of(language))


def _readings(path: Path) -> Iterator[Naming]:
    stem, parts = path.stem, path.parts
    if language := language_named(stem):
        yield Naming(language, path.with_name(path.suffix))
    for index in range(len(parts) - 2, max(len(parts) - 2 - _FOLDERS_ABOVE, 0), -1):
        # Android has values-pt-rBR and values-b+sr+Latn.
        qualified = re.fullmatch(r"(values)-(?:b\+)?(.+)", parts[index])
        code = re.sub(r"-r(?=[A-Z])|\+", "-", qualified[2]) if qualified else parts[index]
        if language := language_named(code):
            kept = [qualified[1]] if qualified else []
            yield Naming(language, Path(*parts[:index], *kept, *parts[index + 1 :]))
    for joint in re.finditer(r"[._-](?=[a-z])", stem):
        if language := language_named(stem[joint.end() :]):
            yield Naming(language, path.with_name(stem[: joint.start()] + path.suffix))
