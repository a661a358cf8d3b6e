"""What a page says about the rest of its list."""

import random

import pytest
from msgspec.structs import asdict

from core.recipes.paging import find_paging_for
from core.recipes.recipe import Collecting
from core.structures.pager.locate import PagingState, find_paging
from core.table.table import Record
from tests.structures.pager.lists import ICON, STYLE, page_with

SCRIPT = "<script>document.onclick = () => 1</script>"
SILENT = {
    "on": None, "back": None, "is_later_page": False, "number": 0, "last_number": 0,
    "is_last": False, "later_pages": False, "doubts": [],
}  # fmt: skip


def links(pages, current):
    return " ".join(f"<b>{n}</b>" if n == current else f"<a href=?p={n}>{n}</a>" for n in pages)


def on_page(number, last, on=None, back=None):
    return {
        "on": on, "back": back, "is_later_page": number > 1, "number": number, "last_number": last,
        "is_last": number == last, "later_pages": number < last,
    }  # fmt: skip


def summary(paging):
    said = asdict(paging)
    pagers, back = said.pop("pagers"), paging.back
    on = (pagers[0].kind, pagers[0].label, pagers[0].number) if pagers else None
    return said | {"on": on, "back": back and back.label}


PAGERS = {
    "middle": (links(range(1, 6), 3), on_page(3, 5, ("number", "4", 4), "1")),
    "last": (links(range(1, 4), 3), on_page(3, 3, back="1")),
    "first-beats-the-lowest": (
        f"<a href=?p=1>First</a> <a href=?p=6>Previous</a> {links(range(5, 10), 7)}",
        on_page(7, 9, ("number", "8", 8), "First"),
    ),
    "next-agrees": (
        f"{links([1, 2, 3], 1)} <a href=?p=2>Next</a>",
        on_page(1, 3, ("next", "Next", 2)),
    ),
    "next-jumps": (
        f"{links([1, 2, 3], 1)} <a href=?p=4>Next</a>",
        on_page(1, 3, ("number", "2", 2)),
    ),
    "end-of-a-block": (
        f"{links([1, 2, 3], 3)} <a href=?p=4>Next</a>",
        on_page(3, 3, ("next", "Next", 4), "1") | {"is_last": False},
    ),
    "unknown-words-after-a-block": (
        f"{links([1, 2, 3], 3)} <button>Osote</button>",
        on_page(3, 3, back="1") | {"is_last": False, "doubts": ["Osote"]},
    ),
    "count-beside-numbers": (
        f"{links([1, 2, 3], 3)} <span>30 pages</span>",
        on_page(3, 3, back="1"),
    ),
    "close-count-beside-numbers": (
        f"{links([1, 2, 3], 3)} <span>4 pages</span>",
        on_page(3, 3, back="1"),
    ),
    "sizes-beside-numbers": (
        f"{links([1, 2, 3], 3)} | <a href=?n=25>25</a> <a href=?n=50>50</a> per page",
        on_page(3, 3, back="1"),
    ),
    "ranges": (
        links(["1–5", "6–10", "11–13"], "6–10"),
        on_page(2, 3, ("number", "11–13", 3), "1–5"),
    ),
    "alphabet": (links("GHIJK", "I"), on_page(3, 5, ("number", "J", 4), "G")),
    "alphabet-with-gaps": (
        "<a href=h>H</a> <b>I</b> <span>J</span> <a href=k>K</a>",
        on_page(2, 3, ("number", "K", 3), "H"),
    ),
    "alphabet-that-filters": (links("ABCDE", "C"), {}),
    "pages-within-a-letter": (
        f"<p>{links('IJK', 'I')}<p>{links([1, 2], 2)}",
        on_page(2, 2, ("number", "J", 2), "1") | {"is_last": False, "later_pages": True},
    ),
    "counter": ("Page 2 of 7", on_page(2, 7)),
    "counter-in-boxes": (
        "<div class=bar><i>Seite</i><i>7</i><i>von</i><i>7</i></div>",
        on_page(7, 7),
    ),
    "counter-in-chinese": ("第 2 页，共 7 页", on_page(2, 7)),
    "range": ("31–35 of 60", {"is_later_page": True, "number": 7, "later_pages": True}),
    "last-range": ("56–60 of 60", {"is_later_page": True, "is_last": True}),
    "dates": ("<button>‹</button> 1–5 May 2025", {"is_later_page": False}),
    "previous-alone": ("<a href=a>Previous</a>", {"is_later_page": True, "back": "Previous"}),
    "previous-left-on": (
        f"<a href=#>Previous</a> {links([1, 2], 1)}",
        on_page(1, 2, ("number", "2", 2)),
    ),
    "back-to-elsewhere": ("<a href=a>« Back</a> <a href=b>Previous article</a>", {}),
    "next-switched-off": (
        "<button>Previous</button><button disabled>Next</button>",
        {"is_later_page": True, "back": "Previous", "is_last": True},
    ),
    "next-as-mere-text": (
        f"<a href=a>previous 5</a> | <span>next 5</span>{SCRIPT}",
        {"is_later_page": True, "back": "previous 5", "is_last": True},
    ),
    "inputs": (
        "<input type=button value='|<'><input type=button value='<'> 2 / 4 "
        "<input type=button value='>'><input type=button value='>|'>",
        on_page(2, 4, ("next", ">", 3), "<"),
    ),
    "nameless-icons": (
        f"<div class=bar><button>{ICON}</button>2 / 4<button>{ICON}</button></div>",
        on_page(2, 4, ("next", "", 3), ""),
    ),
    "older-leads-on": (
        "<a href=b>← Older posts</a> <a href=a>Newer posts →</a>",
        {"on": ("next", "← Older posts", 0), "back": "Newer posts →", "is_later_page": True},
    ),
    "less-recent": (
        "<form method=post class=pagenav><button>&lt;&lt; more recent</button>"
        "<button>less recent >></button></form>",
        {"on": ("next", "less recent >>", 0), "back": "<< more recent", "is_later_page": True},
    ),
    "older-leads-back": (f"<a href=?p=2>Older</a> {links([1, 2, 3], 3)}", on_page(3, 3, back="1")),
    "newer-leads-on": (
        f"<a href=?p=3>Newer</a> {links([1, 2, 3], 2)} <a href=?p=1>Older</a>",
        on_page(2, 3, ("next", "Newer", 3), "1"),
    ),
    "older-on-the-last-page": ("<button>Older</button> Page 3 of 3", on_page(3, 3, back="Older")),
    "box": (
        "<form>Page <input value=2 size=2> of 7 <button>Go</button></form>",
        on_page(2, 7, ("box", "Page", 3), "Page"),
    ),
    "box-on-the-last-page": (
        "Page <input type=number value=7 style=width:3em> / 7",
        on_page(7, 7, back="Page"),
    ),
    "box-without-a-total": (
        "<form method=post><label>Seite <input value=1 size=2></label><input type=submit value=OK></form>",
        {"on": ("box", "Page", 2), "number": 1},
    ),
    "empty-box": ("Page 1 of 3. Go to page <input size=2>", on_page(1, 3, ("box", "Page", 2))),
    "size-box": ("<form>Rows per page <input value=5 size=2></form>", {}),
    "quantity-box": ("<form>Quantity <input value=1 size=2> of 7 <button>Go</button></form>", {}),
    "search-box": ("<form><input name=q placeholder='Search this page'></form>", {}),
    "box-in-another-form": (
        "<form method=post>Page <input value=1 size=2> <input name=title><button>Go</button></form>",
        {"number": 1},
    ),
    "box-that-deletes": (
        "<form>Page <input value=1 size=2> <button>Delete</button></form>",
        {"number": 1},
    ),
    "norwegian": ("<button>Last inn flere</button>", {"on": ("more", "Last inn flere", 0)}),
}
DOUBTS = {
    "Gosikwuo ọzọ": "<button onclick=go()>{}</button>",
    "Onyesha mengine": "<a href='?cursor=k9Xa'>{}</a>",
    "Continue": "<button>{}</button>",
    "Discover the range": "<button class=load-more>{}</button> <button>Print</button>",
    "Osote ›": "<nav class=pager><a href=b>{}</a></nav>",
    "Next": "<form method=post><button>{}</button></form>",
    "Load more comments": "<button>{}</button>",
    "-20": "<a href=log/a1>(0)</a> <a href=log/9f>{}</a> <a href=log/tip>tip</a>",
    "...": "<a href=log>{}</a>",
}
QUIET = [
    *(
        f"<button>{label}</button>"
        for label in (
            "Save", "Delete selected", "Add", "Export", "Search", "Back to top", "Batch modify",
            "Compare revisions", "New invoice", "Expand all", "Continue shopping", "Next step",
            "Speichern", "Fermer", "保存", ICON,
        )
    ),
    "<button>Gosikwuo</button> <button>Ọzọ</button>",
    "<footer><button>Gosikwuo</button></footer>",
    "<a href=#top>Gosikwuo</a>",
    "<p>No more entries</p><a href=log/9f>-20</a>",
    "<a href=elsewhere>Gosikwuo</a>",
    "<button aria-expanded=false>Gosikwuo</button>",
    "<form><input name=email><button>Gosikwuo</button></form>",
    "<h2>Letters</h2><button>Gosikwuo</button>",
    "<h2>Comments</h2><p>Nice<p>Fine<p><button>Load more comments</button>",
    "<button style=margin-top:400px>Gosikwuo</button>",
]  # fmt: skip


