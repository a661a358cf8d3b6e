"""Values that are not an element's plain text."""

import pytest

from core.structures.detect import find_structures
from tests.structures.pages import (
    NAMES,
    TOWNS,
    column,
    each,
    has_column,
    names,
    site,
    template_errors,
)

STATES = ["false", "true", "true"] * 2
ICON = ".i{display:inline-block;width:14px;height:14px;background:#080}"


def table_with(cell, header="Extra"):
    rows = each('<tr><td><a href="/p/{i}">{name}</a><td>{price}<td>{cell}', cell=cell)
    return f"<table width=700><tr><th>Item<th>Cost<th>{header}{rows}</table>"


@pytest.fixture
def best(find):
    return lambda content, style="": find(content, style)[0].table


def either(yes, no):
    return lambda i: yes if i % 3 else no


def test_an_input_box_gives_its_value_and_not_its_placeholder(best):
    table = best(table_with(lambda i: f'<input placeholder="Count" value="{i or ""}">'))
    assert column(table, "extra") == [None, "1", "2", "3", "4", "5"]


def test_a_drop_down_gives_its_choice_and_not_its_prompt(best):
    def select(i):
        options = (f"<option {'selected' * (at == i)}>{TOWNS[at]}" for at in range(1, 6))
        return f"<select><option value=''>Choose{''.join(options)}</select>"

    assert column(best(table_with(select)), "extra") == [None, *TOWNS[1:6]]


def test_a_gauge_gives_its_value(best):
    table = best(
        table_with(lambda i: f"<div class=i role=progressbar aria-valuenow={9 * i}></div>"), ICON
    )
    assert column(table, "extra") == [str(9 * i) for i in range(6)]


@pytest.mark.parametrize(
    ("yes", "no"),
    [
        ("<input type=checkbox checked>", "<input type=checkbox>"),
        (
            "<b class=i role=switch aria-checked=true></b>",
            "<b class=i role=switch aria-checked=false></b>",
        ),
        (
            "<label><input hidden type=checkbox checked><b class=i></b></label>",
            "<label><input hidden type=checkbox><b class=i></b></label>",
        ),
        ("<img class=i src=a.svg alt=Ja>", "<img class=i src=b.svg alt=Nein>"),
        ("<i class='i ui-check-circle'></i>", "<i class='i ui-times'></i>"),
        ("<svg class=i><use href='#tick'/></svg>", "<svg class=i><use href='#cross'/></svg>"),
        ("✔", "✘"),
        ("<img src=lost.svg alt=Wahr>", "<img src=lost.svg alt=Falsch>"),
        ("<i class=icons> check_circle_outline </i>", "<i class=icons> close_small </i>"),
    ],
)
def test_boxes_switches_and_icons_say_true_or_false(best, yes, no):
    table = best(table_with(either(yes, no)), ICON)
    assert (names(table)[-1], column(table, "extra")) == ("extra", STATES)


def test_a_word_among_those_of_a_lost_picture_is_no_state(best):
    lost = "<img src=lost.png alt='soil, {} list, water'>"
    table = best(table_with(either(lost.format("check"), lost.format("cross"))), ICON)
    assert not {"true", "false"} & {str(v) for one in table.records for v in one.values.values()}


@pytest.mark.parametrize(
    "cell",
    [
        lambda i: "<input type=checkbox>",
        either("<button><i class='i ui-close'></i></button>", ""),
        either("<i class='i ui-check'></i> Insured", "Uninsured"),
    ],
)
def test_row_selectors_buttons_and_bullets_say_nothing(best, cell):
    rows = best(table_with(cell, header=""), ICON).rows()
    assert not {"true", "false"} & {value for row in rows for value in row.values()}


@pytest.mark.parametrize(
    "element",
    ['<time datetime="{0}">{1} hours ago</time>', '<span title="Sent at {0}">{1} hours ago</span>'],
)
def test_the_exact_time_comes_beside_a_relative_one(best, element):
    times = [f"2026-05-03T0{i}:15:00Z" for i in range(6)]
    table = best(table_with(lambda i: element.format(times[i], 9 - i)))
    assert has_column(table, times)
    assert column(table, "extra") == [f"{9 - i} hours ago" for i in range(6)]


def test_line_feeds_are_kept_only_where_they_are_drawn(best):
    cell = lambda i: f"<div>{NAMES[i]}\n  {TOWNS[i]}</div>"  # noqa: E731
    assert column(best(table_with(cell)), "extra")[0] == "Amber Lamp Ashby"
    drawn = best(table_with(cell), "td div{white-space:pre-line}")
    assert column(drawn, "extra")[0] == "Amber Lamp\nAshby"


def test_the_lines_of_a_cell_stay_under_its_header(best):
    table = best(table_with(lambda i: "<br>".join(TOWNS[i : i + 2 + i % 2])))
    assert column(table, "extra")[:2] == ["Ashby\nBrill", "Brill\nCorfe\nDeal"]
    assert names(table)[-1] == "extra"


