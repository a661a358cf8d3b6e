"""Which blocks are the records, and which list is the main one."""

import html
import random
import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from core.page.selectors import Selectors
from core.structures.detect import Detection, find_structures
from core.structures.settings import Settings
from core.text.page_text import PageText
from tests.structures.pages import CARD, NAMES, TOWNS, column, each, has_column, names, site

LINK = '<a href="/p/{i}">{name}</a>'
SIX = NAMES[:6]
LOREM = "The storm came in the night, and by morning the lane was full of branches. "

SIX_RECORDS = {
    "cards": each(CARD),
    "two table rows": "<table>"
    + each(f"<tr><td>{{i}}.<td>{LINK}<tr><td colspan=2><small>{{town}}, {{date}}</small>")
    + "</table>",
    "two table rows beside a picture": "<table>"
    + each(f"<tr><td rowspan=2><img src=/{{i}}.png width=60 height=60><td>{LINK}<tr><td>{{blurb}}")
    + "</table>",
    "two plain table rows": "<table>"
    + each("<tr><td><b>{name}</b><td>{price}<tr><td><i>{blurb}</i><td><i>{date}</i>")
    + "</table>",
    "terms and definitions": f"<dl>{each('<dt>{name}<dd>{blurb}')}</dl>",
    "headings and paragraphs": f"<p>Our range.</p>{each(f'<h3>{LINK}</h3><p>{{blurb}}</p>')}<p>End",
    "a date before each heading": each(f"<small>{{date}}</small><h3>{LINK}</h3><p>{{blurb}}</p>"),
    "boxes told apart by class": each("<div class=t>{name}</div><div class=d>{blurb}</div>"),
    "lines": f"<div>{each(LINK + ' – {town}, {date}<br>')}</div>",
    "bare lines": f"<div>{each('{name}<br>{i} High Street<br>{town}<br><br>')}</div>",
    "bold lines": f"<div>{each('<b>{name}</b><br>{town}<br>{price}<br>')}</div>",
    "rules": f"<div>{each('<div>{name}</div><div>{town}</div><div>{price}</div><hr>')}</div>",
    "preformatted lines": f"<pre>{each(LINK + '   {date}   {i}K' + chr(10))}</pre>",
    "rows of three": "".join(
        f"<div style='display:flex'>{each(CARD, 3, at)}</div>" for at in (0, 3)
    ),
    "rows of two": "".join(
        f"<div style='display:flex'>{each(CARD, 2, at)}</div>" for at in (0, 2, 4)
    ),
    "a last row of one": f"<div>{each(CARD, 5)}</div><div>{each(CARD, 1, 5)}</div>",
    "batches with an advert between": f"<div>{each(CARD, 3)}</div><p>Join our club today</p>"
    f"<div><div>{each(CARD, 3, 3)}</div></div>",
    "a layout table": "<table>"
    + "".join(f"<tr>{each(f'<td>{CARD}', 2, at)}" for at in (0, 2, 4))
    + "</table>",
    "a table each": each(f"<table><tr><td><img src=/{{i}}.png><td>{LINK}<br>{{price}}</table>"),
    "a table in a layout table": "<table><tr><td>Welcome<td><table>"
    + each("<tr><td>{name}<td>{town}<td>{price}")
    + "</table></table>",
    "no links": each("<div><b>{name}</b><p>{town}</p><p>{date}</p></div>"),
    "each wholly a link": each('<a href="/p/{i}"><div>{name}</div><div>{price}</div></a>'),
    "one highlighted": each(CARD, 1).replace("<h3>", "<em>Our pick</em><h3 style='color:red'>")
    + each(CARD, 5, 1),
    "stripes": each(
        f"<div class={{kind}}>{LINK}<p>{{blurb}}</p></div>",
        kind=lambda i: "odd" if i % 2 else "even",
    ),
    "a grid of single cells": "<div style='display:grid;grid-template-columns:9em 9em 9em'>"
    + each("<div>{name}</div><div>{town}</div><div>{price}</div>")
    + "</div>",
    "several definitions": f"<dl>{each('<dt>{name}<dd>{town}<dd>{price}<dd>{blurb}')}</dl>",
    "headings, some with a paragraph": each(
        f"<h3>{LINK}</h3>{{more}}", more=lambda i: each("<p>{blurb}</p>", i % 2, i)
    ),
    "rows of links": "<table>"
    + each(f"<tr><td>{LINK}<td><a href=/{{i}}.pdf>PDF</a><td><a href=/{{i}}.csv>CSV</a>")
    + "</table>",
    "rows with notes between": "<table>"
    + each("<tr><td>{name}<td>{town}<td>{price}{x}", x=lambda i: "<tr><td colspan=3>New" * (i % 2))
    + "</table>",
    "tables under headings": "".join(
        f"<h2>Part {at}</h2><table><tr><th>A<th>B<th>C"
        + each("<tr><td>{name}<td>{town}<td>{price}", 2, at)
        + "</table>"
        for at in (0, 2, 4)
    ),
    "two legs each": each(
        "<div>"
        + "<p><b>0{i}:15</b> <i>{town}</i> <u>{i}h</u></p>" * 2
        + f"{LINK}<p>{{price}}</div>"
    ),
    "opening hours in each": each(
        f"<div><h3>{LINK}</h3><p>{{town}}</p><table>"
        + "".join(f"<tr><td>{day}<td>8:00<td>17:00" for day in ("Mon", "Tue", "Wed", "Thu"))
        + "</table></div>"
    ),
    "more links under the first": each(
        f"<div><h3>{LINK}</h3><p>{{blurb}}</p>{{x}}</div>",
        x=lambda i: each("<p><h3><a href=/s{i}>{town}</a></h3>", 3 * (i == 0)),
    ),
    "one sold out": each(f"<div class=card><h3>{LINK}</h3><i>Sold out</i></div>", 1)
    + each(CARD, 5, 1),
    "only pictures": each("<a href=/{i}><img src=/{i}.png alt='{name}' width=200 height=99></a>"),
    "counted links beside it": "<div>"
    + each("<p><a href=/f{i}>{town}</a> <span>({i})</span></p>", 60)
    + f"</div><div>{each(CARD)}</div>",
    "a frame": f'<iframe width=900 height=300 srcdoc="{html.escape(each(CARD))}"></iframe>',
    "shadow roots": each(f"<x-card><template shadowrootmode=open>{CARD}</template></x-card>"),
    "a cookie dialog over it": each(CARD)
    + "<div style='position:fixed;inset:0;background:#fff'><h2>Your privacy</h2>"
    + each("<div><h3>Purpose {i}</h3><p>{blurb}</p><input type=checkbox></div>", 8)
    + "</div>",
    "a copy for narrow screens": f"<div>{each(CARD)}</div><div>{each(CARD)}</div>",
    "a hidden copy": f"<div hidden>{each(CARD)}</div><div>{each(CARD)}</div>",
    "filters beside it": "<div style='float:left;width:200px'>"
    + each("<div><label><input type=checkbox>{town}</label> <span>({i})</span></div>", 40)
    + f"</div><div style='margin-left:220px'>{each(CARD)}</div>",
    "a large menu before it": "<ul>"
    + each(
        "<li><a href=/m{i}>{town}</a><ul>" + each("<li><a href=/s{i}>For {town}</a>", 12) + "</ul>",
        9,
    )
    + f"</ul><div>{each(CARD)}</div>",
    "suggestions after it": f"<div>{each(CARD)}</div><h2>You may also like</h2><div>"
    + each("<div class=tip><a href=/t{i}><img src=/t{i}.png>{town} guide</a><p>{blurb}</div>", 4)
    + "</div>",
    "links in any font": each(
        "<p><{tag}><a href=/{i}.pdf>{name}</a></{tag}></p>",
        tag=lambda i: ("b", "small", "span")[i % 3],
    ),
    "links, some with a size": "".join(
        f"<h2>Part {at}</h2><ul>"
        + each(
            "<li><a href=/{i}.pdf>{name}</a>{size}",
            3,
            at,
            size=lambda i: f" ({i}0 kB)" * (i % 3 > 0),
        )
        + "</ul>"
        for at in (0, 3)
    ),
    "documents before link boxes": f"<div>{each('<p><a href=/{i}.pdf>{name}</a></p>')}</div><div>"
    + each("<div><h4>{town}</h4>" + "<a href=/x{i}>More from {town}</a><br>" * 5 + "</div>", 4)
    + "</div>",
    "a popular box after it": f"<div>{each('<p>{date} ' + LINK + ' <i>{town}</i>')}</div><div><h3>Most read</h3><ul>"
    + each("<li><img src=/{i}.png width=50 height=50><a href=/m{i}>{blurb}</a> <i>{town}</i>", 4)
    + "</ul></div>",
    "tables with bold headers": "".join(
        f"<h2>Part {at}</h2><table><tr><td><b>Item</b><td><b>Town</b><td><b>Cost</b>"
        + each("<tr><td>{name}<td>{town}<td>{price}", count, at)
        + "</table>"
        for at, count in ((0, 2), (2, 3), (5, 1))
    ),
    "an author's box beside each": each(
        "<div><div><img src=/{i}.png width=40 height=40><p>{town}</p><ul><li>{i} friends<li>{i} likes</ul></div>"
        "<div><img src=/s.png width=80 height=14><h3>{name}</h3><p>{blurb}</p><ul><li><a href=#>Useful</a></ul></div></div>"
    ),
    "an order form in each": each(
        f"<form><img src=/{{i}}.png width=90 height=90><p>{LINK}</p><select><option>S</select>"
        "<input value=1 size=2><p>{price}</p><input type=submit value=Buy></form>"
    ),
    "the same cards in a sidebar": f"<main>{each(CARD)}</main><aside>{each(CARD, 3, 8)}</aside>",
}


