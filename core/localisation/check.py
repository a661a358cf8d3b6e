"""A check: string tables, and the language in which screens are held against them."""

from collections import Counter
from collections.abc import Iterable, Sequence
from pathlib import Path

from core.export.report.kinds import Kind
from core.localisation.judge import Judge
from core.localisation.screen import Role, Screen
from core.text.strings.files import StringFiles, is_foreign

_WITHOUT_TABLES = [Kind.RAW_KEY, Kind.PLACEHOLDER, Kind.CUT_OFF, Kind.OVERLAP]
_WITH_TABLES = [Kind.UNTRANSLATED, Kind.UNMATCHED, *_WITHOUT_TABLES, Kind.NOT_SHOWN]
_MAX_VOTES = 5_000  # strings


class Check:
    def __init__(self, paths: Sequence[Path], language: str = "") -> None:
        """Without a language, the screens tell. Without paths, it finds what needs no table."""
        self.files = StringFiles(paths)
        self.language = self.files.find_language(language) if language else None
        self.kinds = _WITH_TABLES if paths else _WITHOUT_TABLES
        self._judges: dict[str, Judge] = {}

    def choose_language(self, screens: Iterable[Screen]) -> str:
        """The one that was asked for, or else the one that most of the screens are in."""
        if self.language is not None:
            return self.language
        declared, texts = Counter[str](), set[str]()
        for screen in screens:
            declared[self._declared_by(screen)] += 1
            if len(texts) < _MAX_VOTES:
                texts.update(string.text for string in screen.strings if string.role is Role.TEXT)
        del declared[""]
        return declared.most_common(1)[0][0] if declared else self.files.guess_language(texts)

    def judge_for(self, screen: Screen, usual: str | None = None) -> Judge:
        """A screen that declares no translation is judged in the `usual` language of its run."""
        if usual is None or self._declared_by(screen):
            usual = self.choose_language([screen])
        if usual not in self._judges:
            self._judges[usual] = Judge(self.files.table(usual))
        return self._judges[usual]

    def _declared_by(self, screen: Screen) -> str:
        """Many pages declare English whatever they show, so that counts for nothing."""
        nearest = self.files.nearest_language(screen.language)
        return nearest if is_foreign(nearest) else ""
