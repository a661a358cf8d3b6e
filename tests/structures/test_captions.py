"""Values that only an icon, a tooltip or a bare word tells from their neighbours."""

from random import Random

import pytest

from core.structures.detect import find_structures
from core.structures.relocate import relocate
from core.text.page_text import PageText
from tests.structures.pages import TOWNS, column, each, has_column, site, template_errors

STYLE = ".fa{display:inline-block;width:14px;height:14px}.sr{position:absolute;width:1px;height:1px;overflow:hidden}"
KINDS = ("bed", "bath", "car")
FIGURES = {
    "in a box with its icon": '<span><i class="fa fa-{0}"></i> {1}</span> ',
    "after its icon": '<i class="fa fa-{0}"></i> <span>{1}</span> ',
    "bare after its icon": '<i class="fa fa-{0}"></i> {1} ',
    "after a symbol": '<span><svg width=12 height=12><use href="#{0}"/></svg> {1}</span> ',
    "before a picture": "<span>{1} <img width=14 height=14 src=/{0}.svg></span> ",
    "with a tooltip": "<div title={0}>{1}</div>",
    "after a word for screen readers": "<span class=sr>{0}</span> <span class=n>{1}</span> ",
    "under a word": "<div><div class=small>{0}</div><div class=small>{1}</div></div>",
}
LISTS = {
    "cards": (
        "{}",
        "<div class=card><h3><a href=/p/{i}>{name}</a></h3><p>{blurb}</p><div>{x}</div></div>",
    ),
    "cells": (
        "<table width=900><tr><th>House<th>Day<th>Rooms{}</table>",
        "<tr><td><a href=/p/{i}>{name}</a><td>{date}<td>{x}",
    ),
}


@pytest.fixture
def show(render):
    def show(layout, count, start, fill):
        frame, record = LISTS[layout]
        return PageText(render(site(frame.format(each(record, count, start, x=fill)), STYLE)))

    return show


@pytest.mark.parametrize("layout", LISTS)
@pytest.mark.parametrize("figure", FIGURES)
def test_each_figure_keeps_its_column_whichever_are_missing(show, layout, figure):
    random = Random(f"{layout} {figure}")
    homes = [
        {kind: str(random.randint(1, 9)) for kind in KINDS if i < 5 or random.random() < 0.6}
        or {"car": "1"}
        for i in range(20)
    ]

    def fill(i):
        return "".join(FIGURES[figure].format(*pair) for pair in homes[i].items())

    first = show(layout, 10, 0, fill)
    found = find_structures(first)[0]
    later = relocate(show(layout, 10, 10, fill), found.source)[0]
    for kind in KINDS:
        assert column(found.table, kind) + column(later, kind) == [h.get(kind) for h in homes]
    assert template_errors(first, found.table) == 0


@pytest.mark.parametrize("layout", LISTS)
def test_people_with_their_portraits_stay_one_list(show, layout):
    people = [[TOWNS[(i + k) % 4] for k in range(1 + i % 3)] for i in range(9)]
    person = "<span class=who><img width=14 height=14 src=/u/{0}.png> Dr {0}</span> "
    page_text = show(layout, 9, 0, lambda i: "".join(map(person.format, people[i])))
    table = find_structures(page_text)[0].table
    assert has_column(table, [[f"Dr {name}" for name in some] for some in people])


def test_a_lone_figure_is_named_by_its_icon(main):
    figure = '<span><svg class="svg octicon-comment" width=12 height=12></svg> {i}</span>'
    table = main(each(LISTS["cards"][1].replace("{x}", figure)))
    assert column(table, "comment") == list("012345")


def test_measures_keep_to_the_column_of_their_unit(show):
    def facts(i):
        beds, baths, area = (
            f"{i % 4 + 1} bed{'s' * (i % 4 > 0)}",
            f"{i % 2 + 2} baths",
            f"{i}90 sq ft",
        )
        return {"beds": beds if i % 3 else None, "baths": baths, "sq_ft": area if i % 2 else None}

    def fill(i):
        return f"<ul>{''.join(f'<li>{text}' for text in facts(i).values() if text)}</ul>"

    found = find_structures(show("cards", 10, 0, fill))[0]
    later = relocate(show("cards", 3, 10, fill), found.source)[0]
    for name in facts(0):
        assert column(found.table, name) + column(later, name) == [
            facts(i)[name] for i in range(13)
        ]


