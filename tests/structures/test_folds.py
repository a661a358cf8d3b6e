"""Content that records fold away, where they stand in a tree, and the doubts about both."""

import pytest

from core.recipes.read import read_page
from core.recipes.recipe import Recipe
from core.structures.detect import describe_gaps, find_structures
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

BLURBS = [each("{blurb}", 1, i) for i in range(6)]
HEAD = "<h3><a href=/p/{i}>{name}</a></h3><b>{price}</b>"
ROW = "<td>{name}<td>{date}<td>{price}"
STYLE = ".shut{display:none}.flat{height:0;overflow:hidden}.sr{position:absolute;left:-9999px}"
STATE = {"state": lambda i: str(i == 0).lower(), "shut": lambda i: "shut" * (i > 0)}
FOLDS = {
    "details": "<details {state}><summary>{name} <b>{price}</b></summary><p>{blurb}</p></details>".replace(
        "{state}", "{open}"
    ),
    "a named panel": "<div><button aria-expanded={state} aria-controls=p{i}>{name} <b>{price}</b>"
    "</button><div id=p{i} class='{shut}'><p>{blurb}</p><small>{date}</small></div></div>",
    "a panel of no height": "<div><div aria-expanded={state}>{name} <b>{price}</b></div>"
    "<div class='{flat}'><div><p>{blurb}</p></div></div></div>",
    "a sibling": "<h3 aria-expanded={state} aria-controls=p{i}>{name} <small>{price}</small></h3>"
    "<div id=p{i} class='{shut}'><p>{blurb}</p></div>",
    "no declaration": "<div><div style=cursor:pointer>{name} <b>{price}</b></div>"
    "<div class='answer {shut}'>{blurb}</div></div>",
}


@pytest.fixture
def read(render):
    return lambda content: read_page(Recipe(), PageText(render(site(content, STYLE))))


@pytest.mark.parametrize("item", FOLDS.values(), ids=FOLDS)
def test_open_and_closed_panels_fill_the_same_column(read, item):
    more = {"open": lambda i: "open" * (i == 0), "flat": lambda i: "flat" * (i > 0)}
    found = read(each(item, **STATE, **more))
    assert has_column(found.table, NAMES[:6])
    assert has_column(found.table, BLURBS)
    assert sum(BLURBS[0] == value for value in found.table.rows()[0].values()) == 1
    assert found.warning == ""


def test_a_detail_row_joins_its_row_and_names_its_values(read):
    rows = each(
        f"<tr><td><button aria-expanded=false>+</button>{ROW}"
        "<tr hidden><td colspan=4><dl><dt>Town<dd>{town}<dt>Batch<dd>B{i}</dl>"
    )
    table = read(f"<table><tr><th><th>Item<th>Made<th>Cost{rows}</table>").table
    assert (names(table), column(table, "town")) == (
        ["item", "made", "cost", "town", "batch"],
        TOWNS[:6],
    )


def test_a_column_that_does_not_fit_is_read_but_not_a_copy_for_phones(read):
    rows = each(f"<tr>{ROW}<td class=shut>{{town}}<td class=shut>{{name}}, {{price}}")
    header = "<tr><th>Item<th>Made<th>Cost<th class=shut>Town<th class=shut>Summary"
    table = read(f"<table>{header}{rows}</table>").table
    assert (names(table), column(table, "town")) == (["item", "made", "cost", "town"], TOWNS[:6])


def test_folded_links_are_read_if_each_record_has_its_own(read):
    item = (
        f"<div>{HEAD}<details><summary>Maker</summary><a href=/m/{{i}}>{{town}}</a></details></div>"
    )
    assert has_column(read(each(item)).table, TOWNS[:6])


def test_what_is_hidden_within_a_panel_stays_out(read):
    panel = "<p>{blurb}<span class=sr>9{i}9</span><span style=display:none>8{i}8</span></p>"
    item = f"<div>{HEAD}<button aria-expanded=false>More</button><div hidden>{panel}</div></div>"
    assert has_column(read("<p class=sr>Skip</p>" + each(item)).table, BLURBS)


@pytest.mark.parametrize(
    "hidden",
    [
        "<button aria-expanded=false>…</button><ul hidden><li><a href=/e/{i}>Edit {name}</a></ul>",
        "<button aria-expanded=false aria-label='More actions'>…</button>",
        "<div hidden role=tooltip>{blurb} Shelf {i} of row {i}{i}.</div>",
        "<p class=sr>{blurb} Shelf {i} of row {i}{i}.</p>",
        "<p hidden>{name} for {price}, on sale now</p>",
        "<p hidden>£9{i}.99</p>",
    ],
    ids=["a menu", "a menu to come", "a tooltip", "for screen readers", "a copy", "a decoy"],
)
def test_other_hidden_text_is_neither_read_nor_doubted(read, hidden):
    found = read(each(f"<div>{HEAD}{hidden}</div>"))
    assert (names(found.table), found.warning) == (["title", "url", "price"], "")


