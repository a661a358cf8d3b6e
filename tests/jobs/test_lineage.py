"""A reply knows its parent, on whichever page that stands."""

DEPTHS = [0, 1, 2, 1, 0, 1, 2, 2, 2, 1, 0, 1, 1, 2, 1]
PARENTS = [None, 0, 1, 0, None, 4, 5, 5, 5, 4, None, 10, 10, 12, 10]


def thread(page):
    posts = "".join(
        f"<div class=post style='margin-left:{DEPTHS[n] * 30}px'><a href=/post/{n}>Post {n}</a>"
        f"<p>The kiln fired {'very ' * n}evenly on day {n}.</div>"
        for n in range(page * 5 - 5, page * 5)
    )
    onward = f"<a rel=next href=/?page={page + 1}>Next</a>" * (page < 3)
    return f"<!doctype html><h1>Kilns</h1><main>{posts}</main>{onward}"


def test_a_parent_on_the_page_before_is_named(collect, serve):
    site = serve({"/": lambda request: thread(int(request.path.partition("=")[2] or 1))})
    rows, receipt = collect(site)
    assert [row["depth"] for row in rows] == list(map(str, DEPTHS)) and receipt.complete
    assert [row.get("parent") for row in rows] == [
        None if n is None else f"Post {n}" for n in PARENTS
    ]
