"""Ratings that are only drawn."""

import pytest

from core.structures.detect import find_structures
from core.templates.induction.accessors import accessor_at, read_values
from tests.structures.pages import column, each, names, site, template_errors

CARD = "<div class=card><h3><a href=/p/{i}>{name}</a></h3><div>{stars}</div><p>{town}</p></div>"
BOX = "display:inline-block;width:14px;height:14px"


def five(lit, unlit, count):
    return lit * count + unlit * (5 - count)


def drawing(colour):
    return f"<svg width=16 height=16 fill={colour}><path d='M0 0L16 0L8 16z'/></svg>"


STARS = {
    "glyphs": lambda n: five("<b style=color:gold>★</b>", "<b style=color:#ccc>★</b>", n),
    "hollow glyphs": lambda n: five("<b>★</b>", "<b>☆</b>", n),
    "two runs": lambda n: (
        f"<b style=color:red>{'★' * n}</b><b style=color:#ccc>{'★' * (5 - n)}</b>"
    ),
    "drawings": lambda n: five(drawing("gold"), drawing("silver"), n),
    "from the right": lambda n: five(drawing("silver"), drawing("gold"), 5 - n),
    "pictures": lambda n: five(*(f"<img style={BOX} src=/star{k}.png>" for k in "AB"), n),
    "icons and a count": lambda n: (
        five(*(f"<i class='{k} x-star' style={BOX}></i>" for k in "ab"), n) + f" <span>({n})</span>"
    ),
    "a bar": lambda n: f"<div class=stars><div style='height:14px;width:{20 * n}%'></div></div>",
}


@pytest.mark.parametrize("stars", STARS.values(), ids=STARS)
def test_the_lit_stars_are_counted(read, stars):
    page_text = read(site(each(CARD, stars=stars)))
    table = find_structures(page_text)[0].table
    assert column(table, "rating") == list("012345")
    assert template_errors(page_text, table) == 0
    star = page_text.page.nodes[table.records[3].sources["rating"][0] + 1]
    assert read_values(*accessor_at(star, "rating", page_text), page_text) == ["3"]


def test_half_a_star_counts(main):
    def stars(n):
        kinds = ["-fill"] * n + ["-half"] + [""] * (4 - n)
        return "".join(f"<i class=x-star{kind} style={BOX}></i>" for kind in kinds)

    assert column(main(each(CARD, 5, stars=stars)), "rating") == [f"{n}.5" for n in range(5)]


@pytest.mark.parametrize("name", ["x-star", "x-share"])
def test_five_like_icons_that_nothing_explains_are_no_rating(main, name):
    icons = f"<i class={name} style={BOX};color:gold></i>" * 5
    assert "rating" not in names(main(each(CARD, stars=lambda _: icons)))


def test_words_for_the_rating_come_first(main):
    def stars(n):
        return f"<span title='{n}.2 out of 5'>{STARS['drawings'](n)}</span>"

    table = main(each(CARD, 5, stars=stars))
    assert column(table, "rating") == [f"{n}.2 out of 5" for n in range(5)]
    assert "rating_2" not in names(table)
