"""Records that differ from their neighbours, take several rows, or hold tables of their own."""

import pytest

from core.structures.detect import describe_gaps, find_structures
from core.structures.doubts import BETWEEN, LEFT_OUT
from core.structures.relocate import relocate
from core.structures.settings import Settings
from core.templates.apply import apply_template
from core.templates.evidence.model import TemplateSource
from core.templates.induction.tables import differences, template_for
from core.templates.syntax.printer import print_template
from tests.structures.pages import (
    NAMES,
    TOWNS,
    column,
    each,
    has_column,
    names,
    site,
    template_errors,
)

HEAD = "<tr><th>Item<th>Cost<th>Town<th>Day<th>Note"
ROW = "<tr><td>{name}<td>{price}<td>{town}<td>{date}<td>Lot {i}"
CARD = "<div class=card><h3>{name}</h3><p>{price}</p><p>{town}</p><small>{date}</small></div>"


def with_odd(usual, odd):
    """Nine records, of which the fifth is odd."""
    return each(usual, 4) + each(odd, 1, 4) + each(usual, 4, 5)


ODD_ROWS = {
    "cancelled": "<tr class=off><td>{name}<td colspan=4>Cancelled",
    "cut short": "<tr><td>{name}",
    "too long": ROW + "<td>a<td>b<td>c<td>d<td>e",
    "in a body of its own": f"<tbody style=font-size:9px class=old>{ROW}<tbody>",
}
ODD_CARDS = {
    "only a name": (CARD, "<div class=card><h3>{name}</h3></div>"),
    "only a link": (
        CARD.replace("<h3>{name}</h3>", "<a href=/p/{i}>{name}</a>"),
        "<div class=card><a href=/p/{i}>{name}</a></div>",
    ),
    "no link": (
        CARD.replace("<div", "<a href=/p/{i} style=display:block").replace("div>", "a>"),
        CARD,
    ),
}


@pytest.mark.parametrize("odd", ODD_ROWS.values(), ids=ODD_ROWS)
def test_a_row_that_is_built_otherwise_is_a_record(main, odd):
    assert column(main(f"<table>{HEAD}{with_odd(ROW, odd)}</table>"), "item") == NAMES[:9]


def test_a_search_within_one_body_of_a_table_stays_there(read):
    page_text = read(
        site(f"<table><thead>{HEAD}<tbody id=new>{each(ROW, 5)}<tbody>{each(ROW, 4, 5)}</table>")
    )
    body = next(node for node in page_text.page.nodes if node.attrs.get("id") == "new")
    assert (
        column(find_structures(page_text, Settings(within=body.id))[0].table, "item") == NAMES[:5]
    )


def test_a_row_that_starts_with_a_label_is_no_record_but_a_doubt(read):
    page_text = read(
        site(f"<table>{HEAD}{with_odd(ROW, '<tr><td>Note:<td colspan=4>Sold out')}</table>")
    )
    best = find_structures(page_text)[0]
    assert len(best.table.records) == 8 and BETWEEN in describe_gaps(page_text, best)


@pytest.mark.parametrize(("usual", "odd"), ODD_CARDS.values(), ids=ODD_CARDS)
def test_a_card_that_lacks_much_is_a_record(main, usual, odd):
    assert has_column(main(f"<div>{with_odd(usual, odd)}</div>"), NAMES[:9])


NO_RECORDS = {
    "plain headings": f"<tr><td>Kitchen{each(ROW, 4)}<tr><td>Garden{each(ROW, 5, 4)}",
    "counted headings": f"<tr><td>Kitchen<td colspan=4>4 items{each(ROW, 4)}"
    f"<tr><td>Garden<td colspan=4>5 items{each(ROW, 5, 4)}",
    "a footnote": f"{each(ROW, 9)}<tr><td>Prices include tax",
    "an average": f"{each(ROW, 9)}<tr><td>Average<td colspan=4>£12.00",
    "labelled notes": each(
        ROW + "{x}", 9, x=lambda i: "<tr><td>Note<td colspan=4>Rare" * (i in (2, 5))
    ),
    "filters": f"<tbody><tr>{'<td><select><option>Any</select>' * 5}<tbody>{each(ROW, 9)}",
}


@pytest.mark.parametrize("rows", NO_RECORDS.values(), ids=NO_RECORDS)
def test_rows_that_only_head_or_annotate_the_others_are_no_records(main, rows):
    assert has_column(main(f"<table><thead>{HEAD}</thead>{rows}</table>"), NAMES[:9])


