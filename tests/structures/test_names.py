"""What columns are called where the page gives no plain header or label."""

import pytest

from tests.structures.pages import CARD, NAMES, TOWNS, column, each, names

TITLE = '<h3><a href="/p/{i}">{name}</a></h3>'


def items(inner, count=6, start=0, **more):
    return each(f"<div>{TITLE}{inner}</div>", count, start, **more)


def test_a_counter_in_a_header_is_no_part_of_its_name(main):
    head = "<tr><th>Title <small>1-6 of 125 pages</small><th>Town (6)<th>Price (2026)"
    table = main(f"<table width=700>{head}{each('<tr><td>{name}<td>{town}<td>{price}')}</table>")
    assert names(table) == ["title", "town", "price_2026"]


@pytest.mark.parametrize(
    "style", ["underline", "x-tooltip", "hydrated", "is-editing", "placeholder", "hover:venue"]
)
def test_a_class_for_state_or_style_names_nothing(main, style):
    assert names(main(items(f'<p class="{style}">{{town}}</p>'))) == ["title", "url", "text"]


def test_a_class_names_only_what_its_values_bear_out(main):
    inner = "<div class=price><p>{town}</p><p>{price}</p></div><p class=venue>{hall}</p>"
    table = main(items(inner, hall=lambda i: f"{TOWNS[-i]} Hall"))
    assert names(table) == ["title", "url", "price", "text", "venue"]


def test_a_linked_heading_is_the_title_even_if_all_records_share_it(main):
    table = main(each('<div><h3><a href="/p/{i}">Oak stool</a></h3><p>{price}</p></div>', 6))
    assert names(table) == ["title", "url", "price"]


def test_a_value_is_no_name(main):
    table = main(items("<p>{price}</p>{fair}", fair=lambda i: "<p>Spring Fair</p>" * (i % 2)))
    assert column(table, "text")[:2] == [None, "Spring Fair"]


@pytest.mark.parametrize("words", [("New", ""), ("New", "Sale"), ("New", "Sale", "")])
def test_a_badge_has_that_name_whichever_records_have_one(main, words):
    def badge(i):
        word = words[i % len(words)]
        return f"<span style='background: gold'>{word}</span>" if word else ""

    table = main(items("<p>{price}</p>{badge}", badge=badge))
    assert names(table) == ["title", "url", "price", "badge"]


@pytest.mark.parametrize(
    ("markup", "name"),
    [
        ("<p>#{next}</p>", "rank"),
        ("<p>#{odd}</p>", "number"),
        ("<p class=rank>4.{i}</p>", "rating"),
        ("<p>AB-10{odd}</p>", "code"),
        ("<p data-testid=seller-link>{town}</p>", "seller"),
        ("<p>{next} {replies}</p>", "comments"),
    ],
)
def test_names_by_content_and_markup(main, markup, name):
    more = {"next": lambda i: i + 1, "odd": lambda i: 97 - 13 * i}
    table = main(items(markup, replies=lambda i: "comments" if i else "comment", **more))
    assert names(table) == ["title", "url", name]


@pytest.mark.parametrize(
    "opening",
    [
        "<h4 class=author>{name}</h4>",
        "<img class=avatar src=/{i}.png width=30 height=30><h4>{name}</h4>",
    ],
)
def test_who_wrote_a_comment_is_not_its_title(main, opening):
    table = main(each(f"<div>{opening}<p>{{date}}</p><p>{{blurb}}</p></div>"))
    assert column(table, "author") == NAMES[:6]


def test_numbered_names_are_in_order_and_the_same_on_every_page(main):
    def page(start, gap):
        inner = "{note}<p class=a1>{town}</p>{kind}"
        note = lambda i: f"<p class=b1><i>Seen in {TOWNS[-i % 12]}</i></p>" * (i % 2)  # noqa: E731
        kind = lambda i: f"<p class=c1><u>Like {NAMES[-i % 12]}</u></p>" * (i != gap)  # noqa: E731
        return main(items(inner, 10, start, note=note, kind=kind))

    for table in page(0, None), page(12, 15):
        assert names(table) == ["title", "url", "text", "text_2", "text_3"]
        assert column(table, "text")[0] == "Ashby" and column(table, "text_3")[0] is None


