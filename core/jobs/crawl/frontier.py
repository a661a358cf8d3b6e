"""The frontier: every URL that a crawl knows, and which one comes next.

It is kept in memory and written to the job store in batches. A batch holds a page's outcome
together with its links, so a crawl that is killed resumes without a gap.
"""

import logging
from collections import defaultdict
from collections.abc import Iterable
from heapq import heappop, heappush

from msgspec.structs import replace

from core.jobs.crawl.anchors import list_missing
from core.jobs.crawl.model import (
    UNCHECKED,
    UNLINKED,
    UNSAFE,
    Document,
    Entry,
    FetchResult,
    Link,
    Via,
    Visit,
)
from core.jobs.crawl.options import CrawlOptions
from core.jobs.crawl.repeats import Repeats
from core.jobs.crawl.scope import Scope
from core.jobs.crawl.tables import entries, home_of, insert, url_row
from core.jobs.crawl.traps import Traps, is_calendar
from core.jobs.store import JobStore
from core.net.urls import WEB, resolve, without_session
from core.semantics.actions import Action, find_action
from core.wording import counted

LOOP = "a redirect loop"
VARIANT = "the same page as another address"
_DECLARED = {"action": Action.ANNOUNCED, "form": Action.METHOD}
log = logging.getLogger(__name__)