def test_a_bare_card_that_leads_to_another_kind_of_page_is_no_record(main):
    usual, _ = ODD_CARDS["only a link"]
    cards = with_odd(usual, "<div class=card><a href=/newsletter>Join our newsletter</a></div>")
    assert len(main(f"<div>{cards}</div>").records) == 8


def test_an_inner_table_of_one_row_names_its_values(main):
    card = "<div><h3>{name}</h3><table><tr><th>Town<th>Cost<tr><td>{town}<td>{price}</table></div>"
    row = main(f"<div>{each(card, 8)}</div>").rows()[0]
    assert row == {"title": NAMES[0], "town": TOWNS[0], "cost": "£10.50"}


@pytest.mark.parametrize("folder", ["files/old/", ""])
def test_the_way_up_from_a_folder_is_none_of_its_files(read, serve, folder):
    rows = each("<tr><td><a href=f{i}.txt>{name}.txt</a><td>{i} KiB<td>{date}")
    head = "<tr><th>Name<th>Size<th>Changed<tr><td><a href=..>Go up</a><td>—<td>—"
    server = serve({f"/{folder}": f"<meta charset=utf-8><table width=700>{head}{rows}</table>"})
    best = find_structures(read(server + folder))[0]
    assert column(best.table, "name") == [f"{name}.txt" for name in NAMES[:6]]
    assert [outlier.reason for outlier in best.outliers] == ["a header", "a pager"]


TIERS = {
    "equal rows": (
        "<tr><th>Item<th>Cost<tr><th>Town<th>Day",
        "<tr><td>{name}<td>{price}<tr><td>{town}<td>{date}",
    ),
    "a body each": (
        "<tr><th>Item<th>Cost<tr><th>Town<th>Day",
        "<tbody><tr><td>{name}<td>{price}<tr><td>{town}<td>{date}</tbody>",
    ),
    "a cell across both": (
        "<tr><th rowspan=2>Item<th>Cost<th>Town<tr><th colspan=2>Day",
        "<tr><td rowspan=2>{name}<td>{price}<td>{town}<tr><td colspan=2>{date}",
    ),
}


@pytest.mark.parametrize(("head", "record"), TIERS.values(), ids=TIERS)
def test_rows_under_as_many_rows_of_headers_are_one_record(read, head, record):
    first, last = (
        read(site(f"<table width=700><thead>{head}</thead>{each(record, *span)}</table>"))
        for span in ((9, 0), (1, 9))
    )
    best = find_structures(first)[0]
    assert names(best.table) == ["item", "cost", "town", "day"]
    assert column(best.table, "town") == TOWNS[:9]
    assert relocate(last, best.source)[0].rows() == [
        {"item": NAMES[9], "cost": "£73.50", "town": TOWNS[9], "day": "10 May 2026"}
    ]
    template = print_template(template_for(first, best.table))
    assert 'label "Town"' in template
    assert not differences(best.table, apply_template(TemplateSource(template), first).table)


def test_a_row_of_units_does_not_pair_the_rows(main):
    head = "<thead><tr><th>Item<th>Weight<tr><th>name<th>kg</thead>"
    table = main(f"<table width=700>{head}{each('<tr><td>{name}<td>{i}.5', 10)}</table>")
    assert column(table, "item_name") == NAMES[:10]


def sizes(i):
    return "".join(
        f"<tr><td>Size {i}{n}<td>{'' if n == 1 else f'{n + i} left'}" for n in range(1 + i % 3)
    )


@pytest.mark.parametrize(
    "record", [CARD.replace("</div>", "{}</div>"), "<tr><td>{name}<td>{price}<td>{}"]
)
def test_a_table_in_each_record_gives_lists_that_stay_in_step(read, record):
    record = record.replace("{}", "<table><tr><th>Size<th>Stock{sizes}</table>")
    around = (
        "<table><tr><th>Item<th>Cost<th>Sizes{}</table>" if "<tr" in record[:3] else "<div>{}</div>"
    )
    first, last = (
        read(site(around.format(each(record, *n, sizes=sizes)))) for n in ((9, 0), (1, 9))
    )
    best = find_structures(first)[0]
    assert column(best.table, "size")[2] == ["Size 20", "Size 21", "Size 22"]
    assert column(best.table, "stock")[2] == ["2 left", "", "4 left"]
    assert column(relocate(last, best.source)[0], "stock") == [["9 left"]]
    assert template_errors(first, best.table) == 0


