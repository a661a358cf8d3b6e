import pytest

from core.text.page_text import PageText
from core.text.pixel_check import capture_with_pixel_check
from core.text.plain import plain_text
from core.text.runs import find_runs
from tests.text.cases import CASES


@pytest.mark.parametrize("name", CASES)
def test_exactly_what_a_person_can_read(render, name):
    page = render(CASES[name], capture_with_pixel_check)
    text = plain_text(page, find_runs(PageText(page)))
    assert (text.count("SEEN"), text.count("GONE")) == (int("SEEN" in CASES[name]), 0), text
