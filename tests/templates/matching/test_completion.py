import pytest

from core.templates.matching.completion import completions, vocabulary_of
from core.templates.matching.elements import elements_of

PAGE = "<section><span class='price big'>4</span><a href=/x hreflang=en>x</a></section>"


@pytest.mark.parametrize(
    ("typed", "words"),
    [
        ("  s", ["section", "span"]),
        ("span.", ["price", "big"]),
        ("span.price.b", ["big"]),
        ("a{x}[link=hr", ["href", "hreflang"]),
        ("a(hrefl", ["hreflang"]),
        ("span{x:pr", ["price"]),
        ("span{x} whole re", ["required"]),
        ('span{x} label "a b" st', ["strict"]),
        ("@min", ["minDepth"]),
        ("span{s", []),
        ("span{x:with:a w", []),
        ('span label "a w', []),
        ("span{x} # w", []),
    ],
)
def test_offers_what_fits_there(read, typed, words):
    assert completions(typed, vocabulary_of(elements_of(read(PAGE))))[1] == words