@pytest.mark.parametrize("layout", SIX_RECORDS)
def test_the_main_list_has_exactly_the_six_records(main, layout):
    table = main(SIX_RECORDS[layout])
    assert has_column(table, SIX), table.rows()


def test_three_records_are_enough(main):
    assert column(main(each(CARD, 3)), "title") == NAMES[:3]


@pytest.mark.parametrize(
    "section",
    [
        "<section><h2>{}</h2><div>{}</div></section>",
        "<h2>{}</h2>{}",
        "<p><b>{}</b></p><div>{}</div>",
    ],
)
def test_the_headings_of_sections_become_a_column(main, section):
    sizes = {"Hall": (3, 0), "Porch": (1, 3), "Attic": (2, 4)}
    table = main("".join(section.format(name, each(CARD, *size)) for name, size in sizes.items()))
    assert column(table, "title") == SIX
    assert column(table, "section") == ["Hall"] * 3 + ["Porch"] + ["Attic"] * 2


def test_terms_in_several_lists_are_one_list(main):
    parts = (
        f"<h2>Part {at}</h2><dl>{each('<dt>{name}<dd>{blurb}', 3, at)}</dl>" for at in (0, 3, 6)
    )
    assert column(main("".join(parts)), "title") == NAMES[:9]


def test_a_directory_of_links_is_one_list(main):
    item = "<li><a href=/p/{i}>{name} Company of {town} Limited</a>"
    parts = (
        f"<h2>{letter}</h2><ul>{each(item, 4, at * 4)}</ul>" for at, letter in enumerate("ABC")
    )
    assert column(main("".join(parts)), "section") == list("AAAABBBBCCCC")


