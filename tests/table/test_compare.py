from datetime import timedelta

import pytest
from babel.dates import format_timedelta
from hypothesis import given
from hypothesis import strategies as st

from core.errors import BadInput
from core.table.compare.ages import differs_by_age
from core.table.compare.changes import Comparing, compare_runs
from core.table.compare.retyped import is_same_value
from core.table.dataset import Dataset

THINGS = ["Lamp", "Mug", "Vase", "Stool", "Clock", "Bowl", "Teapot", "Planter", "Rug", "Chair"]
SITE = "https://shop.example"


def dataset(rows, is_complete=True):
    return Dataset.of(dict.fromkeys(name for row in rows for name in row), rows, is_complete)


def compare(old, new, **how):
    return compare_runs(dataset(old), dataset(new), Comparing(**how))


def shop(numbers=range(8), **columns):
    """A column is a function of the product's number; None leaves it out."""
    usual = {
        "title": lambda n: THINGS[n],
        "url": lambda n: f"{SITE}/item/{n}",
        "price": lambda n: f"£{n + 10}.00",
    }
    return [{name: cell(n) for name, cell in (usual | columns).items() if cell} for n in numbers]


def test_rows_are_added_removed_and_changed_whatever_their_order():
    new = shop([8, 7, 6, 5, 4, 3, 2, 1])
    new[1] |= {"price": "£9.00", "title": "Large planter"}
    changes = compare(shop(), new)
    assert (changes.key, changes.added, changes.removed) == (["url"], [0], [0])
    assert changes.changed == {1: ["title", "price"]}
    assert changes.tally == "1 added, 1 removed, 1 changed"


def ranked(rows):
    return [{"no": str(at)} | row for at, row in enumerate(rows, 1)]


def years(value):
    places = [(country, year) for country in ("Peru", "Chad", "Fiji") for year in (2023, 2024)]
    return [{"value": value(at), "country": c, "year": str(y)} for at, (c, y) in enumerate(places)]


def searched(numbers):
    return [row | {"search": term} for term in ("red", "big") for row in shop(numbers)]


def orders(numbers):
    return [{"client": THINGS[n % 3], "order": str(7001 + n), "paid": "no"} for n in numbers]


@pytest.mark.parametrize(
    ("old", "new", "key", "tally"),
    [
        (shop(sku=lambda n: f"A{n}"), shop(sku=lambda n: f"A{n}"), ["sku"], "no changes"),
        (ranked(shop(url=None)), ranked(shop([0, 1, 9, 3, 4, 5, 6, 7], url=None)), ["title"], "1 added, 1 removed"),
        (ranked(shop(range(5))), ranked(shop(range(5, 10))), ["url"], "5 added, 5 removed"),
        (shop(), shop(url=lambda n: f"{SITE}/moved/{n}"), ["title"], "8 changed"),
        (shop(url=None), shop(url=None, price=lambda n: f"£{n + 11}.00"), ["title"], "8 changed"),
        (shop(url=lambda n: f"{SITE}/maker"), shop(url=lambda n: f"{SITE}/maker"), ["title"], "no changes"),
        (years(lambda at: str(at * 7)), years(lambda at: str(at * 7 or 99)), ["country", "year"], "1 changed"),
        (searched(range(4)), searched(range(5)), ["url", "search"], "2 added"),
        ([{"search": "red"} | row for row in shop()], [{"search": "big"} | row for row in shop([1])], ["search", "url"], "1 added, 8 removed"),
        (shop([0, 1, 1, 2]), shop([0, 1, 1, 2], price=lambda n: f"£{n + 10}.{'00' if n else '50'}"), ["url"], "1 changed"),
        (orders(range(6)), orders(range(1, 8)), ["order"], "2 added, 1 removed"),
        (shop([0]), shop([0], price=lambda n: "£1"), ["url"], "1 changed"),
        (shop([0], url=lambda n: f"{SITE}/?id=1"), shop([1], url=lambda n: f"{SITE}/?id=2"), ["url"], "1 added, 1 removed"),
        ([{"a": "x"}] * 3, [{"a": "x"}] * 2 + [{"a": "y"}] * 2, [], "2 added, 1 removed"),
        ([], shop(), [], "8 added"),
    ],
)  # fmt: skip
def test_the_key_is_what_names_a_row(old, new, key, tally):
    changes = compare(old, new)
    assert (changes.key, changes.tally) == (key, tally)


