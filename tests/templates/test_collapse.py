import pytest

from core.templates.apply import add_expected, apply_template
from core.templates.evidence.model import Expected, TemplateSource


def shop(*cards):
    return "".join(f"<li><h3>Mug</h3>{card}</li>" for card in cards)


PRICE, BOTH = "<b>4</b>", "<b>4</b><i>new</i>"


@pytest.mark.parametrize(
    ("page", "collapsed"),
    [
        (shop(*[PRICE] * 8), []),
        (shop(PRICE), []),
        (shop(*[PRICE] * 6, "", ""), []),
        (shop(PRICE, *[""] * 7), ["price"]),
        ("<p>Closed</p>", ["title", "price", "badge"]),
    ],
    ids=["no badges", "a short last page", "a few gaps", "prices gone", "nothing"],
)
def test_collapse_is_judged_against_the_first_run(read, page, collapsed):
    source = TemplateSource("li\n  h3{title}\n  b{price}\n  i{badge}")
    source = add_expected(source, apply_template(source, read(shop(BOTH, *[PRICE] * 7))).table, "")
    assert apply_template(source, read(page)).collapsed == collapsed


def test_the_templates_own_page_may_not_shrink_to_a_few_records(read):
    page = read(shop(""))
    source = TemplateSource("li\n  h3{title}", expected=Expected(40, {}, url=page.page.url))
    assert apply_template(source, page).collapsed == ["title"]