@pytest.mark.parametrize("word", ["<mark>oak</mark>", "<b class=hit>oak</b>"])
def test_a_highlighted_word_stays_in_its_sentence(best, word):
    age = lambda i: ("Old.", "New.")[i % 2]  # noqa: E731
    item = (
        f"<div><h3><a href=/{{i}}>{{name}}</a></h3><div>{{age}} Made of {word} planks.</div></div>"
    )
    assert has_column(
        best(each(item, age=age)), [f"{age(i)} Made of oak planks." for i in range(6)]
    )


def test_labelled_tags_are_one_list_beside_a_link_that_looks_the_same(best):
    tags = [TOWNS[i : i + count] for i, count in enumerate((1, 0, 3, 2, 0, 1))]
    links = lambda i: " ".join(f"<a href=/t/{tag}>{tag}</a>" for tag in tags[i])  # noqa: E731
    item = "<article><h2><a href=/{i}>{name}</a></h2><p>In <a href=/s/{i}>Aisle {i}</a></p>{line}</article>"
    table = best(each(item, line=lambda i: f"<p>Tags: {links(i)}</p>" * bool(tags[i])))
    assert column(table, "tags") == [some or None for some in tags]
    assert has_column(table, [f"Aisle {i}" for i in range(6)])


def test_a_lazy_source_beats_the_stand_in_of_its_picture(best):
    picture = (
        "<picture><source data-srcset=/{i}.jpg><img src=/shop.jpg width=90 height=60></picture>"
    )
    table = best(each(f"<div>{picture}<h3>{{name}}</h3>{{price}}</div>"))
    assert column(table, "image") == [f"https://shop.example/{i}.jpg" for i in range(6)]


def test_a_transparent_decoy_stays_out_where_the_page_cannot_scroll_to_it(best):
    item = "<p><b>{name}</b> <em>£1<u style='color:transparent'>99</u>{i}.50</em></p>"
    table = best(each(item, 40), "html{overflow:hidden;height:100%}")
    assert "99" not in str(table.rows())


@pytest.mark.parametrize("days", [["Monday"], ["Monday", "Friday"]])
def test_rows_that_span_the_table_head_its_sections(best, days):
    rows = each("<tr><td>{name}<td>{town}<td>{price}")
    groups = "".join(f"<tr><td colspan=3><a href=/{day}>{day}</a> <i>am</i>{rows}" for day in days)
    table = best(f"<table><tr><th>Item<th>Town<th>Cost{groups}</table>")
    assert column(table, "section") == [f"{day} am" for day in days for _ in range(6)]


def test_a_lone_heading_is_a_section_that_starts_switched_off(best):
    table = best(
        "<h2>Lamps</h2><ul>" + each("<li><a href=/{i}>{name}</a> <b>{price}</b>") + "</ul>"
    )
    assert "section" not in names(table)
    assert {record.values["section"] for record in table.records} == {"Lamps"}


def in_last_column(main, cell, **more):
    rows = each(f"<tr><td>{{name}}<td>{{price}}<td>{cell}", **more)
    return main(f"<table><tr><th>Item<th>Cost<th>State{rows}</table>")


def test_a_dash_is_nothing_whatever_a_screen_reader_is_told(main):
    unseen = "position:absolute;width:1px;height:1px;overflow:hidden"
    dash = f"<span aria-hidden=true>—</span><span style='{unseen}'>No state</span>"
    table = in_last_column(main, "{state}", state=lambda i: dash if i % 2 else "open")
    assert column(table, "state") == ["open", None] * 3


def test_the_pale_rest_of_a_bar_is_no_value(main):
    def bar(i):
        parts = [(20 * i, "#bae0ba"), (100 - 20 * i, "#eee")]
        cells = (f"<td style='width:{n}%;height:12px;background:{ink}'>" for n, ink in parts if n)
        return f"<table width=80><tr>{''.join(cells)}</table>"

    table = in_last_column(main, "{bar}", bar=bar)
    assert names(table) == ["item", "cost", "state"]
    assert column(table, "state") == [None, "20%", "40%", "60%", "80%", "100%"]


def test_the_icon_of_an_action_is_switched_off(main):
    action = "<a href=/go?n={i}&do=1><img width=16 height=16 src=/b{dim}.png alt=Browse> Browse</a>"
    table = in_last_column(main, f"{{town}} {action}", dim=lambda i: i % 2)
    assert [one.enabled for one in table.columns if one.type == "image"] == [False]


def test_a_formula_is_one_value(main):
    formula = "<b>max(</b><a href=/i/{i}>{town}</a>{span}<b>)</b>={i}"
    table = in_last_column(main, formula, span=lambda i: ",5m" * (i % 2))
    assert column(table, "state")[:2] == ["max(Ashby)=0", "max(Brill,5m)=1"]


