"""The data that a record's own markup carries, for lists that come as HTML and not as JSON."""

import re
from urllib.parse import urlsplit

from core.page.json_data import decode_json, is_secret
from core.page.snapshot import Snapshot
from core.structures.page_data.items import flatten
from core.table.table import Record, Row, Table

_ID = re.compile(r"\d+|(?=.*\d)[\da-f-]{8,}|[a-z]{0,4}[-_]?\d{4,}", re.IGNORECASE)


def read_markup_fields(page: Snapshot, table: Table, record: Record) -> Row:
    """Its data attributes, and the ids that its links and pictures end in."""
    fields: Row = {}
    for number in record.nodes:
        for name, text in page.nodes[number].attrs.items():
            if name.startswith("data-") and text and not is_secret(name, text):
                value = decode_json(text)[0] if text[0] in "{[" else None
                fields |= flatten({name.removeprefix("data-"): value or text})
    for column in table.columns:
        address = record.values.get(column.name)
        if (
            column.type in ("url", "image")
            and isinstance(address, str)
            and address.startswith("http")
        ):
            stem = urlsplit(address).path.rstrip("/").rpartition("/")[2].partition(".")[0]
            fields |= {f"{column.name}_id": stem} if _ID.fullmatch(stem) else {}
    return fields
