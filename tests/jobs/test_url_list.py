import pytest

from core.errors import BadInput
from core.jobs.pages.url_list import parse_urls

A, B = "https://a.test/x,1;2", "b.example/y"


@pytest.mark.parametrize(
    "text",
    [
        f"{A}\n{B}",
        f"# mine\n\n  {A}\t\n\n{B}\n{A}\n",
        f'My shops\nURL\n"{A}"\n"{B}"\n',
        f'name,link,price\nOne,"{A}",3\n,,\nTwo,{B},4\n',
        f'Shops;;\n;;\nSeite;Name;Preis\n"{A}";Eins;3,50\n{B};Zwei;4\n',
        f"One\t{A}\nTwo\t{B}\n",
    ],
)
def test_lists_as_people_save_them(text):
    assert parse_urls(text, "list") == [A, B]


def test_a_bad_line_stays_so_that_it_is_reported():
    assert parse_urls(f"{A}\nnot a url\n", "list") == [A, "not a url"]


def test_no_urls():
    with pytest.raises(BadInput, match="list holds no URLs"):
        parse_urls("name\nOne\n", "list")


@pytest.mark.parametrize(
    ("text", "urls"),
    [
        ("id,url\n#1,http://a.test/1\n2,http://a.test/2\n", ["http://a.test/1", "http://a.test/2"]),
        ("Name,Address,Website\nShop,1 High St,http://a.test/1\n", ["http://a.test/1"]),
        ("htp://a.test/1\nhttp://a.test/2\n", ["htp://a.test/1", "http://a.test/2"]),
        (
            "name,url\nOne,http://a.test/1\nhttp://a.test/2\nThree,\n",
            ["http://a.test/1", "http://a.test/2", "Three"],
        ),
        ("http://a.test/1,http://a.test/2\n", ["http://a.test/1", "http://a.test/2"]),
        ("http://a.test/?to=x,http://b.test/\n", ["http://a.test/?to=x,http://b.test/"]),
    ],
    ids=["ids with #", "a postal address", "a typo first", "short rows", "one line", "in a query"],
)
def test_no_line_is_passed_over_without_a_word(text, urls):
    assert parse_urls(text, "list") == urls
