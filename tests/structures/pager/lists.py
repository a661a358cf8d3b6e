"""A short list to put controls around. The one that must be found has the id "it"."""

from core.page.selectors import Selectors

STYLE = """<meta charset=utf-8><style>.row{height:40px} nav,.bar{display:flex;gap:8px}
.i{width:28px;height:28px;cursor:pointer;background:#ccc}</style>"""
ROWS = "".join(
    f"<div class=row><a href=item{n}>Item {n}</a> <a href=m{n}>More</a></div>" for n in range(5)
)
ICON = "<svg width=16 height=16><path d='M0 0L9 9'/></svg>"


def page_with(render, below, above="", direction="ltr"):
    page = render(f"<html dir={direction}>{STYLE}<main>{above}<div>{ROWS}</div>{below}</main>")
    return page, Selectors(page).select(".row")


def assert_finds_it(page, paging):
    marked = [node.id for node in page.nodes if node.attrs.get("id") == "it"]
    assert [pager.node for pager in paging.pagers[:1]] == marked
