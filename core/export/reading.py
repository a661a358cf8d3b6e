"""An exported table read back, also after a spreadsheet has saved it again."""

import csv
import io
import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from datetime import date, time, timedelta
from itertools import chain, zip_longest
from pathlib import Path
from typing import Any
from zipfile import BadZipFile, ZipFile

import msgspec

from core.errors import BadInput
from core.export.completeness import WORKBOOK_PROPERTY, is_complete_in, recall_completeness
from core.export.tables import format_of, undefuse
from core.files import read_bytes, read_text
from core.table.dataset import Dataset
from core.table.transforms import unused_name

_DELIMITERS = ",;\t|"
_TOP = 20  # rows, among which the header is
_AS_EXPORTED = re.compile(r'(?:"[^"]*+"[,\n]?)*+')
_NOT_TEXT = {int, float, bool}


def read_table(path: Path) -> Dataset:
    suffix = ".csv" if path.suffix.lower() == ".tsv" else format_of(path)
    if suffix == ".sqlite":
        from core.export.database import read_database

        return read_database(path)
    if suffix == ".xlsx":
        return _read_workbook(path)
    dataset = {".csv": _read_csv, ".json": _read_json, ".jsonl": _read_lines}[suffix](path)
    if dataset.is_complete is None and suffix != ".json":
        return replace(dataset, is_complete=recall_completeness(path))
    return dataset


def _read_json(path: Path) -> Dataset:
    text = read_text(path)
    try:
        document = msgspec.json.decode(text)
    except (msgspec.DecodeError, RecursionError) as error:
        if re.match(r"\s*\{.*\}\s*\n\s*\{", text):  # what a command prints for several sources
            return _read_lines(path)
        raise BadInput(f"{path} is damaged, or is not JSON: {error}.") from error
    if isinstance(document, dict) and _records_in(document) is None:
        raise BadInput(f'{path} holds no table: it has no "records".')
    return _from_documents(document if isinstance(document, list) else [document], path)


def _read_lines(path: Path) -> Dataset:
    documents, decode = [], msgspec.json.Decoder().decode
    for number, line in enumerate(read_text(path).split("\n"), 1):
        try:
            if line and not line.isspace():
                documents.append(decode(line))
        except (msgspec.DecodeError, RecursionError) as error:
            raise BadInput(f"{path}, line {number}: {error}.") from error
    if not documents:  # as a command leaves it that failed
        raise BadInput(f"{path} is empty.")
    return _from_documents(documents, path)


def _from_documents(documents: list[Any], path: Path) -> Dataset:
    """Each is a record, or a command's result that holds records."""
    rows, is_complete = documents, None
    if documents and all(_records_in(one) is not None for one in documents):
        rows = _records_in(documents[0]) or []
        is_complete = is_complete_in(documents[0])
        if len(documents) > 1 and set(map(type, rows)) <= {dict}:
            rows = [{"source": d.get("url")} | r for d in documents for r in _records_in(d) or ()]
    if set(map(type, rows)) - {dict}:
        raise BadInput(f"{path} holds no table: each record must be a JSON object.")
    dataset = Dataset.of(dict.fromkeys(chain.from_iterable(rows)), rows, is_complete)
    numeric = (name for name, cells in dataset.columns.items() if _NOT_TEXT & set(map(type, cells)))
    return replace(dataset, retyped=frozenset(numeric))


def _records_in(document: object) -> list[Any] | None:
    """Of detect's structures the first, as in its spreadsheets."""
    if not isinstance(document, dict):
        return None
    if isinstance(structures := document.get("structures"), list):
        return _records_in(structures[0]) if structures else []
    records = document.get("records", document.get("visible"))
    is_table = isinstance(records, list) and all(isinstance(one, dict) for one in records[:1])
    return records if is_table else None


