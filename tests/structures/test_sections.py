"""The headings over a list's records, and the groups that are closed."""

import pytest

from core.structures.detect import describe_gaps, find_structures
from core.structures.doubts import CLOSED_GROUP
from core.templates.apply import apply_template
from core.templates.evidence.model import TemplateSource
from core.templates.matching.explain import explain
from tests.structures.pages import TOWNS, column, each, names, site, template_errors

ITEM = "<li><a href=/p/{i}>{name} of {town}</a> <span>{price}</span></li>"
ROW = "<tr><td>{name}<td>{price}<td>{town}"
HEAD = "<tr><th>Item<th>Cost<th>Town"


def groups(group, record):
    return "".join(
        group.format(k=k, items=each(record, 3, 3 * k), open="open" * (k < 2)) for k in range(3)
    )


HEADINGS = {
    "plain lines": f"<ul>{groups('<li class=day>Floor {k}</li>{items}', ITEM)}</ul>",
    "captions": groups(
        f"<table width=700><caption>Floor {{k}}</caption>{HEAD}{{items}}</table>", ROW
    ),
    "summaries": groups(
        "<details open><summary>Floor {k}</summary><ul>{items}</ul></details>", ITEM
    ),
}


@pytest.mark.parametrize("content", HEADINGS.values(), ids=HEADINGS)
def test_headings_need_not_be_bold(main, content):
    assert column(main(content), "section") == [f"Floor {i // 3}" for i in range(9)]


def test_a_count_above_and_a_note_between_are_no_headings(main):
    content = f"<p>All our goods</p><ul>{each(ITEM, 4)}<p>Ask for more</p>{each(ITEM, 4, 4)}</ul>"
    assert "section" not in names(main(content))


@pytest.mark.parametrize(
    ("holder", "outer", "inner", "record"),
    [
        ("<ul>{}</ul>", "<h2>{}</h2>", "<h3>{}</h3>", ITEM),
        (f"<table>{HEAD}{{}}</table>", "<tr><th colspan=3>{}", "<tr><td colspan=3><i>{}</i>", ROW),
    ],
)
def test_headings_over_headings_give_a_second_column(main, holder, outer, inner, record):
    def head(i):
        return outer.format(f"Floor {i // 6}") * (i % 6 == 0) + inner.format(f"Room {i // 3}") * (
            i % 3 == 0
        )

    table = main(holder.format(each("{head}" + record, 12, head=head)))
    assert column(table, "section") == [f"Room {i // 3}" for i in range(12)]
    assert column(table, "group") == [f"Floor {i // 6}" for i in range(12)]


def test_a_closed_group_is_a_doubt_and_another_closed_section_is_not(read):
    group = "<details {open}><summary>Floor {k}</summary><ul>{items}</ul></details>"
    other = "<details><summary>Returns</summary><p>Within thirty days</p></details>"
    page_text = read(site(other + groups(group, ITEM)))
    assert describe_gaps(page_text, find_structures(page_text)[0]) == f"{CLOSED_GROUP}: “Floor 2”"


UNSPANNED = {
    "bold": "<tr><td><b>Floor {k}</b><td><td>",
    "header cells": "<tr><th>Floor {k}<th><th>",
    "shaded": "<tr style=background:#eee><td>Floor {k}<td><td>",
    "italic": "<tr><td><i>Floor {k}</i><td>&nbsp;<td>&nbsp;",
    "in the second column": "<tr><td><td><b>Floor {k}</b><td>",
}


@pytest.mark.parametrize("heading", UNSPANNED.values(), ids=UNSPANNED)
def test_a_heading_may_leave_its_other_cells_empty(read, heading):
    page_text = read(site(f"<table>{HEAD}{groups(heading + '{items}', ROW)}</table>"))
    table = find_structures(page_text)[0].table
    assert names(table) == ["item", "cost", "town", "section"]
    assert column(table, "section") == [f"Floor {i // 3}" for i in range(9)]
    assert template_errors(page_text, table) == 0


def test_a_row_with_only_a_name_that_heads_nothing_is_a_record(main):
    rows = f"{each(ROW, 3)}<tr style=background:#eee><td>Oak Peg<td><td>{each(ROW, 3, 3)}"
    assert column(main(f"<table>{HEAD}{rows}</table>"), "item")[3] == "Oak Peg"


def test_equal_groups_under_rows_with_their_sums_are_no_records(main):
    rows = groups("<tr style=font-weight:bold><td>Floor {k}<td>£90{k}.00<td>{items}", ROW)
    table = main(f"<table>{HEAD}{rows}</table>")
    assert (names(table), len(table.records)) == (["item", "cost", "town"], 12)


