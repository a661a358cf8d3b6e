"""The status of each string of a screen, and what is wrong with it."""

import re
from collections import defaultdict
from collections.abc import Iterator
from functools import lru_cache, partial
from typing import NamedTuple

from msgspec import Struct
from msgspec.structs import replace

from core.export.report.kinds import Kind
from core.localisation.screen import Role, Screen, ScreenString
from core.localisation.shapes import find_missing_values, find_raw_key, is_value
from core.localisation.split import Span, count_letters, has_word, split_string, strip_data
from core.text.report import Status, TextItem, TextPart
from core.text.strings.entries import Entry
from core.text.strings.forms import find_placeholders, fold, tidy
from core.text.strings.tables import Match, StringTable

_WORST_FIRST = (Status.UNTRANSLATED, Status.UNMATCHED, Status.TRANSLATED, Status.DATA)
_INTRODUCER = re.compile(r".?\s?[:,：，、][^›»|·•]*$", re.DOTALL)
_TWIN = "Another entry is translated as the same text."
_QUOTED = re.compile(r"[\"'“„«「‘]([^\"“”„«»「」]{1,200}?)[\"'”“»」’]")


class Part(Struct, frozen=True):
    text: str
    start: int  # within its string
    status: Status
    entries: list[Entry]
    is_filling: bool = False  # the value of a placeholder, which is an entry in its turn
    blank_twins: list[Entry] = []  # the screen reads well, but it may be showing one of these


class Problem(NamedTuple):
    kind: Kind
    part: Part
    detail: str = ""
    other: str = ""  # the text that it overlaps

    @property
    def blamed(self) -> list[Entry]:
        """Of the entries with that source text, the blank ones are why it is shown."""
        blank = [entry for entry in self.part.entries if not entry.texts]
        return blank if blank and self.kind is Kind.UNTRANSLATED else self.part.entries

    @property
    def identity(self) -> object:
        """The same wherever it recurs, whatever the values in it."""
        if self.blamed and not self.other:
            return self.kind, *((entry.file, entry.key) for entry in self.blamed)
        texts = (re.sub(r"\d+", "0", normalise(text)) for text in (self.part.text, self.other))
        return self.kind, frozenset(texts)


class Verdict(NamedTuple):
    parts: list[Part]
    problems: list[Problem]

    @property
    def status(self) -> Status:
        return min((part.status for part in self.parts), key=_WORST_FIRST.index)

    @property
    def is_cut_off(self) -> bool:
        return any(problem.kind is Kind.CUT_OFF for problem in self.problems)

    def mark(self, item: TextItem) -> TextItem:
        """The string as `text` and the Text panel list it, with this verdict."""
        parts = [TextPart(p.text, p.status, _keys_of(p.entries)) for p in self.parts]
        own = (entry for part in self.parts if not part.is_filling for entry in part.entries)
        flaws = (problem.kind.value for problem in self.problems)
        problems = [flaw for flaw in dict.fromkeys(flaws) if flaw not in _WORST_FIRST]
        return replace(
            item,
            status=self.status,
            keys=_keys_of(list(own)),
            parts=parts if len(parts) > 1 else [],
            problems=problems,
            truncated=item.truncated or self.is_cut_off,
        )


class ScreenData(NamedTuple):
    columns: set[str]  # of one screen
    texts: set[str]  # normalised. What one screen shows to be data is data on all