def test_tags_with_keys_stay_in_one_column_and_their_hints_stay_out(main):
    tag = "<span style=background:#ddd;cursor:pointer>{}</span><div class=hint-box hidden>{}</div> "
    tags = tag.format("area: {town}", "{blurb}") + tag.format("size: {i}", "{blurb}")
    table = in_last_column(main, tags)
    assert names(table) == ["item", "cost", "state"]
    assert column(table, "state")[1] == ["area: Brill", "size: 1"]


def test_a_state_that_can_be_switched_is_kept_though_all_rows_share_it(main):
    table = in_last_column(main, "<a href='/switch?n={i}&to=off'>Enabled</a>")
    assert column(table, "state") == ["Enabled"] * 6
    assert "state" in names(table)


def test_a_path_after_a_colon_keeps_its_first_slash(main):
    table = in_last_column(main, "<a href=/t/{i} style=color:gray>{town}</a>: /etc/file{i}")
    assert any("/etc/file1" in str(value) for value in table.rows()[1].values())


def test_an_empty_column_gives_its_colours_and_stripes_give_none(read):
    row = "<tr class=r{odd}><td>{name}<td>{price}<td><td style=background:{ink}>"
    rows = each(row, odd=lambda i: i % 2, ink=lambda i: ["red", "blue", "none"][i % 3])
    content = f"<table width=900><tr><th>Item<th>Cost<th>Note<th>State{rows}</table>"
    page_text = read(site(content, ".r1 td{background:#eee}"))
    table = find_structures(page_text)[0].table
    assert names(table) == ["item", "cost", "state"]
    assert column(table, "state") == ["rgb(255, 0, 0)", "rgb(0, 0, 255)", None] * 2
    assert template_errors(page_text, table) == 0


def test_a_linked_icon_is_a_state_only_where_its_column_has_both(main):
    icon = "<a href=#><i class='ui ui-{kind}' style=display:inline-block;width:14px;height:14px></i></a>"
    states = in_last_column(main, icon, kind=lambda i: ["check", "minus-circle"][i % 2])
    assert (names(states)[-1], column(states, "state")) == ("state", ["true", "false"] * 3)
    assert names(in_last_column(main, icon, kind=lambda _: "times")) == ["item", "cost"]


@pytest.mark.parametrize(
    "toggle",
    [
        "<div role=switch aria-checked={state}><div class=i></div><div>Active</div></div>",
        "<label><input type=checkbox {checked}> Active</label>",
    ],
)
def test_a_switch_with_a_label_is_read_and_named_by_it(main, toggle):
    card = f"<div class=card><h3><a href=/p/{{i}}>{{name}}</a></h3>{{price}}{toggle}</div>"
    cards = each(card, state=STATES.__getitem__, checked=lambda i: "checked" * (i % 3 > 0))
    assert column(main(cards, ICON), "active") == STATES


def test_an_exact_time_may_have_a_short_year(main):
    table = main(
        table_with(lambda i: f"<span title='1/{i + 1}/27, 12:07 PM'>{i + 2} days ago</span>")
    )
    assert column(table, "extra_exact")[1] == "1/2/27, 12:07 PM"


def test_a_path_with_marked_slashes_is_one_value_from_its_root(main):
    paths = [f"/srv/.cache/{town}.py" for town in TOWNS[:6]]
    marked = [path.replace("/", "<span class=sep>/</span>") for path in paths]
    assert column(main(table_with(lambda i: f"<a href=/f/{i}>{marked[i]}</a>")), "extra") == paths


def test_marks_of_direction_make_no_fields(main):
    user = "<span class=user><{tag}>{town}</{tag}></span>"
    row = f"<li><a href=/p/{{i}}>{{name}}</a> <span class=day>{{date}}</span> {user}</li>"
    rows = each(row, tag=lambda i: ("bdi", "bdo")[i % 2])
    assert column(main(f"<ul>{rows}</ul>"), "user") == TOWNS[:6]


@pytest.mark.parametrize(
    "box",
    [
        "<input type=checkbox id={0}{{i}} {{{0}}}><label for={0}{{i}}>{0}</label> ",
        "<label>{0} <input type=checkbox {{{0}}}></label> ",
    ],
)
def test_boxes_side_by_side_are_a_column_each(main, box):
    boxes = box.format("Active") + box.format("Paid")
    card = f"<div class=card><h3><a href=/p/{{i}}>{{name}}</a></h3>{{blurb}}<p>{boxes}</div>"
    ticks = {"Active": lambda i: "checked" * (i % 3 > 0), "Paid": lambda i: "checked" * (i % 2)}
    table = main(each(card, **ticks))
    assert (column(table, "active"), column(table, "paid")) == (STATES, ["false", "true"] * 3)
