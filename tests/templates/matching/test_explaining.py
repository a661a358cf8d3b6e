import pytest

from core.templates.matching.explain import explain
from core.templates.matching.search import Search
from core.templates.syntax.parser import parse

CARD = """<li><h2>Mug</h2><p><b>Sold out</b></p><i hidden>A1</i><u><s>new</s></u><a>more</a>"""


@pytest.mark.parametrize(
    ("line", "matched", "reason"),
    [
        ("h2{x}", True, "“Mug” from h2"),
        ("h3.name{x}", True, "the hint .name fails; the tag is not h3"),
        ("b{x}", True, "wrapped or moved"),
        ("b{x:price}", False, "“Sold out” fails the type price"),
        ("i{x}", False, 'add "hidden"'),
        ("u{x}", False, 'add "whole"'),
        ("a[x=href]", False, "it has no href"),
        ("img[x=src]", False, "the record has no img"),
        ("a.next{x} strict", False, "the record has no a.next"),
    ],
)
def test_each_line_says_why(read, line, matched, reason):
    page_text = read(CARD)
    search = Search(parse(f"li\n  {line}"), page_text)
    (match,) = search.at_roots([node for node in page_text.page.nodes if node.tag == "li"])
    root, verdict = explain(match)
    assert (verdict.line, verdict.matched) == (2, matched)
    assert reason in verdict.reason
    assert root.points + verdict.points == match.score
    assert root.most_points + verdict.most_points == match.max_score
