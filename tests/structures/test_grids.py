"""Rows, columns and headers, however a page has built its grid."""

import msgspec
import pytest
from msgspec.structs import replace

from core.recipes.paging import find_paging_for
from core.recipes.recipe import Recipe
from core.structures.detect import describe_gaps, find_structures
from core.structures.doubts import BETWEEN
from core.structures.grids.unread import find_unread_columns
from core.structures.relocate import relocate
from core.text.page_text import PageText
from tests.structures.pages import (
    CARD,
    NAMES,
    TOWNS,
    column,
    each,
    has_column,
    names,
    remarked,
    site,
    template_errors,
)

HEADERS = ["Item", "Depot", "Cost"]
ROWS = [{"item": NAMES[i], "depot": TOWNS[i], "cost": f"£{10 + 7 * i}.50"} for i in range(6)]
STYLE = """table{table-layout:fixed;border-spacing:0} td,th{width:200px;height:30px;padding:0}
.r{display:flex;height:30px} .c{flex:none;width:200px} .grip{flex:none;width:6px;margin:0 -3px}"""
BODY = each("<tr><td>{name}<td>{town}<td>{price}")
HEAD = "<tr><th>Item<th>Depot<th>Cost"

PADDED = "".join(
    f"<div class=c><p role=columnheader style='margin:0 16px'>{text}</div>" for text in HEADERS
)


def line(texts, role="", after=""):
    row, cell = ("role=row", f"role={role}") if role else ("", "")
    cells = "".join(f"<div class=c {cell}>{text}</div>{after}" for text in texts)
    return f"<div class=r {row}>{cells}</div>"


def pane(start, stop, roles=False, after=""):
    head = line(HEADERS[start:stop], "columnheader" * roles, after)
    body = (line([*row.values()][start:stop], "gridcell" * roles, after) for row in ROWS)
    return f"<div><div>{head}</div><div>{''.join(body)}</div></div>"


def frozen(roles):
    scrolling = f"<div style=width:300px;overflow:auto><div style=width:400px>{pane(1, 3, roles)}"
    return f"<div {'role=grid' * roles} style=display:flex>{pane(0, 1, roles)}{scrolling}</div></div></div>"


def overlaid(wrapper):
    """The first column is hidden in the table, and drawn again over it."""
    body = each("<tr><td style=visibility:hidden>{name}<td>{town}<td>{price}")
    return f"""<div style=position:relative;width:500px><div style=overflow:{wrapper}>
        <table width=600>{HEAD}{body}</table></div><div><div style=position:absolute;top:0;left:0>
        <table style=background:#fff><tr><th>Item{each("<tr><td>{name}")}</table></div></div></div>"""


def indexed_column(name):
    cells = (
        f"<div role=gridcell aria-rowindex={at + 1} style=height:30px>{row[name]}</div>"
        for at, row in enumerate(ROWS)
    )
    return f"<div class=c>{''.join(cells)}</div>"


def placed(names):
    cells = (
        f"<div class=c style=position:absolute;left:{at * 200}px;top:{r * 30}px;height:30px>{row[name]}</div>"
        for r, row in enumerate(ROWS)
        for at, name in enumerate(names)
    )
    return f"<div style=position:relative;height:180px>{''.join(cells)}</div>"


GRIDS = {
    "frozen column over a real scroller": overlaid("auto"),
    "frozen column over an imitated one": overlaid("hidden"),
    "a box for each column, by indexes": f"""<div role=grid>{line(HEADERS, "columnheader")}<div style=display:flex>
        <div>{indexed_column("item")}</div>
        <div style=display:flex>{indexed_column("depot")}{indexed_column("cost")}</div></div></div>""",
    "placed cells, some of them frozen": f"""<div style=display:flex>
        <div style=width:200px>{line(HEADERS[:1])}{placed(["item"])}</div><div style=width:300px;overflow:auto>
        <div style=width:400px>{line(HEADERS[1:])}{placed(["depot", "cost"])}</div></div></div>""",
    "headers within padded boxes": f"""<div role=table><div class=r role=row>{PADDED}</div>
        {"".join(line(row.values(), "cell") for row in ROWS)}</div>""",
    "rows deep below their header": f"""<div role=grid>{line(HEADERS, "columnheader")}{"<div>" * 12}
        {"".join(line(row.values(), "gridcell") for row in ROWS)}{"</div>" * 13}""",
    "header in another table": f"<div><table>{HEAD}<th style=width:15px></table></div><table>{BODY}</table>",
    "header cut off at the side": f"""<div style=width:380px;overflow:hidden><table width=600>{HEAD}</table></div>
        <div style=width:380px;overflow:auto><table width=600>{BODY}</table></div>""",
    "filter row": f"""<table><thead>{HEAD}<tr><th><input value=a><th><select><option>All</select><th>
        <tbody>{BODY}</table>""",
    "sort marks": f"<table>{HEAD.replace('Item', 'Item <i aria-hidden=true>arrow_up</i>')}{BODY}</table>",
    "roles": f"<div role=grid>{pane(0, 3, True)}</div>",
    "roles and resize handles": f"<div role=grid>{pane(0, 3, True, '<b class=grip></b>')}</div>",
    "geometry and resize handles": pane(0, 3, after="<b class=grip></b>"),
    "frozen column, by roles": frozen(True),
    "frozen column, by geometry": frozen(False),
    "header after the rows": f"""<div style=position:relative;padding-top:30px><table>{BODY}</table>
        <div style=position:absolute;top:0><table>{HEAD.replace("th", "td")}</table></div></div>""",
    "frozen column that a script scrolls": f"""<table>{HEAD}</table><div style=display:flex;height:100px>
        <div style=overflow:hidden><table>{each("<tr><td>{name}")}</table></div>
        <div style=width:300px;overflow:auto><table width=400>{each("<tr><td>{town}<td>{price}")}</table></div></div>""",
    "cells without rows": f"""<div style="display:grid;grid-template-columns:repeat(3,200px)">
        <b>Item</b><b>Depot</b><b>Cost</b>{each("<a>{name}</a><div>{town}</div><i>{price}</i>")}</div>""",
    "headers down the side": f"""<table><tr><th>Item{each("<td>{name}")}<tr><th>Depot{each("<td>{town}")}
        <tr><th>Cost{each("<td>{price}")}</table>""",
    "in a filter form": f"""<form id=filters><table>{HEAD}<th>
        {each("<tr><td>{name}<td>{town}<td>{price}<td><input type=checkbox>")}</table></form>""",
}