@pytest.mark.parametrize("replies", ["<ul>{}</ul>", "<div><div><ul>{}</ul></div></div>"])
def test_a_thread_gives_each_comment_without_its_replies(main, replies):
    def comment(i, *inner):
        own = each("<p><a href=/u/{i}>{town}</a> <time>{date}</time></p><div>{blurb}</div>", 1, i)
        return f"<li>{own}{replies.format(''.join(inner)) if inner else ''}</li>"

    thread = comment(0, comment(1, comment(2)), comment(3)) + comment(4, comment(5))
    table = main(f"<ul>{thread}</ul>")
    assert column(table, "author") == TOWNS[:6]
    assert all(row["description"].count("Made by hand") == 1 for row in table.rows())


def test_cards_that_share_only_a_headline_are_one_list(main):
    extras = ["<img src=/{i}.png width=200 height=99>", "<p>{blurb}</p>", "<time>{date}</time>", ""]
    sections = (
        f"<section><h2>Desk {at}</h2>{'<div>' * at}"
        + each(
            f"<div><h3 style='font-size:{14 + 4 * at}px'>{LINK}</h3>{{blurb}}{extra}</div>",
            3,
            3 * at,
        )
        + f"{'</div>' * at}</section>"
        for at, extra in enumerate(extras)
    )
    assert len(main("".join(sections)).records) == 12


