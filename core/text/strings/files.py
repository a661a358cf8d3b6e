"""An application's string tables in all their languages, and the one table of each language."""

import logging
import os
import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from msgspec.structs import replace

from core.errors import BadInput, PagelensError
from core.text.strings.entries import Catalogue, Entry, NotATable
from core.text.strings.formats import GENERAL, READERS, read_catalogue
from core.text.strings.forms import fold, tidy
from core.text.strings.languages import base_of, language_named, name_files, script_of
from core.text.strings.tables import StringTable

ENGLISH = "en"  # the source language, unless the files show otherwise
_LEAST_TRANSLATED = 0.1  # for each string in the source language, on a page that is translated
log = logging.getLogger(__name__)


class _File(NamedTuple):
    path: Path
    language: str
    family: Path


class StringFiles:
    """Files and folders. A file in a folder is read only once its language is wanted."""

    def __init__(self, paths: Sequence[Path]) -> None:
        self.paths = list(dict.fromkeys(path.absolute() for path in paths))
        self._catalogues: dict[Path, Catalogue] = {}
        self._tables: dict[str, StringTable] = {}
        self._texts: dict[str, set[str]] = {}
        named = [path for path in paths if not path.is_dir()]
        for path in named:
            if not (catalogue := read_catalogue(path)).entries:
                raise PagelensError(f"{path} holds no strings.")
            self._catalogues[path.absolute()] = catalogue
        files = _name([path.absolute() for path in named])
        files += [file for path in paths if path.is_dir() for file in self._search(path)]
        self._files = [
            _File(path, language or _tag(self._read(path).language), family)
            for path, language, family in _name(list(dict.fromkeys(file.path for file in files)))
        ]
        self._root = _common_folder(self.paths)
        self.languages = sorted({file.language for file in self._files} - {""})

    def __len__(self) -> int:
        return len(self._files)

    def find_language(self, wanted: str) -> str:
        """The one on offer that is nearest to a language tag; "" if no file names a language."""
        if (nearest := self.nearest_language(wanted)) or not self.languages:
            return nearest
        if base_of(wanted) == ENGLISH:
            return ""
        offered = ", ".join(self.languages)
        raise BadInput(f"No string table is for the language {wanted}. There are: {offered}.")

    def nearest_language(self, wanted: str) -> str:
        """Of those on offer: itself, one in its script, its base or a sibling. Or else ""."""
        wanted = language_named(wanted) or wanted
        related = [one for one in self.languages if base_of(one) == base_of(wanted)]
        if wanted in related or len(related) < 2:
            return wanted if wanted in related else "".join(related)
        script = script_of(wanted)
        return min(related, key=lambda one: (script_of(one) != script, len(one)))

    def guess_language(self, texts: Collection[str]) -> str:
        """The translation that most of the texts are in, or else the source language."""
        offered = sorted({file.language for file in self._files})
        foreign = list(filter(is_foreign, offered))
        if len(offered) == 1 or not foreign:
            return self.nearest_language(ENGLISH) or "".join(offered)
        shown = {fold(tidy(text)) for text in texts}
        original = set().union(*(self._texts_in(one) for one in offered if one not in foreign))
        votes = {one: len(shown & self._texts_in(one) - original) for one in foreign}
        best = max(foreign, key=votes.__getitem__)
        log.info("The page has %d strings of %s", votes[best], best)
        is_translated = votes[best] > _LEAST_TRANSLATED * len(shown & original)
        return best if is_translated or not original else self.nearest_language(ENGLISH)

    def table(self, language: str) -> StringTable:
        if language not in self._tables:
            self._tables[language] = StringTable(self._merge(language), language)
        return self._tables[language]

    def _search(self, folder: Path) -> list[_File]:
        """Where files name languages, a package.json or the like among them is no table."""
        files = _name(list(_walk(folder.absolute())))
        families = {file.family for file in files if file.language}
        files = [
            file
            for file in files
            if file.family in families or not families or file.path.suffix.lower() not in GENERAL
        ]
        if not any(self._read(file.path).entries for file in files):
            raise PagelensError(f"{folder} holds no string tables.")
        return files

    def _read(self, path: Path) -> Catalogue:
        if path not in self._catalogues:
            try:
                self._catalogues[path] = read_catalogue(path)
            except NotATable as error:
                log.debug("Passed over: %s", error)
                self._catalogues[path] = Catalogue([])
        return self._catalogues[path]

    def _texts_in(self, language: str) -> set[str]:
        if language not in self._texts:
            paths = (file.path for file in self._files if file.language == language)
            entries = (entry for path in paths for entry in self._read(path).entries)
            texts = (entry.texts or entry.sources * (not is_foreign(language)) for entry in entries)
            self._texts[language] = {fold(tidy(text)) for forms in texts for text in forms}
        return self._texts[language]

    def _merge(self, language: str) -> list[Entry]:
        """Each entry with its translation and its source. "de-AT" falls back on "de"."""
        chain = dict.fromkeys([language, base_of(language)])
        targets = [file for one in chain for file in self._files if file.language == one]
        sources = list(self._find_sources(targets))
        targets += [f for f in self._files if not (f.language or f in sources or f in targets)]
        homes = {file.family: self._shorten(file.path) for file in reversed(targets)}
        merged: dict[tuple[Path, str], Entry] = {}
        by_key: dict[str, list[tuple[Path, str]]] = defaultdict(list)
        for family, entry in self._entries(targets):
            place = family, entry.key
            if place not in merged:
                by_key[entry.key].append(place)
            # A file may have a key twice, as Qt's have for words that mean two things.
            earlier = merged.setdefault(place, entry)
            if entry.texts and earlier.file == entry.file and earlier is not entry:
                merged[place] = replace(earlier, texts=earlier.texts + entry.texts)
            elif entry.texts and not earlier.texts:
                merged[place] = entry
        for family, entry in self._entries(sources):
            own, original = (family, entry.key), entry.texts or entry.sources
            for place in by_key[entry.key] if family not in homes and by_key[entry.key] else [own]:
                known = merged.get(place) or Entry(entry.key, (), (), homes.get(family, entry.file))
                texts = known.texts or original * entry.is_fixed
                both = tuple(dict.fromkeys(original + known.sources))
                merged[place] = replace(known, texts=texts, sources=both)
        entries = [entry for entry in merged.values() if entry.texts or entry.sources]
        if _is_source(language, entries):
            return [replace(entry, texts=entry.texts or entry.sources) for entry in entries]
        return entries

    def _find_sources(self, targets: list[_File]) -> Iterator[_File]:
        """Of each family: the file without a language, or the English one, or the fullest."""
        families: dict[Path, list[_File]] = defaultdict(list)
        for file in self._files:
            families[file.family].append(file)
        keys = {entry.key for _, entry in self._entries(targets)}
        paired = {family.suffix for family, files in families.items() if _has_neutral_pair(files)}
        for family, files in families.items():
            others = sorted((f for f in files if f not in targets), key=lambda f: f.language)
            own = [entry for _, entry in self._entries(f for f in files if f in targets)]
            if others and not others[0].language:
                entries = self._read(others[0].path).entries
                if family.suffix in paired or any(entry.key in keys for entry in entries):
                    yield others[0]
            elif english := [file for file in others if base_of(file.language) == ENGLISH]:
                yield english[0]
            elif others and not any(entry.sources for entry in own):
                fullest = max(others, key=lambda file: len(self._read(file.path).entries))
                if len(self._read(fullest.path).entries) > len(own):
                    yield fullest

    def _entries(self, files: Iterable[_File]) -> Iterator[tuple[Path, Entry]]:
        for file in files:
            name = self._shorten(file.path)
            yield from ((file.family, replace(e, file=name)) for e in self._read(file.path).entries)

    def _shorten(self, path: Path) -> str:
        """As a report names it, which should not tell of the folders above."""
        return (path.relative_to(self._root) if self._root else path).as_posix()


