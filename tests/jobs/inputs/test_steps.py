"""Steps, and the inputs that a page offers: its options and its links."""

import pytest

from core.errors import BadInput, ErrorKind
from core.page.controls import Target
from core.recipes.steps import Step
from tests.jobs.searchable import (
    ITEMS,
    ROOMS,
    asked,
    cards,
    catalogue,
    expected,
    grid,
    matching,
    page,
    paged,
)

OPTIONS = "<option value=''>Any room" + "".join(f"<option>{room}" for room in [*ROOMS, "Cellar"])
BY_ROOM = [(room, item["name"]) for room in ROOMS for item in ITEMS if item["room"] == room]
OUTCOMES = ["rows", "rows", "rows", "no-results"]


def in_room(room):
    return [item for item in ITEMS if room in ("", item["room"])]


def test_each_option_of_a_form(run, serve):
    def stock(request):
        room = asked(request, "room")
        form = f"<form><label>Room <select name=room>{OPTIONS}</select></label><button>Go</button></form>"
        return page(form + paged(in_room(room), request, room=room), "")

    rows, receipt = run(serve({"/": stock}), kind="options", control="Room")
    assert (rows, [one.outcome for one in receipt.inputs]) == (BY_ROOM, OUTCOMES)


@pytest.mark.parametrize(
    ("control", "script"),
    [
        (
            f"<select id=room>{OPTIONS}</select>",
            "$('select').onchange = (e) => show(e.target.value)",
        ),
        (
            "<div id=room role=combobox aria-label=Room>Any</div><ul hidden>"
            + "".join(f"<li role=option>{room}" for room in [*ROOMS, "Cellar"])
            + "</ul>",
            """$('#room').onclick = () => $('ul').hidden = false;
            $('ul').onclick = (e) => { $('ul').hidden = true; show(e.target.textContent) }""",
        ),
    ],
    ids=["select", "made of other elements"],
)
def test_each_option_of_a_grid(run, serve, control, script):
    show = "const show = (room) => draw(ITEMS.filter((one) => one.room === room));"
    rows, receipt = run(serve({"/": grid(control, show + script)}), kind="options", control="#room")
    assert (rows, [one.outcome for one in receipt.inputs]) == (BY_ROOM, OUTCOMES)


def test_a_drop_down_that_is_not_there_is_named(run, serve):
    with pytest.raises(BadInput, match=r"no drop-down “Size”\. It has: “room”"):
        run(
            serve({"/": catalogue(f"<select name=room>{OPTIONS}</select>")}),
            kind="options",
            control="Size",
        )


def room_page(request):
    room = asked(request, "room")
    return page(f"<h1>{room}</h1>" + paged(in_room(room), request, room=room))


def test_each_link_of_a_side_bar(run, serve):
    links = "".join(f"<li><a href='/in?room={room}'>{room}</a>" for room in [*ROOMS, "Cellar"])
    sizes = "".join(f"<li><a href='/in?size={size}'>{size}</a>" for size in ("Small", "Large"))
    bar = f"<aside><h4>By room</h4><ul>{links}</ul><h4>By size</h4><ul>{sizes}</ul></aside>"
    site = serve({"/": catalogue(before=bar), "/in": room_page})
    rows, receipt = run(site, kind="links", control="Kitchen")
    assert (rows, [one.outcome for one in receipt.inputs]) == (BY_ROOM, OUTCOMES)


def test_each_link_of_a_list_that_has_pages(run, serve):
    def index(request):
        is_first = asked(request, "page", "1") == "1"
        rooms = ["Attic", "Cellar", "Garden", "Hall"] if is_first else ["Kitchen", "Porch"]
        rows = "".join(
            f"<li><h3><a href='/in?room={r}'>{r}</a></h3><p>All that is kept in the {r}</p>"
            for r in rooms
        )
        return page(f"<ul>{rows}</ul>" + "<a rel=next href='?page=2'>Next</a>" * is_first)

    rows, receipt = run(serve({"/": index, "/in": room_page}), kind="links", control="Attic")
    assert rows == sorted(BY_ROOM, key=lambda pair: pair[0])
    assert (len(receipt.inputs), receipt.complete) == (6, True)


