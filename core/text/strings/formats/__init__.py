"""A reader for each format of string table."""

from collections.abc import Callable
from pathlib import Path

from core.text.strings.entries import Catalogue, NotATable
from core.text.strings.formats.gettext import read_po
from core.text.strings.formats.markup import read_xml
from core.text.strings.formats.pairs import read_json, read_properties, read_yaml

READERS: dict[str, Callable[[Path], Catalogue]] = {
    **dict.fromkeys((".po", ".pot"), read_po),
    **dict.fromkeys((".xlf", ".xliff", ".ts", ".resx", ".resw", ".xml"), read_xml),
    **dict.fromkeys((".json", ".jsonc", ".arb"), read_json),
    **dict.fromkeys((".yml", ".yaml"), read_yaml),
    ".properties": read_properties,
}
GENERAL = (".json", ".jsonc", ".yml", ".yaml", ".properties", ".xml", ".ts")  # of other files too


def read_catalogue(path: Path) -> Catalogue:
    reader = READERS.get(path.suffix.lower())
    if reader is None:
        raise NotATable(f"{path} is not a string table. Those end in {', '.join(READERS)}.")
    return reader(path)