class Judge:
    def __init__(self, table: StringTable) -> None:
        self.table = table
        self._split = lru_cache(50_000)(partial(split_string, table))

    def find_data(self, screen: Screen) -> ScreenData:
        columns = self._find_data_columns(screen)
        values = (s.text for s in screen.strings if s.role is Role.DATA or s.column in columns)
        texts = (*values, *screen.data, *self._find_quoted(screen))
        return ScreenData(columns, set(map(normalise, texts)))

    def judge_screen(self, screen: Screen) -> list[Verdict]:
        data = self.find_data(screen)
        return [self.judge(string, data) for string in screen.strings]

    def mark_items(self, items: list[TextItem], screen: Screen) -> list[TextItem]:
        """The items are those of the screen's first strings. Hidden ones get no status."""
        pairs = zip(items, self.judge_screen(screen), strict=False)
        return [
            verdict.mark(item) if not item.reason or verdict.is_cut_off else item
            for item, verdict in pairs
        ]

    def _find_data_columns(self, screen: Screen) -> set[str]:
        """A column in which half of the words are entries, such as a status, is no data."""
        texts = defaultdict(set)
        for string in screen.strings:
            if string.column:
                texts[string.column].add(string.text)
        return {column for column, own in texts.items() if not self._are_entries(own)}

    def _find_quoted(self, screen: Screen) -> Iterator[str]:
        """What an entry puts in quotation marks is a record's name."""
        for string in screen.strings:
            if quoted := {fold(tidy(name)) for name in _QUOTED.findall(string.text)}:
                for span in self._split(string.text, string.joints):
                    yield from quoted.intersection(span.match.values if span.match else ())

    def _are_entries(self, texts: set[str]) -> bool:
        worded = [text for text in texts if not is_value(text)]
        matches = (self.table.match(text) for text in worded)
        known = sum(bool(m and _is_sure(m, t)) for m, t in zip(matches, worded, strict=True))
        return 2 * known >= len(worded) > 0

    def judge(self, string: ScreenString, known: ScreenData) -> Verdict:
        text, is_in_data, data = string.text, string.column in known.columns, known.texts
        whole = Part(" ".join(text.split()), 0, Status.DATA, [])
        is_record_choice = is_in_data and string.role is Role.OPTION
        if string.role is Role.DATA or is_record_choice or not whole.text:
            return Verdict([whole], [])
        spans = self._split(text, string.joints)
        parts = list(self._judge_spans(string, spans, is_in_data, data))
        problems: list[Problem] = []
        for index, part in enumerate(parts):
            if raw := self._find_raw_key(part, is_in_data or normalise(part.text) in data):
                parts[index] = raw.part
                problems.append(raw)
            elif part.status in (Status.UNTRANSLATED, Status.UNMATCHED):
                problems.append(Problem(Kind(part.status.value), part))
            elif part.blank_twins and not is_in_data:
                twin = replace(part, entries=part.blank_twins)
                problems.append(Problem(Kind.UNTRANSLATED, twin, _TWIN))
        verdict = Verdict(parts, problems)
        whole = replace(whole, entries=[entry for part in parts for entry in part.entries])
        if unfilled := _find_unfilled(whole, data, is_in_data):
            problems[:] = [problem for problem in problems if problem.part.text != unfilled]
            problems.append(Problem(Kind.PLACEHOLDER, whole, f"{unfilled} has no value."))
        if string.fault and verdict.status is not Status.DATA:
            fault = string.fault
            problems.append(Problem(fault.kind, whole, fault.detail, fault.other))
        elif not is_in_data and any(span.match and span.match.cut_short for span in spans):
            problems.append(Problem(Kind.CUT_OFF, whole, "The application has shortened it."))
        return Verdict(parts, [problem for problem in problems if _counts(problem, string.role)])

    def _judge_spans(
        self, string: ScreenString, spans: list[Span], is_in_data: bool, data: set[str]
    ) -> Iterator[Part]:
        def part_of(span: Span, status: Status, entries: list[Entry]) -> Part:
            return Part(" ".join(text[span.start : span.stop].split()), span.start, status, entries)

        def is_data(own: str) -> bool:
            return is_in_data or normalise(own) in data or is_value(own)

        text = string.text
        for index, span in enumerate(spans):
            own, match = text[span.start : span.stop], span.match
            if match and match.is_source and is_data(own) and _may_be_chance(match, own):
                match = None
            rest: Span | None = span
            if not match:
                is_known = is_in_data or _is_introduced(text, spans, index)
                rest = None if is_known else strip_data(text, span, string.joints, is_data)
                if rest and rest[:2] != span[:2]:  # as "Delete" is, before a record's name
                    match = self.table.match(text[rest.start : rest.stop])
            if rest is None:
                yield part_of(span, Status.DATA, [])
            elif match is None:
                yield part_of(rest, Status.UNMATCHED, [])
            else:
                status = Status.UNTRANSLATED if match.is_source else Status.TRANSLATED
                yield replace(part_of(rest, status, match.entries), blank_twins=match.blank_twins)
                yield from self._judge_fillings(text, rest, match, data)

    def _judge_fillings(
        self, text: str, span: Span, match: Match, data: set[str]
    ) -> Iterator[Part]:
        """As "user" is in "Add user". It may be a name, so only a blank entry is blamed."""
        for value in match.values:
            start = max(fold(text).find(value, span.start), 0)
            shown = own if fold(own := text[start : start + len(value)]) == value else value
            inner = self.table.match(shown) if has_word(value) else None
            if inner is None or any(map(has_word, inner.values)) or inner.cut_short:
                continue
            if not inner.is_source:
                yield Part(shown, start, Status.TRANSLATED, inner.entries, True, inner.blank_twins)
            elif value not in data and inner.is_blank:
                yield Part(shown, start, Status.UNTRANSLATED, inner.entries, True)

    def _find_raw_key(self, part: Part, is_data: bool) -> Problem | None:
        if part.status is Status.TRANSLATED or part.is_filling:
            return None
        if not (key := find_raw_key(self.table, part.text, is_data)):
            return None
        if entry := self.table.find_key(key):
            return Problem(Kind.RAW_KEY, Part(part.text, part.start, Status.UNTRANSLATED, [entry]))
        detail = "No string table has this key." * bool(self.table.entries)
        return Problem(Kind.RAW_KEY, Part(part.text, part.start, Status.UNMATCHED, []), detail)