def test_labels_in_a_cell_name_its_values(main):
    rows = each("<tr><td>{name}<td>{price}<td><dl><dt>Host<dd>h{i}<dt>Town<dd>{town}</dl>")
    table = main(f"<table><tr><th>Item<th>Cost<th>Details{rows}</table>")
    assert names(table) == ["item", "cost", "host", "town"]


@pytest.mark.parametrize(
    "rows",
    [
        each(ROW) + "<tr><td>Oak Peg<td>£3.00",
        with_odd(ROW, ROW.replace("td", "th")),
        each(ROW) + "<tr><td><td><td><td><td><tr><td>Oak Peg<td><td><td><td>",
        with_odd(ROW, "<tr><td>Total<td>{price}<td><td><td>"),
    ],
    ids=["short and last", "in header cells", "after a blank row", "a plain total between"],
)
def test_a_row_that_may_be_a_record_is_a_doubt(read, rows):
    page_text = read(site(f"<table>{HEAD}{rows}</table>"))
    assert LEFT_OUT in describe_gaps(page_text, find_structures(page_text)[0])


def test_a_row_of_units_is_no_record(main):
    rows = each("<tr><td>{name}<td>{i}.5<td>1{i}")
    table = main(f"<table><tr><th>Item<th>Mass<th>Length<tr><td><td>kg<td>cm{rows}</table>")
    assert column(table, "item") == NAMES[:6]


def test_a_template_reads_a_cell_for_each_column_that_it_spans(read):
    odd = "<tr><td>{name}<td colspan=2>Not sold<td>{date}<td>Lot {i}"
    page_text = read(site(f"<table>{HEAD}{with_odd(ROW, odd)}</table>"))
    table = find_structures(page_text)[0].table
    assert column(table, "town")[4] == "Not sold"
    assert template_errors(page_text, table) == 0


def test_long_lists_in_cells_neither_replace_the_rows_nor_cut_them_short(main):
    def files(i):
        count = 1200 if i == 2 else 3 * i + 2
        return "<br>".join(
            f"<a href=/f/{i}/{n}>papers/box-{i}/letter-{n}.txt</a>" for n in range(count)
        )

    rows = each("<tr><td>{date}<td>{files}<td>{town}", files=files)
    table = main(f"<table><tr><th>Day<th>Files<th>Town{rows}</table>")
    assert column(table, "town") == TOWNS[:6]
    assert len(column(table, "files")[2]) == 1200


def test_tables_with_the_same_headers_are_no_records_themselves(main):
    title = "<table><tr><th>Floor {}</table>".format
    first = (
        f"<table>{HEAD}{each(ROW.replace('<tr', '<tr class=a style=font-size:11px'), 1)}</table>"
    )
    last = f"<table>{HEAD}{each(ROW.replace('<tr', '<tr class=b'), 5, 1)}</table>"
    table = main(
        f"{title(0)}<table><tr><td>Opened<td>today</table>{title(1)}{first}{title(2)}{last}"
    )
    assert column(table, "item") == NAMES[:6]


def test_the_left_and_right_entries_of_a_timeline_are_one_list(main):
    words, day = "<div><h3>{name}</h3><p>{blurb}</p></div>", "<time>{date}</time>"
    sides = f"<div class=left>{day}{words}</div>", f"<div class=right>{words}{day}</div>"
    table = main("".join(each(sides[i % 2], 1, i) for i in range(6)))
    assert column(table, "title") == NAMES[:6]


def test_rows_under_headers_are_not_cut_into_halves(main):
    cells = "{name}", "<a href=/a/{i}>{town}</a>", "{blurb}", "<a href=/b/{i}>{price}</a>"
    line = f"<div style=display:flex>{'<div style=width:220px>{}</div>' * 4}</div>"
    head = line.format(*(f"<b>{word}</b>" for word in ("Item", "Town", "Note", "Cost")))
    assert column(main(f"<div>{head}{each(line.format(*cells), 12)}</div>"), "item") == NAMES


SOLD_OUT = "<div class='card item-{i}' style=width:280px><h3><a href=/p/{i}>{name}</a></h3></div>"
FOR_SALE = SOLD_OUT.replace("<h3>", "<img src=/i/{i}.jpg width=90 height=60><h3>").replace(
    "</div>", "<p>{blurb}</p><b>{price}</b> <button>Buy</button></div>"
)


def shelves(*rows):
    numbers = iter(range(12))
    lines = ("".join(each(card, 1, next(numbers)) for card in row) for row in rows)
    return site("".join(f"<div class=row style=display:flex>{line}</div>" for line in lines))


