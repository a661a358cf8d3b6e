"""PO files and their templates."""

import codecs
import re
from functools import partial
from pathlib import Path

from core.errors import PagelensError
from core.files import read_bytes, read_text
from core.text.strings.entries import Catalogue, Entry, written

_ESCAPE = r"(?P<bytes>(?:\\[0-3]?[0-7]{1,2}|\\x[0-9a-fA-F]{2})+)|\\."
_FALSE_LINE_END = "[\v\f\x1c-\x1e\x85\u2028\u2029]"  # to polib, which uses str.splitlines


def read_po(path: Path) -> Catalogue:
    import polib

    try:
        catalogue = polib.pofile(_prepare(path))
    except OSError as error:
        found = re.search(r"\(line (\d+)\)(.*)", str(error))
        place = f", line {found[1]}" if found else ""
        raise PagelensError(f"{path}{place}: not valid PO{found[2] if found else ''}.") from error
    entries = []
    for entry in catalogue:
        if entry.obsolete:
            continue
        key = f"{entry.msgctxt}|{entry.msgid}" if entry.msgctxt else entry.msgid
        texts = written(entry.msgstr, *entry.msgstr_plural.values())
        sources = written(entry.msgid, entry.msgid_plural)
        is_draft = entry.fuzzy and bool(texts)
        line = entry.linenum or 0
        entries.append(Entry(key, () if is_draft else texts, sources, "", line, is_draft))
    return Catalogue(entries, catalogue.metadata.get("Language", ""))


def _prepare(path: Path) -> str:
    """The text, without what gettext reads and polib does not. Its header names its encoding."""
    import polib

    data = read_bytes(path)
    encoding = codecs.lookup(polib.detect_encoding(str(path))).name
    if encoding in ("utf-8", "ascii") or data.startswith(codecs.BOM_UTF8):
        text, encoding = read_text(path), "utf-8"
    else:
        try:
            text = data.decode(encoding)
        except UnicodeDecodeError as error:
            line = data.count(b"\n", 0, error.start) + 1
            message = f"{path}, line {line}: not {encoding}, as its header says."
            raise PagelensError(message) from error
    return re.sub(_FALSE_LINE_END, " ", re.sub(_ESCAPE, partial(_decode_bytes, encoding), text))


def _decode_bytes(encoding: str, escape: re.Match[str]) -> str:
    import polib

    if not escape["bytes"]:
        return escape[0]
    codes = escape[0].split("\\")[1:]
    data = bytes(int(code[1:], 16) if code[0] == "x" else int(code, 8) for code in codes)
    return polib.escape(data.decode(encoding, "replace"))
