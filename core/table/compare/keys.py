"""The key: the columns by which a row of one run is known in the other."""

import logging
import re
from collections.abc import Callable, Hashable, Iterator, Sequence
from enum import IntEnum

from core.table.compare.columns import ColumnPair, fold_name
from core.table.values import kind_of_column

Key = tuple[ColumnPair, ...]
_Measure = Callable[[Key], float]
_ID_NAME = re.compile(
    r"(?:.*\W)?(?:id|uuid|guid|sku|isbn|ean|gtin|upc|asin|mpn|doi|ref|reference|code|key|slug)"
)
_TITLE_NAME = re.compile(r"(?:.*\W)?(?:title|name|headline)")
_FILE_OF_PICTURE = re.compile(r"\.(?:jpe?g|png|gif|webp|svg|avif)\b", re.IGNORECASE)
_INPUT_NAMES = ("search", "start_url", "option", "list")  # of the first column, in a run of many
_SAMPLE = 2000
_MOST_COLUMNS = 3
_NEARLY_ALL = 0.9
_ABOUT_AS_MANY = 0.8
log = logging.getLogger(__name__)


class _Role(IntEnum):
    """The likeliest to name a row come first."""

    ID = 0
    LINK = 1
    TITLE = 2
    TEXT = 3
    CODE = 4  # digits, equally many in each row
    PICTURE = 5
    DATE = 6
    AMOUNT = 7  # which is what changes
    POSITION = 8  # 1, 2, 3: it matches in every run, whatever the rows are


def find_key(pairs: Sequence[ColumnPair]) -> Key:
    """Empty if the rows have none. A record is a row of its own under each search that finds it."""
    return _with_input(_choose_key(pairs), pairs[0])


def find_own_key(pairs: Sequence[ColumnPair]) -> Key:
    """For updating a database. The key that finds the most rows there would overwrite any that
    merely share a title with new ones, so this one goes by the new rows alone.
    """
    roles = {pair: _role_of(pair) for pair in pairs if any(pair.new)}
    naming = tuple(
        pair for pair in roles if roles[pair] <= _Role.TITLE or pair.name == "source_url"
    )
    if len(pairs[0].new) == 1 and naming:  # one row cannot show which of them tell rows apart
        return naming
    candidates = _list_candidates(roles, lambda key: _measure([pair.new for pair in key]))
    key = next((key for key in candidates if roles[key[0]] is not _Role.POSITION), ())
    return _with_input(key, pairs[0])


def _with_input(key: Key, first: ColumnPair) -> Key:
    if key and first.name in _INPUT_NAMES:
        return first, *(pair for pair in key if pair is not first)
    return key


def _choose_key(pairs: Sequence[ColumnPair]) -> Key:
    """The likeliest of those that find about as many rows again as any."""
    roles = {pair: _role_of(pair) for pair in pairs if pair.sample}
    size = min(len(pairs[0].old), len(pairs[0].new))
    shares: dict[Key, float] = {}
    for key in _list_candidates(roles, _measure_both):
        old, new = key_values(key)
        share = len(set(old).intersection(new) - {""}) / (size or 1)
        log.debug("As the key, %s finds %.0f%% of the rows", [c.name for c in key], 100 * share)
        # A few amounts are equal by chance, and all positions are.
        is_telling = roles[key[0]] <= _Role.CODE or (share > 0.5 and roles[key[0]] < _Role.POSITION)
        if is_telling or not shares:
            shares[key] = share
        if share >= _ABOUT_AS_MANY:
            break
    return next((k for k, s in shares.items() if s >= _ABOUT_AS_MANY * max(shares.values())), ())


def key_values(key: Key) -> tuple[Sequence[Hashable], Sequence[Hashable]]:
    """For each row of the old run and of the new; "" where a row has none."""
    if len(key) == 1:
        return key[0].identities
    old, new = (zip(*(pair.identities[side] for pair in key), strict=True) for side in (0, 1))
    return [row if any(row) else "" for row in old], [row if any(row) else "" for row in new]


def _list_candidates(roles: dict[ColumnPair, _Role], measure: _Measure) -> Iterator[Key]:
    ranked = sorted(roles, key=roles.__getitem__)
    distinctness = {pair: measure((pair,)) for pair in ranked}
    alone = [pair for pair in ranked if distinctness[pair] >= _NEARLY_ALL]
    parts = [pair for pair in ranked if pair not in alone]
    for pair in ranked:
        if roles[pair] <= _Role.LINK and pair in parts and distinctness[pair] > 0.2:
            # One record under several searches has one link, and is a row under each.
            yield from _extend(pair, [one for one in parts if roles[one] < _Role.DATE], 2, measure)
        elif roles[pair] <= _Role.CODE and pair in alone:
            yield (pair,)
    for pair in [pair for pair in parts if roles[pair] <= _Role.DATE][:_MOST_COLUMNS]:
        yield from _extend(pair, parts, _MOST_COLUMNS, measure)
    # A list may well show some of its records twice.
    yield from ((one,) for one in parts if roles[one] <= _Role.TITLE and distinctness[one] > 0.5)
    yield from ((pair,) for pair in alone if roles[pair] > _Role.CODE)


def _extend(
    first: ColumnPair, others: list[ColumnPair], most: int, measure: _Measure
) -> Iterator[Key]:
    """With the columns that tell its rows apart, if there are any."""
    key: Key = (first,)
    while len(key) < most and (longer := [(*key, one) for one in others if one not in key]):
        distinctness = {one: measure(one) for one in longer}
        if whole := [one for one in longer if distinctness[one] >= 0.99]:
            yield from whole[:_MOST_COLUMNS]
            return
        key = max(longer, key=distinctness.__getitem__)


def _measure_both(key: Key) -> float:
    return min(_measure([pair.old for pair in key]), _measure([pair.new for pair in key]))


def _measure(columns: list[list[str]]) -> float:
    """The share of the rows that these columns tell apart."""
    size = len(columns[0])
    if size > _SAMPLE and (share := _measure([cells[:_SAMPLE] for cells in columns])) < 0.5:
        return share
    distinct = set(columns[0]) if len(columns) == 1 else set(zip(*columns, strict=True))
    return len(distinct) / size if size else 1


def _role_of(pair: ColumnPair) -> _Role:
    name, sample = fold_name(pair.name), pair.sample
    if pair.has_links:
        is_picture = sum(bool(_FILE_OF_PICTURE.search(one)) for one in sample) > len(sample) / 2
        return _Role.PICTURE if is_picture else _Role.CODE if pair.is_about_run else _Role.LINK
    if pair.is_about_run:
        return _Role.POSITION
    if _ID_NAME.fullmatch(name):
        return _Role.ID
    if _is_counting(pair.new[:_SAMPLE]):
        return _Role.POSITION
    if (
        len({len(text) for text in sample}) == 1
        and len(sample[0]) > 3
        and "".join(sample).isdigit()
    ):
        return _Role.CODE
    if (kind := kind_of_column(sample)) == "text":
        return _Role.TITLE if _TITLE_NAME.fullmatch(name) else _Role.TEXT
    return _Role.DATE if kind == "date" else _Role.AMOUNT


def _is_counting(texts: list[str]) -> bool:
    return all(text.strip("#.)") == str(number) for number, text in enumerate(texts, 1))