def is_foreign(language: str) -> bool:
    return base_of(language) not in ("", ENGLISH)


def _tag(declared: str) -> str:
    """A language that is unknown to us is still not that of the other files."""
    return language_named(declared) or declared * bool(re.match("[a-z]{2}", declared))


def _name(paths: list[Path]) -> list[_File]:
    return [_File(path, *naming) for path, naming in zip(paths, name_files(paths), strict=True)]


def _walk(folder: Path) -> Iterator[Path]:
    for parent, folders, names in os.walk(folder):
        folders[:] = sorted(name for name in folders if name[0] != "." and name != "node_modules")
        paths = (Path(parent, name) for name in sorted(names) if name[0] != ".")
        yield from (path for path in paths if path.suffix.lower() in READERS)


def _common_folder(paths: list[Path]) -> Path | None:
    try:
        return Path(os.path.commonpath([path if path.is_dir() else path.parent for path in paths]))
    except ValueError:  # there are none, or they are on several drives
        return None


def _has_neutral_pair(family: list[_File]) -> bool:
    return len(family) > 1 and any(not file.language for file in family)


def _is_source(language: str, entries: list[Entry]) -> bool:
    """Whether the texts were written in this language, so that a blank entry lacks nothing."""
    changed = sum(bool(entry.texts) and entry.texts != entry.sources for entry in entries)
    if base_of(language) == ENGLISH:
        return 2 * changed < len(entries)
    return not (language or changed)
