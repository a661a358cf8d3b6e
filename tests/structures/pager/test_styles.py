"""Whole pagers in the styles that applications and components commonly have.

Each draws page `n` of a list of 18 records, five to a page. The way on must have a `data-to`
that is one higher, and the way back one that is lower.
"""

import pytest

from core.page.selectors import Selectors
from core.structures.pager.locate import find_paging
from core.structures.pager.total import find_totals
from tests.structures.pager.lists import ICON, STYLE

LAST, TOTAL = 4, 18
PAGES = range(1, LAST + 1)
SIZES = "<select><option>5<option>10<option>25</select>"


def span(n, dash="–"):
    return f"{5 * n - 4}{dash}{min(5 * n, TOTAL)}"


def button(n, to, face=ICON, more=""):
    return (
        f"<button data-to={to} {'disabled' * (to == n or to not in PAGES)} {more}>{face}</button>"
    )


def link(n, to, face, off="", href="?page={}", more=""):
    is_live = to != n and to in PAGES
    return f'<a data-to={to} href="{href.format(to)}" {more}>{face}</a>' if is_live else off


def numbers(n, wrap="{}", current="<span>{}</span>", **options):
    return " ".join(wrap.format(link(n, to, to, current.format(to), **options)) for to in PAGES)


def four(n, draw):
    """`draw(to, name)` for the first and the previous page, and for the next and the last."""
    return draw(1, "First") + draw(n - 1, "Previous"), draw(n + 1, "Next") + draw(LAST, "Last")


def labelled_icons_after_a_range(n):
    back, on = four(n, lambda to, name: button(n, to, more=f"aria-label='{name} page'"))
    return f"<div class=bar><div>Items per page:</div>{SIZES}<div>{span(n, ' – ')} of 18</div>{back}{on}</div>"


def ligatures_after_a_range(n):
    arrows = button(n, n - 1, "<i>chevron_left</i>") + button(n, n + 1, "<i>chevron_right</i>")
    return f"<div class=bar><span>Records per page:</span>{SIZES}<span>{span(n, '-')} of 18</span>{arrows}</div>"


def toolbar_with_a_box_and_refresh(n):
    back, on = four(n, lambda to, name: button(n, to, more=f"class=tbar-page-{name.lower()}"))
    box = f"<div>Page</div><div><div><input size=2 value={n}></div></div><div>of 4</div>"
    refresh = f"<button class=tbar-loading>{ICON}</button>"
    return (
        f"<div class=bar>{back}{box}{on}{refresh}<div>Displaying {span(n, ' - ')} of 18</div></div>"
    )


def cells_of_a_table(n):
    def cell(to, name):
        off = "ui-state-disabled" * (to == n or to not in PAGES)
        return f"<td data-to={to} id={name.lower()}_nav class='i {off}' title='{name} Page'>{ICON}"

    back, on = four(n, cell)
    tools = f"<td class=i title='Delete selected row'>{ICON}<td class=i title='Reload Grid'>{ICON}"
    return f"<table><tr>{tools}{back}<td>Page <input size=2 value={n}> of <span>4</span>{on}<td>View {span(n, ' - ')} of 18</table>"


def numbers_that_post_back(n):
    cells = numbers(n, "<td>{}", href="javascript:postBack('grid','Page${}')")
    return f"<form method=post><table><tr>{cells}</table><input type=submit value=Save></form>"


def a_posted_form_for_each_arrow(n):
    def form(to, name):
        face = {"First": "&lt;&lt;", "Previous": "&lt;", "Next": "&gt;", "Last": "&gt;&gt;"}[name]
        field = f"<input type=hidden name=pos value={5 * to - 5}>"
        press = f"<input data-to={to} type=submit title={name} value={face}>"
        return f"<form method=post>{field}{press}</form>" * (to != n and to in PAGES)

    back, on = four(n, form)
    return f"<div class=bar>{back}{on}<label><input type=checkbox>Show all</label></div><p>18 rows"


def links_that_submit_a_form(n):
    options = {"href": "#", "more": "onclick='listForm.submit()'"}
    ends = link(n, n - 1, "Prev", **options), link(n, n + 1, "Next", **options)
    return f"<div>{ends[0]} {numbers(n, **options)} {ends[1]}</div>"


def text_for_screen_readers(n):
    def hidden(text):
        return f"<span style='position:absolute;width:1px;height:1px;overflow:hidden'>{text}</span>"

    items = "".join(
        f"<li><a data-to={to} href=?page={to - 1} {'aria-current=page' * (to == n)}>"
        f"{hidden('Current page' if to == n else 'Page')} {to}</a>"
        for to in PAGES
    )
    on = link(n, n + 1, hidden("Next page") + "››", href=f"?page={n}", more="rel=next")
    return f"<nav><h4>{hidden('Pagination')}</h4><ul class=bar style=list-style:none>{items}<li>{on}</ul></nav>"


def box_among_bulk_actions(n):
    faces = {"First": "«", "Previous": "‹", "Next": "›", "Last": "»"}
    back, on = four(
        n,
        lambda to, name: link(
            n, to, faces[name], f"<span class='button disabled'>{faces[name]}</span>"
        ),
    )
    actions = (
        "<select><option>Bulk actions<option>Move to Trash</select><input type=submit value=Apply>"
    )
    box = f"<input name=paged size=1 value={n} aria-label='Current Page'> of <span>4</span>"
    return f"<form class=bar><div>{actions}</div><div class=tablenav-pages><span>18 items</span> {back} {box} {on}</div></form>"


