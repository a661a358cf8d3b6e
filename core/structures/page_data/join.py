"""Joining records to the JSON objects that they were drawn from.

A wrong partner is worse than none. So the columns are first paired with fields, over the whole
list; then a record gets an object only if that alone agrees with it in those pairs.
"""

import html
import re
from collections import Counter, defaultdict
from typing import NamedTuple

from msgspec.structs import replace

from core.structures.page_data.items import Item, find_collections, flatten
from core.structures.page_data.markup import read_markup_fields
from core.table.table import DATA_PREFIX, Column, Row, Table
from core.table.values import kind_of_column
from core.text.page_text import PageText

_NUMBER = re.compile(r"\D{0,4}?(\d[\d.,' \xa0\u202f]*)\D{0,4}")
_TAG = re.compile(r"</?\w[^>]*>")
_ITEMS_PROBED = 2000
_PAIRED = 0.6  # of the records that the best pair of column and field agrees on
_AGREEING = 0.75  # of the pairs; a page may format or shorten the odd value
_SHOWN = 0.9  # of the records, for a field to count as one that the page shows

Keys = dict[str, str]  # values in the form in which they are compared


class Partner(NamedTuple):
    item: Item
    fields: Row


def add_page_data(
    page_text: PageText, table: Table, enabled: bool, with_markup: bool = False
) -> Table:
    """With a further column for each field of the data that the page does not show.

    The records get every field, so that a column chosen on one page is filled on all.
    """
    partners, shown = find_partners(page_text, table)
    rows = {at: partner.fields for at, partner in partners.items()}
    if with_markup and not rows:
        rows = {
            at: read_markup_fields(page_text.page, table, one)
            for at, one in enumerate(table.records)
        }
    records = list(table.records)
    for at, row in rows.items():
        values = {DATA_PREFIX + name: value for name, value in row.items()}
        records[at] = replace(records[at], values=records[at].values | values)
    columns = []
    for name in dict.fromkeys(name for row in rows.values() for name in row):
        if name not in shown and not name.rpartition(".")[2].startswith("__"):
            texts = [text for row in rows.values() if isinstance(text := row.get(name), str)]
            # JSON writes numbers with a point, whatever the page's language.
            columns.append(Column(DATA_PREFIX + name, kind_of_column(texts), enabled, "en"))
    return Table([*table.columns, *columns], records)


def find_partners(page_text: PageText, table: Table) -> tuple[dict[int, Partner], set[str]]:
    """By the index of the record; and the fields that the records show."""
    records = [_keys_of(record.values) for record in table.records]
    wanted = {key for record in records for key in record.values()}
    joins = [
        _join(records, items)
        for items in find_collections(page_text).values()
        if any(_is_wanted(item, wanted) for item in items[-_ITEMS_PROBED:] + items[:_ITEMS_PROBED])
    ]
    partners: dict[int, Partner] = {}
    shown: set[str] = set()
    # A list's first batch may be embedded and the others fetched. Of two collections that serve
    # the same records, the one that shows more of them is the list's.
    for found, fields in sorted(joins, key=lambda join: (-len(join[1]), -len(join[0]))):
        if found.keys() - partners.keys() and (not partners or fields & shown):
            partners, shown = found | partners, shown | fields
    return dict(sorted(partners.items())), shown


def _join(records: list[Keys], items: list[Item]) -> tuple[dict[int, Partner], set[str]]:
    rows = [flatten(item.data) for item in items]
    keyed = list(map(_keys_of, rows))
    holders: defaultdict[str, defaultdict[str, list[int]]] = defaultdict(lambda: defaultdict(list))
    for at, fields in enumerate(keyed):
        for field, key in fields.items():
            holders[key][field].append(at)
    if not (pairs := _pair_columns(records, holders)):
        return {}, set()
    chosen: dict[int, int] = {}
    for index, record in enumerate(records):
        present = [(record[column], field) for column, field in pairs.items() if column in record]
        # Its rarest values name every object that can agree well enough.
        options = sorted(
            (holders[key][field] for key, field in present if holders[key][field]), key=len
        )
        scores = {
            at: sum(keyed[at].get(field) == key for key, field in present)
            for some in options[: int(len(present) * (1 - _AGREEING)) + 1]
            for at in some
        }
        best = max(scores.values(), default=0)
        equals = [at for at, score in scores.items() if score == best >= _AGREEING * len(present)]
        if equals and all(rows[at] == rows[equals[0]] for at in equals):
            chosen[index] = max(equals)
    # Two records that differ cannot both be one object.
    claims = Counter(at for at, _ in {(at, str(records[index])) for index, at in chosen.items()})
    chosen = {index: at for index, at in chosen.items() if claims[at] == 1}
    agreed = Counter(
        field
        for index, at in chosen.items()
        for field, key in keyed[at].items()
        if key in records[index].values()
    )
    shown = {
        field
        for field, count in agreed.items()
        if count >= _SHOWN * len(chosen) and (count > 2 or field in pairs.values())
    }
    return {index: Partner(items[at], rows[at]) for index, at in chosen.items()}, shown


def _pair_columns(
    records: list[Keys], holders: dict[str, defaultdict[str, list[int]]]
) -> dict[str, str]:
    """Each column with the field that has its values; nothing, unless some tell records apart."""
    met: defaultdict[tuple[str, str], list[str]] = defaultdict(list)
    for record in records:
        for column, key in record.items():
            for field in holders.get(key, ()):
                met[column, field].append(key)
    most = max(map(len, met.values()), default=0)
    pairs: dict[str, str] = {}
    is_telling = False
    for (column, field), keys in sorted(met.items(), key=lambda one: -len(set(one[1]))):
        # Small numbers meet by chance: a rank is some other object's id.
        is_distinctive = sum(map(len, keys)) > 3 * len(keys)
        if len(keys) >= _PAIRED * most and is_distinctive and column not in pairs:
            pairs[column] = field
            is_telling |= 2 * len(set(keys)) > len(keys)
    is_enough = most >= min(3, len(records)) and (is_telling or len(pairs) > 2)
    return pairs if is_enough else {}


def _is_wanted(item: Item, wanted: set[str]) -> bool:
    return any(len(key) > 3 and key in wanted for key in _keys_of(flatten(item.data)).values())


def _keys_of(row: Row) -> Keys:
    texts = ((name, value) for name, value in row.items() if isinstance(value, str))
    return {
        name: key
        for name, text in texts
        if not name.startswith(DATA_PREFIX) and (key := _key(text))
    }


def _key(text: str) -> str:
    """
    >>> _key("$1,250.50"), _key("1250.5"), _key("<em>Blue</em> Mug"), _key("http://a.test/p/7/")
    ('12505', '12505', 'blue mug', '/p/7')
    """
    if text.startswith(("http://", "https://", "/")):
        return re.sub(r"^(?:\w+:)?//[^/]*", "", text).rstrip("/")
    if number := _NUMBER.fullmatch(text):
        return re.sub(r"[.,]00?$|(?<=[.,]\d)0$|\D", "", number[1].strip())
    if "<" in text or "&" in text:
        text = html.unescape(_TAG.sub("", text))
    return " ".join(text.casefold().split())
