"""The status of strings, and their problems."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from core.localisation.judge import Judge, ScreenData
from core.localisation.screen import Role, ScreenString
from core.localisation.split import split_string
from core.text.strings.entries import Entry
from core.text.strings.tables import StringTable


@pytest.fixture
def judge(survey, check):
    def judge(html):
        screen = survey(html)
        pairs = zip(screen.strings, check.judge_for(screen).judge_screen(screen), strict=True)
        return [verdict for string, verdict in pairs if string.role in (Role.TEXT, Role.DATA)]

    return judge


def parts_of(verdicts):
    return " | ".join(f"{p.text}={p.status}" for verdict in verdicts for p in verdict.parts)


@pytest.mark.parametrize(
    ("html", "parts"),
    [
        ("<p>Name<p>Loans<p>Sign out<p>Tools", "Name=translated | Loans=untranslated | Sign out=untranslated | Tools=untranslated"),
        ("<p>Werkzeuge&nbsp;: *<p>(Start)", "Werkzeuge=translated | Start=translated"),
        ("<p><a href=/>Start</a> › <a href=/>Loans</a> › Sheds", "Start=translated | Loans=untranslated | Sheds=unmatched"),
        ("<p>Start › Werkzeuge › Werkzeuge hinzufügen", "Start=translated | Werkzeuge=translated | Werkzeuge hinzufügen=translated | Werkzeuge=translated"),
        ("<p>Willkommen, <b>Ann</b>. Sign out", "Willkommen,=translated | Ann=data | Sign out=untranslated"),
        ("<p>member hinzufügen", "member hinzufügen=translated | member=untranslated"),
        ("<p>12 Werkzeuge<p>Loans (3)", "12=data | Werkzeuge=translated | Loans=untranslated | 3=data"),
        ("<p>Go back to <a href=/>Start</a> if you are lost", "Go back to Start if you are lost=unmatched"),
        ("<p>4,50 €<p>3. Mai 2031<p>ann@example.org<p>A-17<p>12 KB", "4,50 €=data | 3. Mai 2031=data | ann@example.org=data | A-17=data | 12 KB=data"),
        ("<h1>Long saw</h1><input value='Long saw'><input placeholder='Find it'>", "Long saw=data | Long saw=data | Find it=unmatched"),
        ("<h1>Long saw</h1><p>„Long saw“ endgültig entfernen?", "Long saw=data | „Long saw“ endgültig entfernen?=translated"),
        ("<p translate=no>Shed Club<p><code>run it</code><p><a href=?kind=Saws>Saws</a>", "Shed Club=data | run it=data | Saws=data"),
    ],
    ids=range(12),
)  # fmt: skip
def test_statuses(judge, html, parts):
    assert parts_of(judge(html)) == parts


TOOLS = ["Saw", "Tools", "Rake", "Long ladder", "Drill", "Spade"]
STATES = ["Verliehen", "Available", "Broken"] * 2


@pytest.mark.parametrize(
    ("frame", "record"),
    [
        ("<table width=900><tr><th>Name<th>State<th>{}</table>", "<tr><td><a href=/t/{i}>{tool}</a><td>{state}<td><button>Borrow</button>"),
        ("<h1>Name</h1><div style='display:grid;grid:auto/1fr 1fr 1fr'>{}</div>", "<div class=card style='padding:50px'><h3><a href=/t/{i}>{tool}</a></h3><p>{state}</p><p class=n>{i},00 €</p><button>Borrow</button></div>"),
    ],
    ids=["table", "cards"],
)  # fmt: skip
def test_a_list_holds_data_and_text(judge, frame, record):
    pairs = enumerate(zip(TOOLS, STATES, strict=True))
    html = frame.format(
        "".join(record.format(i=i, tool=tool, state=state) for i, (tool, state) in pairs)
    )
    found = {part.text: part.status for verdict in judge(html) for part in verdict.parts}
    assert {found[tool] for tool in TOOLS} == {"data"}
    assert [found[text] for text in (*STATES[:3], "Borrow")] == [
        "translated",
        "untranslated",
        "unmatched",
        "unmatched",
    ]


@pytest.mark.parametrize(("value", "problems"), [("{0}", 0), ("{1}", 3)])
def test_a_drop_down_of_records_is_data(survey, check, value, problems):
    names = enumerate(["Ann", "Loans", "Bo"])
    screen = survey(
        "<select>" + "".join(f"<option value={value.format(*it)}>{it[1]}" for it in names)
    )
    assert (
        sum(len(one.problems) for one in check.judge_for(screen).judge_screen(screen)) == problems
    )


def test_a_menu_is_no_data(judge):
    links = "".join(
        f"<li><a href=/{name}>{name}</a>" for name in ("News", "Help", "Team", "Jobs", "Shop")
    )
    assert {verdict.status for verdict in judge(f"<nav><ul>{links}</ul></nav>")} == {"unmatched"}


BOX = "<p style='font:16px sans-serif;width:110px;{}'>{}</p>"
LONG = "Benachrichtigungseinstellungen"


@pytest.mark.parametrize(
    ("html", "problems"),
    [
        ("<p>nav.tools<p>sign_out<p>nav.gone<p>???other???<p>BTN_SEND", ["raw key"] * 5),
        ("<p>example.org<p>notes.txt<p>Start<p>name", []),
        ("<p>Fällig in {days} Tagen<p>Fällig in undefined Tagen<p>Fällig in %(n)s Tagen", ["placeholder"] * 3),
        ("<p>Tippe {x} hier<p>Name: <code>{y}</code><p>Fällig in 3 Tagen", []),
        (BOX.format("overflow:hidden", LONG), ["cut off"]),
        (BOX.format("overflow:hidden;width:220px;text-overflow:ellipsis", LONG), ["cut off"]),
        (BOX.format("overflow:hidden;height:20px", "Alle Änderungen <b>jetzt speichern</b>"), ["cut off"]),
        (f"<input type=submit value={LONG} style='width:99px'>", ["cut off"]),
        ("<p>Alle Änderungen je…", ["cut off"]),
        (BOX.format("background:#ddd", LONG), ["overlap"]),
        (f"<div style='display:flex'>{BOX.format('min-width:0', LONG)}{BOX.format('', 'Start')}</div>", ["overlap"] * 2),
        (BOX.format("overflow:auto", LONG) + BOX.format("line-height:.9", "Alle Änderungen jetzt speichern"), []),
        (f"<p>{LONG}<p style='position:absolute;top:0;left:200px;background:#eee'>Start", []),
        ("<div style='columns:2;width:300px'><p style='margin:0'>Start<br>Name<br><b>Werkzeuge</b><br>Verliehen</p><p>Start", []),
        (BOX.format("overflow:hidden;white-space:nowrap", "1.234.567.890.123.456,00 €"), []),
    ],
    ids=range(15),
)  # fmt: skip
def test_problems(judge, html, problems):
    assert [problem.kind for verdict in judge(html) for problem in verdict.problems] == problems


def judge_alone(entries, text):
    return Judge(StringTable(entries)).judge(ScreenString(text), ScreenData(set(), set()))


@pytest.mark.parametrize(
    "text", ["名:", "↓ 有効 で絞り込む", "選択された 名 の削除", "Ann で絞り込む"]
)
def test_scripts_without_spaces(text):
    messages = ["名", "有効", "%s で絞り込む", "選択された %s の削除"]
    assert judge_alone([Entry(one, (one,)) for one in messages], text).status == "translated"


def test_a_blank_entry_is_reported_though_another_reads_the_same():
    entries = [Entry("a", ("Filter",), ("Sieve",)), Entry("b", (), ("Filter",))]
    verdict = judge_alone(entries, "Filter")
    assert (verdict.status, verdict.problems[0].blamed) == ("translated", entries[1:])


@pytest.mark.parametrize("text", ["Town", "Town:"])
def test_the_blank_one_of_like_entries_is_blamed(text):
    entries = [
        Entry("a", ("Ort",), ("Town",)),
        Entry("b", ("Ort:",), ("Town:",)),
        Entry("c", (), ("town",)),
    ]
    assert judge_alone(entries, text).problems[0].blamed == entries[2:]


@given(st.lists(st.sampled_from([*"›/:(.\n 1é", "Go", "up", "Go up"])).map("".join))
def test_parts_follow_one_another(text):
    spans = split_string(StringTable([Entry("a", ("Go",)), Entry("b", ("Go up {0}",))]), text)
    edges = [edge for span in spans for edge in span[:2]]
    assert spans and edges == sorted(edges) and edges[-1] <= len(text)
