"""Which row of the old run each row of the new one is."""

from collections import Counter, defaultdict, deque
from collections.abc import Hashable, Sequence

from core.table.compare.columns import ColumnPair
from core.table.compare.keys import Key, key_values

_MOST_WEIGHED = 100  # pairs of rows with one key; more are taken in their order


def match_rows(key: Key, compared: Sequence[ColumnPair]) -> dict[int, int]:
    """The old row for each new one that has one, in the new run's order.

    Among rows that share a key, the most alike go together. A row without one must be equal.
    """
    old, new = (
        key_values(key) if key else ([""] * len(compared[0].old), [""] * len(compared[0].new))
    )
    places = {value: at for at, value in enumerate(old)}
    unclear: set[Hashable] = {""}
    if len(places) < len(old) or len(set(new)) < len(new):
        unclear.update(v for side in (old, new) for v, n in Counter(side).items() if n > 1)
    matches = {
        at: places[value]
        for at, value in enumerate(new)
        if value in places and value not in unclear
    }
    if unclear.isdisjoint(places):
        return matches
    groups: dict[Hashable, tuple[list[int], list[int]]] = defaultdict(lambda: ([], []))
    for side, values in enumerate((old, new)):
        for at, value in enumerate(values):
            if value in unclear:
                groups[value][side].append(at)
    for value, (before, after) in groups.items():
        if value == "" or len(before) * len(after) > _MOST_WEIGHED:
            equal = _match_equal(before, after, compared)
            matches |= equal
            taken = set(equal.values())
            before = [at for at in before if at not in taken]
            after = [at for at in after if at not in equal]
        if value != "":
            matches |= _match_alike(before, after, compared)
    return dict(sorted(matches.items()))


def _match_equal(old: list[int], new: list[int], pairs: Sequence[ColumnPair]) -> dict[int, int]:
    def cells(side: int, rows: list[int]) -> list[Hashable]:
        columns = [[texts[at] for at in rows] for texts in (p.identities[side] for p in pairs)]
        return list(zip(*columns, strict=True)) or [()] * len(rows)

    waiting: dict[Hashable, deque[int]] = defaultdict(deque)
    for at, row in zip(old, cells(0, old), strict=True):
        waiting[row].append(at)
    rows = zip(new, cells(1, new), strict=True)
    return {at: waiting[row].popleft() for at, row in rows if waiting.get(row)}


def _match_alike(old: list[int], new: list[int], pairs: Sequence[ColumnPair]) -> dict[int, int]:
    if len(old) * len(new) > _MOST_WEIGHED:
        return dict(zip(new, old, strict=False))

    def count_differences(before: int, after: int) -> int:
        cells = ((pair, pair.old[before], pair.new[after]) for pair in pairs)
        return sum(one != other and not pair.is_same(one, other) for pair, one, other in cells)

    matches: dict[int, int] = {}
    for _, after, before in sorted((count_differences(b, a), a, b) for a in new for b in old):
        if after not in matches and before not in matches.values():
            matches[after] = before
    return matches
