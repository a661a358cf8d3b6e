import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from core.templates.syntax.ast import AttributeField, Hint, TextField, walk
from core.templates.syntax.parser import MAX_LINES, BadTemplate, parse, parse_leniently
from core.templates.syntax.printer import print_template

RICH = """\
@minDepth 5
# A card
li.product#first(itemscope)(data-kind="sold out") in ul.results
  a{title}[link=href]["Full title"=title] whole required  # the name
  # Not every card has one
  td{"Unit price":price} label "Price \\"net\\"" nth 2 strict
    ::text{code:pattern:\\d{3}-(\\w+)} hidden list anywhere
# The end
"""


def test_reads_every_part_of_a_line():
    card, link, cell, text = walk(parse(RICH).lines)
    assert card.hints == (
        Hint("class", "product"),
        Hint("id", "first"),
        Hint("attribute", "itemscope"),
        Hint("attribute", "data-kind", "sold out"),
        Hint("in", "ul.results"),
    )
    assert link.attributes == (
        AttributeField("link", "href"),
        AttributeField("Full title", "title"),
    )
    assert (link.whole, link.required, link.comment, link.number) == (True, True, "# the name", 4)
    assert cell.hints == (Hint("label", 'Price "net"'), Hint("nth", "2"))
    assert text.text == TextField("code", "pattern", r"\d{3}-(\w+)")
    assert (text.hidden, text.repeated, text.anywhere, cell.strict) == (True, True, True, True)


def test_prints_what_it_read():
    assert print_template(parse(RICH)) == RICH


@pytest.mark.parametrize(
    "text",
    [
        "div\r\n  b{a}\r\n",
        "div\r  b{a}",
        "\ufeffdiv\n\tb{a}",
        "\n\n    DIV  \n\n      B{a}\n    ",
        "div\n\u00a0\u00a0b{a}",
    ],
)
def test_takes_text_as_people_save_it(text):
    assert print_template(parse(text)) == "div\n  b{a}\n"


@pytest.mark.parametrize(
    ("line", "argument"),
    [("p{a:with:x: y}", "x: y"), ("p{a:with:}x}[b=c]", "}x"), ("p{a:with:#1} # not {this}", "#1")],
)
def test_an_argument_may_hold_anything(line, argument):
    assert parse(line).lines[0].text.argument == argument


@pytest.mark.parametrize(
    ("text", "line", "column", "suggestion"),
    [
        ("div{a:integer}", 1, 7, '"int"'),
        ("div\n  b{a} requird", 2, 8, '"required"'),
        ("div\n   b", 2, 4, "2 spaces"),
        ("div\n    b", 2, 5, "@spaceAmount 4"),
        ("  div\nb", 2, 1, "2 spaces"),
        ("div {a}", 1, 5, "Remove the space"),
        ("div{a}{b}", 1, 7, "line of its own"),
        ("a[x=href]{t}", 1, 10, "before the attributes"),
        ("a[x=href][x=title]", 1, 11, "another name"),
        ("a[href]", 1, 7, "[link=href]"),
        ("{a}", 1, 1, "tag"),
        ("b{}", 1, 3, "{title}"),
        ("b{a:with}", 1, 9, "{a:with:SKU}"),
        ("b{a:pattern:x(}", 1, 15, "\\"),
        ("b{a:pattern:(x{9999}){9999}}", 1, 13, "+"),
        ("@mindepth 4", 1, 2, '"minDepth"'),
        ("@minDepth many", 1, 11, "whole number"),
        ("b\n@minDepth 4", 2, 1, "top"),
        ("b\n" * (MAX_LINES + 1), MAX_LINES + 1, 1, "right file"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_a_mistake_has_a_place_and_a_suggestion(text, line, column, suggestion):
    with pytest.raises(BadTemplate) as caught:
        parse(text)
    (problem,) = caught.value.problems
    assert (problem.line, problem.column) == (line, column)
    assert suggestion in problem.suggestion


def test_good_lines_survive_a_bad_one():
    template, problems = parse_leniently("div\n  b b\n  i{a}")
    assert print_template(template) == "div\n  i{a}\n"
    assert [problem.line for problem in problems] == [2]


PIECES = [
    *[
        "div",
        "*",
        "::text",
        ".x",
        "#y",
        "(a=b)",
        "{a}",
        "{a:int}",
        "{a:with:",
        "{a:pattern:",
        "[b=c]",
        "@minDepth",
    ]
]
PIECES += [*'{}[]()":=#.\\@1\t\r', "\n", "\n  ", " ", " list", " label ", " nth 2", " in ", " # c"]


@settings(derandomize=True, max_examples=600, deadline=None, database=None)
@given(st.text() | st.lists(st.sampled_from(PIECES), max_size=12).map("".join))
def test_any_text_parses_or_is_refused_and_prints_stably(text):
    template, problems = parse_leniently(text)
    assert all(
        problem.line >= 1 and problem.column >= 1 and problem.suggestion for problem in problems
    )
    printed = print_template(template)
    assert print_template(parse(printed)) == printed
    assert parse(printed).names == template.names