class Frontier:
    def __init__(self, store: JobStore, options: CrawlOptions) -> None:
        self.scope = Scope(options)
        self.traps = Traps()
        self._repeats = Repeats(options.sample, self.scope.is_own)
        self.done = 0
        self.admitted = 0
        self._store, self._options = store, options
        self._known: dict[str, Entry] = {}
        self._queue: list[tuple[int, int, int, Entry]] = []  # the plainest and least deep first
        self._taken: set[int] = set()
        self._asked_twice: set[int] = set()
        self._changed: dict[int, Entry] = {}
        self._rows: dict[str, list[tuple[object, ...]]] = defaultdict(list)
        self._load()

    def __contains__(self, url: str) -> bool:
        return url in self._known

    def find_action(self, url: str, role: Via) -> Action | None:
        """Why asking for the URL may change something, unless the user has allowed it."""
        if (entry := self._known.get(url)) and entry.role == "action":
            role = entry.role
        action = find_action(url) or _DECLARED.get(role)
        return None if action and self.scope.is_allowed(url) else action

    def is_harmless(self, url: str, role: Via = "link") -> bool:
        return not self.find_action(url, role)

    @property
    def busy(self) -> bool:
        """Whether a URL is being visited, so that more may yet be found."""
        return bool(self._taken)

    def take(self) -> Entry | None:
        while self._queue:
            entry = heappop(self._queue)[-1]
            if not self._is_waiting(entry):
                continue
            if reason := self._repeats.skip_reason(entry):
                self._skip(entry, reason).mark = "sampled"
                self.admitted -= 1
            else:
                self._taken.add(entry.id)
                return entry
        return None

    def finish(self, entry: Entry, visit: Visit) -> None:
        """Note what became of a URL, and queue what it leads to."""
        outcome, links = visit.outcome, visit.document.links
        log.debug("%s is %s. %s", entry.url, outcome.result, outcome.reason)
        self._taken.discard(entry.id)
        self.done += 1
        outcome.reason = outcome.reason or entry.outcome.reason
        entry.outcome = outcome
        self._changed[entry.id] = entry
        if outcome.redirect:
            links = [Link(outcome.redirect, "redirect")]
            if entry.depth == 0 and outcome.redirect.startswith(WEB):
                self.scope.move_to(outcome.redirect)
        self._spread(entry, links, visit.private)
        self._repeats.learn(entry, visit.document)
        if visit.document.markup and outcome.result == "ok":
            self._store_anchors(entry, visit.document)
        if outcome.redirect:
            self._check_for_loop(entry)

    def add_found(self, url: str, outcome: FetchResult, links: list[Link], private: bool) -> None:
        """Note a robots.txt or a sitemap that no link led to."""
        if entry := self._known.get(url):
            self._spread(entry, links, private)
        else:
            self.admitted += 1
            entry = self._add(url, UNLINKED, "sitemap", private)
            self.finish(entry, Visit(outcome, Document(links), private))

    def write_later(self, table: str, rows: Iterable[tuple[object, ...]]) -> None:
        """Store rows with the next batch."""
        self._rows[table] += rows

    def flush(self) -> None:
        with self._store.transaction() as db:
            insert(db, "urls", [url_row(entry) for entry in self._changed.values()])
            for table, rows in self._rows.items():
                insert(db, table, rows)
        self._changed.clear()
        self._rows.clear()

    def _load(self) -> None:
        self.scope.move_to(home_of(self._store))
        for entry in entries(self._store):
            self._known[entry.url] = entry
            if entry.outcome.result in ("queued", *UNCHECKED):
                entry.outcome = FetchResult("queued")
                # An older version may have queued an action.
                if not (entry.id and self._skip_action(entry)):
                    self._repeats.note(entry)
                    self._admit(entry)
            elif entry.outcome.result != "skipped":
                self._repeats.note(entry)
                self.admitted += 1
                self.done += 1
        if not self._known:
            url = resolve(self._options.url, self._options.url, routes=self._options.render)
            self._repeats.note(start := self._add(url, 0, "link", trusted=True))
            self._admit(start)

    def _add(self, url: str, depth: int, role: Via, trusted: bool) -> Entry:
        entry = Entry(len(self._known), url, depth, role, trusted, 0, 0, FetchResult("queued"))
        self._known[url] = self._changed[entry.id] = entry
        return entry

    def _spread(self, source: Entry, links: list[Link], private: bool) -> None:
        """Offer a page's links. Where one is a short cut, all that lies behind it moves up."""
        pending = [(source, links, private)]
        while pending:
            source, links, private = pending.pop()
            rows = self._rows["links"]
            nearer = []
            for link in links:
                target, moved_up = self._offer(source, link, private)
                if target is not source or link.via == "redirect":
                    rows.append((source.id, target.id, link.via, link.text))
                if moved_up and target.outcome.result in ("ok", "redirect"):
                    nearer.append(target)
            pending += [(entry, self._links_of(entry), False) for entry in nearer]

    def _offer(self, source: Entry, link: Link, private: bool) -> tuple[Entry, bool]:
        """The link's entry, and whether it was known as a deeper one."""
        role, depth = link.via, source.depth + 1
        if role == "redirect":
            role, depth = "link" if source.role in UNSAFE else source.role, source.depth
        elif role in ("listed", "sitemap"):
            depth = UNLINKED
        entry = self._known.get(link.url) or self._known.get(url := without_session(link.url))
        moved_up = entry is not None and depth < entry.depth
        if entry is None:
            entry = self._add(url, depth, role, private)
            entry.outcome.reason = "" if url == link.url else "a session id was removed"
            self._judge(entry, source, link)
        elif role == "action" and entry.id:
            entry.role, self._changed[entry.id] = role, entry
            if self._is_waiting(entry) and self._skip_action(entry):
                self.admitted -= 1
        elif moved_up or (entry.outcome.result == "skipped" and _widens(role, entry.role)):
            self._reconsider(entry, source, link, min(depth, entry.depth), role)
        if role == "listed":
            self._repeats.listed.add(entry.id)
        return entry, moved_up

    def _reconsider(self, entry: Entry, source: Entry, link: Link, depth: int, role: Via) -> None:
        entry.depth = depth
        self._changed[entry.id] = entry
        if entry.outcome.result == "queued":
            self._enqueue(entry)
        elif entry.outcome.result == "skipped" and entry.role != "action":
            entry.role, entry.outcome = role, FetchResult("queued")
            self._judge(entry, source, link)

    def _is_waiting(self, entry: Entry) -> bool:
        return entry.outcome.result == "queued" and entry.id not in self._taken

    def _judge(self, entry: Entry, source: Entry, link: Link) -> None:
        """Queue a URL, or say why not."""
        entry.redirects = source.redirects + 1 if link.via == "redirect" else 0
        if entry.url.startswith("malformed:"):
            entry.outcome = FetchResult("broken", reason="a malformed address")
        elif reason := self.scope.skip_reason(entry):
            self._skip(entry, reason)
        elif self._skip_action(entry):
            return
        elif original := self._repeats.find_original(entry, source):
            self._skip(entry, VARIANT).same_as = original.url
        else:
            entry.calendar_steps = source.calendar_steps + 1 if is_calendar(entry.url) else 0
            if reason := self.traps.skip_reason(entry) or self._over_limit():
                self._skip(entry, reason, bounded=True)
            else:
                self._admit(entry)

    def _skip_action(self, entry: Entry) -> bool:
        if action := self.find_action(entry.url, entry.role):
            entry.role = "form" if action is Action.METHOD else "action"
            self._skip(entry, action)
        return bool(action)

    def _skip(self, entry: Entry, reason: str, bounded: bool = False) -> FetchResult:
        log.debug("Skipping %s: %s", entry.url, reason)
        entry.outcome = FetchResult("skipped", reason=reason, bounded=bounded)
        self._changed[entry.id] = entry
        return entry.outcome

    def _over_limit(self) -> str:
        limit = self._options.limit
        return f"beyond the limit of {counted(limit, 'URL')}" if self.admitted >= limit else ""

    def _admit(self, entry: Entry) -> None:
        self.admitted += 1
        self._changed[entry.id] = entry
        self._enqueue(entry)

    def _enqueue(self, entry: Entry) -> None:
        heappush(self._queue, (self._repeats.rank(entry), entry.depth, entry.id, entry))

    def _store_anchors(self, entry: Entry, page: Document) -> None:
        """The places that the page has, and those that it names and may not have."""
        if not entry.outcome.bounded:
            self._rows["anchors"].append((entry.id, "\n".join(page.ids), not page.scripted))
        for url, fragments in page.fragments.items():
            target = self._known.get(url) or self._known.get(without_session(url))
            names = list_missing(fragments, page.ids) if target is entry else fragments
            if target and names:
                self._rows["fragments"].append((entry.id, target.id, "\n".join(names)))

    def _links_of(self, entry: Entry) -> list[Link]:
        self.flush()
        sql = "SELECT url, via, text FROM links JOIN urls ON id = target WHERE source = ?"
        return [Link(*row) for row in self._store.query(sql, entry.id)]

    def _check_for_loop(self, entry: Entry) -> None:
        """A loop gets a second try, since a site may redirect only to set a cookie."""
        chain = [entry]
        while following := self._known.get(without_session(chain[-1].outcome.redirect)):
            if following in chain or following.outcome.result != "redirect":
                break
            chain.append(following)
        if following is not entry:
            return
        first = min(chain, key=lambda member: member.id)
        self._changed[first.id] = first
        if first.id in self._asked_twice:
            first.outcome = replace(first.outcome, result="broken", reason=LOOP)
        else:
            self._asked_twice.add(first.id)
            first.outcome = FetchResult("queued")
            self.done -= 1
            self._enqueue(first)


def _widens(role: Via, known: Via) -> bool:
    """Whether a URL that was skipped in one role may be fetched in the other."""
    return role != known and (role == "resource" or known in ("form", "nofollow"))