@settings(max_examples=12)
@given(st.integers(0, 10_000))
def test_random_classes_dummy_nodes_and_hidden_copies_change_nothing(main, seed):
    chance = random.Random(seed)

    def disguised(found):
        dummy = chance.choice(["", "<span></span>", "<div hidden>£0.99 Decoy</div>", "<i></i>"])
        return f'{dummy}<{found[1]} class="c{chance.getrandbits(30):x}"'

    cards = [each(CARD, 1, i) for i in range(8)]
    wrapped = "".join(chance.choice(["{}", "<div>{}</div>"]).format(card) for card in cards)
    noisy = re.sub(r'<(div|h3|span)(?: class="\w+")?', disguised, wrapped)
    assert main(noisy).rows() == main("".join(cards)).rows()


ADVERT = CARD.replace("<h3>", "<small>Sponsored</small><h3>").replace("/p/", "//ads.test/")
OUTLIERS = (
    "<ul><li><h2>Best sellers</h2></li>"
    + each(f"<li>{CARD}</li>", 3)
    + f"<li>{each(ADVERT, 1, 9)}</li>"
    + each(f"<li>{CARD}</li>", 3, 3)
    + "<li><b>1</b> <a href=?2>2</a> <a href=?3>3</a></li></ul>"
)


def test_outliers_are_left_out_and_explained(find):
    best = find(OUTLIERS)[0]
    assert column(best.table, "title") == SIX
    assert [outlier.reason for outlier in best.outliers] == ["a header", "an advert", "a pager"]


def test_an_outlier_can_be_put_back(find):
    advert = find(OUTLIERS)[0].outliers[1]
    table = find(OUTLIERS, put_back=frozenset(advert.nodes))[0].table
    assert column(table, "title") == [*NAMES[:3], NAMES[9], *NAMES[3:6]]
    assert len(find(OUTLIERS, keep_outliers=True)[0].table.records) == 9


def test_the_log_explains_the_rank_and_the_outliers(find, caplog):
    caplog.set_level("DEBUG", "core.structures")
    find(OUTLIERS)
    assert re.search(r"List 1: 6 records, .*has prices", caplog.text)
    assert "is no record, but an advert" in caplog.text


@pytest.mark.parametrize(
    ("before", "after", "reason"),
    [
        ("", "<p><b>1</b> <a href=?2>2</a></p>", "has a pager"),
        ("", "<p><b>1–6</b> <a href=?7>7–12</a></p>", "has a pager"),
        ("", "<p><a href=?a>2024</a> <a href=?b>2025</a></p>", None),
        ("", "<p><a href=?a>10</a> <a href=?b>20</a></p>", None),
        ("<p>6 products</p>", "", "as many as the page announces"),
        ("<p>Showing 1–6 of 34</p>", "", "as many as the page announces"),
        ("<p>Open 24 hours</p>", "", None),
    ],
)
def test_page_numbers_and_a_stated_count_speak_for_a_list(find, before, after, reason):
    reasons = find(f"{before}<div>{each(CARD)}</div>{after}")[0].reasons
    assert {"has a pager", "as many as the page announces"} & {*reasons} == {reason} - {None}


