"""What the page has answered to an input: rows, nothing, or the page of its only hit.

The rows on show may be those from before, or suggestions in place of results. They are told from
results by comparing with the start page, and with the site's answer to a term that matches nothing.
"""

import re
from collections.abc import Iterator
from enum import Enum, auto
from urllib.parse import parse_qsl, unquote, urlsplit

from msgspec import Struct
from msgspec.structs import replace

from core.jobs.collect.inputs.looks import MASK, Look, Moment, mask, subtract_lines
from core.jobs.collect.inputs.stepper import StepFailed
from core.jobs.error_pages import notice_error
from core.semantics.lexicon import essence, fold
from core.semantics.notices import Notice, read_notice
from core.structures.signature import ListSignature

NONSENSE = "zqxjkvwq"
_ENOUGH_ROWS = 5  # to learn a list from; fewer may be the parts of one record
_HINTS = 3  # lines that a page may add to "No results", such as "Did you mean …"
_STALE = "The page still shows the list from before."
_UNREADABLE = "The page shows neither the list nor that there are no results."
_REFUSAL = (
    r"too (?:short|long|common|many)|(?:at least|minimum(?: of)?|more than) \w+ (?:char|letter)"
    r"|\binvalid|not valid|syntax error|wait \w+ second|zu kurz|mindestens \w+ zeichen|ungultig"
    r"|trop court|au moins \w+ caract|demasiado cort|al menos \w+ caract|слишком коротк"
)


class Verdict(Enum):
    ROWS = auto()
    NOTHING = auto()
    HIT = auto()
    UNCLEAR = auto()


class Answer(Struct, frozen=True):
    verdict: Verdict
    look: Look
    doubt: str = ""


class Exchange(Struct, frozen=True):
    """One input, put to the page."""

    term: str  # empty unless the input was typed
    before: Moment | None  # None if the input is an address
    after: Moment
    expected: ListSignature | None  # the list that was watched
    was_answered: bool  # by a server
    has_steps: bool
    was_idle: bool  # no input has changed anything: there was none, or it was chosen already


