"""The same list, in the same columns, on later pages."""

import msgspec
import pytest

from core.structures.detect import find_structures
from core.structures.relocate import relocate
from core.structures.signature import DetectedList
from core.text.page_text import PageText
from tests.structures.pages import CARD, NAMES, column, each, has_column, names, remarked, site

LISTS = {
    "cards": ("<main>{}</main>", CARD),
    "terms": ("<dl>{}</dl>", "<dt><a href=/{i}>{name}</a><dd>{blurb}"),
    "rows": (
        "<table><tr><th>Title<th>Town<th>Cost{}</table>",
        "<tr><td>{name}<td>{town}<td>{price}",
    ),
    "pairs": (
        "<main>{}</main>",
        "<div><h3>{name}</h3><p><b>Town:</b> {town}</p><p>by <i>{i}A</i></div>",
    ),
}


@pytest.fixture
def later(render):
    def later(source, content):
        stored = msgspec.json.decode(msgspec.json.encode(source), type=DetectedList)
        return relocate(PageText(render(site(content))), stored)[:2]

    return later


@pytest.mark.parametrize("count", [0, 1, 2, 5])
@pytest.mark.parametrize("kind", LISTS)
def test_a_later_page_reads_as_it_would_in_one_long_list(find, later, kind, count):
    around, record = LISTS[kind]
    whole = find(around.format(each(record, 11)))[0].table
    first = find(around.format(each(record)))[0]
    table, _ = later(first.source, around.format(each(record, count, 6)))
    assert table.rows() == whole.rows()[6 : 6 + count]


def test_a_new_field_comes_after_the_known_columns(find, later):
    first = find(each(CARD))[0]
    table, source = later(first.source, each(CARD.replace("<span", "<del>£9{i}</del> <span"), 3, 6))
    assert names(table) == [*names(first.table), "old_price"]
    assert column(table, "price")[0] == "£52.50"
    assert names(later(source, each(CARD))[0]) == names(table)


def test_another_list_is_not_taken_for_it(find, later):
    first = find(f"<main>{each(CARD)}</main>")[0]
    other = each("<p><a href=/{i}>{town}</a> <time>{date}</time> {blurb}</p>", 9)
    table, _ = later(first.source, f"<main>{each(CARD, 1, 6)}</main><div>{other}</div>")
    assert column(table, "title") == [NAMES[6]]


def test_lone_records_in_two_sections_are_both_found(find, later):
    def sections(count):
        return "".join(f"<div><h2>Part {at}</h2>{each(CARD, count, at)}</div>" for at in (0, 3))

    table, _ = later(find(sections(3))[0].source, sections(1))
    assert (column(table, "title"), column(table, "section")) == (NAMES[:4:3], ["Part 0", "Part 3"])


def test_the_second_of_two_like_lists_stays_the_second(find, later):
    def two_lists(start):
        between = f"<p>{'Everything below was returned, and is sold as seen. ' * 20}</p>"
        return f"<div>{each(CARD, 4, start)}</div>{between}<div>{each(CARD, 3, start + 4)}</div>"

    first, second = find(two_lists(0))[:2]
    assert column(later(first.source, two_lists(2))[0], "title") == NAMES[2:6]
    assert column(later(second.source, two_lists(2))[0], "title") == NAMES[6:9]


def styled(build, count=6, start=0):
    """A list as a style compiler writes it, with new class names in each build."""
    record = (
        f"<li class=r{build}a><h3 class=r{build}b><a href=/{{i}}>{{name}}</a></h3>"
        f"<div class=r{build}c>{{town}}</div><div class=r{build}d>{{blurb}}</div>"
        f"<span class=r{build}e>{{price}}</span>"
    )
    return f"<ul>{each(record, count, start)}</ul>"


def test_a_list_that_moves_and_is_renamed_keeps_its_columns(find, later):
    whole, source = find(styled(1, 18))[0].table.rows(), find(styled(1))[0].source
    for build, start in (2, 6), (3, 12):
        table, source = later(source, f"<section><div>{styled(build, 6, start)}</div></section>")
        assert table.rows() == whole[start : start + 6]


@pytest.mark.parametrize(
    "other",
    [
        f"<p>Nothing was found.</p><p>Try again.</p><h2>You may also like</h2>{styled(2)}",
        f"<aside>{styled(2)}</aside>",
        styled(2).replace("<span", "<img src=/a.png width=40 height=40><time>May</time><span"),
    ],
    ids=["suggestions", "side column", "other fields"],
)
def test_another_list_with_generated_classes_is_not_taken_for_it(find, later, other):
    table, _ = later(find(styled(1))[0].source, f"<section>{other}</section>")
    assert not table.records


def test_a_lone_remark_is_known_again_on_a_later_page(find, later):
    first = find(remarked(lambda i: i % 2))[0]
    table, _ = later(first.source, remarked(lambda i: i == 14, 3, 12, remark="Chipped"))
    assert column(table, names(first.table)[-1]) == [None, None, "Chipped"]


def test_a_title_that_counts_the_records_of_its_page_heads_no_section(find):
    table = f"<table>{each('<tr><td>{name}<td>{town}<td>{price}')}</table>"
    found = find(f"<h2>6 most recent orders</h2>{table}")[0].table
    assert "section" not in [one.name for one in found.columns]


SPARSE = {
    "table": (
        "<table width=900><tr><th>Item<th>Cost<th>Town<th>Day<th>Note{}</table>",
        "<tr><td>{name}<td>{price}<td><b>{town}</b><td>{date}<td><i>{blurb}</i>",
        "<tr><td>{name}<td>{price}<td><td><td>",
    ),
    "cards": (
        "<div>{}</div>",
        "<div class=card><h3><a href=/p/{i}>{name}</a></h3><p class=a>{price}<p class=b><b>{town}</b>"
        "<p class=c><i>{blurb}</i></div>",
        "<div class=card><h3><a href=/p/{i}>{name}</a></h3></div>",
    ),
}


@pytest.mark.parametrize("full_ones", [0, 1])
@pytest.mark.parametrize(("around", "full", "sparse"), SPARSE.values(), ids=SPARSE)
def test_a_short_last_page_keeps_the_records_that_lack_fields(
    read, around, full, sparse, full_ones
):
    source = find_structures(read(site(around.format(each(full, 8)))))[0].source
    last = read(site(around.format(each(sparse, 2, 8) + each(full, full_ones, 10))))
    assert has_column(relocate(last, source)[0], NAMES[8 : 10 + full_ones])


@pytest.mark.parametrize("advice", ["", "<p><a href=/all>Clear the filters</a>"])
def test_a_notice_in_a_record_s_box_is_no_record(read, advice):
    around, full, _ = SPARSE["cards"]
    source = find_structures(read(site(around.format(each(full, 8)))))[0].source
    empty = read(site(f"<div><div class=card>No results{advice}</div></div>"))
    assert not relocate(empty, source)[0].records
