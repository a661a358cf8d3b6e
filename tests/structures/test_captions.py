"""Values that only an icon, a tooltip or a bare word tells from their neighbours."""

from random import Random

import pytest

from core.structures.detect import find_structures
from core.structures.relocate import relocate
from core.text.page_text import PageText
from tests.structures.pages import TOWNS, column, each, has_column, site, template_errors

STYLE = ".fa{display:inline-block;width:14px;height:14px}"
KINDS = ("bed", "bath", "car")
FIGURES = {
    "in a box with its icon": '<span><i class="fa fa-{0}"></i> {1}</span> ',
    "after its icon": '<i class="fa fa-{0}"></i> <span>{1}</span> ',
    "bare after its icon": '<i class="fa fa-{0}"></i> {1} ',
    "after a symbol": '<span><svg width=12 height=12><use href="#{0}"/></svg> {1}</span> ',
    "before a picture": "<span>{1} <img width=14 height=14 src=/{0}.svg></span> ",
    "with a tooltip": "<div title={0}>{1}</div>",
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