def normalise(text: str) -> str:
    """As data is compared, which may lose the punctuation at its ends when it is split off."""
    return fold(tidy(text)).strip(" .,;:!?()[]\"'“”„«»")


def _counts(problem: Problem, role: Role) -> bool:
    """Titles and tooltips are mostly data, and what is hidden may be a template."""
    if role in (Role.TEXT, Role.OPTION):
        return True
    if problem.kind is Kind.UNTRANSLATED:
        return role is not Role.HIDDEN or not all(entry.texts for entry in problem.blamed)
    return role is not Role.HIDDEN and problem.kind is not Kind.UNMATCHED and bool(problem.blamed)


def _is_sure(match: Match, text: str) -> bool:
    is_mostly_own = 2 * count_letters("".join(match.values)) < count_letters(text)
    return match.is_same_case and is_mostly_own and not match.cut_short


def _may_be_chance(match: Match, text: str) -> bool:
    """Data may happen to read like a source text. Had it been that, it would be translated."""
    return not (match.is_blank and _is_sure(match, text) and has_word(text))


def _is_introduced(text: str, spans: list[Span], index: int) -> bool:
    """Whether it is the value of an entry before it, as in "Welcome, Ann"."""
    span, before = spans[index], spans[index - 1]
    if index == 0 or not before.match or len(text[span.start : span.stop].split()) > 4:
        return False
    return _INTRODUCER.match(text[before.stop - 1 : span.start]) is not None


def _find_unfilled(whole: Part, data: set[str], is_in_data: bool) -> str:
    messages = [message for entry in whole.entries for message in entry.texts + entry.sources]
    for token in find_missing_values(whole.text):
        if not any(token in message for message in messages):
            return token
    for token in find_placeholders(whole.text):
        is_quoted = f"'{token[0]}" not in whole.text and any(f"'{token[0]}" in m for m in messages)
        is_own = any(token in message for message in messages)
        if not (is_quoted or normalise(token) in data or (is_in_data and not is_own)):
            return token
    return ""


def _keys_of(entries: list[Entry]) -> list[str]:
    return list(dict.fromkeys(entry.key for entry in entries))