def test_the_user_chooses_the_key_and_what_to_ignore():
    new = shop(title=lambda n: THINGS[n].upper() if n == 3 else THINGS[n], price=lambda n: "£1")
    assert compare(shop(), new, key=("Title",), ignore=("price",)).tally == "1 added, 1 removed"
    with pytest.raises(BadInput, match=r"named sku\. There are: title, url, price"):
        compare(shop(), new, key=("sku",))


def test_among_rows_with_one_key_the_most_alike_go_together():
    old = [{"name": "Mug", "colour": c, "price": "1"} for c in ("red", "blue", "green")]
    changes = compare(old, [old[2] | {"price": "2"}, old[1]], key=("name",))
    assert (changes.removed, changes.changed, changes.matches) == (
        [0],
        {0: ["price"]},
        {0: 2, 1: 1},
    )


def test_rows_without_a_key_are_not_taken_for_one_another():
    old, new = [{"sku": None, "title": "Mug"}], [{"sku": None, "title": "Rug"}]
    assert compare(old, new, key=("sku",)).tally == "1 added, 1 removed"
    assert compare(old, old, key=("sku",)).tally == "no changes"


def test_an_incomplete_run_proves_nothing_by_what_it_lacks():
    whole, part = dataset(shop()), shop(range(3))
    part[0]["price"], part[1]["price"] = None, "£1.00"
    later = compare_runs(whole, dataset(part, False))
    assert (later.removed, later.not_reached, later.changed) == (
        [],
        [3, 4, 5, 6, 7],
        {1: ["price"]},
    )
    earlier = compare_runs(dataset(part, False), whole)
    assert (earlier.added, earlier.tally) == ([], "1 changed, 5 not seen before")
    assert compare_runs(whole, dataset(part)).tally == "5 removed, 2 changed"


@pytest.mark.parametrize(
    "link",
    [
        "/item?id={n}&PHPSESSID={token}",
        "/item?sid={token}&id={n}",
        "/item?k={token}&id={n}&h={token}{n}#top",
        "/item/{n};jsessionid={token}?view=full",
        "/(S({token}))/item/{n}",
        "/s/{token}/item/{n}",
        "/item/{n}?utm_source=run{run}&pos={place}",
        "/item/{n}?Expires=17000{run}&Signature={token}{n}",
        "/item?sid={n}&_={run}",
    ],
)
def test_what_a_visit_adds_to_links_is_no_change(link):
    def visit(run, numbers):
        token = ("9f8a7c01d4e5b6a3c2d1e0f9", "0b1c2d3e4f5a6b7c8d9e0f1a")[run]
        return shop(
            numbers, url=lambda n: SITE + link.format(n=n, run=run, token=token, place=n - run)
        )

    changes = compare(visit(0, range(8)), visit(1, range(1, 9)))
    assert (changes.key, changes.tally) == (["url"], "1 added, 1 removed")


def test_a_link_that_leads_elsewhere_is_a_change():
    new = shop(link=lambda n: f"{SITE}/{n}?colour={'blue' if n == 2 else 'red'}")
    assert compare(shop(link=lambda n: f"{SITE}/{n}?colour=red"), new).changed == {2: ["link"]}
    old, new = (shop(part, url=lambda n: f"{SITE}/?p={n}") for part in (range(5), range(5, 10)))
    assert compare(old, new).tally == "5 added, 5 removed"


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("2 hours ago", "a day ago"),
        ("just now", "5m ago"),
        ("Posted about 1 hour 5 minutes ago by Ann", "Posted yesterday by Ann"),
        ("Today at 10:15", "Yesterday at 10:15"),
        ("6 days ago", "3 May 2026"),
        ("30+ days ago", "2 wks ago"),
        ("Ends in 2d 4h", "Ends in 3h"),
        ("3 days left", "5 hours left"),
        ("in 3 days", "in 2 days"),
        ("vor einer Stunde", "gestern"),
    ],
)
def test_time_passing_is_no_change(old, new):
    assert (
        compare(shop(seen=lambda n: old), shop(seen=lambda n: new if n else old)).tally
        == "no changes"
    )


