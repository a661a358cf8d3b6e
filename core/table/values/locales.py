"""How a language writes numbers and dates. Where its regions disagree, there is no answer."""

from __future__ import annotations

import re
from functools import cache
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from babel import Locale

# A page that says only "en" or "es" may come from either side of the Atlantic.
_REGIONS = {"en": ("US", "GB"), "es": ("ES", "MX")}


def decimal_mark_in(language: str) -> str | None:
    """
    >>> decimal_mark_in("de"), decimal_mark_in("es"), decimal_mark_in("es-MX")
    (',', None, '.')
    """
    return _agreed({locale.number_symbols["latn"]["decimal"] for locale in _locales(language)})


def date_order_in(language: str) -> str | None:
    """
    >>> date_order_in("en-US"), date_order_in("en"), date_order_in("ja")
    ('Mdy', None, 'yMd')
    """
    patterns = [locale.date_formats["short"].pattern for locale in _locales(language)]
    return _agreed({"".join(sorted("dMy", key=pattern.find)) for pattern in patterns})


@cache
def month_names_in(language: str) -> dict[str, int]:
    """
    >>> month_names_in("ru")["марта"]
    3
    """
    return {
        name.casefold().removeprefix("de ").rstrip("."): month
        for locale in _locales(language)
        for forms in locale.months.values()
        for width in ("abbreviated", "wide")
        for month, name in forms[width].items()
    }


@cache
def magnitudes_in(language: str) -> dict[str, set[int]]:
    """The powers of ten that each word for a large number stands for.

    >>> magnitudes_in("de")["billion"], magnitudes_in("es")["mil"]
    ({12}, {3})
    """
    powers: dict[str, set[int]] = {}
    for locale in _locales(language):
        for forms in locale.compact_decimal_formats.values():
            for patterns in forms.values():
                for size, form in patterns.items():
                    pattern = form.pattern.partition(";")[0].lower()
                    word = " ".join(re.sub("[0'.]", "", pattern).split())
                    if word and (zeros := pattern.count("0")):
                        powers.setdefault(word, set()).add(len(size) - zeros)
    return powers


def _agreed(answers: set[str]) -> str | None:
    return answers.pop() if len(answers) == 1 else None


@cache
def _locales(language: str) -> tuple[Locale, ...]:
    if not language:
        return ()
    from babel import Locale, UnknownLocaleError

    tag = language.strip().lower().replace("-", "_")
    tags = [f"{tag}_{region}" for region in _REGIONS.get(tag, ())] or [tag]
    try:
        return tuple(Locale.parse(tag) for tag in tags)
    except (ValueError, UnknownLocaleError):
        return _locales(tag.rpartition("_")[0])
