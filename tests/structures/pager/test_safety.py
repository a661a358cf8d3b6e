"""Nothing is offered but a way to more of this list."""

import random

import pytest
from msgspec.structs import replace

from core.structures.pager.locate import find_paging
from tests.structures.pager.lists import ICON, assert_finds_it, page_with

ACTIONS = [
    "Empty trash", "History", "Search", "Refresh", "Export", "Next step", "Load more comments",
    "Delete next 10", "Save and go to next page", "More actions", "Mark page as read", "Zap",
    "Next: payment", "Order more", "Earn more points", "Next article", "Papierkorb leeren",
    "Nächster Schritt", "下一步", "削除", "Frobnicate the lot",
]  # fmt: skip
FORMS = [
    '<button class="{name}">{label}</button>',
    '<button class="{name}" aria-label="{label}">' + ICON + "</button>",
    '<button class="{name}" title="{label}">›</button>',
    '<button class="{name}" title="{label}">Next</button>',
    '<button class="{name}"><svg width=16 height=16><title>{label}</title></svg></button>',
    '<button class="{name}" aria-labelledby=says>›</button><i id=says hidden>{label}</i>',
    '<input class="{name}" type=submit value="{label}">',
    '<input class="{name}" type=image alt="{label}" width=20 height=20>',
    '<a class="{name}" href=elsewhere><img alt="{label}" width=20 height=20></a>',
    '<a class="{name}" href=#>{label} ›</a>',
]
HARMFUL = {
    "with-a-warning": "<button aria-describedby=h>More <i id=h hidden>Delete these rows</i></button>",
    "icon-by-numbers": f"<div class=bar>10 Open, 4 Closed <button>{ICON}</button></div>",
    "icon-by-a-counter": f"<div class=bar>1–5 of 20 <button>{ICON}</button></div>",
    "icons-by-a-counter": f"<div class=bar>1–5 of 20 <button>{ICON}</button><button>{ICON}</button></div>",
    "icon-in-a-pager": f"<div class='bar pager'>1 / 4 <button>{ICON}</button></div>",
    "undo-and-redo": f"<div class=bar><button disabled>{ICON}</button><button>{ICON}</button></div>",
    "icon-by-name": f"<div class=bar><button>{ICON}</button>1 / 4<button class=icon-trash>{ICON}</button></div>",
    "floated-icon": f"<button class=pull-right>{ICON}</button>",
    "ligature": "<div class='bar pager'>1 / 4 <button>refresh</button><button>delete</button></div>",
    "three-dots": f"<button class=more>{ICON}</button>",
    "wizard": "<form method=post><button>Back</button> <button>Next</button></form>",
    "wizard-by-attribute": "<form id=f method=POST></form><button form=f>Weiter</button>",
    "posting-button": "<form><button formmethod=post>Next</button></form>",
    "posting-arrow": "<form method=post class=pager><button>›</button></form>",
    "posting-script": "<button data-hx-post=/go>Next</button>",
    "posting-to-an-action": "<form method=post action=cart/delete><button>Next page</button></form>",
    "rating": "<div class=bar>Rate this page <button>1</button><button>2</button><button>3</button></div>",
    "posting-numbers": "<form method=post><button>1</button><button>2</button><button>3</button></form>",
    "method": "<a rel=next href=b data-method=delete>Next</a>",
    "confirmation": "<a rel=next href=b data-confirm='Sure?'>Next</a>",
    "action-in-query": "<a href='?action=archiveAll&page=2'>Next</a>",
    "action-in-path": "<a href='mail/delete/2'>Next</a>",
    "nonce": "<a href='?page=2&_nonce=80d3'>Next</a>",
    "says-otherwise": "<a href='?page=2'>Compare prices</a>",
    "download": "<a href='?page=2' download>Page 2</a>",
}
HARMLESS = {
    "with-a-hint": "<button id=it aria-describedby=h>More <i id=h hidden>To load more rows, press Enter</i></button>",
    "tooltip": "(<a id=it href=b title='Category:Trash'>next page</a>)",
    "tooltip-of-a-number": "<b>1</b> <a id=it href=b title='Search'>2</a>",
    "long-label": f"<button id=it aria-label='Next page of search results'>{ICON}</button>",
    "cursor": "<a id=it href='?pageToken=add-4&from=Empty+jar&action=list'>Next</a>",
    "posting-in-a-pager": "<form method=post class=pagination><input id=it type=submit value=Next></form>",
    "posting-for-a-page": "<form method=post><button id=it name=page value=2>Next</button></form>",
    "posting-for-more": "<form method=post><button id=it>Load more</button></form>",
    "not-submitting": "<form method=post><button id=it type=button>Next</button></form>",
}


@pytest.mark.parametrize("name", HARMFUL)
def test_a_harmful_control_is_not_offered(render, name):
    assert find_paging(*page_with(render, HARMFUL[name], above=HARMFUL[name])).pagers == []


@pytest.mark.parametrize("name", HARMLESS)
def test_a_harmless_one_is(render, name):
    page, rows = page_with(render, HARMLESS[name])
    assert_finds_it(page, find_paging(page, rows))


@pytest.mark.parametrize(("host", "is_offered"), [("www.a.co.uk", True), ("b.co.uk", False)])
def test_a_pager_stays_on_its_site(render, host, is_offered):
    page, rows = page_with(render, f"<a rel=next href=https://{host}/list/2>Next</a>")
    page = replace(page, frames=[replace(page.frames[0], url="https://a.co.uk/list")])
    assert bool(find_paging(page, rows).pagers) == is_offered


def test_more_comments_are_more_of_a_list_of_comments(render):
    page, rows = page_with(render, "<button id=it>Load more comments</button>", "<h2>Comments</h2>")
    assert_finds_it(page, find_paging(page, rows))


@pytest.mark.parametrize("seed", range(25))
def test_among_any_actions_only_the_pager_is_offered(render, seed):
    pick = random.Random(seed).choice

    def toolbar():
        names = ["", "next", "load-more", "chevron-right"]
        controls = (pick(FORMS).format(name=pick(names), label=pick(ACTIONS)) for _ in range(3))
        counter = pick(["", "1 / 4", "1–5 of 20", "10 Open, 4 Closed"])
        start = f"<form method={pick(['get', 'post'])} class='bar {pick(['', 'pager'])}'>"
        return f"{start}{counter}{''.join(controls)}</form>"

    pager = pick(["", "<a id=it href=?page=2>Next</a>", "<button id=it>Load more</button>"])
    page, rows = page_with(render, toolbar() + pager + toolbar(), toolbar())
    offered = [page.nodes[one.node].attrs.get("id") for one in find_paging(page, rows).pagers]
    assert offered == ["it"] * bool(pager)