@pytest.mark.parametrize(
    "language",
    [
        "en",
        "de",
        "fr",
        "es",
        "it",
        "pt",
        "nl",
        "sv",
        "da",
        "nb",
        "fi",
        "pl",
        "cs",
        "ro",
        "hu",
        "ru",
        "uk",
        "el",
        "tr",
        "id",
        "vi",
        "zh",
        "ja",
        "ko",
    ],
)
def test_ages_in_many_languages(language):
    spans = [timedelta(seconds=-s) for s in (20, 300, 3600, 7200, 86400, 4e5, 13e5, 8e6, 4e7, 2e8)]
    ages = [format_timedelta(span, add_direction=True, locale=language) for span in spans]
    assert [age for age in ages if not differs_by_age(ages[1], age)] == []


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("Ships in 3 days", "Ships in 5 days"),
        ("3 left", "2 left"),
        ("3 models left", "2 models left"),
        ("il y a 3 articles", "il y a 2 articles"),
        ("3 days", "5 days"),
        ("4 replies, 2 hours ago", "5 replies, 3 hours ago"),
        ("2 hours ago", "Withdrawn"),
        ("2 hours ago", None),
        ("1.10", "1.1"),
        ("3 May 2026", "4 May 2026"),
        ("mug", "Mug"),
    ],
)
def test_these_are_changes(old, new):
    changes = compare(shop(note=lambda n: old), shop(note=lambda n: old if n else new))
    assert changes.changed == {0: ["note"]}


@pytest.mark.parametrize(
    ("name", "old", "new"),
    [
        ("collected_at", lambda n: "2026-05-03", lambda n: "2026-05-04"),
        ("source_url", lambda n: f"{SITE}/?page=1", lambda n: f"{SITE}/?page={n // 4 + 1}"),
        ("generated", lambda n: "2026-05-03 09:00:01", lambda n: "2026-05-04 09:00:07"),
        ("data.form", lambda n: f"9f8a7c01d4e5b6a{n}", lambda n: f"0b1c2d3e4f5a6b7{n}"),
        ("when", lambda n: f"{n}h", lambda n: f"{n + 1}h"),
    ],
)
def test_clocks_and_tokens_are_left_out_and_named(name, old, new):
    changes = compare(shop(**{name: old}), shop(**{name: new}))
    assert (changes.tally, changes.ignored) == ("no changes", [name])


def test_a_column_that_a_few_rows_gain_or_lose_is_a_change_to_them():
    marked = shop(badge=lambda n: "Sold out" if n == 2 else None)
    assert compare(shop(), marked).changed == compare(marked, shop()).changed == {2: ["badge"]}


def test_objects_are_not_compared_with_their_text():
    old, new = shop(found=lambda n: [{"url": "/a", "text": "A"}]), shop(found=lambda n: "/a (A)")
    assert (compare(old, new).tally, compare(old, new).ignored) == ("no changes", ["found"])


def test_a_column_that_one_run_lacks_is_named_and_derived_ones_are_not():
    new = shop(stock=str, price_number=lambda n: n + 10, title_number=lambda n: "new")
    changes = compare(shop(title_number=lambda n: "new" if n else "old"), new)
    assert changes.changed == {0: ["title_number"]}
    assert changes.notes == ["Only in the newer run, so not compared: stock."]
    with pytest.raises(BadInput, match="no column in common"):
        compare(shop(), [{"street": "Mill Lane"}])


@pytest.mark.parametrize(
    ("old", "new", "is_same"),
    [
        ("007", "7", True),
        ("4.50", "4,5", True),
        ("1,299.00", "1299", True),
        ("£14.00", "14", True),
        ("12%", "0.12", True),
        ("(5)", "-5", True),
        ("4006381333931", "4.00638E+12", True),
        ("12345678901234567", "12345678901234500", True),
        ("2026-05-03", "5/3/2026", True),
        ("3 May 2026", "03-May-26", True),
        ("2026-05-03", "46145", True),
        ("9:05", "09:05:00", True),
        ("true", "TRUE", True),
        ("£14.00", "$14", False),
        ("£14.00", "£14.50", False),
        ("1.5", "15", False),
        ("5", "-5", False),
        ("4006381333931", "4006381333932", False),
        ("2026-05-03", "5/4/2026", False),
        ("2026-05-03 10:00", "5/3/2026 11:00", False),
        ("Due 2026-05-03", "Paid 2026-05-03", False),
    ],
)
def test_what_a_spreadsheet_makes_of_a_cell(old, new, is_same):
    assert is_same_value(old, new) == is_same


CELLS = st.sampled_from([None, "a", "b", "1", "2", "2 hours ago", f"{SITE}/?id=1", f"{SITE}/?id=2"])
ROWS = st.lists(st.fixed_dictionaries({"x": CELLS, "y": CELLS, "z": CELLS}), max_size=30)


@given(ROWS, ROWS, st.randoms())
def test_every_row_is_accounted_for_once_and_order_is_no_change(old, new, random):
    changes = compare(old, new)
    assert sorted([*changes.matches, *changes.added]) == list(range(len(new)))
    assert sorted([*changes.matches.values(), *changes.removed]) == list(range(len(old)))
    assert compare(old, random.sample(old, len(old))).tally == "no changes"
