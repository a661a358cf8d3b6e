"""Keeping a crawl from fetching what it has seen under another address."""

from collections.abc import Callable

from core.jobs.crawl.model import PAGE_TYPES, Document, Entry
from core.jobs.crawl.sampling import Content, Member, Sampler, count_parameters, varies_further
from core.jobs.crawl.variants import Variants


class Repeats:
    """Variants are folded as they are found. Families are sampled when their turn comes."""

    def __init__(self, is_on: bool, is_own: Callable[[str], bool]) -> None:
        self.listed: set[int] = set()  # in a sitemap, and so never left out
        self._is_on, self._is_own = is_on, is_own
        self._variants = Variants()
        self._sampler = Sampler(lambda key: bool(self._variants.find(key)))
        self._members: dict[int, Member] = {}  # those being visited
        self._found: list[Entry] = []  # on the page that is being finished
        self._further: set[str] = set()  # URLs that only idle views lead to

    def note(self, entry: Entry) -> None:
        """An entry that no page has just led to."""
        self._variants.find_original(entry, entry)

    def find_original(self, entry: Entry, source: Entry) -> Entry | None:
        """The entry that stands for a new one, if any."""
        if not self._applies_to(entry):
            return None
        original = self._variants.find_original(entry, source)
        if original is None:
            self._found.append(entry)
        return original

    def rank(self, entry: Entry) -> int:
        """Plain URLs come first, so that the others are judged by what only they can add."""
        is_varied = "?" in entry.url and self._applies_to(entry)
        return count_parameters(self._variants.key_of(entry)) if is_varied else 0

    def skip_reason(self, entry: Entry) -> str:
        """Why the entry need not be visited; or "", and then `learn` must follow."""
        key, is_further = self._variants.key_of(entry), entry.url in self._further
        if not (member := self._applies_to(entry) and self._sampler.classify(key, is_further)):
            return ""
        if not (reason := self._sampler.skip_reason(key, member)):
            self._members[entry.id] = member
        return reason

    def learn(self, entry: Entry, page: Document) -> None:
        """Call it once the page's links have been offered."""
        found, self._found, key_of = self._found, [], self._variants.key_of
        if member := self._members.pop(entry.id, None):
            leads_on = not all(self._sampler.classify(key_of(new)) for new in found)
            if not self._judge(member, entry, page, leads_on):
                view = key_of(entry)
                self._further.update(new.url for new in found if varies_further(key_of(new), view))
                return
        elif self._is_on:
            own_queries = entry.url.partition("?")[0] + "?"
            if any(link.url.startswith(own_queries) for link in page.links):
                self._sampler.note_base(entry.url, _read_content(page))
        if self._further:
            self._further.difference_update(link.url for link in page.links)

    def _judge(self, member: Member, entry: Entry, page: Document, leads_on: bool) -> bool:
        outcome = entry.outcome
        if outcome.result == "redirect":
            return self._sampler.judge(member, Content([outcome.redirect], []), False, leads_on)
        if outcome.result != "ok" or outcome.type not in PAGE_TYPES:
            self._sampler.judge_unread(self._variants.key_of(entry), member)
            return False
        canonical = self._variants.find(outcome.same_as)
        is_copy = bool(canonical and canonical.outcome.title == outcome.title)
        return self._sampler.judge(member, _read_content(page), is_copy, leads_on)

    def _applies_to(self, entry: Entry) -> bool:
        is_free = self._is_on and entry.role == "link" and entry.id not in self.listed
        return is_free and entry.depth > 0 and self._is_own(entry.url)


def _read_content(page: Document) -> Content:
    return Content([page.title, page.heading], list(page.lines) or page.read_source_lines())
