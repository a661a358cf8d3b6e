"""Rows as an Excel workbook. Text is always written as text, so it never becomes a formula."""

import tempfile
from collections.abc import Iterable
from datetime import date
from decimal import Decimal
from io import BytesIO
from itertools import chain, islice
from typing import Any, BinaryIO, NamedTuple
from unicodedata import east_asian_width

from xlsxwriter import Workbook
from xlsxwriter.exceptions import FileCreateError

from core.errors import PagelensError
from core.export.completeness import WORKBOOK_PROPERTY
from core.page.geometry import Box
from core.table.cells import cell_text
from core.table.typed import AnyRow

MAX_ROWS = 1_048_575  # below the header
MAX_COLUMNS = 16_384
MAX_CHARACTERS = 32_767
_ROWS_MEASURED = 200
_LONGEST_WRAPPED = 300  # a longer text would make its row fill the screen
_LINE, _PADDING, _TALLEST = 20, 8, 400  # pixels
_FIRST_DAY = date(1900, 3, 1)  # Excel's calendar is wrong or missing before it


class Sheet(NamedTuple):
    title: str
    names: list[str]  # of its columns
    rows: Iterable[AnyRow]
    is_list: bool = True  # so it can be sorted and filtered
    wraps: bool = False  # for people to read: no text is cut off by the next cell


class Image(NamedTuple):
    """A cell's value, with the size to show it at."""

    png: bytes
    width: float
    height: float
    mark: Box  # to outline, from its top left corner


def write_workbook(
    stream: BinaryIO, names: list[str], rows: Iterable[AnyRow], is_complete: bool | None = None
) -> None:
    write_sheets(stream, [Sheet("Records", names, rows)], is_complete)


def write_sheets(
    stream: BinaryIO, sheets: Iterable[Sheet], is_complete: bool | None = None
) -> None:
    with tempfile.TemporaryDirectory() as scratch:
        options = {"constant_memory": True, "tmpdir": scratch, "default_date_format": "yyyy-mm-dd"}
        try:
            with Workbook(stream, options) as book:
                if is_complete is not None:
                    book.set_custom_property(WORKBOOK_PROPERTY, is_complete)
                for sheet in sheets:
                    _fill(book, sheet)
        except FileCreateError as error:
            raise error.args[0] from error  # the OSError that it wraps


def _fill(book: Any, content: Sheet) -> None:
    names, rows = content.names, iter(content.rows)
    if len(names) > MAX_COLUMNS:
        raise _too_much(f"{len(names):,} columns", MAX_COLUMNS)
    sheet = book.add_worksheet(content.title)
    bold = book.add_format({"bold": True, "bottom": 1})
    wrapped = book.add_format({"text_wrap": True})  # without it, Excel runs lines together
    top_left = {"text_wrap": True, "valign": "top", "align": "left"}
    usual = book.add_format(top_left) if content.wraps else None
    first = list(islice(rows, _ROWS_MEASURED))
    widths = [max(map(_width, [name, *(row[name] for row in first)])) for name in names]
    for index, name in enumerate(names):
        sheet.set_column(index, index, widths[index], usual)
        _write_text(sheet, 0, index, name, bold)
    count = 0
    for count, row in enumerate(chain(first, rows), 1):
        if count > MAX_ROWS:
            raise _too_much("so many rows", MAX_ROWS)
        if content.wraps:
            sheet.set_row_pixels(count, min(max(map(_height, row.values(), widths)), _TALLEST))
        for index, value in enumerate(row.values()):
            _write_cell(sheet, count, index, value, names[index], usual or wrapped)
    sheet.freeze_panes(1, 0)
    if names and content.is_list:
        sheet.autofilter(0, 0, count, len(names) - 1)


def _write_cell(
    sheet: Any, row: int, column: int, value: object, name: str, wrapped: object
) -> None:
    if isinstance(value, Decimal | int | float) and not isinstance(value, bool):
        sheet.write_number(row, column, value)
    elif isinstance(value, date) and value >= _FIRST_DAY:
        sheet.write_datetime(row, column, value)
    elif isinstance(value, Image):
        _write_image(sheet, row, column, value)
    elif text := cell_text(value):
        if len(text) > MAX_CHARACTERS // 2 and len(text.encode("utf-16-le")) > 2 * MAX_CHARACTERS:
            raise _too_much(f"the {len(text):,} characters of {name} in row {row}", MAX_CHARACTERS)
        has_lines = "\n" in text and len(text) <= _LONGEST_WRAPPED
        _write_text(sheet, row, column, text, wrapped if has_lines else None)


def _write_image(sheet: Any, row: int, column: int, image: Image) -> None:
    scale = image.width / int.from_bytes(image.png[16:20])  # a dense screen gives more pixels
    place = {"x_offset": _PADDING, "y_offset": _PADDING, "x_scale": scale, "y_scale": scale}
    sheet.insert_image(row, column, "", {"image_data": BytesIO(image.png), **place})
    mark = image.mark.moved(_PADDING - 2, _PADDING - 2)
    place = {"x_offset": mark.left, "y_offset": mark.top}
    place |= {"width": mark.width + 4, "height": mark.height + 4}
    outline = {"fill": {"none": True}, "line": {"color": "#e5342a", "width": 1.5}}
    sheet.insert_textbox(row, column, "", place | outline | {"object_position": 2})


def _write_text(sheet: Any, row: int, column: int, text: str, style: object = None) -> None:
    if text.startswith("<r>") and text.endswith("</r>"):
        # XlsxWriter would take this for its own rich-text XML and write it unescaped.
        sheet.write_rich_string(row, column, text[0], text[1], text[2:])
    else:
        sheet.write_string(row, column, text, style)


def _width(value: object) -> int:
    """Of a column that has room for it, in characters."""
    if isinstance(value, Image):
        return int(value.width + 2 * _PADDING) // 7 + 1
    text = cell_text(value)[:60]
    return min(4 + sum(2 if east_asian_width(letter) in "WF" else 1 for letter in text), 60)


def _height(value: object, width: int) -> float:
    """Of a row that has room for it, in pixels."""
    if isinstance(value, Image):
        return value.height + 2 * _PADDING
    return _LINE * sum(len(line) // (width - 3) + 1 for line in cell_text(value).split("\n"))


def _too_much(what: str, limit: int) -> PagelensError:
    return PagelensError(f"Excel cannot hold {what} (its limit is {limit:,}). Export JSON or CSV.")
