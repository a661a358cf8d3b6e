"""The matcher against a search that tries every placement, on small random trees."""

import random
from itertools import pairwise, product
from math import inf

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from core.templates.matching.matcher import Matcher, Scope
from core.templates.matching.search import Search
from core.templates.syntax.ast import Template, TemplateLine, TextField, walk

TAGS = ("div", "span", "b")
LEVELS = (0, 1, 2, 3, 5, 8, 13, 21, 34, 55)
TREES = 60


def random_element(chance, size):
    inside, left = chance.choice(["", "x", "7"]), size - 1
    while left:
        inside += random_element(chance, part := chance.randint(1, left))
        left -= part
    tag = chance.choice(TAGS)
    return f"<{tag}>{inside}</{tag}>"


@pytest.fixture(scope="module")
def forest(read):
    chance = random.Random(1)
    trees = (random_element(chance, chance.randint(1, 7)) for _ in range(TREES))
    return read("".join(f"<section>{tree}</section>" for tree in trees))


def lines(depth):
    return st.builds(
        TemplateLine,
        tag=st.sampled_from([*TAGS, "*"]),
        text=st.sampled_from([None, TextField("a"), TextField("a", "int")]),
        children=st.lists(lines(depth - 1), max_size=depth).map(tuple) if depth else st.just(()),
    )


def exhaustive(page, top, root):
    limit = 3 + len(list(walk((top,))))

    def candidates(row, step):
        for node in row:
            yield node, step
            if LEVELS[step] <= limit:
                yield from candidates(page.elements_in(node), step + 1)

    def earned(line, node, step, sunk):
        text = "".join(page.nodes[i].text for i in node.children)
        points = 1
        if line.text:
            points += (12 if text == "7" else -12) if line.text.type else 6 * bool(text)
        if line.tag not in ("*", node.tag):
            points = -inf if sunk else 0
        elif points > 0:
            points += max(limit - LEVELS[step], 0)
        return points + inside(line.children, node, step + 1)

    def inside(children, node, step):
        best = along(children, page.elements_in(node), step)
        if children and LEVELS[step] <= limit:
            if node is root:
                return max(best, along(children, [root], step + 1))
            return max(best, inside(children, page.nodes[node.parent], step + 1))
        return best

    def along(siblings, row, step):
        options = [
            [
                None,
                *((node, earned(line, node, at, at > step)) for node, at in candidates(row, step)),
            ]
            for line in siblings
        ]
        choices = ([candidate for candidate in choice if candidate] for choice in product(*options))
        return max(
            sum(score for _, score in choice)
            for choice in choices
            if all(one.end <= two.id for (one, _), (two, _) in pairwise(choice))
        )

    return along([top], [root], 0)


@settings(max_examples=200)
@given(
    top=lines(2) | st.builds(TemplateLine, st.just("*"), children=st.tuples(*[lines(0)] * 4)),
    tree=st.integers(0, TREES - 1),
)
def test_the_score_is_the_best_that_any_placement_has(forest, top, tree):
    search = Search(Template((top,)), forest)
    root = forest.page.nodes[search.elements.tagged("section")[tree] + 1]
    row = Scope(root.id, root.end, search.elements.depth[root.id])
    score, placed = Matcher(search.elements, search.scoring, row, set(), inf).from_root(search.top)
    assert score == exhaustive(forest.page, top, root)
    assert score == sum(each.own for each in walk(placed))
