"""Many screens as one report: each problem once, and the entries that none of them showed."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator

from msgspec.structs import replace

from core.export.report.kinds import Kind
from core.export.report.model import Finding, Occurrence, Picture, Report
from core.localisation.check import Check
from core.localisation.judge import Part, Problem, normalise
from core.localisation.screen import Role, Screen, ScreenString
from core.page.geometry import around
from core.text.strings.entries import Entry
from core.text.strings.files import is_foreign
from core.text.strings.languages import describe_language
from core.text.strings.tables import StringTable
from core.wording import counted

_MAX_NAMED = 3  # keys or files of one finding
_OUT_OF_SIGHT = {
    Role.OPTION: "It is in a drop-down.",
    Role.TITLE: "It is in the page’s title.",
    Role.LABEL: "It is a tooltip, or a label for screen readers.",
    Role.HIDDEN: "It is hidden at first, or is for screen readers.",
}


def review_screens(check: Check, screens: Callable[[], Iterable[Screen]], subject: str) -> Report:
    """`screens` is called three times, so that they need not all be in memory."""
    review = _Review(check.kinds)
    usual, pages, tables = check.choose_language(screens()), set(), {}
    data: set[str] = set()
    for screen in screens():
        data |= check.judge_for(screen, usual).find_data(screen).texts
    for screen in screens():
        judge = check.judge_for(screen, usual)
        known = judge.find_data(screen)._replace(texts=data)
        tables[judge.table.language] = judge.table
        pages.add(screen.url)
        for string in screen.strings:
            verdict = judge.judge(string, known)
            if string.role is not Role.HIDDEN:
                review.shown.update(entry for part in verdict.parts for entry in part.entries)
            for problem in verdict.problems:
                review.add(screen.url, string, problem)
    findings = list(review.list_findings())
    entries = [entry for table in tables.values() for entry in table.entries]
    unshown = [entry for entry in entries if entry not in review.shown]
    findings += map(_not_shown, sorted(unshown, key=lambda entry: bool(entry.texts)))
    figures = {"Pages": len(pages)}
    if entries:
        figures["Entries"] = len(entries)
        figures["Entries on these pages"] = len(entries) - len(unshown)
        figures["Entries without a translation"] = sum(not entry.texts for entry in entries)
    notes = [_describe(check, table) for table in tables.values()]
    return Report("Localisation check", subject, findings, review.checked, figures, notes)


class _Review:
    def __init__(self, checked: list[Kind]) -> None:
        self.checked = checked
        self.shown: set[Entry] = set()
        self._problems: dict[object, Problem] = {}
        self._places: dict[object, dict[str, Occurrence]] = {}
        self._pictures: dict[object, Picture] = {}
        self._roles: dict[object, Counter[Role]] = {}

    def add(self, url: str, string: ScreenString, problem: Problem) -> None:
        if problem.kind not in self.checked:
            return
        identity = problem.identity
        self.shown.update(problem.part.entries)
        self._problems.setdefault(identity, problem)
        self._roles.setdefault(identity, Counter())[string.role] += 1
        place = Occurrence(url, problem.part.text[:200])
        self._places.setdefault(identity, {}).setdefault(url, place)
        if string.picture and identity not in self._pictures:
            self._pictures[identity] = _mark(string.picture, string, problem.part)

    def list_findings(self) -> Iterator[Finding]:
        """What is in sight comes first, and then what is on the most pages."""
        ranks = {
            it: (Role.TEXT not in self._roles[it], -len(own)) for it, own in self._places.items()
        }
        for identity in sorted(ranks, key=ranks.__getitem__):
            problem, roles = self._problems[identity], self._roles[identity]
            entries, subject, detail = problem.blamed, problem.part.text, problem.detail
            if problem.kind is Kind.UNTRANSLATED:
                subject = entries[0].sources[0]
                detail = f"{_why_untranslated(entries[0])} {detail}".strip()
            if Role.TEXT not in roles:
                detail = f"{detail} {_OUT_OF_SIGHT[roles.most_common(1)[0][0]]}".strip()
            yield Finding(
                problem.kind,
                subject,
                detail,
                [_without_echo(place, subject) for place in self._places[identity].values()],
                _name_some(entry.key for entry in entries),
                _name_some(map(_place_of, entries)),
                picture=self._pictures.get(identity),
            )


def _mark(picture: Picture, string: ScreenString, part: Part) -> Picture:
    """Only the nodes that hold the part."""
    stops = [*string.joints[1:], len(string.text)]
    own = around(
        fragment.box
        for fragment, stop in zip(string.fragments, stops, strict=False)
        if fragment.start < part.start + len(part.text) and stop > part.start
    )
    return (
        replace(picture, mark=own & picture.mark) if own and (own & picture.mark).area else picture
    )


def _without_echo(place: Occurrence, subject: str) -> Occurrence:
    return Occurrence(place.page) if normalise(place.text) == normalise(subject) else place


def _why_untranslated(entry: Entry) -> str:
    if entry.texts:
        return f"The page does not use its translation, “{entry.texts[0]}”."
    return "Its translation is marked as fuzzy." if entry.is_draft else "It has no translation."


def _not_shown(entry: Entry) -> Finding:
    detail = "" if entry.texts else _why_untranslated(entry)
    text = (entry.texts + entry.sources)[0]
    return Finding(Kind.NOT_SHOWN, text, detail, key=entry.key, file=_place_of(entry))


def _place_of(entry: Entry) -> str:
    return f"{entry.file}:{entry.line}" if entry.line else entry.file


def _name_some(names: Iterable[str]) -> str:
    distinct = list(dict.fromkeys(names))
    more = len(distinct) - _MAX_NAMED
    return "\n".join(distinct[:_MAX_NAMED] + [f"and {more:,} more"] * (more > 0))


def _describe(check: Check, table: StringTable) -> str:
    if not table.entries:
        return "No string tables were loaded, so translations were not checked."
    files = counted(len({entry.file for entry in table.entries}), "string table")
    if not table.language:
        return f"Checked against {files}."
    is_original = not is_foreign(table.language) and any(map(is_foreign, check.files.languages))
    remark = " No translation was checked." * is_original
    return f"Checked against {files} in {describe_language(table.language)}.{remark}"
