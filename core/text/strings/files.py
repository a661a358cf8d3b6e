"""Reading the entries of .resx, .po and JSON resource files."""

import codecs
import json
import re
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import NamedTuple

from core.errors import PagelensError
from core.files import read_bytes, read_text

# Browser extensions and FormatJS keep each string in an object, beside notes for translators.
_MESSAGE_FIELDS = ("message", "defaultMessage")
_NOTE_FIELDS = {"description", "placeholders", "id", "meaning"}


class Entry(NamedTuple):
    key: str
    text: str


def read_entries(path: Path) -> list[Entry]:
    reader = _READERS.get(path.suffix.lower())
    if reader is None:
        raise PagelensError(f"{path} is not a string table. Use a .resx, .po or .json file.")
    entries = [entry for entry in reader(path) if entry.text.strip()]
    if not entries:
        raise PagelensError(f"{path} holds no strings.")
    return entries


def _resx(path: Path) -> Iterator[Entry]:
    from lxml import etree

    try:
        root = etree.fromstring(read_bytes(path), etree.XMLParser(resolve_entities=False))
    except etree.XMLSyntaxError as error:
        cause = re.sub(r", line \d+, column \d+$", "", error.msg).strip()
        raise PagelensError(f"{path}, line {error.lineno}: {cause}.") from error
    for data in root.iterfind("{*}data"):
        name, value = data.get("name"), data.find("{*}value")
        if name is None:
            raise PagelensError(f"{path}, line {data.sourceline}: this <data> has no name.")
        is_string = data.get("type", "System.String").partition(",")[0] == "System.String"
        is_designer_note = name.startswith(">>")
        if value is not None and is_string and not data.get("mimetype") and not is_designer_note:
            yield Entry(name, "".join(value.itertext()))


def _po(path: Path) -> Iterator[Entry]:
    import polib

    try:
        catalogue = polib.pofile(_po_text(path))
    except OSError as error:
        found = re.search(r"\(line (\d+)\)(.*)", str(error))
        place = f", line {found[1]}" if found else ""
        raise PagelensError(f"{path}{place}: not valid PO{found[2] if found else ''}.") from error
    for entry in catalogue:
        if entry.obsolete:
            continue
        key = f"{entry.msgctxt}|{entry.msgid}" if entry.msgctxt else entry.msgid
        # As gettext does, fall back on the source where a translation is missing or fuzzy.
        if entry.translated():
            texts = [entry.msgstr, *entry.msgstr_plural.values()]
        else:
            texts = [entry.msgid, entry.msgid_plural]
        yield from (Entry(key, text) for text in texts)


def _po_text(path: Path) -> str:
    """A catalogue names its own encoding in its header."""
    import polib

    data = read_bytes(path)
    encoding = codecs.lookup(polib.detect_encoding(str(path))).name
    if encoding in ("utf-8", "ascii") or data.startswith(codecs.BOM_UTF8):
        return read_text(path)
    try:
        return data.decode(encoding)
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        raise PagelensError(f"{path}, line {line}: not {encoding}, as its header says.") from error


def _json(path: Path) -> Iterator[Entry]:
    try:
        pending = [("", json.loads(read_text(path)))]
    except json.JSONDecodeError as error:
        raise PagelensError(f"{path}, line {error.lineno}: {error.msg}.") from error
    except (RecursionError, ValueError) as error:
        raise PagelensError(f"{path} is nested too deeply or holds too long a number.") from error
    while pending:
        key, value = pending.pop()
        if isinstance(value, dict) and (message := _wrapped_message(value)) is not None:
            yield Entry(str(value.get("id", key)) or "message", message)
        elif isinstance(value, str):
            yield Entry(key, value)
        elif isinstance(value, dict | list):
            members = value.items() if isinstance(value, dict) else enumerate(value)
            pending += [
                (f"{key}.{name}" if key else str(name), member)
                for name, member in reversed(list(members))
                if not str(name).startswith("@")  # notes in Flutter's and MediaWiki's files
            ]


def _wrapped_message(value: dict[str, object]) -> str | None:
    for field in _MESSAGE_FIELDS:
        if isinstance(message := value.get(field), str) and value.keys() - _NOTE_FIELDS == {field}:
            return message
    return None


_READERS: dict[str, Callable[[Path], Iterator[Entry]]] = {
    ".resx": _resx,
    ".resw": _resx,
    ".po": _po,
    ".pot": _po,
    ".json": _json,
    ".arb": _json,
}
