from datetime import date
from decimal import Decimal

import pytest
from babel.dates import format_date
from babel.numbers import format_currency
from hypothesis import given, settings
from hypothesis import strategies as st

from core.table.values.dates import date_reader
from core.table.values.numbers import amount_reader

LOCALES = ["en_US", "en_GB", "en_IN", "de_DE", "de_CH", "fr_FR", "pt_BR", "ru_RU", "sv_SE", "pl_PL"]


@pytest.mark.parametrize(
    ("texts", "language", "numbers"),
    [
        (["1.299 €", "4,50 €"], "en", ["1299", "4.50"]),
        (["1.299", "4.5"], "de", ["1.299", "4.5"]),
        (["1.299"], "de", ["1299"]),
        (["1.299"], "", [None]),
        (["1,299"], "es", [None]),
        (["1,299", "1.5", "2,5"], "en", [None, "1.5", "2.5"]),
        (["0.125", "−3", "-€4", "€ -4", "($5)", "7-"], "", ["0.125", "-3", "-4", "-4", "-5", "-7"]),
        (["007", "1234567890123456", "$5 – $9", "$2.5M", "1.2万円", "free"], "en", [None] * 6),
        (["£48,500", "£175 per night", "£2 / 100 g"], "", ["48500", "175", "2"]),
        (["12€99", "12,- Kč", "١٢٥٫٥٠ ر.س"], "", ["12.99", "12", "125.50"]),
        (["Size-5", "Tea - £3"], "", ["5", "3"]),
    ],
)
def test_numbers(texts, language, numbers):
    read = amount_reader(texts, language)
    assert [(amount := read(text)) and str(amount.number) for text in texts] == numbers


def test_a_symbol_that_many_currencies_share_stays_as_shown():
    read = amount_reader([])
    assert [read(text).currency for text in ("$5", "5 €", "5 kr", "5")] == ["$", "EUR", "kr", None]


@pytest.mark.parametrize(
    ("texts", "language", "days"),
    [
        (["03/04/2024", "25/12/2024"], "en-US", ["2024-04-03", "2024-12-25"]),
        (["03/04/2024", "12/25/2024"], "de", ["2024-03-04", "2024-12-25"]),
        (["03/04/2024", "05/05/2024"], "en", [None, "2024-05-05"]),
        (["03/04/2024", "2024-01-02"], "en-GB", ["2024-04-03", "2024-01-02"]),
        (["03/04/2024", "13/01/2024", "01/13/2024"], "de", [None, "2024-01-13", "2024-01-13"]),
        (["24/03/09"], "ja", ["2024-03-09"]),
        (["2024年3月9日", "9 марта 2024 г.", "Sat, 9 Mar 2024 10:15"], "", ["2024-03-09"] * 3),
        (["mar, 9 abr 2024"], "es", ["2024-04-09"]),
        (["Posted 3 May 2024", "9–12 May 2024", "4 doors 2019"], "en", ["2024-05-03", None, None]),
        (["9 listopada 2024"], "hr", ["2024-10-09"]),
        (["3 days ago", "12", "March 2024", "31/02/2024", "1403/01/05"], "en", [None] * 5),
    ],
)
def test_dates(texts, language, days):
    read = date_reader(texts, language)
    assert [(day := read(text)) and day.isoformat() for text in texts] == days


@settings(derandomize=True, max_examples=150, deadline=None)
@given(st.integers(-(10**10), 10**10), st.sampled_from(LOCALES))
def test_prices_survive_any_locale(cents, locale):
    price = Decimal(cents) / 100
    text = format_currency(price, "EUR", locale=locale)
    assert amount_reader([text], locale)(text) == (price, "EUR")


@settings(derandomize=True, max_examples=150, deadline=None)
@given(
    st.dates(date(1970, 1, 1), date(2060, 1, 1)),
    st.sampled_from([*LOCALES, "ja_JP", "fi_FI", "tr_TR", "ar_EG"]),
    st.sampled_from(["short", "medium", "long", "full"]),
)
def test_dates_survive_any_locale(day, locale, style):
    text = format_date(day, style, locale)
    assert date_reader([text], locale)(text) == day
