"""Badges, bars, dots and pictures: the small things of a record, each in the right column."""

import pytest

from core.structures.detect import find_structures
from core.structures.relocate import relocate
from core.text.page_text import PageText
from tests.structures.pages import column, each, has_column, names, site, template_errors

STYLE = ".t{background:#eee}.bar{width:99px;height:8px;background:#ddd}.bar *{height:8px;background:green}"
FLAGS = ("Durable", "TTL", "Dead letters", "Limit 5", "Args")
CARD = "<div class=card><h3><a href=/p/{i}>{name}</a></h3><p>{blurb}</p><div>{x}</div></div>"
ROW = "<tr><td><a href=/p/{i}>{name}</a><td>{date}<td>{x}"
TABLE = "<table width=900><tr><th>Queue<th>Day<th>Features{}</table>"


def flags(i):
    return [flag for at, flag in enumerate(FLAGS) if (i + 3) >> at & 1]


BADGES = {
    "of one class": "<span class=t>{flag}</span> ",
    "each with a class": '<span class="t k{at}">{flag}</span> ',
    "of several tags": "<{tag} class=t>{flag}</{tag}> ",
}


@pytest.mark.parametrize("frame, record", [("{}", CARD), (TABLE, ROW)], ids=["cards", "cells"])
@pytest.mark.parametrize("markup", BADGES)
def test_badges_that_come_and_go_are_one_list_on_every_page(render, frame, record, markup):
    def badges(i):
        places = ((FLAGS.index(flag), flag) for flag in flags(i))
        tags = ("abbr", "span", "small")
        return "".join(BADGES[markup].format(flag=f, at=at, tag=tags[at % 3]) for at, f in places)

    first, second = (
        PageText(render(site(frame.format(each(record, 12, start, x=badges)), STYLE)))
        for start in (0, 12)
    )
    best = find_structures(first)[0]
    name = "tags" if record is CARD else "features"
    assert column(best.table, name) == [flags(i) for i in range(12)]
    assert column(relocate(second, best.source)[0], name) == [flags(i) for i in range(12, 24)]
    assert not template_errors(first, best.table)


def test_a_badge_that_every_record_has_is_a_field(main):
    def badges(i):
        state = f'<span class="t state">{("Open", "Closed")[i % 2]}</span> '
        return state + "<b class=t>New</b> " * (i % 3 == 0) + "<i class=t>Hot</i>" * (i % 4 == 0)

    for content in each(CARD, 12, x=badges), TABLE.format(each(ROW, 12, x=badges)):
        assert has_column(main(content, STYLE), ["Open", "Closed"] * 6)


def test_boxed_figures_that_vary_are_no_tags(main):
    def rooms(i):
        baths = f"<span class=t>{i % 2 + 1} baths</span>" * (i % 3 > 0)
        return f"<span class=t>{i % 4 + 2} beds</span> {baths}"

    table = main(each(CARD, 12, x=rooms), STYLE)
    assert column(table, "beds") == [f"{i % 4 + 2} beds" for i in range(12)]


def test_a_card_s_bar_and_dot_are_values(render):
    colours = ("rgb(0, 128, 0)", "rgb(200, 0, 0)")

    def marks(i):
        dot = f'<div style="width:9px;height:9px;background:{colours[i % 2]}"></div>'
        return f'{dot}<div class=bar><div style="width:{9 * i + 5}%"></div></div>'

    page_text = PageText(render(site(each(CARD, 8, x=marks), STYLE)))
    table = find_structures(page_text)[0].table
    assert column(table, "percent") == [f"{9 * i + 5}%" for i in range(8)]
    assert has_column(table, colours * 4) and not template_errors(page_text, table)


def test_a_logo_does_not_stand_in_for_a_missing_photo(main):
    card = (
        "<div class=card>{photo}<h3><a href=/p/{i}>{name}</a></h3><p>{blurb}</p>"
        "<img src=/b{i}.png width=30 height=20></div>"
    )
    photo = "<img src=/a{}.png width=200 height=140>".format
    table = main(each(card, 8, photo=lambda i: photo(i) * (i % 4 != 1)))
    assert [bool(one) for one in column(table, "image")] == [i % 4 != 1 for i in range(8)]
    assert column(table, "image_2") == [f"https://shop.example/b{i}.png" for i in range(8)]


def test_an_icon_under_a_header_is_a_value_though_it_listens_for_clicks(main):
    def icon(i):
        shape = f'<path d="M0 0L9 {i % 2 * 5 + 4}L0 9"/>'
        return f"<div onclick=showTip()><svg width=12 height=12>{shape}</svg></div>"

    values = column(main(TABLE.format(each(ROW, 8, x=icon))), "features")
    assert values == values[:2] * 4 and len(set(values) - {None}) == 2


def test_badges_of_two_states_in_any_order_are_one_list(main):
    def builds(i):
        states = ["ok"] * (i % 3 + 1)
        states.insert(i % 2 + i % 3, "failed")
        return "".join(
            f'<span class="t {one}">{one} job{i}{n}</span> ' for n, one in enumerate(states)
        )

    table = main(TABLE.format(each(ROW, 9, x=builds)), STYLE)
    assert [len(one) for one in column(table, "features")] == [2, 3, 4] * 3


def test_optional_badges_whose_words_vary_are_fields(main):
    def chips(i):
        kind = f'<span class="t kind">{("Full time", "Part time")[i % 2]}</span> ' * (i % 4 > 0)
        level = f'<span class="t level">{("Senior", "Junior")[i // 2 % 2]}</span> ' * (i % 5 > 1)
        return kind + level + f'<span class="t team">Team {"ABC"[i % 3]}</span>' * (i % 3 > 0)

    table = main(each(CARD, 12, x=chips), STYLE)
    assert has_column(table, [None, "Part time", "Full time", "Part time"] * 3)


@pytest.mark.parametrize(
    "mark",
    [
        lambda i: '<i style="float:left;width:8px;height:8px;background:gray"></i>' * (i % 4 + 2),
        lambda i: '<div style="width:100%;height:2px;background:#333"></div>' * (i % 2),
    ],
    ids=["the dots of slides", "a rule"],
)
def test_ornaments_are_no_columns(main, mark):
    assert names(main(each(CARD, 12, x=mark))) == ["title", "url", "description"]


def test_an_icon_that_only_acts_starts_switched_off(main):
    icon = '<span onclick=remove()><svg width=12 height=12><path d="M0 0L9 4L0 9"/></svg></span>'
    assert names(main(TABLE.format(each(ROW, 8, x=lambda _: icon)))) == ["url", "queue", "day"]


def test_an_input_that_is_the_same_throughout_stays_on_inside_a_clickable_box(main):
    field = "<div onclick=edit()><input value=Standard></div>"
    assert "features" in names(main(TABLE.format(each(ROW, 8, x=lambda _: field))))
