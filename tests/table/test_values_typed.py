import random
from datetime import date, timedelta
from decimal import Decimal

import pytest
from babel.dates import format_date
from babel.numbers import (
    format_compact_currency,
    format_compact_decimal,
    format_currency,
    format_decimal,
    format_percent,
)
from hypothesis import given, settings
from hypothesis import strategies as st

from core.table.values.dates import date_reader
from core.table.values.numbers import amount_reader

LOCALES = ["en_US", "en_GB", "en_IN", "de_DE", "de_CH", "fr_FR", "pt_BR", "ru_RU", "sv_SE", "pl_PL"]
MORE_LOCALES = """ar_EG ar_SA bg_BG bn_BD cs_CZ da_DK de_AT el_GR en_AU en_CA en_ZA es_AR es_CL es_ES
    es_MX fa_IR fi_FI fr_CA fr_CH he_IL hi_IN hr_HR hu_HU id_ID it_IT ja_JP kk_KZ ko_KR lt_LT ms_MY
    nb_NO nl_NL pt_PT ro_RO sk_SK th_TH tr_TR uk_UA vi_VN zh_CN zh_TW"""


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
        (["007", "1234567890123456", "12,345,67", "192.168.100.200", "free"], "en", [None] * 5),
        (["$5 – $9", "$5-9", "5–9 €", "5 to 9", "<5", "> $5", "$5+", "1990-"], "en", [None] * 8),
        (
            ["COVID-19", "A4", "Size-5", "12B", "2700K", "3 kg", "5 m", "1½", "7"],
            "",
            [None] * 8 + ["7"],
        ),
        (
            ["R$ 1,50", "- R$ 63,00", "R$ −7,15", "-R$ 1.100,00"],
            "",
            ["1.50", "-63.00", "-7.15", "-1100.00"],
        ),
        (
            ["9", "(123)", "$(78.00)", "(4.5%)", "123-", "12 CR"],
            "",
            ["9", "-123", "-78.00", "-4.5", "-123", "-12"],
        ),
        (["(3)", "(12)", "0"], "en", [None, None, "0"]),
        (["- £3", "- £4"], "en", [None, None]),
        (["120\n100", "120 100"], "fr", [None, "120100"]),
        (["5 CR", "6 DR", "7"], "en", [None, None, "7"]),
        (
            ["$1.2 Million", "3k", "2 Mio.", "1.5万", "$3.4 B"],
            "",
            ["1200000", "3000", "2000000", "15000", "3400000000"],
        ),
        (["2,5 Mio. €", "ab 3 Mrd. €", "1 Billion €"], "de", ["2500000", "3000000000", None]),
        (["₹45 Lakh", "₹1.5 Cr"], "en", ["4500000", "15000000"]),
        (["₹500.00 Cr", "₹20.00"], "en", [None, "20.00"]),
        (["R$ 5 mil"], "pt-BR", ["5000"]),
        (["$5 mil", "$2 zillion"], "en", [None, None]),
        (["4K", "8K"], "en", [None, None]),
        (["4K", "1.2M"], "en", ["4000", "1200000"]),
        (
            ["120¹", "10³", "$12⁹⁹", "120*", "120[3]", "€5¹", "12 %"],
            "",
            [None] * 3 + ["120", "120", "5", "12"],
        ),
        (["Rp 15.000"], "en", ["15000"]),
        (["€1.299", "€899"], "en", [None, "899"]),
        (["1,799 €", "1,659 €"], "de", ["1.799", "1.659"]),
        (["£48,500", "£175 per night", "£2 / 100 g"], "", ["48500", "175", "2"]),
        (["$25 $19", "$19"], "en", [None, "19"]),
        (["12€99", "12,- Kč", "١٢٥٫٥٠ ر.س"], "", ["12.99", "12", "125.50"]),
        (["Tea - £3", "Refund -£3", "Refund: - £3", "Tea (£3)"], "", ["3", "-3", None, None]),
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


def written_numbers(rng, locale):
    """Columns of known numbers, as pairs of text and value."""
    values = [Decimal(rng.randint(-(10**size), 10**size)) / 100 for size in (2, 3, 5, 6, 9)]
    whole = [Decimal(rng.randint(1000, 999_999)) for _ in range(3)]
    large = [Decimal(rng.randint(11, 99)).scaleb(power) for power in range(2, 12)]
    code = rng.choice(["EUR", "USD", "GBP", "INR", "BRL", "CHF", "SEK", "RUB", "CNY"])
    for some, write in (
        (values, lambda n: format_decimal(n, locale=locale)),
        (values, lambda n: format_decimal(n, locale=locale, numbering_system="default")),
        (whole, lambda n: format_decimal(n, locale=locale)),
        (whole, lambda n: format_percent(n / 100, locale=locale)),
        (values, lambda n: format_currency(n, code, locale=locale)),
        (values, lambda n: format_currency(n, code, locale=locale, format_type="accounting")),
        (values, lambda n: format_currency(n, code, locale=locale, format_type="name")),
        (whole, lambda n: format_currency(n, "JPY", locale=locale)),
        (large, lambda n: format_compact_decimal(n, locale=locale, fraction_digits=2)),
        (
            large,
            lambda n: format_compact_decimal(
                n, format_type="long", locale=locale, fraction_digits=2
            ),
        ),
        (large, lambda n: format_compact_currency(n, code, locale=locale, fraction_digits=2)),
    ):
        yield [(write(number), number) for number in some]


def written_dates(rng, locale):
    days = [date(1975, 1, 1) + timedelta(rng.randrange(30_000)) for _ in range(4)]
    for style in ("short", "medium", "long", "full"):
        yield [(format_date(day, style, locale), day) for day in days]


def number_reader(texts, language):
    read = amount_reader(texts, language)
    return lambda text: (amount := read(text)) and amount.number


@pytest.mark.parametrize(
    ("written", "reader", "least"),
    [(written_numbers, number_reader, 0.65), (written_dates, date_reader, 0.7)],
)
def test_no_locale_gives_a_wrong_value(written, reader, least):
    """Each text is read with its column, and alone."""
    rng, outcomes = random.Random(1), []
    for locale in LOCALES + MORE_LOCALES.split():
        for column in written(rng, locale):
            for some in (column, *([pair] for pair in column)):
                read = reader([text for text, _ in some], locale)
                outcomes += [(locale, text, read(text), value) for text, value in some]
    assert [each for each in outcomes if each[2] not in (None, each[3])] == []
    assert sum(got is not None for _, _, got, _ in outcomes) > least * len(outcomes)
