"""A page that answers with a notice in place of its content gives no learned value."""

import pytest

from core.templates.apply import apply_template
from core.templates.induction.examples import learn_from
from tests.templates.pages import CARD, MENU, detail, listing, values

NOTICES = {
    "bare": "<p>Temporarily unavailable</p>",
    "headed": "<title>Temporarily unavailable</title><h1>Temporarily unavailable</h1>",
    "of a proxy": "<title>502 Bad Gateway</title><h1>502 Bad Gateway</h1><hr><p>proxy/1.2</p>",
    "in the site's frame": f"""<title>Home Store</title>{MENU}<main class="page">
      <article class="product"><h1>Sorry</h1><p class="blurb">Something went wrong.</p></article>
      </main><footer>Free delivery over <span class="price">£50.00</span></footer>""",
    "in German": f"{MENU}<h1>Seite nicht gefunden</h1><p>Bitte prüfen Sie die Adresse.</p>",
    "in unknown words": "<p>Palvelu on tilapäisesti poissa käytöstä</p>",
}
FIELDS = ["title", "material", "description", "title price", "sku material description"]


@pytest.mark.parametrize("notice", NOTICES.values(), ids=NOTICES)
@pytest.mark.parametrize("names", FIELDS)
def test_however_few_the_fields(read, names, notice):
    source = learn_from({name: values(0)[name] for name in names.split()}, read(detail(0))).source
    found = apply_template(source, read(notice))
    assert (found.table.rows(), found.collapsed) == ([], names.split())


@pytest.mark.parametrize("notice", NOTICES.values(), ids=NOTICES)
def test_a_list_of_one_field(read, notice):
    source = learn_from({"title": "Morning Mug"}, read(listing(CARD))).source
    assert apply_template(source, read(notice)).table.rows() == []


@pytest.mark.parametrize(
    "odd", [{"price": "Temporarily unavailable"}, {"title": "Page Not Found Poster"}], ids=str
)
def test_a_product_may_use_a_notice_s_words(read, odd):
    source = learn_from(values(0), read(detail(0))).source
    assert apply_template(source, read(detail(1, **odd))).table.rows() == [values(1) | odd]
