import pickle

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from core.text.strings.entries import Entry
from core.text.strings.files import StringFiles
from core.text.strings.forms import find_placeholders
from core.text.strings.tables import StringTable
from resources import EXAMPLES

FILES = "{n, plural, =0 {No files} one {# file} other {# files}} in {folder}"


def table(**entries):
    return StringTable(Entry(key, (text,)) for key, text in entries.items())


@pytest.mark.parametrize(
    ("entry", "shown"),
    [
        ("Order {0}", "Order 1048"),
        ("Paid {0:C2} on {1,10:d}", "Paid £4.50 on 3 May"),
        ("Hello, {name}!", "Hello, guest!"),
        ("{{count}} new messages", "12 new messages"),
        ("Copied %1$d of %2$s", "Copied 3 of 1,200"),
        ("%(n)s rows, %.1f%% done", "4 rows, 12.5% done"),
        ("Page %1 of %2", "Page 2 of 9"),
        ("Signed in as $USER$", "Signed in as admin"),
        ("$1 lent $2 a ladder", "Ann lent Bo a ladder"),
        ("Save $5 today", "Save $5 today"),
        ("Wait %<count>d more days", "Wait 3 more days"),
        ("Sent to %user% by %site_name%", "Sent to Ann by the office"),
        ("Fill in :field first", "Fill in the town first"),
        ("Dear __name__, welcome", "Dear Ann, welcome"),
        ("Close it with '}' or '{'end'}'", "Close it with } or {end}"),
        ("Remove '{name}' now?", "Remove 'A.txt' now?"),
        ("{{PLURAL:$1|a vote|$1 votes|0=no votes}} cast", "no votes cast"),
        ("{{GENDER:$1|He|She}} left {{PLURAL:$2|a note|$2 notes}}", "She left 4 notes"),
        ("{0} No seats|[1,*] :count seats left", "No seats"),
        ("{0} No seats|[1,*] :count seats left", "4 seats left"),
        ("one seat|many seats", "many seats"),
        ("See [[Help:Start|the help]] or [ask](/faq) **now**", "See the help or ask now"),
        ("Saved <span class=sr>in the drafts</span>", "Saved"),
        ("100% cotton", "100% cotton"),
        (FILES, "No files in Drafts"),
        (FILES, "1,024 files in Drafts"),
        ("{g, select, a {{n, plural, other {# left}}} other {Gone}}", "3 left"),
        ("no apples | one apple | {count} apples", "one apple"),
        ("Sign &out", "Sign out"),
        ("Save && E&xit", "Save & Exit"),
        ("Terms & conditions", "Terms & conditions"),
        ("R&D", "R&D"),
        ("_Open {file_name}", "Open A.txt"),
        ("ファイル(&F)", "ファイル"),
        ("ファイル(&F)", "ファイル(F)"),
        ("{0}件の注文", "3件の注文"),
        ("Last saved today", "Last saved\ntoday"),
        ("Einstellungen", "Einstel-\nlungen"),
        ("設定を保存する", "設定を 保存する"),
        ("Delete it?\nThis is final.", "Delete it? This is final."),
        ("Delete it?\nThis is final.", "This is final."),
        ("Read the <a href='{0}'>terms</a> &amp; agree", "Read the terms & agree"),
        ("Größe ändern", "GRÖSSE ÄNDERN"),
        ("Çıkış işlemi", "ÇIKIŞ İŞLEMİ"),
        ("Loading...", "Loading…"),
        ("L''article {0} est prêt", "L’article 7 est pre\u0302t"),
    ],
)
def test_a_string_finds_its_key(entry, shown):
    match = table(key=entry).match(shown)
    assert (match.keys, match.cut_short) == (["key"], False)


@pytest.mark.parametrize(
    ("entry", "shown"),
    [
        ("Returns awaiting inspection", "Returns awaiting insp…"),
        ("Returns awaiting inspection", "Returns aw...tion"),
        ("You have {0} orders to pack", "You have 2 orders t…"),
        ("{0} orders are waiting", "12 orders are wa..."),
        ("Your order was shipped to {0}", "Your order was shipped to Har…"),
    ],
)
def test_a_string_that_is_cut_short_finds_its_key(entry, shown):
    match = table(key=entry).match(shown)
    assert (match.keys, match.cut_short) == (["key"], True)


@pytest.mark.parametrize(
    ("entry", "shown"),
    [
        ("{0}", "Anything"),
        ("{0}: {1}", "Name: value"),
        ("%s %s", "Two words…"),
        ("Order {0}", "Order history"),
        ("{0} items", "Delete selected items"),
        ("{0} orders", "Something else entirely…"),
        ("%d new files", "Show new files"),
        ("Go to {0}", "Go to the desk and ask whether there is any other way to send a parcel"),
        ("Log in", "Login"),
        ("Save all changes", "Save all"),
        ("Save all changes", "S…"),
        ("Save", ""),
    ],
)
def test_other_strings_stay_unmatched(entry, shown):
    assert table(key=entry).match(shown) is None


def test_only_the_best_keys_are_given():
    strings = table(a="&Open", b="Open", c="OPEN", d="Open {0}", e="Open {0} now", f="Open 1")
    assert strings.match("Open").keys == ["a", "b"]
    assert strings.match("open").keys == ["a", "b", "c"]
    assert strings.match("Open 2 now").keys == ["e"]
    assert strings.match("Open 1").keys == ["f"]


def test_an_entry_takes_in_others():
    strings = table(shop="Tool Shed", a="Open $t(shop) now", b="Leave @:shop now", c="$t(c) loops")
    assert strings.match("Open Tool Shed now").keys == ["a"]
    assert strings.match("Leave Tool Shed now").keys == ["b"]
    assert strings.match("Open the door now") is None


def test_a_translation_comes_before_a_source():
    strings = StringTable([Entry("home", ("Start",), ("Home",)), Entry("go", ("Los",), ("Start",))])
    assert (strings.match("Start").keys, strings.match("Start").is_source) == (["home"], False)
    assert strings.match("Home").is_source


def test_a_value_may_be_an_entry():
    strings = table(by="By {0}", colour="colour")
    assert strings.match("By colour").values == ["colour"]
    assert strings.match("By chance") is None


def test_placeholders_in_what_a_page_shows():
    assert find_placeholders("Hi {{name}}, %(n)d of {0} %s") == ["{{name}}", "%(n)d", "{0}", "%s"]
    assert find_placeholders("50%discount, 20% off, $1 each, at :30, {} and a%20b, 5%s") == []


def test_the_example_table_survives_a_trip_to_another_process():
    strings = pickle.loads(pickle.dumps(StringFiles([EXAMPLES / "app/strings.resx"]).table("")))
    assert strings.match("Last synchronised\nat 09:41").keys == ["LastSync"]
    assert strings.match("WAREHOUSE").keys == ["WarehouseHeading"]
    assert strings.match("Export list") is None


@settings(derandomize=True, max_examples=300, deadline=None)
@given(st.lists(st.sampled_from([*"{}%&_#<>|.\n s1é", "{n, plural,", "..."])).map("".join))
def test_any_entry_matches_itself(text):
    assert table(key="a" + text).match("a" + text).keys == ["key"]
