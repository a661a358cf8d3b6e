"""Records that wait out of sight: on hidden slides, and in boxes that imitate scrolling."""

import pytest

from core.recipes.paging import find_paging_for
from core.recipes.read import read_page
from core.recipes.recipe import Collecting, Recipe
from core.text.page_text import PageText
from tests.structures.pages import CARD, NAMES, TOWNS, column, each, names, site

STYLE = ".track{position:relative}.card{display:inline-block;width:200px}.sr{display:none}"
ON_TOP = "position:absolute;inset:0;"
HIDINGS = {
    "not rendered": "display:none",
    "faded": f"{ON_TOP}opacity:0",
    "invisible": f"{ON_TOP}visibility:hidden",
    "covered": f"{ON_TOP}z-index:-1",
}
ARROWS = "<div><button>‹</button><button>›</button></div><script></script>"
PRICES = [each("{price}", 1, i) for i in range(12)]


@pytest.fixture
def read(render):
    def read(content):
        page_text = PageText(render(site(content, STYLE)))
        found = read_page(Recipe(), page_text)
        return found, find_paging_for(page_text.page, found.fields.records, Collecting())

    return read


def deck(hiding, size=4, card=CARD, outer="", beside="", name="item", shown=0):
    styles = ["background:white" if at == shown else hiding for at in range(12 // size)]
    slides = (
        f"<div class={name} style='{style}'>{each(card, size, at * size)}</div>"
        for at, style in enumerate(styles)
    )
    return f"<section {outer}><div class=track>{''.join(slides)}</div>{beside}</section>"


@pytest.mark.parametrize("size", [1, 4])
@pytest.mark.parametrize("hiding", HIDINGS.values(), ids=HIDINGS)
@pytest.mark.parametrize("outer", ["class=carousel", ""], ids=["named", "unnamed"])
def test_slides_that_are_hidden_in_place_are_read(read, outer, hiding, size):
    found, paging = read(deck(hiding, size, outer=outer, beside=ARROWS, shown=1))
    assert column(found.table, "title") == NAMES
    assert column(found.table, "price") == PRICES
    assert (found.warning, paging.pagers) == ("", [])


@pytest.mark.parametrize("hiding", HIDINGS.values(), ids=HIDINGS)
def test_what_a_slide_hides_stays_hidden(read, hiding):
    card = CARD.replace("</span>", "<i class=sr>99</i></span><b style=display:none>{town}</b>")
    found, _ = read(deck(hiding, card=card, outer="class=slider"))
    assert column(found.table, "price") == PRICES
    assert names(found.table) == ["title", "url", "image", "price"]


def test_a_field_that_only_a_hidden_slide_has_is_read(read):
    page = deck("display:none", outer="class=slider").replace(
        "£87.50</span>", "£87.50</span><p>New"
    )
    found, _ = read(page)
    assert "New" in found.fields.records[11].values.values()


def test_a_hidden_copy_of_a_slide_is_no_more_records(read):
    slides = f"<div class=item>{each(CARD)}</div><div class=item hidden>{each(CARD)}</div>"
    found, _ = read(f"<div class=carousel>{slides}</div>")
    assert (column(found.table, "title"), found.warning) == (NAMES[:6], "")


@pytest.mark.parametrize(
    "more",
    [
        {"beside": f"<div>{each('<button>{town}</button>', 3)}</div>"},
        {"name": "tab-pane", "beside": ARROWS},
    ],
    ids=["labelled", "named"],
)
def test_tabs_are_other_lists(read, more):
    found, _ = read(deck("display:none", **more))
    assert (column(found.table, "title"), found.warning) == (NAMES[:4], "")


def test_what_may_be_slides_is_a_doubt(read):
    found, _ = read(deck("display:none"))
    assert column(found.table, "title") == NAMES[:4]
    assert "hidden slides" in found.warning


def imitated(height):
    cells = "<span role=cell style=flex:1>{name}</span><span role=cell style=flex:1>{town}</span>"
    rows = each(f"<div role=row style=display:flex;height:40px>{cells}</div>", 12)
    body = f"<div style=height:{height}px>{rows}</div>"
    return f"<div role=grid style=height:240px;overflow:hidden>{body}</div>"


@pytest.mark.parametrize(("height", "is_doubted"), [(480, False), (4800, True)])
def test_a_grid_that_imitates_scrolling_gives_its_rows_or_a_doubt(read, height, is_doubted):
    found, _ = read(imitated(height))
    assert [list(row.values()) for row in found.table.rows()] == [
        *map(list, zip(NAMES, TOWNS, strict=True))
    ]
    assert ("keeps room" in found.warning) == is_doubted


def test_slides_that_are_filled_only_when_shown_are_a_doubt(read):
    slides = f"<div class='item on'>{each(CARD)}</div>{'<div class=item hidden></div>' * 2}"
    found, _ = read(f"<div class=carousel>{slides}</div>")
    assert "hidden slides" in found.warning
