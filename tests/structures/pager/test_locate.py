"""In each page, the control that must be found has the id "it"; a page without one has none."""

import msgspec
import pytest

from core.page.selectors import Selectors
from core.structures.pager.locate import PagingState, find_chosen_paging, find_paging
from tests.structures.pager.lists import ICON, assert_finds_it, page_with

PICTURES = "<img width=300 height=120>" * 6
CAROUSEL = f"""<section><div style='display:flex;overflow:hidden;width:600px'>{PICTURES}</div>
<div class=bar><button>‹</button><button aria-label=Next>›</button></div></section>"""
BELOW = {
    "rel": "<a id=it rel=next href=b>Onward ho</a>",
    "english": "<a href=a>« Previous</a> <a id=it href=b>Next page »</a> <a href=z>Last</a>",
    "german": "<a href=a>Zurück</a> <a id=it href=b>Nächste Seite</a>",
    "finnish": "<button>Edellinen</button><button id=it>Seuraava</button>",
    "turkish": "<a id=it href=b>SONRAKİ</a>",
    "russian": "<a href=a>Назад</a> <a id=it href=b>Вперёд</a>",
    "japanese": "<a href=a>前へ</a> <a id=it href=b>次の20件</a>",
    "korean": "<a href=a>이전</a> <a id=it href=b>다음</a>",
    "thai": "<a id=it href=b>หน้าถัดไป</a>",
    "older-posts": "<a id=it href=b>← Older posts</a> <a href=a>Newer posts →</a>",
    "unknown-language-arrow": "<nav class=pager><a href=a>‹ Ọhụ</a><a id=it href=?page=2>Osote ›</a></nav>",
    "unknown-language-address": "<a id=it href='?page=2'>Osote ›</a>",
    "div-with-listener": "<div id=it style=width:90px>Weiter</div><script>it.onclick=()=>1</script>",
    "screen-reader-text": f"<button id=it>{ICON}<b style=position:absolute;left:-9999px>Next</b></button>",
    "image": "<a id=it href=b><img alt=Suivant width=20 height=20></a>",
    "submit": "<form><input type=submit value=Prev><input id=it type=submit value=Next></form>",
    "class-on-wrapper": f"<ul><li class=next><a id=it href=b>{ICON}</a></ul>",
    "ligature": "<div class=bar><button>chevron_left</button><button id=it>chevron_right</button></div>",
    "bare-icons": "<div class=bar><div class=i></div>1 / 4<div class=i id=it></div></div>",
    "four-icons": f"<nav><button disabled>{ICON}</button><button disabled>{ICON}</button>1–5 of 20"
    f"<button id=it>{ICON}</button><button>{ICON}</button></nav>",
    "arrows-not-to-the-end": "<nav><a id=it href=b>›</a><a href=z>»</a></nav>",
    "numbers": "<nav><a href=1>1</a><b>2</b><a id=it href=3>3</a>…<a href=9>9</a></nav>",
    "numbers-in-text": "<p>Pages: [1] <a id=it href=2>2</a> <a href=3>3</a></p>",
    "numbers-by-class": "<nav><button>4</button><button class=is-active>5</button><button id=it>6</button></nav>",
    "numbers-by-look": "<nav><a href=#>1</a><a href=# style=color:red>2</a><a id=it href=#>3</a></nav>",
    "numbers-delegated": "<nav id=n><span class=on>1</span><span id=it>2</span><span>3</span></nav>"
    "<script>n.onclick=()=>1</script>",
    "numbers-next-block": "<nav><a href=a>...</a><a href=4>4</a><b>5</b><a id=it href=b>...</a></nav>",
    "numbers-beside-sizes": "<nav><span>Show <a href=s>10</a> <a href=t>20</a></span>"
    "<span><b>1</b> <a id=it href=2>2</a></span></nav>",
    "ranges": "<nav><b>1–5</b><a id=it href=b>6–10</a><a href=c>11–13</a></nav>",
    "numbers-in-a-column": "<ul><li>1<li><a id=it href=b>2</a><li><a href=c>3</a><li><a href=d>4</a></ul>",
    "letter-ranges": "<nav><b>A–H</b><a id=it href=b>I–P</a><a href=c>Q–Z</a></nav>",
    "drop-down": "<p>Seite <select><option>1<option selected>2<option id=it>3</select></p>",
    "one-numbered-link": "<a id=it href='?page=2'>Page 2</a>",
    "only-worded": "<div id=it>Następna</div><script>document.onclick=()=>1</script>",
    "more-by-count": "<button id=it>Show 5 of 20 remaining</button>",
    "none-other-drop-down": "<p>Guests <select><option>1<option>2<option>3</select></p>",
    "more": "<button>Show more filters</button> <button id=it>Load more recipes</button>",
    "more-polish": "<div id=it class=i style=width:200px>Pokaż więcej (12)</div>",
    "more-japanese": "<button id=it>もっと見る</button>",
    "none-unknown-words": "<button class=js-load-more>Gosikwuo</button>",
    "arrow-that-sends-a-position": "<form><input type=hidden name=startRow value=9>"
    "<input id=it type=submit value=→> rows</form>",
    "after-a-carousel": f"{CAROUSEL}<a id=it href=b>Next</a>",
    "in-shadow-root": "<div><template shadowrootmode=closed><button id=it>Next</button></template></div>",
    "utility-classes": "<button id=it class='disabled:opacity-50'>Next</button>",
    "none": "<a href=about>About us</a> <button>Add all to basket</button>",
    "none-disabled": "<nav><button>‹</button><button disabled aria-label='Next page'>›</button></nav>",
    "none-disabled-by-class": "<ul><li class='page-item disabled'><a href=#>Next</a></ul>",
    "none-only-back": "<nav class=pager><a href=a>‹</a><span>4 / 4</span></nav>",
    "none-only-back-icon": "<nav class=pager><div class=i></div><span>4 / 4</span></nav>",
    "none-last-number": "<nav><a href=1>1</a><a href=2>2</a><b>3</b></nav>",
    "none-carousel": CAROUSEL,
    "none-named-carousel": "<div class=carousel><button class=carousel-next>›</button></div>",
    "none-banner": "<div class=bar><button>‹</button><p>Gift cards</p><button aria-label=Next>›</button></div>",
    "none-promotion": "<a href=b>Next day delivery</a> <a href=c>Learn more</a> <a href=d>Read more</a>",
    "none-dialog": "<div role=dialog>We use cookies <button>Next</button><button>More</button></div>",
    "none-years": "<nav><b>2023</b><a href=b>2024</a><a href=c>2025</a></nav>",
    "none-share-icons": f"<div class=bar><a href=//a.test>{ICON}</a><a href=//b.test>{ICON}</a></div>",
    "none-action-icons": f"<div class=bar><button title=Print>{ICON}</button><button title=Clear>{ICON}</button></div>",
    "none-another-list": "<h2>Also new</h2><p>A lamp<p>A vase<p><button>Load more</button>",
    "icon-labelled-by-its-name": f"<nav><button aria-label=left>{ICON}</button><button id=it aria-label=right>{ICON}</button></nav>",
    "after-related-searches": "<h2>Related</h2><p style=height:700px>lamps<p><b>1</b> <a href=b>2</a> <a href=c>3</a> <a id=it href=b>Next</a>",
    "none-page-size": "<button>Show 100 items per page</button>",
    "none-menu": "<button aria-haspopup=menu>More</button>",
}
RIGHT_TO_LEFT = {
    "arabic": "<a href=a>السابق</a> <a id=it href=b>التالي</a>",
    "hebrew-more": "<button id=it>טען עוד</button>",
    "mirrored-arrows": "<nav><button>›</button><span>1 / 3</span><button id=it>‹</button></nav>",
    "arrows": "<nav><button>→</button><button id=it>←</button></nav>",
    "digits": "<nav><b>۱</b><a id=it href=b>۲</a><a href=c>۳</a></nav>",
}


