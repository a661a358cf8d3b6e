import pickle

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from core.errors import PagelensError
from core.text.strings.files import Entry, read_entries
from core.text.strings.tables import StringTable, load_strings
from resources import EXAMPLES

FILES = "{n, plural, =0 {No files} one {# file} other {# files}} in {folder}"


def table(**entries):
    return StringTable(Entry(key, text) for key, text in entries.items())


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
    assert table(key=entry).match(shown) == (["key"], False)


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
    assert table(key=entry).match(shown) == (["key"], True)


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
    assert table(key=entry).match(shown).keys == []


def test_only_the_best_keys_are_given():
    strings = table(a="&Open", b="Open", c="OPEN", d="Open {0}", e="Open {0} now", f="Open 1")
    assert strings.match("Open").keys == ["a", "b"]
    assert strings.match("open").keys == ["a", "b", "c"]
    assert strings.match("Open 2 now").keys == ["e"]
    assert strings.match("Open 1").keys == ["f"]


def test_the_example_table_survives_a_trip_to_another_process():
    strings = pickle.loads(pickle.dumps(load_strings([EXAMPLES / "app/strings.resx"])))
    assert strings.match("Last synchronised\nat 09:41").keys == ["LastSync"]
    assert strings.match("WAREHOUSE").keys == ["WarehouseHeading"]
    assert strings.match("Export list").keys == []


@settings(derandomize=True, max_examples=300, deadline=None)
@given(st.lists(st.sampled_from([*"{}%&_#<>|.\n s1é", "{n, plural,", "..."])).map("".join))
def test_any_entry_matches_itself(text):
    assert table(key="a" + text).match("a" + text).keys == ["key"]


PO = """msgid ""
msgstr "Content-Type: text/plain; charset={}\\n"

msgctxt "menu"
msgid "Open"
msgstr "Öffnen"

msgid "%d file"
msgid_plural "%d files"
msgstr[0] "%d Datei"
msgstr[1] "%d Dateien"

#, fuzzy
msgid "Close"
msgstr "Nah"

#~ msgid "Old"
#~ msgstr "Alt"
"""


@pytest.mark.parametrize(
    ("declared", "encoding"),
    [("UTF-8", "utf-8"), ("UTF-8", "utf-8-sig"), ("UTF-8", "utf-16"), ("ISO-8859-1", "latin-1")],
)
def test_po_gives_what_gettext_would_show(tmp_path, declared, encoding):
    path = tmp_path / "de DE.PO"
    path.write_text(PO.format(declared), encoding, newline="\r\n")
    assert read_entries(path) == [
        ("menu|Open", "Öffnen"),
        ("%d file", "%d Datei"),
        ("%d file", "%d Dateien"),
        ("Close", "Close"),
    ]


def test_resx_leaves_out_what_is_not_a_string(tmp_path):
    path = tmp_path / "form.resx"
    path.write_text(
        """<?xml version="1.0" encoding="utf-16"?><root>
        <data name="ok.Text"><value>Größe</value><comment>A note</comment></data>
        <data name="ok.Size" type="System.Drawing.Size, System.Drawing"><value>75, 23</value></data>
        <data name="&gt;&gt;ok.Name"><value>ok</value></data>
        <data name="logo" mimetype="application/octet-stream"><value>AAAA</value></data></root>""",
        "utf-16",
    )
    assert read_entries(path) == [("ok.Text", "Größe")]


def test_json_keys_are_paths(tmp_path):
    path = tmp_path / "en.json"
    path.write_text(
        """{"menu": {"open": "Open", "days": ["Mon", "Tue"]}, "@menu": {"note": "No"}, "size": 3,
        "hi": {"message": "Hi", "description": "No"}, "error": {"title": "Oh", "message": "Bad"}}"""
    )
    assert dict(read_entries(path)) == {
        "menu.open": "Open",
        "menu.days.0": "Mon",
        "menu.days.1": "Tue",
        "hi": "Hi",
        "error.title": "Oh",
        "error.message": "Bad",
    }


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.resx", "<root>\n<data name='a'>\n<value>A & B</value></data></root>", "line 3"),
        ("a.resx", "<root>\n<data><value>A</value></data></root>", "line 2"),
        ("a.po", 'msgid "a"\nmsgstr "b"\nnonsense\n', "line 3"),
        ("a.po", 'msgid "a"\nmsgstr "say "b""\n', "line 2"),
        ("a.json", '{\n"a": "b"\n"c": "d"}', "line 3"),
        ("a.json", "[" * 100_000, "nested too deeply"),
        ("a.json", "{}", "holds no strings"),
        ("a.txt", "a=b", "not a string table"),
    ],
    ids=range(8),
)
def test_a_malformed_file_is_named_with_its_line(tmp_path, name, content, message):
    (tmp_path / name).write_text(content)
    with pytest.raises(PagelensError, match=f"{name}.*{message}"):
        load_strings([tmp_path / name])
