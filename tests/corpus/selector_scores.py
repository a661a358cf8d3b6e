"""Whether each column's selector gives just that column, also once the page has more wrappers."""

import json
from typing import NamedTuple

from core.semantics.selectors.stable import find_holders, find_selector
from core.structures.detect import find_structures
from core.text.page_text import PageText

# Elements go by their place in the page as it was loaded. As a redesign does, the wrapping treats
# all the elements of a kind alike: here, every fifth kind.
_QUERIES = """(selectors => {
  document.currentScript.remove();
  const places = new Map([...document.querySelectorAll("*")].map((element, at) => [element, at]));
  const query = css => [...document.querySelectorAll(css)].map(element => places.get(element) ?? -1);
  const before = selectors.map(query);
  const wrappable = document.querySelectorAll("body :is(div, p, ul, h2, h3, a, span, b):not(svg *)");
  const kinds = Map.groupBy(wrappable, e => [e.tagName, e.className, e.parentElement.className].join());
  for (const element of [...kinds.values()].filter((_, at) => at % 5 == 2).flat()) {
    const wrapper = document.createElement(element.matches("a, span, b") ? "span" : "div");
    element.replaceWith(wrapper);
    wrapper.append(element);
  }
  document.documentElement.dataset.found = JSON.stringify([before, selectors.map(query)]);
})"""


class ColumnScore(NamedTuple):
    css: str
    is_counted_right: bool
    is_exact: bool
    lasts: bool


def query_in_browser(render, html, selectors):
    """What each selector matches, before and after wrappers are added."""
    page = render(f"{html}<script>{_QUERIES}({json.dumps(selectors)})</script>")
    return json.loads(page.elements_in(page.nodes[0])[0].attrs["data-found"])


def score_columns(render, html):
    """Of the page's first list."""
    page_text = PageText(page := render(html))
    places = {node.id: at for at, node in enumerate(n for n in page.nodes if n.is_element)}
    columns = [
        [
            holder
            for record in one.table.records
            for holder in find_holders(page, record, column.name)
        ]
        for one in find_structures(page_text)[:1]
        for column in one.table.enabled_columns
    ]
    selectors = [find_selector(page_text, holders) for holders in columns]
    before, after = query_in_browser(render, html, [one.css for one in selectors])
    for holders, selector, found, later in zip(columns, selectors, before, after, strict=True):
        meant = sorted({places[holder.id] for holder in holders})
        is_counted_right = found == [places[number] for number in selector.matches]
        yield ColumnScore(selector.css, is_counted_right, found == meant, found == later == meant)