@pytest.mark.parametrize("name", BELOW)
def test_below_the_list(render, name):
    page, rows = page_with(render, BELOW[name])
    assert_finds_it(page, find_paging(page, rows))


@pytest.mark.parametrize("name", RIGHT_TO_LEFT)
def test_right_to_left(render, name):
    page, rows = page_with(render, RIGHT_TO_LEFT[name], direction="rtl")
    assert_finds_it(page, find_paging(page, rows))


@pytest.mark.parametrize(
    "above",
    [
        "<nav><a href=a>Previous</a><a id=it href=b>Next</a></nav>",
        "<button>Show more</button>",
        CAROUSEL,
        "<div class=bar>Bedrooms <button>1</button><button>2</button><button>3</button></div>",
        "<p>Seite <b>1</b> <a id=it href=b>2</a> <a href=c>3</a></p>",
        "<div class=bar><button>‹</button>Spring sale<button aria-label=Next>›</button></div>",
        "<section><h2>Picks</h2><div class=bar><p style=height:90px>A book worth your while</p>"
        "<p>Another worth your while</p></div><button>‹</button><button>›</button></section>",
    ],
)
def test_above_the_list(render, above):
    page, rows = page_with(render, "", above)
    assert_finds_it(page, find_paging(page, rows))


def test_an_unmarked_pager_goes_on_from_the_number_pressed_last(render):
    page, rows = page_with(render, "<nav><a href=#>1</a><a href=#>2</a><a id=it href=#>3</a></nav>")
    assert_finds_it(page, find_paging(page, rows, PagingState(2)))


def test_a_stored_state_keeps_its_field_names():
    assert msgspec.json.decode('{"number":3,"mark":"a"}', type=PagingState) == PagingState(3, "a")


def test_the_choice_and_the_refusals_are_logged(render, caplog):
    caplog.set_level("DEBUG", "core.structures.pager")
    find_paging(*page_with(render, "<a href=b>Next</a> <button class=next>Delete</button>"))
    assert "The pager is “Next” (5.0: says its way)" in caplog.messages
    assert any("Refused “Delete”" in line and "it says" in line for line in caplog.messages)


def test_a_page_counter_without_a_control_shows_that_pages_are_missed(render):
    assert find_paging(*page_with(render, "<p>Page 1 of 3</p>")).later_pages
    assert not find_paging(*page_with(render, "<p>Page 1 of 1</p>")).later_pages


def test_the_user_may_choose_any_control_or_a_bar_of_numbers(render):
    page, rows = page_with(render, "<button id=it><b>Gaa</b></button> <a href=b>Next</a>")
    assert_finds_it(page, find_chosen_paging(page, rows, Selectors(page).select("b")))
    page, rows = page_with(render, BELOW["numbers"])
    assert_finds_it(page, find_chosen_paging(page, rows, Selectors(page).select("nav")))