@pytest.fixture
def read(render):
    return lambda content: PageText(render(site(content, STYLE)))


@pytest.mark.parametrize("kind", GRIDS)
def test_a_grid_gives_its_rows_under_its_headers(read, kind):
    page_text = read(GRIDS[kind])
    best, *others = find_structures(page_text)
    assert best.main
    assert best.table.rows() == ROWS
    assert relocate(page_text, best.source)[0].rows() == ROWS
    assert find_unread_columns(page_text, best.table) == []
    offered = {value for one in others for row in one.table.rows() for value in row.values()}
    assert not offered & {"Depot", NAMES[0]}


def test_rows_are_not_mixed_with_the_batches_that_they_are_drawn_in(main):
    def batch(start, stop):
        rows = (
            line([f"Part {n}", TOWNS[n % 6], f"£{n}.50"], "gridcell") for n in range(start, stop)
        )
        return f"<div class=page>{''.join(f'<div class=slot>{row}</div>' for row in rows)}</div>"

    groups = (batch(0, 10) + batch(10, 13), batch(13, 23) + batch(23, 33) + batch(33, 36))
    nested = "".join(
        f"<div class=page><div class=slot><div>{one}</div></div></div>" for one in groups
    )
    table = main(f"<div role=grid>{line(HEADERS, 'columnheader')}{nested}</div>", STYLE)
    assert column(table, "item") == [f"Part {n}" for n in range(36)]


def test_headers_beyond_the_last_column_are_unread_columns(read):
    head = f"<div style=width:380px;overflow:hidden><table width=800>{HEAD}<th>Stock</table></div>"
    body = f"<div style=width:380px;overflow:auto><div style=width:800px>{'<div>' * 3}<table width=600>{BODY}</table>"
    page_text = read(f"{head}{body}{'</div>' * 5}")
    assert find_unread_columns(page_text, find_structures(page_text)[0].table) == ["Stock"]


def test_the_full_text_has_the_frozen_cells(main):
    assert (
        column(main(frozen(True), STYLE, contents="text"), "full_text")[0]
        == "Amber Lamp Ashby £10.50"
    )


def test_tables_that_only_stand_side_by_side_stay_apart(main):
    table = main(f"<div style=display:flex>{f'<table>{HEAD}{BODY}</table>' * 2}</div>", STYLE)
    assert names(table) == ["item", "depot", "cost"]


def test_row_headers_over_like_figures_are_records(main):
    body = each("<tr><th>{town}<td>{price}<td>£{i}.25<td>£{i}9.75")
    assert (
        column(main(f"<table><tr><th>Town<th>May<th>June<th>July{body}</table>"), "town")
        == TOWNS[:6]
    )


def test_pictures_belong_to_the_captions_below_them(main):
    picture, caption = (
        "<td><img src=/{i}.jpg width=90 height=60>",
        "<td><a href=/{i}>{name}</a><br>{price}",
    )
    bands = "".join(f"<tr>{each(picture, 3, at)}<tr>{each(caption, 3, at)}" for at in (0, 3))
    table = main(f"<table>{bands}</table>")
    assert column(table, "title") == NAMES[:6]
    assert column(table, "image") == [f"https://shop.example/{i}.jpg" for i in range(6)]


def test_signs_in_cells_of_their_own_join_their_digits(main):
    amounts = [
        "<td>$<td>8,420<td>",
        "<td colspan=2>(1,260<td>)",
        "<td>$<td>(34<td>)",
        "<td><td>7.5<td>%",
    ]
    body = "".join(f"<tr><td>{NAMES[at]}{cells}" for at, cells in enumerate(amounts))
    table = main(f"<table><tr><th>Item<th colspan=3>Net{body}</table>")
    assert names(table) == ["item", "net"]
    assert column(table, "net") == ["$8,420", "(1,260)", "$(34)", "7.5%"]


def accounts(*headers):
    cells = {"Item": "{name}", "Net": "{i}00", "Tax": "{i}", "Fee": "{i}7"}
    row = "".join(f"<td>{cells[header.split()[0]]}" for header in headers)
    return f"<table><tr>{''.join(f'<th>{header}' for header in headers)}{each(f'<tr>{row}', 6, 1)}</table>"


@pytest.mark.parametrize(
    ("headers", "values"),
    [
        (("Item", "Tax", "Net"), {"net": "100", "tax": "1"}),
        (("Item", "Net ▲", "Tax"), {"net": "100", "tax": "1"}),
        (("Item", "Fee", "Tax"), {"net": None, "tax": "1", "fee": "17"}),
        (("Fee", "Item", "Net", "Tax"), {"net": "100", "tax": "1", "fee": "17"}),
    ],
)
def test_values_follow_their_headers(read, headers, values):
    source = find_structures(read(accounts("Item", "Net", "Tax")))[0].source
    stored = msgspec.json.decode(msgspec.json.encode(source), type=type(source))
    assert relocate(read(accounts(*headers)), stored)[0].rows()[0] == {"item": NAMES[1]} | values