@pytest.mark.parametrize("name", PAGERS)
def test_pager(render, name):
    html, expected = PAGERS[name]
    assert summary(find_paging(*page_with(render, f"<div>{html}</div>"))) == SILENT | expected


@pytest.mark.parametrize("label", DOUBTS)
def test_what_may_lead_on_but_is_not_safe_is_a_doubt(render, label):
    paging = find_paging(*page_with(render, DOUBTS[label].format(label) + SCRIPT))
    assert summary(paging) == SILENT | {"doubts": [label]}


@pytest.mark.parametrize("html", QUIET)
def test_what_is_plainly_something_else_is_no_doubt(render, html):
    assert summary(find_paging(*page_with(render, html + SCRIPT))) == SILENT


def test_only_a_plain_link_has_an_address(render):
    for attributes, has_address in [
        ("href=b", True), ("href=#", False), ("href=javascript:go()", False), ("href=page.html#", False),
        ("href=b onclick='return go()'", False),
    ]:  # fmt: skip
        pager = find_paging(*page_with(render, f"<a {attributes}>Next</a>")).pagers[0]
        assert bool(pager.href) == has_address


@pytest.mark.parametrize("how", [Collecting(), Collecting(next="Next")])
def test_a_page_without_records_goes_by_the_control_that_worked_before(render, how):
    nav = "<nav><a href=a>Previous</a> <a href=b>Next</a></nav>"
    page, rows = page_with(render, nav)
    records = [Record((row.id,), {}, {}) for row in rows]
    state = PagingState(2, find_paging_for(page, records, how).pagers[0].signature)
    empty = render(f"{STYLE}<h1>Log</h1><main></main>{nav}")
    assert [pager.label for pager in find_paging_for(empty, [], how, state).pagers] == ["Next"]
    assert find_paging(empty, []).pagers == []