class Judge:
    def __init__(self, signature: ListSignature | None, may_detect: bool) -> None:
        """`may_detect` if the results may be another list than that of the recipe."""
        self.known = signature  # the list of results
        self.may_detect = may_detect
        self.start: Moment | None = None  # as it was before any input
        self.blank: Moment | None = None  # after a search for nonsense
        self._result_paths: set[str] = set()
        self._site: str | None = None
        self._known_by_site: dict[str, ListSignature | None] = {}

    def turn_to(self, url: str) -> None:
        """What one site's list looks like says nothing of another's."""
        site, last = urlsplit(url).netloc, self._site
        if self.may_detect and last is not None and site != last:
            self._known_by_site[last], self.known = self.known, self._known_by_site.get(site)
        self._site = site

    def judge(self, exchange: Exchange, is_final: bool) -> Answer:
        """Unless `is_final`, a list that another input may teach better is left unclear."""
        look = exchange.after.read(exchange.expected)
        is_elsewhere = self._is_elsewhere(look.page.url, exchange.term)
        if answer := self._find_rows(exchange, is_elsewhere, is_final):
            self._result_paths.add(urlsplit(look.page.url).path)
            return answer
        self._check_complaints(look, exchange.term, is_elsewhere)
        if not is_elsewhere and self.says_nothing(look, exchange.term):
            return Answer(Verdict.NOTHING, look)
        main = exchange.after.read(None)
        if is_elsewhere and not main.is_paged and (self.known or is_final):
            return Answer(Verdict.HIT, main)
        is_stale = bool(look.rows) and self._is_unchanged(look, exchange)
        other = next(self._find_other_lists(exchange), None) if self.may_detect else None
        return Answer(
            Verdict.UNCLEAR, other or replace(main, rows=[]), _STALE if is_stale else _UNREADABLE
        )

    def says_nothing(self, look: Look, term: str) -> bool:
        start = self.start.read(look.page.signature) if self.start else None
        has_notice = bool(self._new_notices(look))
        if not self.blank:
            frame = start.lines_around if start and start.rows else None
            is_emptied = frame is not None and (
                not subtract_lines(look.lines, frame, term) and 2 * len(look.lines) >= len(frame)
            )
            return has_notice or (is_emptied and not look.rows)
        blank = self.blank.read(look.page.signature)
        own, usual = look.lines_around, blank.lines_around
        added = subtract_lines(own, usual, term, NONSENSE)
        if has_notice:  # it may be about one part of the site, with a hit in another
            may_be_hit = len(added) > _HINTS or any(MASK in line for line in added)
            return not (may_be_hit and self.may_detect and self.known is None)
        lost = subtract_lines(usual, own, term, NONSENSE)
        is_untouched = start is not None and bool(start.rows) and look.rows == start.rows
        has_same_rows = mask(look.rows, term, NONSENSE) == mask(blank.rows, term, NONSENSE)
        return has_same_rows and not (added or lost or is_untouched)

    def _check_complaints(self, look: Look, term: str, is_elsewhere: bool) -> None:
        """A page may say "No results" under a login form, an error, or a complaint at the term."""
        if look.page.blocker and not (self.start and self.start.any_look.page.blocker):
            raise look.page.blocker
        usual = {line for one in (self.start, self.blank) if one for line in one.any_look.lines}
        echo = fold(term) if read_notice(term) or re.search(_REFUSAL, fold(term)) else MASK
        is_empty = Notice.NO_RESULTS in map(read_notice, look.notices)
        for text in [] if is_elsewhere else look.page.texts:
            line = "" if fold(text) in usual else fold(text).replace(echo, "")
            notice = read_notice(line)
            is_absent = notice == Notice.NOT_FOUND and not (term or is_empty or "?" in line)
            if (is_absent or notice == Notice.FAILURE) and (error := notice_error(notice, text)):
                raise error
            if term and re.search(_REFUSAL, line):
                raise StepFailed(f"The site says: “{text}”")

    def _find_rows(self, exchange: Exchange, is_elsewhere: bool, is_final: bool) -> Answer | None:
        after, term = exchange.after, exchange.term
        look = after.read(exchange.expected)
        if is_elsewhere and not _is_list_for(term, after.read(None), look):
            return None
        is_watched = bool(exchange.expected) or not self.may_detect
        is_real = is_watched and self._are_real(look, exchange)
        is_stale = is_real and self._is_unchanged(look, exchange)
        if is_real and not is_stale:
            if self.known or not self.may_detect:
                return Answer(Verdict.ROWS, look, self._doubt(look, term))
            if self._has_reacted(look, term) and _keeps_columns(look, exchange):
                return Answer(Verdict.ROWS, _follow(look, exchange), self._doubt(look, term))
        if self.may_detect and (exchange.before is None or not self.known):
            for other in self._find_other_lists(exchange):
                if answer := self._take_new_list(other, term, is_final):
                    return answer
        if is_stale:
            is_right = self._may_be_unchanged(look, exchange)
        else:
            is_right = is_real and is_final and self._has_reacted(look, term)
        return Answer(Verdict.ROWS, look) if is_right else None

    def _find_other_lists(self, exchange: Exchange) -> Iterator[Look]:
        """The page's main list; or else one that has come with the term, as in a dialog."""
        after, term, before = exchange.after, exchange.term, self.blank or exchange.before
        main = after.read(None)
        if self._are_real(main, exchange) and not self._is_unchanged(main, exchange):
            yield main
            return
        hits = after.read_hits(term, before.any_look.lines) if term and before else None
        if hits and self._are_real(hits, exchange) and hits.share_with(term) >= 0.5:
            yield hits

    def _are_real(self, look: Look, exchange: Exchange) -> bool:
        """As against none, and those that the site shows in place of none."""
        term, blank = exchange.term, self.blank and self.blank.read(look.page.signature)
        if not look.rows:
            return False
        if blank and mask(look.rows, term, NONSENSE) == mask(blank.rows, term, NONSENSE):
            return False
        notices = self._new_notices(look)
        if notices and look.share_with(term) < 0.5:
            return not ((blank and blank.rows) or mask(notices, term) != notices)
        return True

    def _is_unchanged(self, look: Look, exchange: Exchange) -> bool:
        before = exchange.before
        return before is not None and before.read(look.page.signature).rows == look.rows

    def _may_be_unchanged(self, look: Look, exchange: Exchange) -> bool:
        """An input may match all the rows that were on show. So may the last input's, kept."""
        assert exchange.before and self.start
        if not (self.known or exchange.has_steps):  # other pages may have this list at their side
            return False
        signature, term = look.page.signature, exchange.term
        words = fold(term).split()
        all_match = bool(words) and all(word in row for row in look.rows for word in words)
        if self.start.read(signature).rows != look.rows:
            return exchange.was_idle or (all_match and exchange.was_answered)
        if exchange.was_idle or all_match:
            return True
        totals = [one.page.totals for one in (look, exchange.before.read(signature))]
        is_trusted = self.blank is not None or not term
        return totals[0] != totals[1] or (exchange.was_answered and is_trusted)

    def _has_reacted(self, look: Look, term: str) -> bool:
        """Whether the start page's list is that of the results: some lists change by themselves."""
        blank = self.blank and self.blank.read(look.page.signature)
        return not (blank and blank.rows) or look.share_with(term) >= 0.5

    def _take_new_list(self, look: Look, term: str, is_final: bool) -> Answer | None:
        is_shown_to_be = look.is_paged or look.is_counted or look.share_with(term) >= 0.5
        if self._new_notices(look) and not is_shown_to_be and (self.blank or self.known):
            return None
        is_likely = is_shown_to_be or not (self.blank or self._new_notices(look))
        if is_likely and (is_final or look.is_counted or len(look.rows) >= _ENOUGH_ROWS):
            return Answer(Verdict.ROWS, look)
        doubt = self._doubt(look, term) or "Nothing shows that these rows are the results."
        return Answer(Verdict.ROWS, look, doubt) if is_final else None

    def _doubt(self, look: Look, term: str) -> str:
        notices = self._new_notices(look)
        if self.blank or not notices or look.is_paged or look.is_counted or look.share_with(term):
            return ""
        return f"The page says “{notices[0]}”, so its rows may be mere suggestions."

    def _new_notices(self, look: Look) -> list[str]:
        usual = self.start.any_look.notices if self.start else []
        return [notice for notice in look.notices if notice not in usual]

    def _is_elsewhere(self, url: str, term: str) -> bool:
        if not self.blank or urlsplit(url).path in self._result_paths - {self._blank_path}:
            return False
        return not is_search_address(url, term, self.blank.any_look.page.url)

    @property
    def _blank_path(self) -> str:
        return urlsplit(self.blank.any_look.page.url).path if self.blank else ""


