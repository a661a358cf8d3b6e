"""A detected list becomes a template that gives the same table."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import resources
from core.errors import BadInput
from core.recipes.read import read_page
from core.recipes.recipe import Recipe
from core.structures.detect import find_structures
from core.table import transforms
from core.table.table import Table
from core.templates.apply import apply_template
from core.templates.evidence.model import TemplateSource
from core.templates.induction.tables import differences, template_for
from core.templates.syntax.printer import print_template
from core.workspace.queries.analysis import PageAnalysis
from core.workspace.queries.templates import make_template

NAMES = ("Harbour lights", "Northern trail", "Quiet orchard", "Winter market", "Paper garden")


def listed(item):
    return "".join(item(n, name) for n, name in enumerate(NAMES))


def comment(n, replies=""):
    own = f"<b class=user>potter{n}</b> <i>{n} May 2026</i><p>Kiln {n} fires evenly, I find.</p>"
    return f"<div class=comment style='margin-left: 30px'><div class=own>{own}</div>{replies}</div>"


PAGES = {
    "shop": resources.EXAMPLES / "shop/index.html",
    "search results with an advert": resources.EXAMPLES / "search/index.html",
    "stacked headers and spanning cells": resources.EXAMPLES / "table/index.html",
    "groups, and remarks under some rows": "<table><tr><th>Name<th>Fee<th>Seats"
    + listed(
        lambda n, name: (
            f"<tr class=day><td colspan=3>Day {n}" * (n % 3 == 0)
            + f"<tr><td>{name}<td>£{n}.50<td>{n}2"
            + f"<tr><td colspan=3>Doors open at {n + 5}, and there is no interval." * (n % 3 == 1)
        )
    ),
    "a sentence after a link, with a link of its own": listed(
        lambda n, name: (
            f"<p class=act><a href=/{n}>{name}</a>, of {n + 2} May, which sets the fees for berth {n}"
            + " and, with <a href=/rules>the rules</a>, those for every boat moored beside it"
            * (n == 2)
        )
    ),
    "sections": listed(
        lambda n, name: (
            f"<h2>Day {n}</h2>" * (n % 3 == 0)
            + f"<div class=event><a href=/{n}>{name}</a> <span class=fee>£{n}.50</span></div>"
        )
    ),
    "controls, exact times, line breaks and dashes for no value": "<table><tr><th>Name<th>Stock<th>Sold<th>Seen<th>Note"
    + listed(
        lambda n, name: (
            f"<tr><td>{name}<td><input value={n}0><td><input type=checkbox {'checked' * (n % 2)}>"
            f"<td><time datetime=2026-05-0{n + 1}>{n + 2} days ago</time>"
            + ("<td>-" if n == 2 else f"<td>Row {n}<br>Shelf {n}")
        )
    ),
    "a thread": "".join(
        comment(n, comment(n + 1, comment(n + 2)) + comment(n + 3)) for n in (10, 20)
    ),
    "folded answers": listed(
        lambda n, name: (
            f"<details {'open' * (n == 1)}><summary>Where is the {name}?</summary>"
            f"<div class=answer><p>At gate {n}, past the {name}.<p>It opens at {n + 6}.</div></details>"
        )
    ),
    "a frozen column": "<style>[role=row] {display: flex; height: 30px} [role=gridcell] {width: 150px}"
    "</style><div role=grid style='display: flex'><div class=frozen>"
    + listed(lambda n, name: f"<div role=row><div role=gridcell>K-10{n}</div></div>")
    + "</div><div class=rest>"
    + listed(
        lambda n, name: (
            f"<div role=row><div role=gridcell>{name}</div><div role=gridcell>£{n}.50</div></div>"
        )
    ),
    "several siblings": "<dl>"
    + listed(lambda n, name: f"<dt><a href=/{n}>{name}</a><dd>All about the {name}, part {n}."),
    "bare lines, the middle one optional": listed(
        lambda n, name: (
            f"<div class=place><h3>{name}</h3><p><span>{n} Mill Road</span><br>"
            + f"<span>Suite {n}</span><br>" * (n % 2)
            + f"<span>Lowtown, LT {n}00</span></p></div>"
        )
    ),
    "a directory listing": "<pre>"
    + listed(lambda n, name: f"<a href=/{n}.zip>{name}.zip</a>   2026-05-1{n} 10:0{n}\n"),
    "loose text and tags": listed(
        lambda n, name: (
            f"<div class=post><a href=/{n}>{name}</a> | {n + 1} March 2026 | "
            + "".join(f"<a class=tag>topic{'abcde'[n - k]}</a> " for k in range(n))
            + "</div>"
        )
    ),
}


def rows(template, page_text, columns):
    recipe = Recipe(source=TemplateSource(template), columns=transforms.fit_columns((), columns))
    return read_page(recipe, page_text).table.rows()


@pytest.mark.parametrize("page", PAGES.values(), ids=PAGES)
def test_the_same_table_from_a_short_template(read, page):
    page_text = read(page)
    table = find_structures(page_text)[0].table
    template = print_template(template_for(page_text, table))
    assert rows(template, page_text, table.columns) == table.rows()
    assert template.count("\n") <= len(table.enabled_columns) + 3


def test_a_list_that_no_markup_holds_together_gets_no_template(render):
    rows = {"Model": NAMES, "Price": [f"£{n}.50" for n in range(5)], "Since": range(2001, 2006)}
    cells = (f"<tr><th>{name}" + "".join(f"<td>{one}" for one in row) for name, row in rows.items())
    analysis = PageAnalysis(render("<table>" + "".join(cells)))
    found = find_structures(analysis.page_text)[0]
    assert len(found.table.records) == 5
    with pytest.raises(BadInput, match="no template can describe them"):
        make_template(analysis, Recipe(source=found.source), found.table)


def made(read, page):
    page_text = read(page)
    table = find_structures(page_text)[0].table
    template = print_template(template_for(page_text, table))
    assert rows(template, page_text, table.columns) == table.rows()
    return template


def test_an_address_takes_one_line_for_each_part_and_none_of_its_words(read):
    template = made(
        read,
        listed(
            lambda n, name: (
                f"<div class=place><h3>{name}</h3><p><span>{n} Mill Road</span><br>"
                + f"<span>{('Suite B', '2nd floor')[n > 1]}</span><br>" * (n % 2)
                + f"<span>{name.split()[0]}town, LT {n}00</span><br>"
                + f"<span><a href=tel:555010{n}>555 010{n}</a></span>" * (n != 2)
                + "</p></div>"
            )
        ),
    )
    lines = [line for line in template.splitlines() if "{" in line]
    assert len(lines) == len(
        {line.partition("{")[2].partition("}")[0].split(":")[0] for line in lines}
    )
    assert not any(word in template for word in ("nth -", "town", "Suite"))


def test_an_advert_is_ruled_out_by_its_name_and_not_by_a_field_that_records_may_lack(read):
    card = "<li class='item {}'><a href=/{}>{}</a> {}</li>"
    cards = [card.format("", n, name, f"<b>£{n}.50</b>") for n, name in enumerate(NAMES)]
    page_text = read(
        f"<ul>{''.join(cards)}{card.format('promo', 'join', 'Join our club', '')}</ul>"
    )
    table = find_structures(page_text)[0].table
    template = print_template(template_for(page_text, Table(table.columns, table.records[:5])))
    assert template.startswith("li.item not .promo\n")
    assert "required" not in template


def test_a_section_is_read_from_its_heading_and_not_from_a_box_that_others_share(read):
    def section(n, name):
        aside = "<div class=top><h4 style=font-weight:normal>Also</h4> <i>see below</i></div>" * (
            n == 1
        )
        heading = f"<div class=top><div><h2>Day {n}</h2></div></div>" * (n % 3 == 0)
        return f"{heading}{aside}<p class=event><a href=/{n}>{name}</a> <b>£{n}.50</b></p>"

    assert "  h2{section}" in made(read, listed(section))


def test_it_carries_over_to_the_next_page(read):
    first, second = read(PAGES["shop"]), read(resources.EXAMPLES / "shop/page-2.html")
    table = find_structures(first)[0].table
    template = print_template(template_for(first, table))
    assert rows(template, second, table.columns) == find_structures(second)[0].table.rows()


def test_renamed_hidden_and_merged_columns(read):
    page_text = read(PAGES["shop"])
    table = find_structures(page_text)[0].table
    at = [column.name for column in table.columns].index
    choices = transforms.fit_columns((), table.columns)
    choices = transforms.rename_column(choices, at("title"), "Product name")
    choices = transforms.switch_column(choices, at("image"), False)
    choices = transforms.merge_columns(choices, [at("price"), at("old_price")])
    edited = transforms.arrange(table, choices)
    template = print_template(template_for(page_text, edited))
    assert rows(template, page_text, edited.columns) == edited.rows()
    assert "img" not in template


@settings(max_examples=15)
@given(st.lists(st.sets(st.sampled_from(["maker", "badge", "stock"])), min_size=5, max_size=5))
def test_optional_fields_stay_in_their_columns(read, optional):
    page_text = read(
        listed(
            lambda n, name: (
                f"<div class=card><h3><a href=/{n}>{name}</a></h3>"
                + "".join(f"<p class={kind}>{kind} {n}</p>" for kind in sorted(optional[n]))
                + f"<p class=price>£{n}.00</p></div>"
            )
        )
    )
    table = find_structures(page_text)[0].table
    found = apply_template(
        TemplateSource(template=print_template(template_for(page_text, table))), page_text
    )
    assert differences(table, found.table) == 0