def test_each_address(run, serve):
    site = serve({"/in": room_page})
    urls = [f"{site}in?room={room}" for room in ("Attic", "Cellar", "Garden")]
    rows, receipt = run(urls[0], *urls, f"{site}gone", "no address", kind="urls")
    assert rows == [(url, one["name"]) for url in urls for one in in_room(url.split("=")[1])]
    assert [one.outcome for one in receipt.inputs] == [
        "rows",
        "no-results",
        "rows",
        "failed",
        "failed",
    ]


STEPS = [
    Step("dismiss", Target("button", "Accept")),
    Step("click", Target("button", "More filters")),
    Step("choose", Target("dropdown", "Room", "room"), "Garden"),
    Step("tick", Target("checkbox", "In stock", "stock=on")),
    Step("type", Target("field", "Name", "name"), "e"),
    Step("enter", Target("field", "Name", "name")),
]


def lookup(controls):
    """The form comes late, and its options later still."""
    script = """document.querySelector('#more').onclick = () => setTimeout(async () => {
      document.querySelector('form').hidden = false;
      document.querySelector('select').innerHTML = await (await fetch('/options')).text() }, 300)"""

    def find(request):
        query = {name: asked(request, name) for name in ("room", "stock", "n")}
        items = [
            one for one in matching(query["n"]) if one["room"] == query["room"] and query["stock"]
        ]
        return page(paged(items, request, **query), "")

    return {
        "/": page(f"{controls}<script>{script}</script>", ""),
        "/options": OPTIONS,
        "/find": find,
    }


FORM = """<a id=more href='#'>More filters</a><form hidden action=/find>
<span>Room:</span><select name=room></select> <label><input type=checkbox name=stock> In stock (12)</label>
<input name=n placeholder=Name><button>Show</button></form>"""


def in_garden(*terms):
    garden = {one["name"] for one in in_room("Garden")}
    return [pair for pair in expected(*terms) if pair[1] in garden]


def test_steps_find_their_controls_in_other_markup_and_wait_for_them(run, serve):
    rows, receipt = run(serve(lookup(FORM)), kind="", steps=STEPS)
    assert (rows, receipt.complete) == ([(None, name) for _, name in in_garden("e")], True)


def test_a_step_takes_each_term(run, serve):
    steps = [*STEPS[:4], Step("type", STEPS[4].target, varies=True), STEPS[5]]
    rows, receipt = run(serve(lookup(FORM)), "zinc", "sofa", "e", steps=steps)
    assert (rows, receipt.complete) == (in_garden("zinc", "e"), True)


def test_a_button_that_now_says_something_else_is_not_pressed(run, serve):
    site = serve(
        {"/": catalogue(before="<button id=go onclick='fetch(`/act`)'>Delete all</button>")}
    )
    rows, receipt = run(site, kind="", steps=[Step("click", Target("button", "Show all", "go"))])
    (failure,) = receipt.failures
    assert (rows, failure.kind, "/act" in site.requests) == ([], ErrorKind.STEP, False)
    assert failure.error.startswith("Click “Show all”") and failure.picture


def test_a_namesake_in_another_row_is_not_pressed(run, serve):
    site = serve(
        {"/": page("<p>Attic <button onclick='fetch(`/act`)'>Open</button></p>" + cards(ITEMS))}
    )
    step = Step("click", Target("button", "Open", beside="Garden Open"))
    assert run(site, kind="", steps=[step])[1].failures
    assert "/act" not in site.requests


def test_no_step_types_in_a_password_field(run, serve):
    site = serve({"/": catalogue("<input type=password name=n oninput='fetch(`/act`)'>")})
    assert run(site, kind="", steps=[Step("type", Target("field", "", "n"), "x")])[1].failures
    assert "/act" not in site.requests


def test_steps_that_keep_failing_end_the_run(run, serve):
    steps = [Step("type", Target("field", "Town"), varies=True)]
    _, receipt = run(serve({"/": catalogue()}), *"abcdefg", steps=steps)
    assert [one.outcome for one in receipt.inputs] == ["failed"] * 5 + ["waiting"] * 2
    assert receipt.can_resume
