"""Reading string tables, and putting those of one language together."""

import pytest

from core.errors import BadInput, PagelensError
from core.text.strings.files import StringFiles
from core.text.strings.formats import read_catalogue


@pytest.fixture
def save(tmp_path):
    def save(name, content, encoding="utf-8", **options):
        (path := tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        path.write_text(content, encoding, **options)
        return path

    return save


def texts_in(path):
    return {entry.key: list(entry.texts) for entry in read_catalogue(path).entries}


def pairs_in(table):
    return {entry.key: (*entry.texts, "<", *entry.sources) for entry in table.entries}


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
def test_po_gives_what_gettext_would_show(save, declared, encoding):
    path = save("app.PO", PO.format(declared), encoding, newline="\r\n")
    assert texts_in(path) == {
        "menu|Open": ["Öffnen"],
        "%d file": ["%d Datei", "%d Dateien"],
        "Close": [],
    }
    closing = read_catalogue(path).entries[-1]
    assert (closing.is_draft, closing.sources, closing.line) == (True, ("Close",), 13)


def test_po_escapes_and_false_line_ends(save):
    path = save("a.po", 'msgid "a"\nmsgstr "\\303\\274ber\\x3f \\42 \\\\101\u2028so"\n')
    assert texts_in(path) == {"a": ['über? " \\101 so']}


def test_resx_leaves_out_what_is_not_a_string(save):
    content = """<?xml version="1.0" encoding="utf-16"?><root>
        <data name="ok.Text"><value>Größe</value><comment>A note</comment></data>
        <data name="ok.Size" type="System.Drawing.Size, System.Drawing"><value>75, 23</value></data>
        <data name="&gt;&gt;ok.Name"><value>ok</value></data>
        <data name="logo" mimetype="application/octet-stream"><value>AAAA</value></data></root>"""
    assert texts_in(save("form.resx", content, "utf-16")) == {"ok.Text": ["Größe"]}


@pytest.mark.parametrize(
    ("name", "content", "language", "texts"),
    [
        (
            "a.json",
            """{"menu": {"open": "A // b", "days": ["Mon", "Tue",]}, // a note
            "@menu": {"note": "No"}, "size": 3, /* and "one" more */ "@@locale": "nl",
            "error": {"message": "Bad", "description": "Very"}, "x": {"defaultMessage": "X"}}""",
            "nl",
            {"menu.open": ["A // b"], "menu.days.0": ["Mon"], "menu.days.1": ["Tue"], "error.message": ["Bad"], "error.description": ["Very"], "x": ["X"]},
        ),
        ("messages.json", '{"hi": {"message": "Hi", "description": "A note"}}', "", {"hi": ["Hi"]}),
        ("errors.json", '{"a": {"message": "A", "description": "B"}}', "", {"a": ["A"], "a.description": ["B"]}),
        (
            "a.yml",
            "no:\n  base: &b\n    no: Nei\n    on: 1.10\n  form:\n    <<: *b\n    gap:\n",
            "no",
            {"base.no": ["Nei"], "base.on": ["1.10"], "form.no": ["Nei"], "form.on": ["1.10"], "form.gap": []},
        ),
        ("a.properties", "# a note\nsize = Gr\\u00f6\\\n   ße\nok:Ja", "", {"size": ["Größe"], "ok": ["Ja"]}),
        (
            "a.xlf",
            """<xliff xmlns="urn:oasis:names:tc:xliff:document:1.2"><file target-language="sv"><body>
            <group><trans-unit id="a"><source>Hi <x id="1"/></source><target>Hej <g id="2">då</g> <x id="1"/></target>
            <alt-trans><target>No</target></alt-trans></trans-unit></group>
            <trans-unit id="b"><source>Save</source><target state="new">Save</target></trans-unit>
            <trans-unit id="c" translate="no"><source>Acme</source></trans-unit></body></file></xliff>""",
            "sv",
            {"a": ["Hej då {0}"], "b": [], "c": ["Acme"]},
        ),
        (
            "a.xliff",
            """<xliff xmlns="urn:oasis:names:tc:xliff:document:2.0" trgLang="sv"><file><unit id="a">
            <segment><source>Hi.</source><target><pc id="1">Hej</pc>.</target></segment>
            <ignorable><source> </source></ignorable><segment><source><ph id="2"/> left</source>
            <target><ph id="2"/> kvar</target></segment></unit>
            <unit id="b"><segment><source>Save</source></segment></unit></file></xliff>""",
            "sv",
            {"a": ["Hej. {0} kvar"], "b": []},
        ),
        (
            "a.ts",
            """<!DOCTYPE TS><TS language="fi_FI"><context><name>Main</name>
            <message><source>Quit</source><translation type="unfinished"/></message>
            <message><source>Old</source><translation type="vanished">Vanha</translation></message>
            <message numerus="yes"><source>%n day(s)</source><translation>
            <numerusform>%n päivä</numerusform><numerusform>%n päivää</numerusform></translation></message>
            </context></TS>""",
            "fi_FI",
            {"Main|Quit": [], "Main|%n day(s)": ["%n päivä", "%n päivää"]},
        ),
        (
            "a.xml",
            r"""<resources xmlns:x="urn:x"><string name="a">L\'an <x:g>%d</x:g>\n"\"\u00e9\""</string>
            <plurals name="b"><item quantity="one">un</item><item quantity="other">des \ud83d\ude00</item></plurals>
            <string-array name="c"><item>@string/a</item></string-array><color name="d">#fff</color></resources>""",
            "",
            {"a": ["L'an %d\n\"é\""], "b": ["un", "des 😀"], "c.0": ["$t(a)"]},
        ),
    ],
    ids=lambda value: value if isinstance(value, str) and len(value) < 14 else "",
)  # fmt: skip
def test_each_format(save, name, content, language, texts):
    path = save(name, content)
    assert (read_catalogue(path).language, texts_in(path)) == (language, texts)


def test_old_properties_are_latin_1(save):
    assert texts_in(save("a.properties", "a=Größe", "latin-1")) == {"a": ["Größe"]}


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.resx", "<root>\n<data name='a'>\n<value>A & B</value></data></root>", "line 3"),
        ("a.resx", "<root>\n<data><value>A</value></data></root>", "line 2"),
        ("a.po", 'msgid "a"\nmsgstr "b"\nnonsense\n', "line 3"),
        ("a.po", 'msgid "a"\nmsgstr "say "b""\n', "line 2"),
        ("a.json", '{/*\n*/"a": "b"\n"c": "d"}', "line 3"),
        ("a.json", "[" * 100_000, "nested too deeply"),
        ("a.json", "{}", "holds no strings"),
        ("a.yml", "a: b\nc: d: e", "line 2"),
        ("a.yml", "a: &a [*a]", "line 1"),
        ("a.properties", "a=b\nc=\\u12", "line 2"),
        ("a.ts", "export const a = 1", "TypeScript"),
        ("a.xml", "<project/>", "not a string table"),
        ("a.txt", "a=b", "not a string table"),
    ],
    ids=range(13),
)
def test_a_malformed_file_is_named_with_its_line(save, name, content, message):
    with pytest.raises(PagelensError, match=f"{name}.*{message}"):
        StringFiles([save(name, content)])


