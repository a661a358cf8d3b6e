from functools import cache

import pytest

from core.text.page_text import PageText


@pytest.fixture(scope="session")
def read(render):
    """`read(html or Path)` gives the page's Reading."""
    return cache(lambda page: PageText(render(page)))