@pytest.mark.parametrize(
    ("field", "name"),
    [
        ("<p><a href=/category/{town}>{town}</a></p>", "category"),
        ("<p>{price} delivery</p>", "shipping"),
        ("<p itemprop=location><span itemprop=name>{town}</span></p>", "location"),
        ("<a href=/edit/{i} aria-label=Edit><img width=3 height=3></a>", "edit_url"),
    ],
)
def test_a_field_is_named_by_what_stands_with_it(main, field, name):
    assert name in names(main(each(CARD.replace("<button>", f"{field}<button>"))))


def test_a_figure_goes_by_the_icon_before_it(main):
    figure = "<p><svg aria-label={} width=16 height=16></svg> {}</p>".format
    card = (
        f"<div><h3>{{name}}</h3>{{blurb}}{figure('Bedrooms', '{i}')}{figure('Baths', '1{i}')}</div>"
    )
    assert names(main(f"<div>{each(card)}</div>"))[-2:] == ["bedrooms", "baths"]


def test_a_header_row_that_only_sets_widths_names_nothing(main):
    words, cell = ("Item", "Cost", "Town"), "style=width:200px;padding:0"
    shown = "".join(f"<th {cell}>{word}" for word in words)
    sizing = "".join(
        f"<th {cell} aria-label='{word}: press to sort'><div style=height:0;overflow:hidden>{word}</div>"
        for word in words
    )
    rows = each("<tr><td>{name}<td>{price}<td>{town}")
    table = main(
        f"<table><thead><tr>{shown}</table><table><thead><tr>{sizing}<tbody>{rows}</table>"
    )
    assert names(table) == ["item", "cost", "town"]


def test_the_number_of_rows_in_the_corner_names_nothing(main):
    rows = each("<tr><td><input type=checkbox><td>{name}<td>{price}")
    assert names(main(f"<table><tr><th>6<th>Item<th>Cost{rows}</table>")) == ["item", "cost"]


def test_a_value_that_all_records_share_names_nothing(main):
    entry = """<dt><span class=project>Harbour</span> <a href=/p/{i}>{name} of {town}</a>
        <dd><p>{blurb}</p><a href=/users/1>Main Office</a>"""
    table = main(f"<dl>{each(entry)}</dl>")
    assert [one.name for one in table.columns if one.name in ("harbour", "main_office")] == []
    assert column(table, "title")[0] == "Amber Lamp of Ashby"


def test_a_class_does_not_take_the_name_of_another_header(main):
    rows = each("<tr><td>{name}<div class=comment>{town}</div><td>{price}<td>{blurb}")
    table = main(f"<table><tr><th>Item<th>Cost<th>Comment{rows}</table>")
    assert names(table) == ["item", "item_text", "cost", "comment"]


def test_under_a_header_a_link_is_no_label_and_the_header_s_own_word_no_value(main):
    row = (
        "<tr><td><a href=/set>{set}</a>: <a href=/p/{i}>{name}</a><td><a href=/n/{i}>Notes</a> {n}"
    )
    rows = each(row, n=lambda i: "<sup>1</sup>" * (i % 2), set=lambda i: "Old Set" if i else "Set")
    table = main(f"<table width=900><tr><th>Item<th>Notes{rows}</table>")
    assert (column(table, "item")[1], column(table, "notes")[:2]) == (NAMES[1], [None, "1"])
    assert "old_set" not in [one.name for one in table.columns]


def test_a_title_is_no_author_for_a_portrait_further_on(main):
    portrait = "<img class=avatar width=20 height=20 src=/u/{i}.png>"
    task = f"<li><a href=/t/{{i}}><b>{{name}}</b></a> <time>{{date}}</time> {portrait}</li>"
    assert column(main(f"<ul>{each(task)}</ul>"), "title") == NAMES[:6]


def test_help_for_sorting_names_no_column(main):
    head = "<tr><th aria-label=': activate to sort column ascending'><th>Item<th>Cost"
    table = main(f"<table width=600>{head}{each('<tr><td>{town}<td>{name}<td>{price}')}</table>")
    assert not any("sort" in name for name in names(table))


def test_a_header_that_names_its_own_table_s_rows_names_no_column(main):
    row = "<tr><td><a href=/p/{i}>{name}</a><td>{town}<td>{price}"
    tables = (
        f"<table width=800><tr><th>{group}<th>Town<th>Cost{each(row, 4, start)}</table>"
        for group, start in (("Indoors", 0), ("Outdoors", 4))
    )
    table = main("".join(tables))
    assert column(table, "title") == NAMES[:8]
    assert column(table, "section") == ["Indoors"] * 4 + ["Outdoors"] * 4
