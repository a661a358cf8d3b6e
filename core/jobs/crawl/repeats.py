"""Keeping a crawl from fetching what it has seen under another address."""

from collections.abc import Callable

from core.jobs.crawl.markup import read_lines
from core.jobs.crawl.model import PAGE_TYPES, Document, Entry
from core.jobs.crawl.sampling import Content, Member, Sampler, count_parameters
from core.jobs.crawl.variants import Variants


class Repeats:
    """Variants are folded as they are found. Families are sampled when their turn comes."""

    def __init__(self, is_on: bool, is_own: Callable[[str], bool]) -> None:
        self.plain = 0  # how many URLs have been found that belong to no family
        self.listed: set[int] = set()  # in a sitemap, and so never left out
        self._is_on, self._is_own = is_on, is_own
        self._variants = Variants()
        self._sampler = Sampler(lambda key: bool(self._variants.find(key)))
        self._members: dict[int, Member] = {}  # those being visited

    def note(self, entry: Entry) -> None:
        """An entry that no page has just led to."""
        self._variants.find_original(entry, entry)

    def find_original(self, entry: Entry, source: Entry) -> Entry | None:
        """The entry that stands for a new one, if any."""
        if not self._applies_to(entry):
            return None
        original = self._variants.find_original(entry, source)
        self.plain += not (original or self._sampler.classify(self._variants.key_of(entry)))
        return original

    def rank(self, entry: Entry) -> int:
        """Plain URLs come first, so that the others are judged by what only they can add."""
        is_varied = "?" in entry.url and self._applies_to(entry)
        return count_parameters(self._variants.key_of(entry)) if is_varied else 0

    def skip_reason(self, entry: Entry) -> str:
        """Why the entry need not be visited; or "", and then `learn` must follow."""
        key = self._variants.key_of(entry)
        if not (member := self._applies_to(entry) and self._sampler.classify(key)):
            return ""
        if not (reason := self._sampler.skip_reason(key, member)):
            self._members[entry.id] = member
        return reason

    def learn(self, entry: Entry, page: Document, leads_on: bool) -> None:
        outcome, member = entry.outcome, self._members.pop(entry.id, None)
        if member is None:
            own_queries = entry.url.partition("?")[0] + "?"
            if self._is_on and any(link.url.startswith(own_queries) for link in page.links):
                self._sampler.note_base(entry.url, _read_content(page))
        elif outcome.result == "redirect":
            self._sampler.judge(member, Content([outcome.redirect], []), False, leads_on)
        elif outcome.result != "ok" or outcome.type not in PAGE_TYPES:
            self._sampler.judge_unread(self._variants.key_of(entry), member)
        else:
            canonical = self._variants.find(outcome.same_as)
            is_copy = bool(canonical and canonical.outcome.title == outcome.title)
            self._sampler.judge(member, _read_content(page), is_copy, leads_on)

    def _applies_to(self, entry: Entry) -> bool:
        is_free = self._is_on and entry.role == "link" and entry.id not in self.listed
        return is_free and entry.depth > 0 and self._is_own(entry.url)


def _read_content(page: Document) -> Content:
    return Content([page.title, page.heading], list(page.lines) or read_lines(page.html))
