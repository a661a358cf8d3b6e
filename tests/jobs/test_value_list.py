import pytest

from core.errors import BadInput
from core.export.tables import write_table
from core.jobs.pages.url_list import load_urls
from core.jobs.pages.value_list import load_terms
from core.table.table import Column

TERMS = ["red mug", "#12", "Bath, UK", "007"]


@pytest.mark.parametrize(
    ("name", "text", "note"),
    [
        ("a.txt", " red\xa0mug \r\n\r\n#12\t\r\nBath, UK\r\n007", ""),
        ("a.txt", "red mug\n#12\nred mug\nBath, UK\n007\n", "1 repeat: “red mug”"),
        ("a.csv", 'red mug\n#12\n"Bath, UK"\n007\n', ""),
        ("a.csv", "My list\nSearch terms;\nred mug;\n#12;\n;\nBath, UK;\n007;\n", "2 headings"),
        ("a.csv", 'n,keyword\n1,red mug\n2,#12\n3,\n4,"Bath, UK"\n5,007\n', "1 row with nothing"),
    ],
)
def test_terms_as_people_save_them(tmp_path, name, text, note):
    (path := tmp_path / name).write_text(text, "utf-8-sig", newline="")
    notes = []
    assert load_terms(path, "", notes.append) == TERMS
    assert note in "".join(notes) and bool(note) == bool(notes)


@pytest.mark.parametrize("suffix", [".csv", ".xlsx", ".json", ".jsonl", ".sqlite"])
def test_a_column_of_an_export(tmp_path, suffix):
    rows = [{"title": term, "url": f"https://a.test/{n}"} for n, term in enumerate(TERMS)]
    path = tmp_path / f"a{suffix}"
    write_table(path, [Column("title"), Column("url", "url")], rows, typed=False)
    with pytest.raises(BadInput, match="several columns: title, url"):
        load_terms(path, "", print)
    assert load_terms(path, "Title", print) == TERMS
    assert load_urls(path, "", print) == [row["url"] for row in rows]


def test_each_line_that_a_list_of_urls_loses_is_named(tmp_path):
    (path := tmp_path / "a.txt").write_text("Shops\n# old\na.test/1\na.test/1\n")
    notes = []
    assert load_urls(path, "", notes.append) == ["a.test/1"]
    assert [note.rpartition(": ")[2] for note in notes] == ["“# old”.", "“Shops”.", "“a.test/1”."]