def test_hidden_sentences_that_no_control_explains_are_a_doubt(read):
    found = read(each(f"<div>{HEAD}<p hidden>From {{town}}, shelf S{{i}}, batch B{{i}}.</p></div>"))
    assert (
        found.warning
        == "Records have hidden text that was not read: “From Ashby, shelf S0, batch B0.”"
    )


def test_a_panel_that_the_document_lacks_is_a_doubt(read):
    found = read(each(f"<div>{HEAD}<button aria-expanded=false>Show details</button></div>"))
    assert found.warning.startswith("Records have folded content that was not opened")


@pytest.mark.parametrize(
    ("between", "is_doubted"),
    [
        ("<div><a href=/p/77>Last oak stool</a><br><i>Ask in the shop</i></div>", True),
        ("<div><a href=/club>Join our club</a><br><i>Free delivery</i></div>", False),
        ("<div>New this week</div>", False),
    ],
)
def test_only_an_outlier_that_looks_like_an_entry_is_a_doubt(read, between, is_doubted):
    found = read(f"<div>{each(CARD, 4)}{between}{each(CARD, 4, 4)}</div>")
    assert len(found.outliers) == 1
    assert bool(found.doubts.rows) == is_doubted


SCRIPT = "<script></script>"
ARROW = "<button type=button><i class='icon-{}' style='display:block;width:9px;height:9px'></i></button>"


@pytest.mark.parametrize(
    ("before", "after", "is_doubted"),
    [
        ("", ARROW.format("chevron-down"), True),
        (ARROW.format("caret-right"), "", True),
        ("<a href=#>+</a>", "", True),
        ("", "<button class=row-expander>Details</button>", True),
        ("", ARROW.format("chevron-right"), False),  # it opens the record's page
        ("", "<button>+</button>", False),  # it adds to a basket
        ("", f"<div class=dropdown>{ARROW.format('caret-down')}</div>", False),
        ("", f"<div><input readonly>{ARROW.format('caret-down')}</div>", False),
        (f"<form method=post>{ARROW.format('arrow-down')}</form>", "", False),
        ("", f"<form method=post>In stock {ARROW.format('chevron-down')}</form>", True),
        (ARROW.format("arrow-up") + ARROW.format("vote-arrow-down"), "", False),
    ],
)
def test_a_toggle_that_does_not_declare_itself_is_a_doubt(read, before, after, is_doubted):
    found = read(
        f"<table><tr>{'<th>Column' * 5}{each(f'<tr><td>{before}{ROW}<td>{after}')}</table>{SCRIPT}"
    )
    assert has_column(found.table, NAMES[:6])
    assert bool(found.doubts.columns) == is_doubted


def test_a_link_that_stays_on_the_page_is_a_handle(read):
    found = read(each("<div><a href=#>{name} <b>{price}</b></a><p class=shut>{blurb}</p></div>"))
    assert has_column(found.table, BLURBS)
    assert found.warning == ""


def test_a_featured_record_is_not_the_root_of_a_tree(main):
    post = "<article>" + HEAD + "<p>{blurb}</p></article>"
    rest = f"<ol style=list-style:none>{each(f'<li>{post}</li>', 5, 1)}</ol>"
    table = main(f"<aside>{each(post, 1)}</aside>{rest}")
    assert column(table, "title") == NAMES[:6]
    assert "depth" not in names(table)


def test_a_sponsored_entry_stays_and_says_so(main):
    paid = each(CARD, 1, 3).replace("<h3>", "<small>Sponsored</small><h3>")
    table = main(each(CARD, 3) + paid + each(CARD, 2, 4))
    assert column(table, "sponsored") == [None, None, None, "true", None, None]


DEPTHS = [0, 1, 2, 1, 0, 1]
PARENTS = [None, NAMES[0], NAMES[1], NAMES[0], None, NAMES[4]]
POST = "<b>{name}</b> <small>{date}</small><p>{blurb}</p>"


def thread(parent=None):
    posts = (i for i in range(6) if PARENTS[i] == parent)
    return "".join(
        f"<div class=post>{each(POST, 1, i)}<div>{thread(NAMES[i])}</div></div>" for i in posts
    )


@pytest.mark.parametrize(
    "content",
    [
        thread(),
        each(f"<div style='margin-left:{{depth}}em'>{POST}</div>", depth=lambda i: 2 * DEPTHS[i]),
        f"<table>{each(f'<tr aria-level={{level}}>{ROW}', level=lambda i: DEPTHS[i] + 1)}</table>",
    ],
    ids=["nested", "indented", "declared"],
)
def test_a_tree_gives_depth_and_parent(main, content):
    table = main(content, ".post .post{margin-left:2em}")
    assert (column(table, "depth"), column(table, "parent")) == (list(map(str, DEPTHS)), PARENTS)


