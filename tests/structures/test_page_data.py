"""Records are joined to the JSON behind them, or to nothing."""

import json

import pytest
from hypothesis import given
from hypothesis import strategies as st
from msgspec.structs import replace

from core.page.snapshot import Response
from core.structures.detect import find_structures
from core.structures.page_data.join import add_page_data
from core.table.table import Column, Record, Table
from core.text.page_text import PageText
from tests.jobs import sites

ITEMS = [
    {
        "id": 70 + n,
        "name": sites.title(n),
        "price": n + 3.5,
        "stock": {"left": n * 2},
        "api_token": "s3cret",
    }
    for n in range(6)
]
LIST = "".join(map(sites.row, range(6)))


def with_data(page_text, table=None):
    return add_page_data(page_text, table or find_structures(page_text)[0].table, enabled=True)


def fetched(read, *bodies, html=LIST):
    responses = tuple(Response("GET /api", json.dumps(body)) for body in bodies)
    return PageText(replace(read(sites.page(html)).page, responses=responses))


def test_only_the_fields_that_are_not_shown_are_added_and_no_secret(read):
    table = with_data(fetched(read, {"menu": [{"id": 1, "name": "Home"}]}, {"items": ITEMS[::-1]}))
    assert table.rows()[2] | {"url": ""} == {
        "title": sites.title(2),
        "url": "",
        "price": "£5.50",
        "data.id": "72",
        "data.stock.left": "4",
    }
    assert "s3cret" not in repr(table)


@pytest.mark.parametrize(
    "embedding",
    [
        f'<script type="application/json">{json.dumps({"props": {"items": ITEMS}})}</script>',
        f"<script>var a = [1, 2]; window.STATE = {json.dumps({'edges': [{'node': one} for one in ITEMS]})};</script>",
        f"<script>const state = JSON.parse({json.dumps(json.dumps(ITEMS))})</script>",
        f"<script>[].push([1, {json.dumps('5:' + json.dumps({'items': ITEMS}))}])</script>",
        f"<script>cache = {json.dumps({f'Product:{n}': one for n, one in enumerate(ITEMS)})}</script>",
        f"<div data-props='{json.dumps({'items': ITEMS})}'></div>",
    ],
    ids=["json", "assigned", "parsed", "streamed", "keyed", "attribute"],
)
def test_embedded_json(read, embedding):
    rows = with_data(read(sites.page(LIST + embedding))).rows()
    assert [row["data.id"] for row in rows] == [str(70 + n) for n in range(6)]


def test_a_first_batch_that_is_embedded_and_a_second_that_was_fetched(read):
    script = f"<script>state = {json.dumps({'first': ITEMS[:3]})}</script>"
    rows = with_data(fetched(read, ITEMS[3:], html=LIST + script)).rows()
    assert [row["data.id"] for row in rows] == [str(70 + n) for n in range(6)]


def test_a_record_that_fits_two_objects_gets_neither(read):
    rows = with_data(fetched(read, [*ITEMS, ITEMS[1] | {"id": 99}])).rows()
    assert [row["data.id"] for row in rows[:3]] == ["70", None, "72"]


def test_small_numbers_join_nothing(read):
    table = Table([Column("rank")], [Record((), {"rank": str(n)}, {}) for n in range(9)])
    users = [{"id": n, "email": f"user{n}@a.test"} for n in range(9)]
    assert with_data(fetched(read, users), table).columns == table.columns


@given(
    st.lists(
        st.tuples(*[st.sampled_from(["Alder", "Birch", "Cedar", "Damson", "Elder"])] * 2),
        max_size=12,
    ),
    st.randoms(),
)
def test_no_record_gets_another_ones_data(read, pairs, rng):
    items = [{"first": a, "last": b, "id": f"id-{n}"} for n, (a, b) in enumerate(pairs)]
    records = [Record((), {"one": a, "two": b}, {}) for a, b in pairs]
    rng.shuffle(items)
    table = with_data(fetched(read, items), Table([Column("one"), Column("two")], records))
    assert all(r.values.get("data.id") in (None, f"id-{n}") for n, r in enumerate(table.records))