def test_declared_columns_that_are_not_drawn_are_named(read):
    head = line([*HEADERS, "Buyer"], "columnheader")
    body = "".join(line(row.values(), "gridcell") for row in ROWS)
    page_text = read(f"<div role=grid aria-colcount=6>{head}<div>{body}</div></div>")
    table = find_structures(page_text)[0].table
    assert find_unread_columns(page_text, table) == ["Buyer", "2 more out of view"]


def test_boxes_buttons_and_fillers_are_no_unread_columns(read):
    head = line(["", *HEADERS, "Actions", ""], "columnheader")
    rows = (["<input type=checkbox>", *row.values(), "<button></button>", ""] for row in ROWS)
    body = "".join(line(row, "gridcell") for row in rows)
    page_text = read(
        f"<div role=grid aria-colcount=6 style=width:700px;overflow:auto>{head}<div>{body}</div></div>"
    )
    assert find_unread_columns(page_text, find_structures(page_text)[0].table) == []


POST = "<article><h2><a href=/{i}>{name}</a></h2><p>{blurb}</p><time>{date}</time></article>"


def test_a_featured_record_opens_its_list(main):
    rest = each(f"<li>{POST}", 6, 1)
    table = main(f"<aside>{each(POST, 1)}</aside><h3>Older</h3><ol>{rest}</ol>")
    assert column(table, "title") == NAMES[:7]


def test_a_featured_record_does_not_part_the_list_from_its_pager(read):
    rest = f"<h2>Older</h2><ol>{each(f'<li>{POST}', 6, 1)}</ol>"
    pager = "<nav><ul><li>Page 1 / 9<li><a href=/index2.html>⟩</a><li><a href=/index9.html>⟫</a></ul></nav>"
    page_text = read(f"<aside>{each(POST, 1)}</aside><section>{rest}{pager}</section>")
    records = find_structures(page_text)[0].table.records
    paging = find_paging_for(page_text.page, records, Recipe().collect)
    assert (len(records), paging.pagers[0].href) == (7, "https://shop.example/index2.html")


def test_a_featured_record_that_the_list_has_too_is_not_doubled(main):
    table = main(f"<aside>{each(POST, 1, 2)}</aside><ol>{each(f'<li>{POST}')}</ol>")
    assert column(table, "title") == NAMES[:6]


def carousel(slides, shift=0):
    return f"""<div style=width:750px;overflow:hidden>
        <div style="display:flex;transform:translateX(-{shift * 250}px)">{slides}</div></div>"""


SLIDES = ".card{flex:none;width:250px}"


def test_a_carousel_gives_each_of_its_slides_once(main):
    looping = each(CARD, 2, 10) + each(CARD, 12) + each(CARD, 2)
    assert column(main(carousel(looping, 2), SLIDES), "title") == NAMES


def test_a_long_carousel_does_not_outrank_the_list_below_it(main):
    posts = each(POST, 6)
    table = main(f"{carousel(each(CARD, 40, 12))}<div>{posts}</div>", SLIDES)
    assert column(table, "title") == NAMES[:6]


def test_the_open_item_of_an_accordion_is_one_of_its_records(main):
    item = "<div><h2><button aria-expanded={is_open} style=color:{ink}>{name} <small>{town}</small></button></h2>{body}</div>"
    body = "<div><p>Made by hand.</p><em>3 May 2026</em><a href=/more>More</a></div>"
    states = {
        "is_open": lambda i: "false" if i else "true",
        "ink": lambda i: "#000" if i else "#00c",
    }
    table = main(each(item, 12, body=lambda i: "" if i else body, **states))
    assert len(table.records) == 12


def test_two_definitions_are_the_fields_of_their_term(main):
    authors = "<dd><a href=#>{town}</a>, <a href=#>Ann Vale</a>, <a href=#>Bo West</a> {blurb}"
    files = "<dd><a href=/{i}.pdf>pdf</a> <a href=/{i}s.pdf>notes</a> <a href=#>cite</a> {blurb}"
    table = main(f"<dl>{each('<dt><a href=/{i}>{name}</a>' + authors + files, 12)}</dl>")
    assert column(table, "title") == NAMES


def test_columns_saved_without_their_headers_do_not_shift_behind_frozen_ones(read):
    source = find_structures(read(frozen(True).replace(pane(0, 1, True), "")))[0].source
    schema = replace(source.signature.schema, grid=())
    older = replace(source, signature=replace(source.signature, schema=schema))
    assert column(relocate(read(frozen(True)), older)[0], "depot") == TOWNS[:6]


def test_a_table_beside_something_wide_lacks_no_columns(read):
    wide = "<div style=width:3000px;height:5px></div>"
    page_text = read(
        f"<div style=width:620px;overflow:auto>{wide}<table>{HEAD}{BODY}</table></div>"
    )
    assert find_unread_columns(page_text, find_structures(page_text)[0].table) == []


def test_frozen_columns_join_rows_that_need_no_scrolling_sideways(main):
    def pane(cells, width):
        table = f"<table width=100%>{each(f'<tr style=height:30px>{cells}', 12)}</table>"
        return f"<div style='height:200px;width:{width}px;overflow:scroll'>{table}</div>"

    panes = pane("<td>{name}", 200) + pane("<td>{town}<td>{date}<td>{price}", 600)
    rows = main(f"<div style=display:flex>{panes}</div>").rows()
    assert [{NAMES[i], TOWNS[i]} <= {*row.values()} for i, row in enumerate(rows)] == [True] * 12