def test_units_that_never_meet_share_a_column(show):
    sizes = [f"{i + 2} {('kB', 'MB')[i % 2]}" for i in range(10)]
    page_text = show("cards", 10, 0, lambda i: f"<ul><li>{sizes[i]}<li>{i + 7} downloads</ul>")
    assert has_column(find_structures(page_text)[0].table, sizes)


def test_a_word_after_a_year_is_no_unit(show):
    fuels = ["Petrol", "Diesel"] * 4
    page_text = show("cards", 8, 0, lambda i: f"<span>201{i}</span> <b>{fuels[i]}</b>")
    assert has_column(find_structures(page_text)[0].table, fuels)


@pytest.mark.parametrize("layout", LISTS)
def test_links_without_words_keep_to_the_column_of_their_icon(show, layout):
    sites, link = (
        ("blog", "shop", "video"),
        "<a href=/{0}/{1}><img width=16 height=16 src=/{0}.png alt={0}></a> ",
    )
    own = [[site for at, site in enumerate(sites) if (i % 7 + 1) >> at & 1] for i in range(10)]
    page_text = show(layout, 10, 0, lambda i: "".join(link.format(site, i) for site in own[i]))
    table = find_structures(page_text)[0].table
    for name in sites:
        wanted = [f"https://shop.example/{name}/{i}" if name in own[i] else None for i in range(10)]
        assert has_column(table, wanted)
    assert template_errors(page_text, table) == 0


def test_a_photo_and_a_logo_are_no_list(show):
    logo = "<img width=30 height=20 src=/logo.png>"
    page_text = show(
        "cards", 8, 0, lambda i: f"<img width=90 height=60 src=/{i}.jpg>{logo * (i % 2)}"
    )
    photos = column(find_structures(page_text)[0].table, "image")
    assert photos == [f"https://shop.example/{i}.jpg" for i in range(8)]


def test_the_links_of_a_record_s_files_are_switched_on(show):
    files = [[f"/{i}.{kind}" for kind in ("pdf", "csv", "xls")[: 1 + i % 3]] for i in range(9)]
    page_text = show(
        "cells", 9, 0, lambda i: " ".join(f"<a href={f}>{f[-3:]}</a>" for f in files[i])
    )
    wanted = [[f"https://shop.example{file}" for file in some] for some in files]
    assert has_column(find_structures(page_text)[0].table, wanted)


def test_a_box_s_label_is_still_a_value_in_another_column(main):
    states = ["Paid", "Due"] * 4
    row = "<tr><td>{name}<td><label><input type=checkbox> Paid</label><td>{state}"
    rows = each(row, 8, state=states.__getitem__)
    assert column(main(f"<table><tr><th>Item<th>Flag<th>State{rows}</table>"), "state") == states


def test_icons_that_change_places_name_no_fields(show):
    def fill(i):
        texts = f"Up to {i + 1} users", f"{i + 5} GB"
        line = "<li><i class='fa fa-{}'></i> {}"
        return "".join(
            line.format(("check", "times")[(i + at) % 2], t) for at, t in enumerate(texts)
        )

    table = find_structures(show("cards", 10, 0, fill))[0].table
    assert has_column(table, [f"{i + 5} GB" for i in range(10)])


@pytest.mark.parametrize("layout", LISTS)
def test_teams_before_their_scores_are_values(show, layout):
    side = "<div><span class=x>{}</span> <span class=x>{}</span></div>"
    teams = [[TOWNS[(i + 2 * at) % 4] for at in range(2)] for i in range(10)]
    page_text = show(layout, 10, 0, lambda i: "".join(side.format(team, i) for team in teams[i]))
    row = find_structures(page_text)[0].table.rows()[0]
    assert all(team in str([*row.values()]) for team in teams[0])


def test_tags_with_figures_stay_in_their_list(show):
    words = ["4 seasons", "oak", "2 players", "red", "blue"]
    tags = [[word for at, word in enumerate(words) if (i + 3) >> at & 1] for i in range(10)]
    page_text = show("cards", 10, 0, lambda i: " ".join(f"<a class=tag>{t}</a>" for t in tags[i]))
    assert has_column(find_structures(page_text)[0].table, tags)
