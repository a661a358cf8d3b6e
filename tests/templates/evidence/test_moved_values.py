"""Values that a redesign takes out of sight, and values that move up into the place of another."""

import json

import pytest

from core.templates.apply import apply_template
from core.templates.induction.examples import learn_from
from core.templates.induction.repair import repair
from tests.templates.pages import detail, redesigned_detail, values

STEPS = ["Warm the pot with a splash of water.", "Add one spoon for each cup.", "Pour and wait."]
SKU = f'<div class="pdp-code">SKU: {values(2)["sku"]}</div>'


def declared(index):
    data = {"@type": "Product", "sku": values(index)["sku"]}
    data["offers"] = {"@type": "Offer", "price": values(index)["price"][1:]}
    return f'<script type="application/ld+json">{json.dumps(data)}</script>'


@pytest.fixture
def source(read):
    return learn_from(values(0), read(detail(0) + declared(0))).source


def test_a_value_that_a_redesign_only_declares_is_found(read, source):
    page_text = read(redesigned_detail(2).replace(SKU, "") + declared(2))
    for each in (source, repair(source, page_text)):
        found = apply_template(each, page_text)
        assert (found.table.rows(), found.unconfirmed) == ([values(2)], [])
        assert "sku" in found.refound


def test_a_declared_price_without_its_currency_is_suspect(read, source):
    page = redesigned_detail(2).replace(
        f'<strong class="pdp-price">{values(2)["price"]}</strong>', ""
    )
    found = apply_template(source, read(page + declared(2)))
    assert (found.table.rows()[0]["price"], found.unconfirmed) == ("32.00", ["price"])


def test_a_value_that_the_old_design_no_longer_shows_is_withdrawn(read, source):
    page = detail(2, without=["price"]) + declared(2) + "<p class=price hidden>£32.00</p>"
    assert apply_template(source, read(page)).table.rows()[0]["price"] is None


@pytest.mark.parametrize(
    ("wrapper", "is_read"),
    [
        ("<details><summary>More</summary>{}</details>", True),
        ("<div style=font-size:0>{}</div>", False),
    ],
    ids=["folded", "a decoy"],
)
def test_a_value_that_a_redesign_folds_away_is_suspect(read, source, wrapper, is_read):
    found = apply_template(source, read(redesigned_detail(2).replace(SKU, wrapper.format(SKU))))
    assert found.table.rows()[0]["sku"] == (values(2)["sku"] if is_read else None)
    assert found.unconfirmed == ["sku"] * is_read


def book(authors):
    links = ", ".join(f"<a href=/by/{n}>{name}</a>" for n, name in enumerate(authors))
    return detail(1).replace("</h1>", f"</h1><p class=credits>By: {links}</p>")


def test_the_second_author_does_not_take_the_place_of_the_first(read):
    source = learn_from({"author": "Ada Finch"}, read(book(["Ada Finch"]))).source
    rows = [
        apply_template(source, read(book([one, "Tom Reed"]))).table.rows()
        for one in ("Bo Lund", "")
    ]
    assert rows == [[{"author": "Bo Lund"}], []]


def guide(steps):
    return f"<title>Making tea</title><h1>Making tea</h1>{steps}<p>All rights reserved</p>"


@pytest.mark.parametrize("start", [0, 1])
def test_the_second_step_is_not_the_first(read, start):
    old = "<h2>Method</h2><ol class=how>" + "".join(f"<li>{step}" for step in STEPS) + "</ol>"
    source = learn_from(
        {"title": "Making tea", "first_step": STEPS[0]}, read(guide(old)), "one"
    ).source
    new = "".join(f"<h3>Step {n + 1}</h3><p class=do>{STEPS[n]}</p>" for n in range(start, 3))
    found = apply_template(source, read("<style>body {font: 20px serif}</style>" + guide(new)))
    assert found.table.rows()[0]["first_step"] == (None if start else STEPS[0])


def test_an_example_is_not_taken_from_a_menu_of_choices(read):
    def page(town):
        towns = " ".join(f"<a href=/{x}>{x}</a>" for x in ("Leeds", "York", "Hull", "Bath", "Ely"))
        address = f"<p class=adr><span class=locality>{town}</span></p>"
        return f"<div>City: {towns}</div>" + detail(1).replace("</h1>", f"</h1>{address}")

    source = learn_from({"city": "Leeds"}, read(page("Leeds")), "one").source
    assert apply_template(source, read(page("Otley"))).table.rows() == [{"city": "Otley"}]