def test_a_shop_that_sells_cookies_is_no_cookie_notice(main):
    assert len(main(each(CARD.replace("{name}", "{name} cookies"))).records) == 6


def test_a_page_that_is_one_small_table_gives_its_rows(read):
    rows = each("<tr><td>{town}<td>{i}", 3)
    best = find_structures(read(f"<h1>Branches</h1><table><tr><th>Town<th>Staff{rows}</table>"))[0]
    assert best.main and column(best.table, "town") == TOWNS[:3]


NO_LIST = {
    "an article": each(f"<p>{LOREM * 3}{{blurb}} See <a href=/{{i}}>{{town}}</a>.</p>", 9),
    "an article in sections": each(f"<h2>{{name}}</h2><p>{LOREM * 3}</p><p>{{blurb}}{LOREM}</p>"),
    "an article with related links": f"<p>{LOREM * 30}</p><h2>Related</h2>{each(CARD, 4)}",
    "a login": "<form>"
    + each("<p><label>{town}</label><input></p>", 3)
    + "<button>Go</button></form>",
    "a product": f"<p>{LOREM * 8}</p><table>{each('<tr><th>{town}<td>{i} cm', 5)}</table>",
    "a job offer": each(
        f"<h3>{{town}}</h3><p>{LOREM}</p><ul>{each('<li>{blurb}', 4)}</ul>".replace(
            "{town}", "Duty {i}"
        ),
        3,
    ),
    "an error": "<p>Not found.</p>",
}


@pytest.mark.parametrize("page", NO_LIST)
def test_a_page_without_a_list_has_no_main_one(find, page):
    assert not any(structure.main for structure in find(NO_LIST[page]))


def test_no_list_is_reported_twice(find):
    structures = find(f"<main>{each(CARD)}</main><footer>{each(CARD)}</footer>")
    assert sum(has_column(structure.table, SIX) for structure in structures) == 1
    assert [structure.main for structure in structures].count(True) == 1


def test_each_control_can_rule_a_list_out(find):
    def is_found(content, **controls):
        return any(has_column(one.table, SIX) for one in find(content, **controls))

    plain = SIX_RECORDS["no links"]
    assert is_found(plain) and not is_found(plain, require_link=True)
    assert is_found(plain, min_records=6) and not is_found(plain, min_records=7)
    assert not is_found(plain, min_size=500)
    askew = each(f"<div style='width:200px;margin-left:{{x}}px'>{CARD}</div>", x=lambda i: 20 * i)
    assert is_found(askew, tolerance=25) and not is_found(askew)


def test_searching_within_a_node_and_for_items_like_one(render):
    pair = each("<p><b>{town}</b> <i>open</i> <span>{i} days</span></p>", 2)
    page = render(site(f"<main>{each(CARD)}</main><aside>{pair}</aside>"))
    select = Selectors(page).select
    within = find_structures(PageText(page), Settings(within=select("ul")[0].id))
    assert [len(one.table.records) for one in within] == [10]
    like = find_structures(PageText(page), Settings(like=select("aside b")[0].id))
    assert column(like[0].table, "title") == TOWNS[:2]
    assert like[1].main and names(like[1].table)[0] == "title"


def test_deep_nesting_needs_no_recursion(render):
    script = """<body><script>let at = document.body;
        for (let i = 0; i < 1200; i++) at = at.appendChild(document.createElement('span'));
        at.innerHTML = %r</script>"""
    best = find_structures(PageText(render(script % each(CARD))))[0]
    assert column(best.table, "title") == SIX


