"""The row for a search that has gone straight to the page of its only hit."""

from collections.abc import Sequence

from core.page.capture import Capture
from core.recipes.read import read_page
from core.recipes.recipe import Recipe
from core.semantics.lexicon import essence, fold
from core.semantics.notices import find_error_notice
from core.structures.facts.model import PageFacts
from core.table.table import Column, Row
from core.text.page_text import PageText

HIT_COLUMNS = [Column("title"), Column("url", "url")]  # if no search has shown a list
_SAME = {"price", "sku", "brand", "availability", "author", "date"}  # on a page as in its row


def read_hit(capture: Capture, term: str, columns: Sequence[Column]) -> Row | None:
    """Its heading, its address, and the facts that the list has columns for.

    None if the page has nothing to do with the term, as a home page or an error page.
    """
    page_text = PageText(page := capture.snapshot())
    said = fold(f"{page.url} {page.title} {page_text.text(page.nodes[0])}")
    if find_error_notice(page_text) or not all(w in said for w in essence(fold(term)).split()):
        return None
    facts = next(iter(read_page(Recipe(source=PageFacts()), page_text).fields.rows()), {})
    headings = (page_text.text(node) for node in page.nodes if node.tag == "h1")
    heading = facts.get("name") or facts.get("headline") or next(filter(None, headings), page.title)
    row = {
        column.name: facts[column.name] for column in columns if column.name in _SAME & facts.keys()
    }
    for kind, usual, value in (("text", ("title", "name"), heading), ("url", ("url",), page.url)):
        names = [column.name for column in columns if column.type == kind and column.enabled]
        row |= dict.fromkeys(sorted(names, key=lambda name: name not in usual)[:1], value)
    return row