def test_cards_with_only_a_title_are_records_in_any_row_and_on_a_short_page(read):
    full, bare = [FOR_SALE] * 3, [SOLD_OUT] * 2
    best = find_structures(read(shelves([SOLD_OUT, *full], bare, full, [*full[:2], SOLD_OUT])))[0]
    assert column(best.table, "title") == NAMES
    assert column(relocate(read(shelves(bare, full[:1])), best.source)[0], "title") == NAMES[:3]


@pytest.mark.parametrize("head", ["", "<thead><tr><th>Flag<th>Value</thead>"])
@pytest.mark.parametrize(
    "row", ["<tr><th>{name}<td>{value}</td>", "<tr><td>{name}<td>{value}</td>"]
)
def test_a_name_with_no_value_is_a_record_of_a_narrow_table(read, head, row):
    values = ["", "on", ".*", "15d", "", "off", "/", "logs", ""]
    page_text = read(f"<table width=700>{head}{each(row, 9, value=values.__getitem__)}</table>")
    table = find_structures(page_text)[0].table
    assert has_column(table, NAMES[:9])
    assert has_column(table, [value or None for value in values])
    assert template_errors(page_text, table) == 0


def test_an_empty_definition_ends_its_term(main):
    table = main(
        f"<dl>{each('<dt>{name}</dt><dd>{at}</dd>', 9, at=lambda i: TOWNS[i] * (i % 3 > 0))}</dl>"
    )
    assert column(table, "title") == NAMES[:9]
    assert has_column(table, [TOWNS[i] if i % 3 else None for i in range(9)])


def test_a_narrower_table_under_a_heading_of_its_own_does_not_go_on_with_a_headed_one(main):
    row = "<tr><th>{name}<td>{town}"
    first = f"<table width=600><thead><tr><th>Item<th>Town</thead>{each(row, 8)}</table>"
    assert (
        column(main(f"{first}<h3>Other</h3><table>{each(row, 1, 8)}</table>"), "item") == NAMES[:8]
    )


def test_tables_under_like_headings_go_on_without_headers(main):
    row = "<tr><th>{name}<td>{town}"
    first = f"<table width=600><thead><tr><th>Item<th>Town</thead>{each(row, 8)}</table>"
    page = f"<h3>Indoors</h3>{first}<h3>Outdoors</h3><table>{each(row, 3, 8)}</table>"
    assert column(main(page), "item") == NAMES[:11]


def test_a_template_tells_tables_apart_by_their_headers(read):
    row = "<tr><td><a href=/p/{i}>{name}</a><td>{town}<td>{price}"
    tables = (
        f"<table width=800><tr><th>{first}<th>Town<th>{last}{each(row, count, start)}</table>"
        for first, last, count, start in (("Room", "Rent", 2, 0), ("Item", "Cost", 8, 2))
    )
    page_text = read("".join(tables))
    table = find_structures(page_text)[0].table
    assert column(table, "item") == NAMES[2:10]
    assert template_errors(page_text, table) == 0


def test_the_lines_of_an_order_give_lists_that_stay_in_step(main):
    line = "<li><span class=what>{town} peg</span> <span class=cost>{price}</span></li>"
    card = "<div class=order><h3><a href=/p/{i}>{name}</a></h3><ul>{lines}</ul></div>"
    table = main(each(card, 9, lines=lambda i: each(line, 1 + i % 3, i)))
    assert column(table, "price")[:2] == [["£10.50"], ["£17.50", "£24.50"]]
    assert has_column(
        table, [[f"{town} peg" for town in TOWNS[i : i + 1 + i % 3]] for i in range(9)]
    )


def test_narrow_tables_side_by_side_with_the_same_headers_are_one_list(main):
    rows = (each("<tr><td>{name}<td>{price}", 5, start) for start in (0, 5))
    tables = "".join(f"<table><tr><th>Item<th>Cost{some}</table>" for some in rows)
    assert column(main(f"<div style=display:flex>{tables}</div>"), "item") == NAMES[:10]


def test_results_of_two_kinds_in_one_list_are_all_records(main):
    name = "<li><a href=/api/{i}><code>{town}.{name}</code></a> <span>(a <code>class</code>)</span></li>"
    page = "<li><a href=/guide/{i}/>{name}</a><p>{blurb}</p></li>"
    items = (each(page if i % 4 == 2 else name, 1, i) for i in range(12))
    assert len(main(f"<ul>{''.join(items)}</ul>").records) == 12
