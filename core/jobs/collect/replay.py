"""Matching what a resumed run reads with the rows that its store has, whatever has changed since.

Rows with a value of their own, such as a link, are matched by that. Others can only be matched by
their order, so there each row that is read takes the place of the next stored one.
"""

from collections import defaultdict, deque
from collections.abc import Iterable, Sequence
from itertools import groupby

from core.jobs.collect.dedupe import Memory, judge
from core.jobs.collect.rows import StoredRow
from core.table.table import Column, Row


class Replay:
    """The rows up to `last_row` lie before the checkpoint; the others will be read again."""

    def __init__(
        self, stored: Iterable[StoredRow], columns: Sequence[Column], last_row: int
    ) -> None:
        self.memory = Memory()  # as of the checkpoint
        self.seen: set[str] = set()
        self.first_fingerprint = ""
        self._own: str | None = None
        self._earlier: set[str] = set()
        self._waiting: dict[int, str] = {}  # the key of each row that has yet to come again
        self._by_identity: defaultdict[str, deque[int]] = defaultdict(deque)
        self._has_matched = self._has_changed = False
        memory, identities, count = Memory(), set(), 0
        for (_, is_earlier), group in groupby(stored, lambda row: (row.page, row.id <= last_row)):
            rows = list(group)
            found = judge([row.values for row in rows], columns, memory, ())
            memory, self._own = found.memory, found.memory.own_column
            identities |= set(filter(None, found.identities))
            count += len(rows)
            if is_earlier:
                self.memory = memory
                self.seen |= {*found.keys, found.fingerprint}
                self.first_fingerprint = self.first_fingerprint or found.fingerprint
                self._earlier |= set(filter(None, found.identities))
                continue
            for row, key, identity in zip(rows, found.keys, found.identities, strict=True):
                self._waiting[row.id] = key
                for name in self._names(row.values, key, identity):
                    self._by_identity[name].append(row.id)
        if len(identities) < count:  # some rows share their link, so it proves nothing alone
            self._earlier.clear()
        self._order = deque(self._waiting)

    def is_earlier(self, identity: str) -> bool:
        return identity in self._earlier

    def expects(self, values: Row, key: str, identity: str) -> bool:
        return any(name in self._by_identity for name in self._names(values, key, identity))

    def claim(self, values: Row, key: str, identity: str) -> int | None:
        """The id of the stored row that this one replaces."""
        names = self._names(values, key, identity)
        for queue in (
            [self._by_identity.get(name) for name in names] if self._own else [self._order]
        ):
            while queue:
                if (old_key := self._waiting.pop(row_id := queue.popleft(), None)) is not None:
                    self._has_matched = True
                    self._has_changed |= old_key != key
                    return row_id
        return None

    @property
    def superseded(self) -> list[int]:
        """At the end of the list: the stored rows that nothing replaced. They may be doubles."""
        return [] if self._own else list(self._waiting)

    @property
    def may_have_gap(self) -> bool:
        """Whether the list may have moved between the runs, so that rows were passed over."""
        if self._own:
            return bool(self._waiting) and not self._has_matched
        return self._has_changed or bool(self._waiting)

    def _names(self, values: Row, key: str, identity: str) -> list[str]:
        return list(
            dict.fromkeys([key, *filter(None, [identity, str(values.get(self._own or "") or "")])])
        )