def test_a_heading_ends_at_its_count(main):
    heading = (
        "<tr><td colspan=3><b>Floor {k}</b> <span class=count>3</span> Sum: <i>£9{k}</i>{items}"
    )
    table = main(f"<table>{HEAD}{groups(heading, ROW)}</table>")
    assert column(table, "section") == [f"Floor {i // 3}" for i in range(9)]


def test_a_line_that_takes_the_section_is_explained_as_matched(read):
    page_text = read(site(f"<table>{HEAD}{groups(UNSPANNED['bold'] + '{items}', ROW)}</table>"))
    source = TemplateSource('tr[floor=section] not :aside\n  td{item} label "Item"')
    found = apply_template(source, page_text)
    assert column(found.table, "floor") == [f"Floor {i // 3}" for i in range(9)]
    first, _ = explain(found.matches[0])
    assert (first.matched, first.reason) == (True, "on tr")


def test_tables_with_the_same_rows_under_headers_are_sections(main):
    rows = each("<tr><th>{name}<td>{price}<td>{town}<td>{k}", 4, k=lambda _: "{k}")
    content = groups(
        f"<section><h2>Floor {{k}}</h2><table>{HEAD}<th>Lot{rows}</table></section>", ""
    )
    assert column(main(content), "section") == [f"Floor {i // 4}" for i in range(12)]


def test_a_button_in_a_heading_is_no_part_of_its_name(main):
    groups = (
        f"<h2>{name} <button>show less</button></h2><ul>{each(ITEM, 4, start)}</ul>"
        for name, start in (("Indoors", 0), ("Outdoors", 4))
    )
    assert column(main("".join(groups)), "section") == ["Indoors"] * 4 + ["Outdoors"] * 4


@pytest.mark.parametrize(
    ("sign", "is_doubted"), [("<img class=twist width=9 height=9>", True), ("", False)]
)
def test_hidden_rows_after_one_with_a_sign_are_a_doubt(read, sign, is_doubted):
    fills = {"shown": lambda i: "hidden" * (i % 4 == 1), "sign": lambda i: sign * (i % 4 == 0)}
    rows = each("<tr {shown}><td>{sign}<td>{name}<td>{price}<td>{town}", 12, **fills)
    page_text = read(f"<style>.twist{{cursor:pointer}}</style><table width=800>{rows}</table>")
    assert (CLOSED_GROUP in describe_gaps(page_text, find_structures(page_text)[0])) == is_doubted


@pytest.mark.parametrize(
    "twin", ["<input value=x> Save<td>Cancel<td>", "{name}<td>{price}<td>{town}"]
)
def test_a_hidden_form_or_copy_after_each_row_is_no_closed_group(read, twin):
    row = "<tr><td><img class=pen width=9 height=9><td>{name}<td>{price}<td>{town}"
    rows = each(f"{row}<tr hidden><td><td>{twin}", 8)
    page_text = read(f"<style>.pen{{cursor:pointer}}</style><table width=800>{rows}</table>")
    assert CLOSED_GROUP not in describe_gaps(page_text, find_structures(page_text)[0])


def test_a_heading_may_differ_from_its_rows_only_by_their_indent(main):
    row = '{heading}<tr><td style="padding-left:20px">{name}<td>{date}<td>{price}'
    rows = each(row, 12, heading=lambda i: f"<tr><td>Floor {TOWNS[i]}<td><td>" * (i % 4 == 0))
    table = main(f"<table width=900><tr><th>Item<th>Day<th>Cost{rows}</table>")
    assert column(table, "section") == [f"Floor {TOWNS[i // 4 * 4]}" for i in range(12)]


def test_groups_of_three_links_each_are_sections(find):
    entry = "<div class=entry><a href=/p/{i}>{name}</a></div>"
    groups = (f"<div class=g><h3>{TOWNS[k]}</h3>{each(entry, 3, 3 * k)}</div>" for k in range(6))
    table = find("".join(groups))[0].table
    assert column(table, "section") == [TOWNS[i // 3] for i in range(18)]


def test_a_narrower_table_goes_on_with_the_list_if_it_has_like_values(main):
    row = "<tr><td>{name}<td>{date}<td>{price}"
    first = f"<h2>Items</h2><table width=900><tr><th>Item<th>Day<th>Cost{each(row, 8)}</table>"
    assert (
        len(main(f"{first}<h3>More</h3><table width=700>{each(row, 4, 8)}</table>").records) == 12
    )


def test_three_links_to_unlike_pages_are_one_record(find):
    links = "<a href=/book/{i}>{name}</a> <a href=/by/{town}>{town}</a> <a href=/shelf?n={i}>Row {i}</a>"
    assert (
        len(find(each(f"<div class=g><h3>Prize {{i}}</h3>{links}</div>", 9))[0].table.records) == 9
    )