@pytest.mark.parametrize("seed", range(30))
def test_any_numbered_pager_leads_to_the_following_page_and_shows_its_end(render, seed):
    chance = random.Random(seed)
    last = chance.randint(2, 40)
    now = chance.choice([1, last, chance.randint(1, last)])
    wrap = chance.choice(["{}", "<li>{}</li>", "<span>{}</span>"]).format
    link = chance.choice(["<a href=?p={0}>{1}</a>", "<button>{1}</button>"]).format
    here = chance.choice(
        ["<b>{}</b>", "<a href=# class=active>{}</a>", "<button aria-current=page>{}</button>"]
    )
    near = range(max(now - 2, 1), min(now + 2, last) + 1)
    pages = sorted({*near, *chance.choice([(), (1, last)])})
    parts = [here.format(n) if n == now else link(n, n) for n in pages]
    if chance.random() < 0.5:
        parts = (
            [link(now - 1, "Previous")] * (now > 1) + parts + [link(now + 1, "Next")] * (now < last)
        )
    beside = chance.choice(
        ["", f"{5 * last} pages", f"<b>{5 * last}</b> items", "<button>Export</button>"]
    )
    paging = find_paging(
        *page_with(
            render,
            f"<nav>{' '.join(map(wrap, parts))} {beside}</nav><style>li{{list-style:none}}</style>",
        )
    )
    assert (paging.number, paging.last_number) == (now, pages[-1])
    assert (paging.is_later_page, bool(paging.back)) == (now > 1, now > 1)
    assert (paging.is_last, paging.doubts) == (now == last, [])
    assert [pager.number for pager in paging.pagers[:1]] == [now + 1] * (now < last)
