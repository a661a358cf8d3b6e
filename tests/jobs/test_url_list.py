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