def test_structures_come_in_one_order_however_many_are_asked_for(render):
    side = each("<p><a href=/t/{i}>A walk around {town} and its market</a></p>", 9)
    page_text = PageText(render(site(f"<div>{each(CARD, 8)}</div><div>{side}</div>")))
    everything, detection = find_structures(page_text), Detection(page_text)
    assert len(everything) > 2
    assert detection.take(1) == everything[:1]
    assert detection.take() == everything


def test_records_stay_in_step_below_a_title_that_looks_like_theirs(main):
    head = "<div class=head><b><a href={}>{}</a></b></div>"
    parts = "<div class=by><small>{town}, <i>{date}</i></small></div><div class=body>{blurb}</div>"
    records = each(head.format("/log?entry={i}&a=show", "{name}") + parts, 12)
    table = main(f"<div>{head.format('/about/shop', 'Workshop log')}{records}</div>")
    assert column(table, "title") == NAMES
    assert has_column(table, [each("{blurb}", 1, i) for i in range(12)])


def test_the_tables_of_a_dashboard_are_lists_of_their_own(find):
    def panel(at, headers):
        rows = each("<tr><td>{name}<td>{i}0<td>{price}", 5, 5 * at)
        about = each("<h2>{town} report</h2><p>{blurb}<p>Since {date}<p><i>{name}</i>", 1, at)
        return f"<section>{about}<table><tr><th>{'<th>'.join(headers)}{rows}</table></section>"

    kinds = [("Page", "Hits", "Cost"), ("Host", "Visits", "Fee"), ("File", "Size", "Rent")]
    found = find("".join(panel(at, headers) for at, headers in enumerate(kinds)))
    offered = [names(one.table) for one in found]
    assert all([header.lower() for header in headers] in offered for headers in kinds)


def test_a_side_bar_that_is_all_that_a_page_says_may_hold_its_list(read):
    mails = each("<div class=mail><b>{name}</b> <i>{date}</i><p>{blurb}</p></div>", 12)
    page = read(
        f"<body style=display:flex><aside style=width:380px>{mails}</aside><p>Choose a mail"
    )
    assert find_structures(page)[0].main


def test_a_form_whose_last_words_are_the_values_of_its_fields(read):
    rows = "".join(
        f"<tr><td><input value={name}><td><input type=submit value=Go>" for name in TOWNS
    )
    page = read(
        f"<table><tr><td><input value=User><td><input value=Key><td><input value=X>{rows}</table>"
    )
    assert all(one.table.records for one in find_structures(page))


SLIGHT_LISTS = {
    "tasks": "<ul>"
    + each(
        "<li><input type=checkbox><label>Order another {name} from {town}</label><button></button>"
    )
    + "</ul>",
    "switches under plain headers": "<table width=600><tr><td>Enabled<td>Job<td>Town"
    + each("<tr><td><input type=checkbox checked><td>{name}<td>{town}")
    + "</table>",
    "figures under a sentence": f"<p>{each('{blurb} ', 2)}<table width=600><tr><th>Queue<th>Due<th>Done<th>Lost"
    + each("<tr><td>q{i}<td>{i}<td>1{i}<td>0")
    + "</table>",
    "files to choose": "<ul>"
    + each("<li><input type=checkbox><b>{name}</b> <i>{date}</i> <u>{i} KB</u>")
    + "</ul>",
    "archives": "<div>" + each("<a href=/p{i}.tar.gz>pack-1.{i}.tar.gz</a><br>") + "</div>",
}


@pytest.mark.parametrize("content", SLIGHT_LISTS.values(), ids=SLIGHT_LISTS)
def test_a_slight_list_that_is_all_the_page_offers_is_its_main_one(main, content):
    assert len(main(content).records) == 6


def test_charts_are_no_main_list(find):
    ticks = "".join(f"<text y={20 + 20 * n}>{n}{{i}}0</text>" for n in range(6))
    chart = f"<div><h3>{{name}} in {{town}}</h3><svg width=500 height=140>{ticks}</svg></div>"
    assert not find(f"<div>{each(chart, 4)}</div>")[0].main