def _read_csv(path: Path) -> Dataset:
    text = read_text(path)
    if declared := re.match(r'"?sep=(.)"?\n', text):
        text, delimiter = text[declared.end() :], declared[1]
    else:
        delimiter = max(_DELIMITERS, key=lambda one: _count_columns(text[:100_000], one))
    csv.field_size_limit(max(csv.field_size_limit(), len(text)))
    reader = csv.reader(io.StringIO(text), delimiter=delimiter, strict=True, skipinitialspace=True)
    try:
        columns = _find_columns(list(reader), path)
    except csv.Error as error:
        raise BadInput(f"{path}, line {reader.line_num}: a quote is misplaced or open.") from error
    for name, cells in columns.items():
        if "'" in "".join(cells):
            columns[name] = [undefuse(cell) if "'" in cell else cell for cell in cells]
    # An export quotes every cell, and a spreadsheet none that it takes for a number.
    is_as_exported = _AS_EXPORTED.fullmatch(text)
    return Dataset(columns, retyped=frozenset(() if is_as_exported else columns))


def _count_columns(start: str, delimiter: str) -> int:
    """The widths of the first rows, if most of them agree on one."""
    try:
        lines = csv.reader(io.StringIO(start), delimiter=delimiter, skipinitialspace=True)
        widths = [len(row) for row, _ in zip(filter(any, lines), range(_TOP), strict=False)]
    except csv.Error:
        return 0
    usual = max(widths, key=widths.count, default=0)
    return (
        usual * widths.count(usual) if usual > 1 and usual in widths[: len(widths) // 2 + 1] else 0
    )


def _read_workbook(path: Path) -> Dataset:
    from python_calamine import CalamineError, CalamineWorkbook

    data = read_bytes(path)
    try:
        book = CalamineWorkbook.from_filelike(io.BytesIO(data))
        is_complete = _read_completeness(data)
        names = ["Records"] if "Records" in book.sheet_names else book.sheet_names
        sheets = (book.get_sheet_by_name(name, load_merged_cells=False) for name in names)
        rows = max(sheets, key=lambda sheet: sheet.height).to_python()
    except (CalamineError, BadZipFile, ValueError) as error:
        raise BadInput(f"{path} is damaged, or is not a workbook: {error}.") from error
    columns = _find_columns(rows, path)
    retyped = frozenset(name for name, cells in columns.items() if set(map(type, cells)) - {str})
    for name in retyped:
        columns[name] = list(map(_simplify, columns[name]))
    return Dataset(columns, is_complete, retyped)


def _read_completeness(workbook: bytes) -> bool | None:
    with ZipFile(io.BytesIO(workbook)) as archive, suppress(KeyError):
        with archive.open("docProps/custom.xml") as properties:
            text = properties.read(1_000_000).decode(errors="replace")
        if found := re.search(rf'name="{WORKBOOK_PROPERTY}"[^<]*<[^>]*>(\w+)', text):
            return found[1] in ("true", "1")
    return None


def _simplify(cell: object) -> object:
    if type(cell) is float:
        return int(cell) if cell.is_integer() else cell
    return str(cell) if isinstance(cell, date | time | timedelta) else cell


def _find_columns(rows: Sequence[Sequence[Any]], path: Path) -> dict[str, Sequence[Any]]:
    """People add titles above a table, and empty rows and columns around it."""
    rows = [row for row in rows if row.count("") < len(row)]
    if not rows:
        raise BadInput(f"{path} is empty.")
    filled = [len(row) - row.count("") for row in rows[:_TOP]]
    top = next(at for at, count in enumerate(filled) if count > max(filled) / 2)
    columns: dict[str, Sequence[Any]] = {}
    taken: set[str] = set()
    for number, cells in enumerate(zip_longest(*rows[top:], fillvalue=""), 1):
        if name := undefuse(str(_simplify(cells[0]))).strip():
            columns[unused_name(name, taken)] = cells[1:]
        elif stray := next(filter(None, cells[1:]), None):
            raise BadInput(f"{path}: column {number} has no heading, but holds “{stray}”.")
    return columns
