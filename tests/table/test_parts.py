"""Taking a part of each cell from examples."""

from collections import Counter

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from core.errors import BadInput
from core.table.cleanup.examples import learn_rules
from core.table.cleanup.parts import find_part
from tests.table.part_samples import list_tasks


def count_examples(cells, parts):
    """How many a user types, who corrects the first wrong row each time. None if it is futile."""
    examples = []
    while len(examples) < 4:
        rules = learn_rules(examples, cells)
        pairs = zip(cells, parts, strict=True)
        if not (wrong := [pair for pair in pairs if find_part(rules, pair[0]) != pair[1]]):
            return len(examples)
        examples.append((wrong[0][0], wrong[0][1] or ""))
    return None


def test_one_example_mostly_does():
    needed = Counter(count_examples(cells, parts) for _, cells, parts in list_tasks())
    assert None not in needed and needed[1] >= 0.88 * needed.total() and needed[3] <= 1


@pytest.mark.parametrize(
    ("part", "later", "wanted"),
    [
        ("Thomasville", "Salt Lake City, UT 84101", "Salt Lake City"),
        ("GA", "Salt Lake City, UT 84101", "UT"),
        ("31792", "Salt Lake City, UT 84101", "84101"),
        ("31792", "Work from home", None),
        ("GA", "Work from home", None),
    ],
)
def test_one_cell_alone_teaches_enough_for_later_pages(part, later, wanted):
    cell = "Thomasville, GA 31792"
    assert find_part(learn_rules([(cell, part)], [cell]), later) == wanted


def test_a_value_that_one_page_shares_is_not_taken_for_a_label():
    cells = [f"Town {name}, GA 3179{n} (1{n} reviews)" for n, name in enumerate("abcdefgh")]
    for part, later in ("31790", "84101"), ("Town a", "Provo"), ("10", "1"):
        rules = learn_rules([(cells[0], part)], cells)
        assert find_part(rules, "Provo, UT 84101 (1 review)") == later


def test_a_cell_of_another_form_is_a_misfit_and_not_a_wrong_value():
    cells = ["Thomasville, GA 31792", "New York, NY 10001", "Remote", "Work from home"]
    for part in ("GA", "31792"):
        rules = learn_rules([(cells[0], part)], cells)
        assert [find_part(rules, cell) for cell in cells[2:]] == [None, None]


def test_an_odd_cell_does_not_spoil_the_rule_for_the_others():
    cells = ["Macon, GA", "New York, NY", "Remote", "St. Paul, MN", "Work from home"]
    rules = learn_rules([(cells[0], "Macon"), ("Remote", "Remote")], cells)
    assert [find_part(rules, cell) for cell in cells] == [one.split(",")[0] for one in cells]


def test_cells_of_two_forms_get_a_rule_each():
    cells = ["Cook (nights)", "Nurse", "Data Engineer (remote)", "Bus Driver"]
    rules = learn_rules([(cells[0], "Cook"), (cells[1], "Nurse")], cells)
    assert [find_part(rules, cell) for cell in cells[2:]] == ["Data Engineer", "Bus Driver"]


@settings(max_examples=60, deadline=None, derandomize=True)
@given(
    st.lists(st.text("aB 1,.{}\\$(\n県", min_size=1, max_size=12), min_size=1, max_size=4),
    st.data(),
)
def test_any_part_of_any_cell_is_given_back(cells, data):
    start, end = sorted(data.draw(st.integers(0, len(cells[0]))) for _ in range(2))
    if part := cells[0][start:end].strip():
        assert find_part(learn_rules([(cells[0], part)], cells), cells[0]).split() == part.split()


def test_a_part_must_be_in_its_cell():
    with pytest.raises(BadInput, match="not a part"):
        learn_rules([("Ulm, BW", "Bonn")], [])
