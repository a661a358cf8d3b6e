from functools import cache

import pytest

from core.text.reading import Reading


@pytest.fixture(scope="session")
def read(render):
    """`read(html or Path)` gives the page's Reading."""
    return cache(lambda page: Reading(render(page)))
