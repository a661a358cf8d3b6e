import pytest

from core.structures.detect import find_structures
from core.structures.settings import Settings
from core.text.page_text import PageText
from tests.structures.pages import site


@pytest.fixture(scope="session")
def find(render):
    """`find(content, style, **settings)` gives the structures of a page with that content."""

    def find(content, style="", **settings):
        return find_structures(PageText(render(site(content, style))), Settings(**settings))

    return find


@pytest.fixture(scope="session")
def main(find):
    """The table of the main list, which there has to be."""

    def main(content, style="", **settings):
        best = find(content, style, **settings)[0]
        assert best.main, best.reasons
        return best.table

    return main
