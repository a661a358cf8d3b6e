"""What the records' fields are, and what they are called."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from core.structures.detect import find_structures
from core.text.page_text import PageText
from tests.structures.pages import (
    CARD,
    NAMES,
    TOWNS,
    column,
    each,
    has_column,
    names,
    site,
    template_errors,
)

TITLE = '<h3><a href="/p/{i}">{name}</a></h3>'
PRICES = [f"£{10 + 7 * i}.50" for i in range(6)]


def items(inner, count=6, **more):
    return each(f"<div>{TITLE}{inner}</div>", count, **more)


def test_a_shop_has_the_columns_that_a_person_would_choose(main):
    table = main(each(CARD))
    assert [(c.name, c.type) for c in table.enabled_columns] == [
        ("title", "text"),
        ("url", "url"),
        ("image", "image"),
        ("price", "price"),
    ]
    assert table.rows()[1] == {
        "title": "Birch Stool",
        "url": "https://shop.example/p/1",
        "image": "https://shop.example/i/1.jpg",
        "price": "£17.50",
    }
    assert [c.name for c in table.columns if not c.enabled] == ["add_to_basket"]


@settings(max_examples=15)
@given(st.lists(st.integers(0, 7), min_size=6, max_size=6), st.booleans())
def test_an_absent_field_never_shifts_its_neighbours(main, gaps, has_classes):
    fields = {"town": "{town}", "price": "{price}", "date": "{date}"}
    gaps = [0, 0, *gaps]

    def present(i):
        kept = [name for bit, name in enumerate(fields) if not gaps[i] >> bit & 1]
        return each(
            "".join(f"<p class={n if has_classes else 'x'}>{fields[n]}</p>" for n in kept), 1, i
        )

    table = main(items("{rest}", 8, rest=present))
    for bit, text in enumerate(fields.values()):
        assert has_column(
            table, [None if gaps[i] >> bit & 1 else each(text, 1, i) for i in range(8)]
        )


def test_columns_that_are_lined_up_with_spaces(main):
    head = '<a href="?by=n">Name</a>     <a href="?by=d">Changed</a>   <a href="?by=s">Size</a><hr>'
    table = main(
        f"<pre>{head}{each('<a href=f{i}.txt>{name}</a>   2024-01-1{i} 10:00    {i}77&#10;')}</pre>"
    )
    assert column(table, "title") == NAMES[:6]
    assert (column(table, "date")[1], column(table, "number")[1]) == ("2024-01-11 10:00", "177")


def test_two_spaces_in_sentences_part_no_columns(main):
    said = ["It came.  It works well.", "It is good.  They say so.", "It broke  on the first day."]
    table = main(items("<p style=white-space:pre-wrap>{said}</p>", said=lambda i: said[i % 3]))
    assert len(table.columns) == 3


def test_the_posts_of_a_forum(main):
    post = (
        "<div><a href=/post/{i}/edit>Edit</a><h4>{subject} <a href=/post/{i}>¶</a></h4>"
        "<small>{town}</small><div class=text><p>I have {i} of them.</p>{more}</div></div>"
    )
    more = "<p>Thank you!</p>"
    table = main(
        each(post, subject=lambda i: "Re: " * (i > 0) + "Kilns", more=lambda i: more * (i == 2))
    )
    assert column(table, "title")[:2] == ["Kilns", "Re: Kilns"]
    assert column(table, "url")[1].endswith("/post/1")
    assert column(table, "description")[2] == "I have 2 of them.\nThank you!"


def test_like_lines_are_told_apart_by_their_words(main):
    lines = ["{i}0 in stock", "Ships from {town}", "{i}2 people watching"]
    table = main(
        items(
            "{rest}",
            9,
            rest=lambda i: each(
                "".join(f"<p>{x}</p>" for x in lines if x is not lines[i % 3] or i < 3), 1, i
            ),
        )
    )
    for at, line in enumerate(lines):
        assert has_column(
            table, [None if i % 3 == at and i >= 3 else each(line, 1, i) for i in range(9)]
        )


def test_one_field_in_varying_markup_is_one_column(main):
    forms = [
        "<span class=price>{}</span>",
        "<b class='price sale'>{}</b>",
        "<p><span>{}</span></p>",
    ]
    assert column(main(items("{p}", p=lambda i: forms[i % 3].format(PRICES[i]))), "price") == PRICES


def test_a_title_is_one_column_with_or_without_a_link(main):
    title = lambda i: f"<a href=/{i}>{NAMES[i]}</a>" if i % 3 else NAMES[i]  # noqa: E731
    assert (
        column(main(each("<div><h3>{t}</h3><p>{price}</p></div>", t=title)), "title") == NAMES[:6]
    )


def test_a_struck_out_price_has_its_own_column(main):
    table = main(
        items("<p>{old} <span>{price}</span></p>", old=lambda i: f"<s>£9{i}.00</s>" * (i % 2))
    )
    assert column(table, "price") == PRICES
    assert column(table, "old_price") == [None, "£91.00", None, "£93.00", None, "£95.00"]


@pytest.mark.parametrize(
    "markup",
    [
        "<p>£<b>{i}9</b><sup>.95</sup></p>",
        "<p style='display:flex'><small>£</small><b>{i}9</b><small>.95</small></p>",
        "<p>£{i}9<sup>95</sup></p>",
    ],
)
def test_a_price_with_raised_cents_is_one_value(main, markup):
    assert column(main(items(markup)), "price") == [f"£{i}9.95" for i in range(6)]


@pytest.mark.parametrize(
    "tag", ["b", "em style='color:red'", "span class=hit style='color:red'", "a href=/x"]
)
def test_emphasis_stays_in_its_sentence(main, tag):
    texts = [each("{blurb}", 1, i).split() for i in range(6)]

    def marked(i):
        end = f"</{tag.split()[0]}>"
        return " ".join(
            f"<{tag}>{w}{end}" if at in (i, 2 * i + 2) else w for at, w in enumerate(texts[i])
        )

    assert has_column(main(items("<p>{s}</p>", s=marked)), map(" ".join, texts))


def test_a_small_footnote_number_is_no_cents(main):
    table = main(items("<p>Built in 190{i}<sup>12</sup></p>"), contents="text")
    assert column(table, "full_text")[0] == "Amber Lamp Built in 1900¹²"


def test_the_grey_date_that_opens_a_snippet_is_its_own_value(main):
    grey = lambda i: f"<span style='color:grey'>{i + 1} May 2026 — </span>" * (i % 3 > 0)  # noqa: E731
    table = main(items("<p>{grey}{blurb}</p>", grey=grey))
    assert column(table, "date")[:3] == [None, "2 May 2026", "3 May 2026"]
    assert column(table, "description") == [each("{blurb}", 1, i) for i in range(6)]


def test_words_between_fields_are_not_part_of_them(main):
    table = main(
        items("<p><span>{i}1 points</span> by <a href=/u{i}>{town}</a> | <time>{date}</time>")
    )
    assert column(table, "author") == TOWNS[:6]
    assert column(table, "points")[1] == "11 points"
    assert column(table, "date")[0] == "1 May 2026"


@pytest.mark.parametrize(
    "tag", ["<a href=/t/{0}>{0}</a>, ", "<li>{0}</li>", "<span class=tag>{0}</span> "]
)
def test_repeats_are_a_list(main, tag):
    tags = [TOWNS[i % 3 : i % 3 + i % 4] for i in range(8)]
    table = main(items("<ul>{tags}</ul>", 8, tags=lambda i: "".join(map(tag.format, tags[i]))))
    assert column(table, "tags") == [some or None for some in tags]


def test_paragraphs_are_one_value(main):
    body = lambda i: each("<p>{blurb}</p>", 1 + i % 3, i)  # noqa: E731
    table = main(items("<time>{date}</time><div>{body}</div>", body=body))
    assert column(table, "description") == [
        each("{blurb}\n", 1 + i % 3, i).strip() for i in range(6)
    ]


def test_a_date_that_opens_a_few_texts_stays_on_their_line(main):
    dated = lambda i: "<span class=when style=color:gray>2 May 2026 - </span>" * (i == 4)  # noqa: E731
    table = main(
        items("<div><span>{dated}{blurb} It is sent by post.</span></div>", 10, dated=dated)
    )
    assert column(table, "description")[4] == each("2 May 2026 - {blurb} It is sent by post.", 1, 4)


def test_rare_classes_tell_the_badges_of_one_path_apart(main):
    kinds = ["sale watched", "watched", "", "sold sale", "", "watched sold", "", "sale", "", "sold"]
    texts = {"sale": "{}0 saved", "watched": "{}1 views", "sold": "{}2 sales"}
    badge = "<p class={}><b>{}</b></p>"
    kinds += [""] * 4

    def badges(i):
        return "".join(badge.format(kind, texts[kind].format(i + 1)) for kind in kinds[i].split())

    table = main(items("<i>{price}</i>{badges}", len(kinds), badges=badges))
    for kind, text in texts.items():
        values = [text.format(i + 1) if kind in own else None for i, own in enumerate(kinds)]
        assert values in [[one.values.get(c.name) for one in table.records] for c in table.columns]


def test_paragraphs_keep_a_link_or_a_smiley_at_their_edge(main):
    def body(i):
        more = " <a href=/map>the map</a><p>;-)" if i == 3 else "<p>See <a href=/x>this</a> too"
        return each("{blurb}", 1, i) + more + each("<p>{blurb}</p>", i % 3, i)

    table = main(items("<time>{date}</time><div>{body}</div>", body=body))
    assert column(table, "description")[3] == each("{blurb} the map\n;-)", 1, 3)


@pytest.mark.parametrize(
    "pair",
    [
        "<p><b>{}:</b> {}</p>",
        "<p>{}: <span>{}</span></p>",
        "<dl><dt>{}<dd>{}</dl>",
        "<table><tr><th>{}<td>{}</table>",
        "<b>{}</b>: {}<br>",
        "<div><span class=k>{}</span> <span class=v>{}</span></div>",
    ],
)
def test_pairs_are_named_by_their_label(main, pair):
    def facts(i):
        known = {"Made in": TOWNS[i], "Sold in": TOWNS[11 - i], "Wood": NAMES[i].split()[0]}
        return "".join(pair.format(*fact) for at, fact in enumerate(known.items()) if at != i % 5)

    table = main(items("<div>{facts}</div>", facts=facts))
    assert column(table, "made_in") == [None, *TOWNS[1:5], None]
    assert column(table, "sold_in") == [TOWNS[11], None, *TOWNS[9:5:-1]]


def test_other_names_come_from_itemprop_and_meaningful_classes(main):
    table = main(
        items("<p itemprop=addressLocality>{town}</p><p class='mt-2 item__maker'>Guild {town}")
    )
    assert names(table) == ["title", "url", "address_locality", "maker"]


def test_hidden_text_stays_out_and_cut_text_stays_in(main):
    style = "h3{width:50px;overflow:hidden;white-space:nowrap;text-overflow:ellipsis}"
    table = main(items("<p>{price}<span style='opacity:0'>9</span><i hidden>£1</i></p>"), style)
    assert names(table) == ["title", "url", "price"]
    assert (column(table, "title"), column(table, "price")) == (NAMES[:6], PRICES)


PIXEL = "data:image/gif;base64,R0lGODlhAQABAAAAACH5BAEKAAEALAAAAAABAAEAAAICTAEAOw=="
SIZE = "width=80 height=80"


@pytest.mark.parametrize(
    "picture",
    [
        f"<img src='{PIXEL}' data-src='/{{i}}.jpg' {SIZE}>",
        f"<img src='/wait.png' data-lazy-src='/{{i}}.jpg' {SIZE}>",
        f"<img src='/img/blank.gif' srcset='/s{{i}}.jpg 100w, /{{i}}.jpg 800w' {SIZE}>",
        f"<picture><source srcset='/{{i}}.jpg'><img src='{PIXEL}' {SIZE}></picture>",
        "<div style='height:80px;background:url(/{i}.jpg)'></div>",
        "<div style='height:80px' data-bg='/{i}.jpg'></div>",
    ],
)
def test_images_give_their_real_address(main, picture):
    assert column(main(items(picture)), "image") == [
        f"https://shop.example/{i}.jpg" for i in range(6)
    ]


def test_a_placeholder_is_no_image(main):
    source = lambda i: f"/{i}.jpg" if i else "/placeholder.png"  # noqa: E731
    table = main(items(f"<img src={{source}} {SIZE}>", source=source))
    assert column(table, "image")[:2] == [None, "https://shop.example/1.jpg"]


def test_stars_give_a_rating(main):
    table = main(items("<div aria-label='{i} out of 5 stars' style='height:9px'></div>"))
    assert column(table, "rating")[4] == "4 out of 5 stars"


def test_a_link_that_is_there_twice_is_one_column(main):
    assert names(main(items("<a href=/p/{i}>Read more</a>"))) == ["title", "url"]


def test_a_table_is_expanded_and_named_by_its_stacked_headers(find):
    best = find("""<table><thead><tr><th rowspan=2>Port<th rowspan=2>Boat<th colspan=2>Fare
        <tr><th>Adult<th>Child</thead>
        <tr><th rowspan=3>Deal<td>Gull<td>£9<td>£4 <tr><td>Tern<td colspan=2>£5
        <tr><td>Skua<td><td>£3 <tr><th rowspan=2>Looe<td>Auk<td>£7<td>£2 <tr><td>Shag<td>£8<td>£1
        <tr><td>Total<td><td>£29<td>£15</table>""")[0]
    assert names(best.table) == ["port", "boat", "fare_adult", "fare_child"]
    assert [list(row.values()) for row in best.table.rows()] == [
        ["Deal", "Gull", "£9", "£4"],
        ["Deal", "Tern", "£5", "£5"],
        ["Deal", "Skua", None, "£3"],
        ["Looe", "Auk", "£7", "£2"],
        ["Looe", "Shag", "£8", "£1"],
    ]
    assert [outlier.reason for outlier in best.outliers] == ["a total"]


@pytest.mark.parametrize(
    ("around", "row", "cell"),
    [
        ("<table>{}</table>", "<tr>{}</tr>", "<td>{}</td>"),
        ("{}", "<div class=r>{}</div>", "<div>{}</div>"),
    ],
)
def test_a_first_row_of_plain_cells_is_a_header(main, around, row, cell):
    def line(*texts):
        return row.format("".join(map(cell.format, texts)))

    rows = line("Item", "Town", "Cost") + each(
        line("{name}", "{maybe}", "{price}"), maybe=lambda i: TOWNS[i] * (i != 2)
    )
    table = main(around.format(rows), ".r{display:flex}.r div{width:200px}")
    assert names(table) == ["item", "town", "cost"]
    assert table.rows()[2] == {"item": NAMES[2], "town": None, "cost": PRICES[2]}


def test_a_table_of_words_with_a_bold_first_row(main):
    rows = each("<tr><td>{name}<td>{town}")
    table = main(f"<table><tr><td><b>Item</b><td><b>Town</b>{rows}</table>")
    assert column(table, "town") == TOWNS[:6]


def test_rows_that_span_a_table_head_its_sections(main):
    def rows(at):
        heading = f"<tr><td colspan=3><b>Week {at}</b>"
        return heading + each("<tr><td>{name}<td>{town}<td>{price}", 3, at)

    table = main(f"<table><tr><th>Item<th>Town<th>Cost{rows(0)}{rows(3)}</table>")
    assert column(table, "item") == NAMES[:6]
    assert column(table, "section") == ["Week 0"] * 3 + ["Week 3"] * 3


def test_a_cell_is_one_value_however_it_is_marked_up(main):
    forms = ["{}", "<a href=/x>{}</a>", "<span style='color:red'><b>{}</b></span>"]
    rows = each(
        "<tr><td>{name}<td>{where}<td>{price}", where=lambda i: forms[i % 3].format(TOWNS[i])
    )
    assert column(main(f"<table><tr><th>Item<th>Town<th>Cost{rows}</table>"), "town") == TOWNS[:6]


def test_full_text_and_parts_on_request(main):
    assert (
        column(main(each(CARD), contents="text"), "full_text")[0]
        == "Amber Lamp £10.50 Add to basket"
    )
    assert column(main(each(CARD), contents="parts"), "parts")[0] == [
        "image: https://shop.example/i/0.jpg",
        "link: https://shop.example/p/0",
        "text: Amber Lamp",
        "text.price: £10.50",
        "text: Add to basket",
    ]


def test_a_word_after_a_number_names_it(main):
    def facts(i):
        counts = [
            f"<li><b>{i + 1}</b> bed{'s' * (i > 0)}",
            "<li><b>1</b> baths",
            f"<li><b>9{i}</b> rooms",
        ]
        return "".join(counts[i == 2 :])

    table = main(items("<ul>{facts}</ul>", facts=facts))
    assert names(table)[2:] == ["beds", "baths", "rooms"]
    assert column(table, "beds") == ["1", "2", None, "4", "5", "6"]


def test_an_extra_line_of_an_address_shifts_nothing(main):
    suite = lambda i: f"Suite {i}<br>" * (i % 3 == 1)  # noqa: E731
    table = main(
        items("<p>{i}1 High St<br>{suite}{town}, CA 9021{i}<br>Phone: 555-010{i}", suite=suite)
    )
    assert has_column(table, [f"{TOWNS[i]}, CA 9021{i}" for i in range(6)])


def test_a_shortened_title_also_gives_the_whole_from_its_tooltip(main):
    table = main(
        each("<div><h3><a href=/{i} title='{name} in oak'>{name} ...</a></h3>{price}</div>")
    )
    assert column(table, "full_title")[0] == "Amber Lamp in oak"


def test_words_before_a_colon_that_never_recur_are_values(main):
    table = main(f"<ul>{each('<li><b>{name}:</b> {town}, {price}')}</ul>")
    assert has_column(table, [f"{name}:" for name in NAMES[:6]])


def test_a_header_of_sorting_links_is_no_record(main):
    header = "<tr><td><a href=?by=a>Item</a><td><a href=?by=b>Added</a>"
    table = main(f"<table>{header}{each('<tr><td><a href=/{i}>{name}</a><td>{date}')}</table>")
    assert column(table, "item") == NAMES[:6]


def test_a_line_break_in_some_cells_cuts_nothing_off(main):
    rows = each("<tr><td>{n}<td>{price}", n=lambda i: NAMES[i].replace(" ", "<br>", i % 3 == 0))
    items = column(main(f"<table><tr><th>Item<th>Cost{rows}</table>"), "item")
    assert items == [NAMES[i].replace(" ", "\n", i % 3 == 0) for i in range(6)]


def test_a_badge_stays_on_and_buttons_go_off(main):
    card = "<div><a href=/{i}>{badge}<h3>{name}</h3></a>{price}<a class=btn href=?add={i}>{do}</a></div>"
    table = main(
        each(
            card,
            9,
            badge=lambda i: "<b style='background: gold'>Sale</b>" * (i % 3 == 0),
            do=lambda i: "Buy" if i else "Ask",
        )
    )
    assert names(table) == ["title", "url", "price", "badge"]


def test_a_raised_number_is_no_digit_of_its_neighbour(main):
    staff = ["120<sup>1</sup>", "10<sup>-3</sup>", "<sup>2</sup>45", *range(300, 309)]
    rows = "".join(f"<tr><td>Firm {chr(65 + i)} and Partners<td>{n}" for i, n in enumerate(staff))
    table = main(f"<table width=600><tr><th>Name<th>Staff{rows}</table>")
    assert column(table, "staff")[:3] == ["120¹", "10⁻³", "²45"]


def test_a_dash_is_a_minus_only_where_it_opens_its_line(main):
    table = main(items("<p><b>{town}</b> - {price}</p><p class=change>- {i}.5%</p>"))
    assert has_column(table, PRICES) and column(table, "change")[1] == "- 1.5%"


def test_dozens_of_like_values_in_a_record_are_one_list(find):
    def options(i):
        return "".join(f"<div><b>Shade {n}</b> <i>({n * i})</i></div>" for n in range(2 + 9 * i))

    page = each("<section><h3>{name}</h3><p>{blurb}</p>{options}</section>", options=options)
    table = find(page)[0].table
    assert column(table, "title") == NAMES[:6]
    assert len(table.columns) < 8


def test_bare_spans_in_some_records_move_no_value(main):
    link, rest = "<a href=/p/{i}>{name}</a>", ", as amended. {blurb}"
    forms = {
        3: f"<span lang=en><span lang=en>{link}{rest}</span></span>",
        5: f"<span lang=en>{link}</span>{rest}",
        7: "<a href=/p/{i}><span lang=en>{name}</span></a>" + rest,
        8: link + rest + " <span style='font-size: 11px'>In force from {date}</span>",
    }
    table = main("".join(each(f"<p>{forms.get(i, link + rest)}</p>", 1, i) for i in range(12)))
    assert column(table, "title") == NAMES
    assert all(text.startswith("as amended") for text in column(table, "description"))


def test_an_emoji_is_a_value_if_it_varies(main):
    table = main(items("<p>{lamp}</p><p><i>📍</i> <b>{town}</b>", lamp=lambda i: "🟢🔴"[i % 2]))
    assert [*table.rows()[1].values()][2:] == ["🔴", "Brill"]


def test_two_counts_stay_apart_on_a_page_where_they_are_equal(main):
    card = "<div><h3>{name}</h3><span class=likes>{i}</span> <span class=views>{i}</span> {blurb}</div>"
    assert {"likes", "views"} <= set(names(main(f"<div>{each(card, 9)}</div>")))


def test_a_number_in_several_styles_is_one_value(main):
    card = "<div><h3>{name}</h3><p><b>1</b><i>.{i}</i><u>{x}</u></p><p>{blurb}</p></div>"
    table = main(f"<div>{each(card, 4, x=lambda i: 'KM'[i % 2])}</div>")
    assert has_column(table, ["1.0K", "1.1M", "1.2K", "1.3M"])


def test_a_named_icon_that_some_records_have_is_a_value_and_a_buttons_is_not(main):
    icon = "<svg aria-label={} width=16 height=16></svg>".format
    card = CARD.replace("</div>", f"{{x}}<button>{icon('Share')}</button></div>")
    table = main(f"<div>{each(card, x=lambda i: icon('Verified') * (i % 2))}</div>")
    assert column(table, "icon") == [None, "Verified"] * 3 and "Share" not in str(table.records)


def test_a_country_code_is_no_advert(main):
    rows = each("<tr><td>{x}<td>{price}", x=lambda i: f"A{'DEFGIL'[i]}")
    assert names(main(f"<table width=600><tr><th>Code<th>Cost{rows}</table>")) == ["code", "cost"]


def test_a_former_price_in_a_cell_is_no_part_of_the_new_one(main):
    rows = each("<tr><td>{name}<td>{old} £1{i}", old=lambda i: f"<s>£2{i}</s>" * (i % 2))
    table = main(f"<table width=600><tr><th>Item<th>Cost{rows}</table>")
    assert table.rows()[1] == {"item": "Birch Stool", "old_price": "£21", "cost": "£11"}


@pytest.mark.parametrize(
    ("shown", "whole"), [("0x1…f{i}", "0x1abcdef{i}"), ("1.{i}M", "1,{i}23,456")]
)
def test_a_shortened_value_comes_in_full_too(main, shown, whole):
    rows = each(f"<tr><td>{{name}}<td><span title='{whole}'>{shown}</span>")
    table = main(f"<table width=600><tr><th>Item<th>Hits{rows}</table>")
    assert column(table, "full_hits")[1] == whole.format(i=1)


def test_two_tags_in_every_record_are_one_list(main):
    tags = "<span class=tag>{town}</span> <span class=tag>Oak</span>"
    table = main(each(f"<div class=card><h3>{{name}}</h3><p>{{price}}</p><p>{tags}</p></div>"))
    assert column(table, "tags")[1] == ["Brill", "Oak"]


def test_a_linked_value_that_all_rows_share_is_kept(main):
    rows = each("<tr><td>{name}<td>{price}<td><a href=/host/1><span>north</span></a>")
    table = main(f"<table><tr><th>Item<th>Cost<th>Host{rows}</table>")
    assert names(table) == ["item", "cost", "host"]


def test_the_word_that_a_font_draws_as_an_icon_is_no_text(main):
    # Spacing stands in for the font, and draws the word one em wide.
    icon = (
        "<span class=icons style='font:20px monospace;letter-spacing:calc(5px - 1ch)'>info</span>"
    )
    rows = each(f"<tr><td>{{name}}<td>{icon} <time>{{date}}</time><td><a href=/go/{{i}}>{icon}</a>")
    table = main(f"<table><tr><th>Item<th>Due<th>Actions{rows}</table>")
    assert column(table, "due")[0] == "1 May 2026"
    assert all("info" not in row.values() for row in table.rows())


def test_a_qualified_name_is_one_value(main):
    rows = each("<tr><td>org.<wbr>example.<wbr><span>{town}</span><td>{price}<td>{date}")
    table = main(f"<table><tr><th>Class<th>Cost<th>Day{rows}</table>")
    assert column(table, "class")[1] == "org.example.Brill"


@pytest.mark.parametrize(
    ("around", "record", "name"),
    [
        ("<table><tr><th>Subject<th>Cost{}</table>", "<tr><td>{kind}{name}<td>{price}", "subject"),
        ("{}", "<div><h3><a href=/p/{i}>{kind}{name}</a></h3><p>{price}</p></div>", "title"),
    ],
)
def test_titles_stay_in_one_column_whatever_they_open_with(main, around, record, name):
    def kind(i):
        return ["New: ", "Fix: ", ""][i % 3]

    table = main(around.format(each(record, 12, kind=kind)))
    assert column(table, name) == [kind(i) + NAMES[i] for i in range(12)]


def test_a_cell_that_ends_in_a_colon_is_a_value(main):
    rows = each("<tr><td>{name}<td>{price}<td>{note}", note=lambda i: ["See:", "none"][i % 2])
    table = main(f"<table><tr><th>Item<th>Cost<th>Note{rows}</table>")
    assert column(table, "note") == ["See:", "none"] * 3


def test_rare_terms_label_their_values_and_links(main):
    def facts(i):
        rare = f"<dt>Maker<dd><a href=/m/{i}>Firm {i}</a>" * (i == 2)
        return rare + f"<dt>Town<dd><a href=/t/{i}>{TOWNS[i]}</a>" * (i != 2)

    table = main(each("<div><h3>{name}</h3><p>{price}</p><dl>{facts}</dl></div>", 9, facts=facts))
    assert column(table, "maker")[1:4] == [None, "Firm 2", None]
    assert column(table, "url")[1:3] == ["https://shop.example/t/1", None]


def test_a_title_s_link_does_not_join_a_rare_link_after_it(main):
    def maker(i):
        return f"<span class=maker><a href=/m/{i}>Firm of {TOWNS[i]}</a></span>" * (i % 3 == 0)

    entry = "<li><a href=/p/{i}>{name}</a> {maker} <i>{date}</i>"
    assert column(main(f"<ul>{each(entry, 12, maker=maker)}</ul>"), "title") == NAMES


def test_words_in_like_boxes_are_one_list_without_any_class(main):
    def tags(i):
        return " ".join(
            f"<span style=background:#ddd>{town}</span>" for town in TOWNS[i : i + 1 + i % 2]
        )

    table = main(each("<div><h3>{name}</h3><p>{price}</p><div>{tags}</div></div>", tags=tags))
    assert column(table, "tags")[:2] == [["Ashby"], ["Brill", "Corfe"]]


def test_tags_are_one_column_whatever_state_their_record_is_in(main):
    tags = [TOWNS[i : i + i % 3] for i in range(12)]
    tag = "<span class=chip><span class=cut>{}</span></span> "
    card = "<li><div class={state}><a href=/p/{i}>{name}</a> <i>{date}</i> <p>{tags}</div></li>"
    fills = {"state": lambda i: ("done", "late", "open")[i % 3]}
    cards = each(card, 12, tags=lambda i: "".join(map(tag.format, tags[i])), **fills)
    table = main(f"<ul>{cards}</ul>", ".chip{background:#ddd}")
    assert column(table, "tags") == [some or None for some in tags]


def test_a_text_with_bullets_in_some_records_is_one_value(main):
    card = "<article><h3><a href=/p/{i}>{name}</a></h3><div><p>Made in {town}.</p>{more}</div></article>"
    table = main(each(card, more=lambda i: "<ul><li>oak<li>ash</ul>" * (i % 2)))
    assert has_column(table, [f"Made in {TOWNS[i]}." + "\noak\nash" * (i % 2) for i in range(6)])


def test_a_title_s_link_is_none_of_its_authors(main):
    def authors(i):
        return each("<a href=/a/{i}>Dr {town}</a>, ", 1 + i % 3, i)

    paper = "<li><a href=/p/{i}><b>{name} of {town}</b></a><br>{authors}<br><i>{date}</i></li>"
    table = main(f"<ol>{each(paper, 8, authors=authors)}</ol>")
    assert column(table, "url") == [f"https://shop.example/p/{i}" for i in range(8)]


def test_a_template_leaves_a_like_box_to_the_field_in_it(render):
    topics = "<div class=topics><a href=/t>oak</a></div>"

    def about(i):
        return f"<div class=body>{TOWNS[i]} {NAMES[-i]}</div>{topics * (i % 2)}" * (i % 3 > 0)

    moment = "<div class=body>Updated <time datetime=2026-05-1{i}T10:00Z>now</time></div>"
    card = f"<div class=repo><div><a href=/p/{{i}}><b>{{name}}</b></a></div>{{about}}{moment}</div>"
    page_text = PageText(render(site(each(card, 9, about=about))))
    assert template_errors(page_text, find_structures(page_text)[0].table) == 0


def test_a_post_with_a_quotation_is_one_value(main):
    post = "<article><h4><a href=/p/{i}>{name}</a></h4><div><p>see {town}</p>{more}</div></article>"
    table = main(each(post, more=lambda i: "<blockquote><p>so</p></blockquote><p>no</p>" * (i % 2)))
    assert has_column(table, [f"see {TOWNS[i]}" + "\nso\nno" * (i % 2) for i in range(6)])


def test_a_sign_in_the_place_of_words_is_a_value_unless_it_parts_them(main):
    paths = [f"/{town}" if town != "Corfe" else "/" for town in TOWNS[:6]]
    card = (
        "<div><h3><a href=/p/{i}>{name}</a></h3><div class=path>{path}</div>{price} {place}</div>"
    )
    places = [None if i == 3 else TOWNS[i] for i in range(6)]
    spans = [f"<span>·</span> <span>{place or ''}</span>" for place in places]
    table = main(each(card, path=paths.__getitem__, place=spans.__getitem__))
    assert has_column(table, paths)
    assert "·" not in str(table.rows())
