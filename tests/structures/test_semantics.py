"""What both engines know of a page."""

import gc
import weakref

import pytest

from core.page.selectors import Selectors
from core.semantics.index import index_of
from core.semantics.labels import column_header, words_before
from core.semantics.lexicon import FIELD_BY_WORD, MEANINGS, compile_words, fold
from core.text.page_text import PageText

TABLE = "<p>Stock:</p><table><tr><th>Wood<th colspan=2>Size<tr><td>Oak<td>2<td>4</table>"


def test_each_page_keeps_its_own_index_and_no_longer_than_itself(render):
    one, other = PageText(render(TABLE)), PageText(render(TABLE))
    index = weakref.ref(index_of(one))
    assert index_of(other) is not index() and index_of(one) is index()
    del one
    gc.collect()
    assert index() is None


def test_an_address_leads_to_its_node_or_as_near_as_the_page_allows(read):
    index, shorter = index_of(read(TABLE)), index_of(read(TABLE.replace("<td>4", "")))
    elements = [node.id for node in index.nodes if node.is_element]
    assert [index.node_at(index.address_of(number)) for number in elements] == elements
    assert shorter.node_at(index.address_of(elements[-1])) == shorter.by_tag["tr"][-1]


def test_a_cell_is_labelled_by_its_column_and_not_by_the_row_above(read):
    page_text = read(TABLE)
    select = Selectors(page_text.page).select
    assert [column_header(page_text, cell) for cell in select("td")] == ["Wood", "Size", "Size"]
    assert words_before(page_text, select("td")[0].id) is None
    assert words_before(page_text, select("table")[0].id).text == "Stock:"


@pytest.mark.parametrize(
    ("text", "matches"),
    [("AHNLICHE Artikel", True), ("See\u00a0also", True), ("相关文章", True), ("unähnlich", False)],
)
def test_words_match_whatever_their_case_and_accents(text, matches):
    assert bool(compile_words("ähnlich* see_also", "相关").search(fold(text))) == matches


def test_no_word_has_two_meanings_and_a_vague_one_names_no_column():
    words = [word for meaning in MEANINGS for word in meaning]
    assert len(words) == len(set(words))
    assert FIELD_BY_WORD["byline"] == "author" and "by" not in FIELD_BY_WORD
