import pytest

from core.text.closer_look import look_closely
from core.text.plain import plain_text
from core.text.reading import Reading
from core.text.runs import find_runs
from tests.text.cases import CASES


@pytest.mark.parametrize("name", CASES)
def test_exactly_what_a_person_can_read(render, name):
    page = render(CASES[name], look_closely)
    text = plain_text(page, find_runs(Reading(page)))
    assert (text.count("SEEN"), text.count("GONE")) == (int("SEEN" in CASES[name]), 0), text