def sentence_and_numbers(n):
    said = f"Showing <b>{5 * n - 4}</b> to <b>{min(5 * n, TOTAL)}</b> of <b>18</b> results"
    on = link(
        n, n + 1, ICON, f"<span aria-disabled=true>{ICON}</span>", more="aria-label='Next &raquo;'"
    )
    return f"<nav><p>{said}</p><span>{numbers(n)}{on}</span></nav>"


def range_in_brackets_and_sizes(n):
    sizes = "Per page: <span>5</span>, <a href=?per=25>25</a>, <a href=?per=50>50</a>"
    formats = "<p>Also available in: <a href=?format=atom>Atom</a> | <a href=?format=csv>CSV</a>"
    return f"<div>{link(n, n - 1, '« Previous')} {numbers(n)} {link(n, n + 1, 'Next »')} <span>({span(n, '-')}/18)</span> <span>{sizes}</span></div>{formats}"


def drop_down_and_icons(n):
    options = "".join(f"<option data-to={to} {'selected' * (to == n)}>{to}" for to in PAGES)
    arrows = button(n, n - 1, more="aria-label='Previous page'") + button(
        n, n + 1, more="aria-label='Next page'"
    )
    return f"<div class=bar>{SIZES}<span>{span(n)} of 18 items</span><div><select aria-label='Page number'>{options}</select> of 4 pages</div>{arrows}</div>"


def forum(n):
    tools = "<a href=posting?mode=post>New Topic</a> <a href=?mark=topics&hash=8f3a21c0>Mark topics read</a>"
    return f"<div>{tools}<div class=pagination>18 topics {numbers(n, href='?start={}0')} {link(n, n + 1, 'Next', href='?start={}0')}</div></div>"


def mail_toolbar(n):
    tools = "".join(
        f"<button aria-label={name}>{ICON}</button>" for name in ("Refresh", "Archive", "Delete")
    )
    arrows = button(n, n - 1, more="aria-label=Newer") + button(n, n + 1, more="aria-label=Older")
    return f"<div class=bar>{tools}<button>More actions</button><span role=button><b>{span(n)}</b> of <b>18</b></span>{arrows}</div>"


def range_with_a_slash(n):
    arrows = button(n, n - 1, more="class='fa fa-chevron-left'") + button(
        n, n + 1, more="class='fa fa-chevron-right'"
    )
    return f"<nav><span><span style=cursor:pointer>{span(n, '-')}</span> / <span>18</span></span><span>{arrows}</span></nav>"


def buttons_with_long_labels(n):
    def page(to):
        label = f"page {to}" if to == n else f"Go to page {to}"
        return f"<button data-to={to} aria-label='{label} of 4' aria-current={str(to == n).lower()}>{to}</button>"

    return f"<div class=bar>0 of 18 row(s) selected.<nav>{''.join(map(page, PAGES))}</nav><button>Export</button></div>"


def chinese(n):
    options = {"href": "javascript:;"}
    ends = link(n, n - 1, "上一页", **options), link(n, n + 1, "下一页", **options)
    jump = f"<span>到第<input size=2 value={n}>页<button>确定</button></span>"
    return f"<div>{ends[0]} {numbers(n, **options)} {ends[1]} {jump} <span>共 18 条</span></div>"


def german(n):
    on, back = link(n, n + 1, "weiter", href="s-{}"), link(n, n - 1, "zurück", href="s-{}")
    return f"<p>Artikel {span(n, ' bis ')} von insgesamt 18</p><p>{back} Seite {n} von 4 {on}</p><button>Merkzettel</button>"


WITHOUT_TOTAL = [
    numbers_that_post_back,
    links_that_submit_a_form,
    text_for_screen_readers,
    buttons_with_long_labels,
]
WITH_TOTAL = [
    labelled_icons_after_a_range, ligatures_after_a_range, toolbar_with_a_box_and_refresh,
    cells_of_a_table, a_posted_form_for_each_arrow, box_among_bulk_actions, sentence_and_numbers,
    range_in_brackets_and_sizes, drop_down_and_icons, forum, mail_toolbar, range_with_a_slash,
    chinese, german,
]  # fmt: skip


@pytest.mark.parametrize("n", [1, 2, LAST])
@pytest.mark.parametrize("style", WITH_TOTAL + WITHOUT_TOTAL)
def test_style(render, style, n):
    shown = min(TOTAL - 5 * (n - 1), 5)
    rows = "<div class=row>A lamp</div>" * shown
    page = render(f"{STYLE}<h1>Stock</h1><div>{rows}</div>{style(n)}<script>1</script>")
    records = Selectors(page).select(".row")
    paging, totals = find_paging(page, records), find_totals(page, records, shown)

    def target(pager):
        return pager.number if pager.kind == "box" else int(page.nodes[pager.node].attrs["data-to"])

    assert {target(pager) for pager in paging.pagers} == ({n + 1} if n < LAST else set())
    assert paging.number in (0, n)
    assert (paging.is_later_page, paging.doubts) == (n > 1, [])
    assert n == 1 or target(paging.back) < n
    assert not (paging.is_last if n < LAST else paging.later_pages)
    if n == 1:
        assert [one.total for one in totals if one.sure] == [TOTAL] * (style in WITH_TOTAL)
