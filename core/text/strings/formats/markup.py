"""The XML formats: .NET resources, XLIFF, Qt Linguist and Android. The root element tells which."""

from __future__ import annotations

import re
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING

from core.errors import PagelensError
from core.files import read_bytes
from core.text.strings.entries import Catalogue, Entry, NotATable, written

if TYPE_CHECKING:
    from lxml.etree import _Element as Element

_UNSTARTED = ("new", "needs-translation", "initial")  # states of an XLIFF translation
_XLIFF_MARKUP = ("bpt", "ept", "bx", "ex", "it", "sc", "ec", "sm", "em")
_ANDROID_ESCAPE = r'\\u([0-9a-fA-F]{4})|\\(.)|"'


def read_xml(path: Path) -> Catalogue:
    from lxml import etree

    data = read_bytes(path)
    if path.suffix.lower() == ".ts" and not re.match(rb"[\s\x00\xef\xbb\xbf\xff\xfe]*<", data):
        raise NotATable(f"{path} is not a file of Qt Linguist. TypeScript is not read.")
    parser = etree.XMLParser(resolve_entities="internal", remove_comments=True, remove_pis=True)
    try:
        root = etree.fromstring(data, parser)
    except etree.XMLSyntaxError as error:
        cause = re.sub(r", line \d+, column \d+$", "", error.msg).strip()
        raise PagelensError(f"{path}, line {error.lineno}: {cause}.") from error
    match _name(root):
        case "root":
            return Catalogue(list(_read_resx(path, root)))
        case "xliff":
            declared = (file.get("target-language", "") for file in root.iterfind("{*}file"))
            return Catalogue(list(_read_xliff(root)), root.get("trgLang") or next(declared, ""))
        case "TS":
            return Catalogue(list(_read_linguist(root)), root.get("language", ""))
        case "resources":
            return Catalogue(list(_read_android(root)))
    raise NotATable(f"{path} is not a string table: its root element is <{_name(root)}>.")


def _read_resx(path: Path, root: Element) -> Iterator[Entry]:
    for data in root.iterfind("{*}data"):
        name, value = data.get("name"), data.find("{*}value")
        if name is None:
            raise PagelensError(f"{path}, line {data.sourceline}: this <data> has no name.")
        is_string = data.get("type", "System.String").partition(",")[0] == "System.String"
        is_designer_note = name.startswith(">>")
        if value is not None and is_string and not data.get("mimetype") and not is_designer_note:
            yield Entry(name, written(_text(value)), line=_line(data))


def _read_xliff(root: Element) -> Iterator[Entry]:
    """A unit of version 1 holds its source and target itself, and one of version 2 in segments."""
    for unit in root.iter("{*}trans-unit", "{*}unit"):
        parts = list(unit.iterchildren("{*}segment", "{*}ignorable")) or [unit]
        source = "".join(_xliff_text(part.find("{*}source")) for part in parts)
        targets = [_xliff_target(part) for part in parts]
        is_fixed = any(each.get("translate") == "no" for each in (unit, *unit.iterancestors()))
        texts = written(source if is_fixed else "".join(targets) * all(targets))
        key = unit.get("id") or unit.get("resname") or source
        yield Entry(key, texts, written(source), line=_line(unit), is_fixed=is_fixed)


def _xliff_target(part: Element) -> str:
    source, target = _xliff_text(part.find("{*}source")), part.find("{*}target")
    if target is None:
        return source if _name(part) == "ignorable" else ""
    text = _xliff_text(target)
    is_mere_copy = text == source and (target.get("state") or part.get("state")) in _UNSTARTED
    return "" if is_mere_copy else text


def _xliff_text(element: Element | None) -> str:
    """With a placeholder for each inline element that stands for something else."""
    if element is None:
        return ""
    parts = [element.text or ""]
    for child in element:
        if _name(child) in ("x", "ph"):
            original = child.get("equiv-text") or child.get("disp") or child.text or ""
            parts.append(original if re.fullmatch("<[^<>]+>", original) else "{0}")
        elif _name(child) not in _XLIFF_MARKUP:
            parts.append(_xliff_text(child))
        parts.append(child.tail or "")
    return "".join(parts)


def _read_linguist(root: Element) -> Iterator[Entry]:
    for context in root.iterfind("context"):
        for message in context.iterfind("message"):
            source, translation = message.findtext("source", ""), message.find("translation")
            variants = []
            if translation is not None:
                if translation.get("type") in ("vanished", "obsolete"):
                    continue
                variants = [each.text or "" for each in translation.iter()]  # plurals, lengths
            key = message.get("id") or f"{context.findtext('name', '')}|{source}".lstrip("|")
            yield Entry(key, written(*variants), written(source), line=_line(message))


def _read_android(root: Element) -> Iterator[Entry]:
    for element in root.iterchildren("string", "plurals", "string-array"):
        name, is_fixed = element.get("name", ""), element.get("translatable") == "false"
        items = [element] if element.tag == "string" else element.findall("item")
        texts = [_android_text(item) for item in items]
        by_key = {name: texts}
        if element.tag == "string-array":
            by_key = {f"{name}.{index}": [text] for index, text in enumerate(texts)}
        for key, variants in by_key.items():
            yield Entry(key, written(*variants), line=_line(element), is_fixed=is_fixed)


def _android_text(element: Element) -> str:
    def unescape(found: re.Match[str]) -> str:
        if found[1]:
            return chr(int(found[1], 16))
        return {"n": "\n", "t": "\t"}.get(found[2], found[2] or "")

    text = " ".join(_text(element).split())
    if text.startswith("@string/"):
        return f"$t({text.removeprefix('@string/')})"
    return re.sub(_ANDROID_ESCAPE, unescape, text)


def _name(element: Element) -> str:
    return str(element.tag).rpartition("}")[2]


def _text(element: Element) -> str:
    return "".join(element.itertext())


def _line(element: Element) -> int:
    return element.sourceline or 0