def test_a_header_that_is_clipped_away_still_names_its_column(main):
    def row(cell, texts):
        cells = "".join(cell.format(300 * at, text) for at, text in enumerate(texts))
        return f"<div role=row style=position:relative;height:30px>{cells}</div>"

    cell = "<div role=cell style=position:absolute;left:{}px;width:300px>{}</div>"
    head = row(f"<div>{cell.replace('cell', 'columnheader')}</div>", ["Item", "Place", "Sent"])
    body = each(row(cell, ["{name}", "{town}", "{date}"]))
    table = main(f"<div role=grid style=width:590px;overflow:hidden>{head}{body}</div>")
    assert names(table) == ["item", "place", "sent"]


def test_a_title_beside_an_icon_is_no_header(main):
    line = "<div style=display:flex><div style=width:24px;height:24px;background:red></div><div style=flex:1>{}</div></div>"
    rows = each(line.format("<a href=/p/{i}>{name} from {town}</a><p>{date}</p>"))
    assert names(main(f"{line.format('Workshop')}<div>{rows}</div>"))[0] == "title"


def test_a_table_of_links_and_icons_is_no_menu(main):
    icon = "<span class='icon-{}' style=display:inline-block;width:14px;height:14px></span>"
    row = "<tr><td><a href=/p/{i}>{name}</a><td>{icon}"
    rows = each(row, 12, icon=lambda i: icon.format("check" if i % 3 else "cross"))
    table = main(f"<table width=600><tr><th>Item<th>Active{rows}</table>")
    assert column(table, "active") == ["false", "true", "true"] * 4


def test_preformatted_lines_are_not_cut_in_the_middle(main):
    lines = each("<a href=/f/{i}.zip>part-{i}.zip</a>     {date}\n", 8)
    table = main(f"<pre>Name           Changed<hr>{lines}</pre>")
    assert [(row["title"], row["date"]) for row in table.rows()] == [
        (f"part-{i}.zip", f"{i + 1} May 2026") for i in range(8)
    ]


def boxed_columns(columns):
    boxes = ("".join(f"<div style=height:30px>{text}</div>" for text in one) for one in columns)
    return f"<div style=display:flex>{''.join(f'<div style=flex:1>{box}</div>' for box in boxes)}</div>"


def test_a_box_for_each_column_gives_a_record_for_each_row(main):
    prices = [each("{price}", 1, i) for i in range(12)]
    table = main(boxed_columns([["Item", *NAMES], ["Town", *TOWNS], ["Cost", *prices]]))
    assert [column(table, name) for name in ("item", "town", "cost")] == [NAMES, TOWNS, prices]


def test_plans_side_by_side_stay_a_record_each(find):
    plans = [[NAMES[i], f"£{i}9.00", TOWNS[i], f"{i + 2} seats", "Open daily"] for i in range(4)]
    assert has_column(find(boxed_columns(plans))[0].table, NAMES[:4])


@pytest.mark.parametrize("groups", [False, True])
@pytest.mark.parametrize("every", [1, 2, 5])
def test_a_row_that_spans_the_table_goes_on_with_the_record_above(main, every, groups):
    table = main(remarked(lambda i: i % every == 0, groups=groups))
    assert (column(table, "item"), column(table, "place")) == (NAMES, TOWNS)
    assert has_column(table, [None if i % every else each("{blurb}", 1, i) for i in range(12)])
    sections = [row.get("section") for row in table.rows()]
    assert sections == [f"Floor {i // 4}" if groups else None for i in range(12)]