@pytest.mark.parametrize(
    ("source", "target", "language"),
    [
        ("en.json", "pt-BR.json", "pt-BR"),
        ("en/how_to.json", "zh-hans/how_to.json", "zh-Hans"),
        ("text.json", "text_de_CH.json", "de-CH"),
        ("Main.json", "Main.fr-CA.json", "fr-CA"),
        ("ts/app_en.json", "ts/app_is.json", "is"),
        ("values/strings.json", "values-pt-rBR/strings.json", "pt-BR"),
        ("values/strings.json", "values-b+sr+Latn/strings.json", "sr-Latn"),
        ("de.json", "fr.json", "fr"),
    ],
)
def test_paths_tell_the_language_and_the_source(save, tmp_path, source, target, language):
    save(source, '{"a": "A", "b": "B", "c": "C"}')
    save(target, '{"a": "Z", "b": ""}')
    save("package.json", "broken")
    files = StringFiles([tmp_path])
    assert files.find_language(language) == language
    table = files.table(language)
    assert pairs_in(table) == {"a": ("Z", "<", "A"), "b": ("<", "B"), "c": ("<", "C")}
    assert {entry.file for entry in table.entries} == {target}


def test_a_region_falls_back_on_its_language(save, tmp_path):
    save("de.json", '{"a": "Januar", "b": "Mai"}')
    save("de-AT.json", '{"a": "Jänner"}')
    for name in ("zh-Hans.json", "zh-Hant.json"):
        save(name, "never read")
    files = StringFiles([tmp_path / "de.json", tmp_path / "de-AT.json"])
    assert [entry.texts for entry in files.table("de-AT").entries] == [("Jänner",), ("Mai",)]
    files = StringFiles([tmp_path])
    assert [files.find_language(tag) for tag in ("de-CH", "zh-TW", "zh")] == [
        "de",
        "zh-Hant",
        "zh-Hans",
    ]
    with pytest.raises(BadInput, match="de, de-AT"):
        files.find_language("ko")


def test_a_template_adds_what_a_catalogue_lacks(save, tmp_path):
    save("de/LC_MESSAGES/app.po", 'msgid "Yes"\nmsgstr "Ja"\n')
    template = save("app.pot", 'msgid "Yes"\nmsgstr ""\n\nmsgid "No"\nmsgstr ""\n')
    assert pairs_in(StringFiles([tmp_path]).table("de")) == {
        "Yes": ("Ja", "<", "Yes"),
        "No": ("<", "No"),
    }
    assert all(entry.texts for entry in StringFiles([template]).table("").entries)


def test_a_file_without_a_language_is_no_source_unless_it_shares_keys(save):
    files = StringFiles(
        [save("de.json", '{"a": "Ja"}'), save("how_to.json", '{"b": "So geht es"}')]
    )
    assert pairs_in(files.table("de")) == {"a": ("Ja", "<"), "b": ("So geht es", "<")}


def test_what_is_not_to_be_translated_lacks_nothing(save, tmp_path):
    save(
        "values/s.xml", '<resources><string name="a" translatable="false">Acme</string></resources>'
    )
    save("values-de/s.xml", '<resources><string name="b">Ja</string></resources>')
    assert pairs_in(StringFiles([tmp_path]).table("de"))["a"] == ("Acme", "<", "Acme")


def test_the_texts_of_a_page_tell_its_language(save, tmp_path):
    for language, words in {
        "en": "Yes No Save",
        "de": "Ja Nein Sichern",
        "nl": "Ja Nee Bewaar",
    }.items():
        save(f"{language}.properties", "\n".join(f"k{i}={w}" for i, w in enumerate(words.split())))
    files = StringFiles([tmp_path])
    assert files.guess_language(["Ja", "Nee", "Save"]) == "nl"
    assert files.guess_language(["Yes", "Other"]) == "en"


def test_a_folder_without_tables_is_refused(save, tmp_path):
    save("main.ts", "let a")
    with pytest.raises(PagelensError, match="holds no string tables"):
        StringFiles([tmp_path])