def _is_list_for(term: str, main: Look, watched: Look) -> bool:
    """As against the page of one thing, which often lists its like."""
    is_named = essence(term) in essence(unquote(urlsplit(main.page.url).path))
    if main.is_paged or main.is_counted:
        return is_named or main.share_with(term) >= 0.5
    is_short = is_named and len(watched.rows) < 3 and watched.share_with(term) == 1
    return is_short or main.share_with(term) == 1


def _keeps_columns(look: Look, exchange: Exchange) -> bool:
    """Results may resemble the start page's list, and yet not go into its columns."""
    assert exchange.expected
    filled = {name for row in look.page.rows for name in row.values}
    usual = {column.name for column in exchange.expected.schema.columns if column.enabled}
    known = {column.name for column in exchange.expected.schema.columns}
    return filled <= known or (usual <= filled and len(look.rows) >= _ENOUGH_ROWS)


def _follow(look: Look, exchange: Exchange) -> Look:
    """Results may stand in another place than that list. Only there would a single one be found."""
    own, main = look.page.signature, exchange.after.read(None)
    if not (own and main.page.signature and len(main.rows) == len(look.rows)):
        return look
    paths = tuple(sorted({*own.paths, *main.page.signature.paths}))
    return replace(look, page=replace(look.page, signature=replace(own, paths=paths)))


def is_search_address(url: str, term: str, blank_url: str) -> bool:
    """Whether an address is of the kind that the search for nonsense has led to.

    >>> blank = f"http://a.test/w?find={NONSENSE}"
    >>> [is_search_address(f"http://a.test/w?{key}=Mug", "Mug", blank) for key in ("find", "title")]
    [True, False]
    """
    here, blank = urlsplit(url), urlsplit(blank_url)
    if names := {name for name, value in parse_qsl(blank.query) if NONSENSE in value}:
        values = [value for name, value in parse_qsl(here.query, True) if name in names]
        return bool(values) and (here.path == blank.path or term in values)
    pattern = re.escape(unquote(blank.path)).replace(NONSENSE, ".*")
    pattern = re.sub(r"[^/]*\d[^/]*", "[^/]+", pattern)  # the site's number for the search
    return re.fullmatch(pattern, unquote(here.path)) is not None