def test_remarks_are_told_from_group_headings_by_the_class_of_their_row(find):
    rows = each(
        "{heading}<tr><td>{name}<td>{price}{remark}",
        12,
        heading=lambda i: "" if i % 4 else f"<tr class=group><td colspan=2>{TOWNS[i // 4]}",
        remark=lambda i: f"<tr><td colspan=2>Comes in {i} parts" * (i % 2),
    )
    found, *others = find(f"<table width=900><tr><th>Item<th>Cost{rows}</table>")
    table = found.table
    assert [one.text for one in found.outliers] == TOWNS[:3]
    assert not any("item" in names(one.table) for one in others)
    assert column(table, "section") == [TOWNS[i // 4] for i in range(12)]
    assert column(table, "details")[:2] == [None, "Comes in 1 parts"]


def test_the_only_remark_of_a_page_is_read(main):
    said = "Chipped at the rim, and sold as seen"
    remark = f"<tr><td colspan=2>{said}"
    rows = each("<tr><td>{name}<td>{price}{remark}", remark=lambda i: remark * (i == 3))
    table = main(f"<table width=900><tr><th>Item<th>Cost{rows}</table>")
    assert column(table, names(table)[2]) == [None, None, None, said, None, None]


def test_a_body_for_each_record_keeps_its_headers(main):
    bodies = each(
        "<tbody><tr><td>{name}<td>{price}<tr {shut}><td colspan=2>Came in {i} parts</tbody>",
        shut=lambda i: "hidden" * (i > 1),
    )
    table = main(f"<table width=900><thead><tr><th>Item<th>Cost</thead>{bodies}</table>")
    assert names(table)[:2] == ["item", "cost"] and column(table, "item") == NAMES[:6]
    assert column(table, names(table)[2])[0] == "Came in 0 parts"


def test_plain_rows_that_open_groups_are_no_remarks(main):
    rows = each(
        "{heading}<tr><td>{name}<td>{price}",
        12,
        heading=lambda i: "" if i % 3 else f"<tr><td colspan=2>{TOWNS[i // 3]}",
    )
    table = main(f"<table width=900><tr><th>Item<th>Cost{rows}</table>")
    assert names(table) == ["item", "cost", "section"]
    assert column(table, "section") == [TOWNS[i // 3] for i in range(12)]


@pytest.mark.parametrize(
    "icon",
    [
        "<i title={0} style=display:block;width:9px;height:9px;background:red></i>",
        "<img alt={0} src=/{0}.png width=16 height=16>",
        "<svg class='set set-{0} w-4' width=16 height=16></svg>",
        "<i class='ic-solid ic-{0} ic-lg' style=display:block;width:9px;height:9px></i>",
    ],
)
def test_a_cell_with_only_an_icon_says_what_its_tooltip_does(main, icon):
    levels = ["High", "Low", "Normal"] * 4
    rows = each("<tr><td>{name}<td>{town}<td>{icon}", 12, icon=lambda i: icon.format(levels[i]))
    table = main(f"<table width=600><tr><th>Item<th>Place<th>Priority{rows}</table>")
    assert column(table, "priority") == levels


def test_the_tags_of_a_cell_are_one_column_even_if_all_rows_have_as_many(main):
    tags = "<span class=t>job=web</span> <span class=t>rack={i}</span> <span class=t>{town}</span>"
    rows = each("<tr><td>{name}<td>{price}<td>" + tags)
    table = main(f"<table><tr><th>Item<th>Fee<th>Labels{rows}</table>", ".t { background: gold }")
    assert names(table) == ["item", "fee", "labels"]
    assert column(table, "labels")[1] == ["job=web", "rack=1", "Brill"]


def test_a_link_that_all_rows_share_is_a_value_but_an_action_is_not(main):
    rows = each(
        "<tr><td>{name}<td>{price}<td><a href=/works>Clay Works</a><td><a href=/{i}>Edit</a>"
    )
    table = main(f"<table><tr><th>Item<th>Fee<th>Maker<th>Do{rows}</table>")
    assert [name for name in names(table) if "url" not in name] == ["item", "fee", "maker"]


def test_a_path_with_marked_up_slashes_is_one_value(main):
    path = "<a href=/{i}>kiln<span class=s>/</span>{town}<span class=s>/</span>part{i}.py</a>"
    table = main(f"<table><tr><th>File<th>Fee{each(f'<tr><td>{path}<td>{{price}}')}</table>")
    assert column(table, "file")[:2] == ["kiln/Ashby/part0.py", "kiln/Brill/part1.py"]


@pytest.mark.parametrize(
    ("second", "counts"),
    [
        ("Host<th>Visits<th>Fee", [6, 6]),
        ("Page<th>Cost<th>Hits", [6, 6]),
        ("Archive<th>Hits<th>Cost", [12]),
    ],
)
def test_tables_are_one_list_only_under_the_same_headers(find, second, counts):
    tables = (
        f"<h2>Report</h2><table width=600><tr><th>{headers}"
        + each("<tr><td>{name}<td>{i}0<td>{i}.50", 6, 6 * at)
        + "</table>"
        for at, headers in enumerate(["Page<th>Hits<th>Cost", second])
    )
    found = [one.table for one in find("".join(tables)) if len(names(one.table)) > 2]
    assert [len(table.records) for table in found] == counts


def test_averages_among_the_headers_are_no_part_of_the_names(main):
    head = "<thead><tr><th>Page<th>Hits<th>Size<tr><td>avg.<td>40 (5%)<td>183 KiB</thead>"
    rows = each("<tr><td>{name}<td><b>{i}0</b> <small>{i}.5</small><td>1{i} KiB")
    assert names(main(f"<table>{head}{rows}</table>")) == ["page", "hits", "hits_number", "size"]


@pytest.mark.parametrize(
    ("rows", "remark", "said"),
    [
        ((1, 2, 5, 6, 7, 10), "Sold out", "Sold out"),
        (
            (3,),
            "See <a href=/r>the recall</a> before you order this",
            "See the recall before you order this",
        ),
        ((3, 7), "Advertisement", None),
        ((3, 7), "<a href=#top>Back to the top</a>", None),
    ],
)
def test_remarks_may_repeat_and_have_links(main, rows, remark, said):
    table = main(remarked(rows.__contains__, remark=remark))
    assert [row.get("details") for row in table.rows()] == [
        said if i in rows else None for i in range(12)
    ]


@pytest.mark.parametrize(("groups", "remark"), [(False, "Sold out"), (True, "")])
def test_a_row_that_is_neither_read_as_a_remark_nor_as_a_heading_is_a_doubt(read, groups, remark):
    page = read(site(remarked(lambda i: remark and i == 3, groups=groups, remark=remark)))
    doubt = describe_gaps(page, find_structures(page)[0])
    assert doubt == (f"{BETWEEN}: “Sold out”" if remark else "")


def test_tags_that_are_the_items_of_a_flex_box_are_one_column(main):
    def tags(i):
        return "".join(
            f"<span class=t><span class=cut>{tag}</span></span>" for tag in TOWNS[: i % 3]
        )

    rows = each("<tr><td>{name}<td>{price}<td><div>{tags}</div>", 9, tags=tags)
    table = main(
        f"<table><tr><th>Item<th>Fee<th>Sold in{rows}</table>", "td div, .t { display: flex }"
    )
    assert column(table, "sold_in")[:3] == [None, ["Ashby"], ["Ashby", "Brill"]]


RADIOS = "<input type=radio name=r{{i}} {}> Keep <input type=radio name=r{{i}} {}> Throw it away"
CELLS = {
    "emoji": {"🟢": "🟢", "🔴": "🔴"},
    "signs": {"$$": "$$", "+": "+", "–": None},
    "buttons": {"<button>Open</button>": "Open", "<button>Shut</button>": "Shut"},
    "links to nowhere": {"<a href=#>Ann</a>": "Ann", "<a href=#>Bo</a>": "Bo"},
    "radio buttons": {
        RADIOS.format("checked", ""): "Keep",
        RADIOS.format("", "checked"): "Throw it away",
    },
    "struck out": {"<s>Fire it</s>": "Fire it", "Glaze it": "Glaze it"},
    "ratios": {"<b>3</b>/<b>12</b>": "3/12", "<b>4</b>/<b>12</b>": "4/12"},
    "units": {"3 <small>kg</small>": "3 kg", "4 <small>kg</small>": "4 kg"},
    "signs set apart": {
        "<b>-</b><b>12</b>": "-12",
        "<b>▲</b> 3%": "▲ 3%",
        "<b class=less>4</b>": "-4",
    },
    "decimals set apart": {"<b>3</b>.<i>25</i>": "3.25", "<b>4</b><i>.25</i>": "4.25"},
    "drawn by a style sheet": {f"<b data-says={word}></b>": word for word in ("Open", "Shut")},
    "wrapped tags": {
        "<i><b class=tag>oak</b></i> <i><b class=tag>tin</b></i>": ["oak", "tin"],
        "<i><b class=tag>elm</b></i> <i><b class=tag>wax</b></i>": ["elm", "wax"],
    },
    "a linked count that all share": {"<a href=/jobs/{i}>(0)</a>": "(0)"},
    "coloured source": {
        f"<pre><code><i>size</i>: <b>{n}</b>, <i>on</i></code></pre>": f"size: {n}, on"
        for n in (1, 2)
    },
    "paths": {"/usr/bin": "/usr/bin", "/etc": "/etc"},
    "links in turn": {
        "<a href=/a>v1</a>, <a href=/b>rc2</a>": ["v1", "rc2"],
        "<a href=/c>v3</a>": ["v3"],
    },
    "bars": {
        "<div><p class=dot style=width:30%></div>": "30%",
        "<div><p class=dot style=width:70%></div>": "70%",
    },
    "dots": {
        "<p class=dot>": "rgb(255, 0, 0)",
        "<p class=dot style=background:blue>": "rgb(0, 0, 255)",
    },
    "for screen readers": {
        "<p class=dot></p><b class=spoken>Up</b>": "Up",
        "<p class=dot></p><b class=spoken>Down</b>": "Down",
    },
    "a drawing's title": {
        f"<svg width=9 height=9><title>{word}</title></svg>": word for word in ("Up", "Down")
    },
    "a scripted tooltip": {f"<p class=dot data-own-title={word}>": word for word in ("Up", "Down")},
    "linked states": {
        f"<a href=/{{i}}><p class=dot title={word}></a>": word for word in ("Up", "Down")
    },
    "toggles": {
        f"<button aria-pressed={state}><p class=dot></button>": state for state in ("true", "false")
    },
    "a box that all fill alike": {"<input value=5>": "5"},
    "symbols": {
        f"<svg width=9 height=9><use href=#{word} /></svg>": word for word in ("up", "down")
    },
    "a tooltip before a colour": {
        "<div title=Down><p class=dot></div>": "Down",
        "<div title=Up><p class=dot></div>": "Up",
    },
}


@pytest.mark.parametrize("values", CELLS.values(), ids=CELLS)
def test_whatever_a_cell_under_a_header_says_is_its_value(main, values):
    cells = list(values) * 4
    rows = "".join(
        each("<tr><td>{name}<td>{price}<td>" + cell, 1, i) for i, cell in enumerate(cells)
    )
    style = ".dot { width: 9px; height: 9px; margin: 0; background: red }"
    style += ".less::before { content: '-' } [data-says]::before { content: attr(data-says) }"
    style += ".tag { background: gold }"
    style += ".spoken { position: absolute; width: 1px; height: 1px; clip: rect(0 0 0 0) }"
    table = main(f"<table width=700><tr><th>Item<th>Cost<th>State{rows}</table>", style)
    assert column(table, "state") == [values[cell] for cell in cells]


def test_a_table_that_lays_a_cell_out_holds_no_records(main):
    inner = "<table><tr><td>{town}<td>{i}<tr><td>{date}<td>{i}0</table>"
    table = main(
        f"<table><tr><th>Item<th>Cost<th>Stock{each('<tr><td>{name}<td>{price}<td>' + inner)}</table>"
    )
    assert column(table, "item") == NAMES[:6]


@pytest.mark.parametrize(
    ("place", "row"),
    [
        (0, "<td><input><td><select><option>All<option>Ely</select><td><input>"),
        (6, "<td><input placeholder=Name><td><input value=Ely><td><button>Add</button>"),
        (2, "<td>Subtotal<td>Ely<td>£28.00"),
    ],
)
def test_rows_for_filtering_adding_and_summing_are_no_records(main, place, row):
    line = "<tr><td>{name}<td>{town}<td>{price}"
    rows = f"{each(line, place)}<tr>{row}{each(line, 6 - place, place)}"
    table = main(f"<table width=700><tr><th>Item<th>Place<th>Cost{rows}</table>")
    assert column(table, "item") == NAMES[:6]


def test_signs_are_read_in_a_grid_of_plain_boxes_too(main):
    row = "<div class=r><div>{name}</div><div>{price}</div><div>{sign}</div></div>"
    head = "<div class=r><b>Item</b><b>Cost</b><b>Trend</b></div>"
    rows = each(row, sign=lambda i: "↑↓"[i % 2])
    table = main(f"<div>{head}{rows}</div>", ".r { display: flex } .r > * { width: 200px }")
    assert column(table, "trend") == [*"↑↓" * 3]


def test_drawings_without_a_name_are_still_told_apart(main):
    row = "<tr><td>{name}<td>{price}<td><svg width=9 height=9><path d='M0 0L9 {end}' /></svg>"
    table = main(f"<table><tr><th>Item<th>Cost<th>State{each(row, end=lambda i: i % 2)}</table>")
    first, second = column(table, "state")[:2]
    assert first != second and column(table, "state") == [first, second] * 3


@pytest.mark.parametrize(
    "button",
    ["<input type=radio name=r{{i}} {}> {}", "<label><input type=radio name=r{{i}} {}>{}</label>"],
)
def test_radio_buttons_give_their_choice_beside_other_text(main, button):
    cell = button.format("{keep}", "Keep") + button.format("{sell}", "Sell") + " <b>{town}</b>"
    states = {"keep": lambda i: "checked" * (1 - i % 2), "sell": lambda i: "checked" * (i % 2)}
    rows = each("<tr><td>{name}<td>" + cell, **states)
    table = main(f"<table><tr><th>Item<th>State{rows}</table>")
    assert sorted(table.rows()[1].values()) == ["Birch Stool", "Brill", "Sell"]


def test_labels_that_a_style_sheet_draws_fill_no_empty_cell(main):
    rows = each(
        "<tr><td data-l=Item>{name}<td data-l=Cost>{price}<td data-l=Note>{x}",
        x=lambda i: "old" * (i % 2),
    )
    table = main(
        f"<table><tr><th>Item<th>Cost<th>Note{rows}</table>", "td::before { content: attr(data-l) }"
    )
    assert column(table, "note") == [None, "old"] * 3


def test_a_header_that_is_an_icon_goes_by_its_name(main):
    head = "<tr><th>Item<th><img src=/g.png alt=Goals width=12 height=12>"
    assert names(main(f"<table width=600>{head}{each('<tr><td>{name}<td>{i}')}</table>")) == [
        "item",
        "goals",
    ]


def test_tables_with_the_same_headers_are_one_list_whatever_is_said_between(find):
    tables = (
        f"<table>{HEAD}{each('<tr><td>{name}<td>{town}<td>{price}', 4, at)}</table>"
        for at in (0, 4)
    )
    content = f"<p>{each('{blurb} ', 12)}</p>".join(tables)
    assert column(find(content)[0].table, "item") == NAMES[:8]


def test_a_word_that_only_starts_with_a_link_is_one_value(main):
    rows = each("<tr><td><a href=/p/{i}>{town}</a>-1{i}<td>{price}")
    assert (
        column(main(f"<table width=600><tr><th>Job<th>Cost{rows}</table>"), "job")[1] == "Brill-11"
    )


LINE = "<tr><td>{name}<td>{price}<td>{town}"
BOLD = "<tr><td><b>Item</b><td><b>Cost</b><td><b>Town</b>"
PLAIN, MARKED = "<tr><td>Item<td>Cost<td>Town", "<tr><th>Item<th>Cost<th>Town"
BLANK = "<tr><td><td><td>"
BOXES = "<div style=display:flex>" + "<div style=width:180px>{}</div>" * 3 + "</div>"
BOXED_HEAD = BOXES.format("<b>Item</b>", "<b>Cost</b>", "<b>Town</b>")
BOXED = BOXES.format("{name}", "{price}", "{town}")
CSS_GRID = "<div style='display:grid;grid-template-columns:repeat(3,200px)'><b>Item</b><b>Cost</b><b>Town</b>"
SPANS = "<span>{name}</span><span>{price}</span><span>{town}</span>"


def thrice(record, before="", after=""):
    return "".join(before + each(record, 3, 3 * k) + after for k in range(3))


AS_PEOPLE_WRITE = {
    "a title and a blank row": f"<table><tr><td colspan=3>Prices{BLANK}{PLAIN}{thrice(LINE)}</table>",
    "a bold title": f"<table><tr><td><b>Prices</b><td><td>{BLANK}{BOLD}{thrice(LINE)}</table>",
    "a plain header again": f"<table>{thrice(LINE, PLAIN)}</table>",
    "a bold header again": f"<table>{thrice(LINE, BOLD)}</table>",
    "a header of boxes again": thrice(BOXED, BOXED_HEAD),
    "totals between": f"<table>{MARKED}{thrice(LINE, after='<tr><td>Total<td>£99.00<td>')}</table>",
    "named totals": f"<table>{MARKED}{thrice(LINE, after='<tr><th>Total here<th>£9.00<td>')}</table>",
    "a total in boxes": BOXED_HEAD + thrice(BOXED) + BOXES.format("Total", "£99.00", ""),
    "a spreadsheet": f"<table><tr><th><th>A<th>B<th>C{PLAIN.replace('<tr>', '<tr><th>1')}"
    + each(LINE.replace("<tr>", "<tr><th>{n}"), 9, n=lambda i: i + 2)
    + "</table>",
    "a sheet with groups": f"<table><tr><td><b>Prices</b><td><td>{BLANK}{BOLD}"
    + thrice(
        LINE.replace("<td>", "<td><p><font size=2>"),
        "<tr><td><b>Lot</b><td><td>",
        f"<tr><td><b>Total of lot</b><td><b>£9.00</b><td>{BLANK}",
    )
    + "<tr><td>Source: our own books<td><td></table>",
    "a CSS grid": f"{CSS_GRID}{thrice(SPANS)}</div>",
    "a CSS grid with headings": f"{CSS_GRID}{thrice(SPANS, '<h4 style=grid-column:1/-1>Lot</h4>')}</div>",
}


@pytest.mark.parametrize("content", AS_PEOPLE_WRITE.values(), ids=AS_PEOPLE_WRITE)
def test_titles_repeated_headers_and_totals_change_nothing(read, content):
    page_text = read(content)
    table = find_structures(page_text)[0].table
    assert (column(table, "item"), column(table, "town")) == (NAMES[:9], TOWNS[:9])
    assert template_errors(page_text, table) == 0


@pytest.mark.parametrize(
    ("head", "wanted"),
    [
        ("<tr><td><b>Item</b><td><b>2024</b><td><b>2025</b>", ["item", "2024", "2025"]),
        ("<tr><td>Item<td>2024<td>2025", ["item", "2024", "2025"]),
        (
            "<tr><td rowspan=2><b>Item</b><td colspan=2><b>Mass</b><tr><td><b>Net</b><td><b>Gross</b>",
            ["item", "mass_net", "mass_gross"],
        ),
    ],
)
def test_unmarked_headers_may_be_years_or_stacked(main, head, wanted):
    table = main(f"<table>{head}{each('<tr><td>{name}<td>1{i}.5<td>2{i}.5')}</table>")
    assert (names(table), len(table.records)) == (wanted, 6)


def test_a_bold_first_record_and_one_called_total_are_records(main):
    rows = each("<tr><td>{name}<td>{town}<td>closed")
    first, last = (
        "<tr style=font-weight:bold><td>Oak<td>Rye<td>open",
        "<tr><td>Total<td>Paris<td>open",
    )
    table = main(f"<table><thead><tr><th>Firm<th>Town<th>State<tbody>{first}{rows}{last}</table>")
    assert column(table, "firm") == ["Oak", *NAMES[:6], "Total"]


def test_a_css_grid_keeps_values_under_their_headers_beside_empty_cells(main):
    rows = each(SPANS.replace("{price}", "{cost}"), cost=lambda i: f"£{i}.00" * (i % 2))
    assert column(main(f"{CSS_GRID}{rows}</div>"), "cost")[:3] == [None, "£1.00", None]


@pytest.mark.parametrize(
    "head",
    [
        "<tr><th>Item<sup>1</sup><th>Cost <span class=badge>2</span><th>Town",
        "<tr><th><input type=submit value=Item><th><input type=button value=Cost><th>Town",
    ],
)
def test_a_header_is_its_words_without_marks_and_counts(main, head):
    assert names(main(f"<table>{head}{each(LINE)}</table>")) == ["item", "cost", "town"]


def test_cells_that_are_stacked_go_by_their_own_labels(main):
    rows = each(
        "<tr><td data-label=Item>{name}<td data-label=Cost>{price}<td data-label=Town>{town}"
    )
    assert names(main(f"<table>{rows}</table>", "tr,td{display:block}")) == ["item", "cost", "town"]


def test_buttons_with_values_are_read_and_rows_lead_where_a_click_would(main):
    row = """<tr onclick="location.href='/p/{i}'"><td><input type=submit value='{name}'><td>{price}
        <td><input type=button value=Remove>"""
    table = main(f"<table><tr><th>Item<th>Cost<th>Action{each(row)}</table>")
    assert (names(table), column(table, "item")) == (["url", "item", "cost"], NAMES[:6])
    assert column(table, "url")[1] == "https://shop.example/p/1"


@pytest.mark.parametrize("step", ["&nbsp;" * 3, "— "])
def test_indents_that_are_typed_give_depths(main, step):
    row = LINE.replace("{name}", "<a href=/p/{i}>{indent}{name}</a>")
    rows = each(row, indent=lambda i: step * (i % 2))
    table = main(f"<table>{MARKED}{rows}</table>")
    assert (column(table, "item"), column(table, "depth")) == (NAMES[:6], list("010101"))
    assert column(table, "parent")[:2] == [None, NAMES[0]]


def test_a_row_with_only_its_header_is_a_record(read):
    marks = {"a": lambda i: "x" * (i % 2), "b": lambda i: ["", "-", "∞"][i % 3] * (i > 2)}
    rows = each("<tr><th>{name}<td>{a}<td>{b}", **marks)
    page_text = read(f"<table width=800><tr><th>Item<th>Read<th>Limit{rows}</table>")
    table = find_structures(page_text)[0].table
    assert column(table, "item") == NAMES[:6]
    assert template_errors(page_text, table) == 0


@pytest.mark.parametrize(
    "rows",
    [
        "<tr><th>Item<td>{name}<th>Cost<td>{price}<tr><th>Town<td>{town}<th>Day<td>{date}",
        "<tr><td><b>Item</b><td>{name}<tr><td><b>Cost</b><td>{price}{note}<tr><td><b>Town</b><td>{town}",
    ],
)
def test_a_table_of_labels_for_each_record_names_the_columns(main, rows):
    note = "<tr><td><b>Note</b><td>Cracked"
    table = main(each(f"<table border=1>{rows}</table><br>", note=lambda i: note * (i == 2)))
    assert (column(table, "item"), column(table, "town")) == (NAMES[:6], TOWNS[:6])


def test_a_cell_of_running_text_is_one_value(read):
    marks = [
        "<code class=a>size</code>",
        "<var>n</var>",
        "<kbd class=b>Tab</kbd>",
        "<b class=c>not</b>",
    ]

    def use(i):
        first, second = (marks[(i + step) % 4] for step in (0, 1 + i // 4 % 3))
        return f"<p class=call>{first} {second} {first}</p><p>Sold in {TOWNS[i]}.</p>"

    page_text = read(
        f"<table><tr><th>Item<th>Use{each('<tr><td>{name}<td>{use}', 12, use=use)}</table>"
    )
    table = find_structures(page_text)[0].table
    assert names(table) == ["item", "use"]
    assert column(table, "use")[0] == "size n size\nSold in Ashby."
    assert template_errors(page_text, table) == 0
