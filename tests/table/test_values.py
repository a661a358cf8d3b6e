import json
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from core.recipes.file import from_toml
from core.table.values import find_price, kind_of, kind_of_column
from tests.table import month_names

KINDS = {
    "price": "$5|£1,299.00|1.299,00\u00a0€|-€4|€ -4,50|12,- Kč|499:-|CHF 1'250.–|R$ 9,90|1 200 руб."
    "|¥1,980|1,980円|₹12,34,567|\u200f١٢٥٫٥٠ ر.س|49 zł|12€99|US$ 20|20 USD|Rs. 450|₪ 89.90",
    "number": "0|007|-3|−4.5|1,234,567.8|1 234,5|12 %|٣٤٥|.5|2024",
    "date": "2024-03-09|9.3.2024|03/09/24|9 March 2024|Mar 9, 2024|Sat, 9 Mar 2024 10:15 GMT"
    "|2024年3月9日|9 de marzo de 2024|9. März 2024|9 марта 2024 г.|٩ مارس ٢٠٢٤|March 2024"
    "|2024-03-09T10:15:00+01:00|3 days ago|vor 2 Tagen|9 maaliskuuta 2024|Mar 9"
    "|9 set 2024|9-Mar-24|09.03.24|3月9日|2024. március 9.|May 1st, 2024|9 มีนาคม 2567|9 marca",
    "url": "https://example.com/a?b=1|www.example.com",
    "text": "|3 for 2|1.2.3|Room 12|12 kg|Marathon 2024|555-123-4567|12 Martians|Order 12 2024|Rp"
    "|4 doors 2019|5 seats 2021|2 beds 1500|Gen 3|5 out|31 February 2024|2024-13-45|45/45/24|3.11.12",
}


@pytest.mark.parametrize(
    ("text", "kind"), [(text, kind) for kind, texts in KINDS.items() for text in texts.split("|")]
)
def test_kind(text, kind):
    assert kind_of(text) == kind


def test_the_month_names_are_those_of_babel():
    assert json.loads(month_names.PATH.read_bytes()) == month_names.gather_names()


def test_price_within_text():
    assert find_price("ab 1.299,00 € / Monat") == "1.299,00 €"
    assert find_price("12 kronor of 3 Frogs") is None


def test_a_few_odd_values_leave_the_column_its_kind():
    assert kind_of_column(["$1", "from $2", "$3", "Sold out", ""]) == "price"
    assert kind_of_column(["1", "two", "three"]) == "text"
    assert kind_of_column([]) == "text"


@settings(derandomize=True, max_examples=200)
@given(st.text("0123456789 .,-€$aM/:", max_size=80))
def test_surrounding_space_never_matters(text):
    assert kind_of(text.strip()[:50]) == kind_of(f" {text.strip()[:50]}\n")


def test_a_column_type_that_an_old_recipe_made_up_is_text():
    recipe = (Path(__file__).parents[1] / "formats" / "recipe-1.toml").read_text("utf-8")
    columns = from_toml(recipe.replace('type = "text"', 'type = "string"'), "old").columns
    assert [spec.column.type for spec in columns] == ["price", "text", "text"]