def test_a_byline_that_looks_like_a_post_hides_no_reply(main):
    content = thread().replace("<b>", "<div class=by><b>").replace("</small>", "</small></div>")
    table = main(content, ".post .post{margin-left:2em}")
    assert column(table, "depth") == list(map(str, DEPTHS))


def test_numbers_that_are_aligned_right_are_no_tree(main):
    rows = each(f"<tr><td align=right>{{stock}}{ROW}", stock=lambda i: 10 ** (2 - i // 2))
    assert "depth" not in names(main(f"<table style=font-size:24px>{rows}</table>"))


def test_the_heading_of_a_group_of_rows_is_no_doubt(read):
    cells = "".join(
        f"<div role=cell style=flex:1>{{{name}}}</div>" for name in ("name", "town", "price")
    )
    groups = (
        f"<div role=row><div role=cell aria-colspan=3><b>Group {name}</b> (3)</div></div>"
        + each(f"<div role=row style=display:flex>{cells}</div>", 3, 3 * at)
        for at, name in enumerate("ABC")
    )
    found = read(f"<div role=table>{''.join(groups)}</div>")
    assert (len(found.table.records), found.warning) == (9, "")


def test_answers_that_differ_only_in_what_their_questions_show_are_read(main):
    answer = "<p>Turn screw {i} twice, then seat the part against the wall.</p>"
    table = main(
        each("<details><summary>How is part {i} fitted?</summary>" + answer + "</details>")
    )
    assert "Turn screw 1 twice, then seat the part against the wall." in table.rows()[1].values()


CLOSED = {
    "details": lambda inner: each(
        "<details><summary>{name} <b>{price}</b></summary>{inner}</details>", inner=inner
    ),
    "rows": lambda inner: (
        "<table width=900><tr><th><th>Order<th>Day<th>Sum"
        + each(
            f"<tr><td><button aria-expanded=false aria-controls=p{{i}}>+</button>{ROW}"
            "<tr id=p{i} hidden><td colspan=4>{inner}",
            inner=inner,
        )
        + "</table>"
    ),
}


@pytest.mark.parametrize("fold", CLOSED.values(), ids=CLOSED)
def test_a_folded_table_gives_a_list_for_each_of_its_columns(render, fold):
    def lines(i):
        return (
            f"<table><tr><th>Depot<th>Cost{each('<tr><td>{town}<td>{price}', 1 + i % 3, i)}</table>"
        )

    page_text = PageText(render(site(fold(lines))))
    table = find_structures(page_text)[0].table
    assert column(table, "depot") == [TOWNS[i : i + 1 + i % 3] for i in range(6)]
    assert column(table, "cost")[1] == ["£17.50", "£24.50"]
    assert template_errors(page_text, table) == 0


@pytest.mark.parametrize("fold", CLOSED.values(), ids=CLOSED)
def test_a_template_joins_folded_paragraphs(render, fold):
    page_text = PageText(render(site(fold(lambda i: each("<p>{blurb}</p>", 1 + i % 3, i)))))
    table = find_structures(page_text)[0].table
    assert f"{BLURBS[1]}\n{BLURBS[2]}" in table.rows()[1].values()
    assert template_errors(page_text, table) == 0


CUT = {
    "inside a word": "<p>Made in {town} of wal<span>...</span><span class=shut>nut and of oak.</span></p>"
    "<button>Read more</button>",
    "with no ellipsis": "<p>Made in {town} of<span class=shut> walnut and of oak. <a href=#>less</a>"
    "</span> <a href=#>Show more</a></p>",
    "beside a copy": "<p>Made in {town} of… <button>more</button></p>"
    "<p class=shut>Made in {town} of walnut and of oak. <button>less</button></p>",
}


@pytest.mark.parametrize("text", CUT.values(), ids=CUT)
def test_a_text_behind_read_more_is_given_in_full(render, text):
    cards = each(f"<div class=card>{HEAD}{text}</div>")
    page_text = PageText(render(site(cards, STYLE)))
    found = find_structures(page_text)[0]
    assert has_column(found.table, [f"Made in {town} of walnut and of oak." for town in TOWNS[:6]])
    assert (describe_gaps(page_text, found), template_errors(page_text, found.table)) == ("", 0)


def test_hidden_words_after_a_whole_text_are_no_rest_of_it(main):
    text = "<p>Made in {town}.<span class=shut> best cheap deals</span> <button>Buy</button></p>"
    assert "cheap" not in str(main(each(f"<div class=card>{HEAD}{text}</div>"), STYLE).rows())
