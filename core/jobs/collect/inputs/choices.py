"""The inputs that a page itself offers: the options of a drop-down, and the links of a list."""

from collections.abc import Iterable
from itertools import pairwise

from msgspec import Struct

from core.errors import BadInput
from core.jobs.collect.inputs.named import find_named
from core.jobs.collect.inputs.search_box import find_button
from core.jobs.collect.inputs.starter import Starter
from core.jobs.collect.plan import Input
from core.page.capture import Capture
from core.page.snapshot import Node
from core.recipes.steps import Step
from core.structures.detect import find_structures
from core.structures.settings import Settings
from core.structures.signature import DetectedList
from core.table.cells import cell_text
from core.table.table import Record, Row, Table
from core.text.page_text import PageText


class LinkList(Struct, frozen=True):
    source: DetectedList
    is_main: bool  # of its page, so any pager is its own
    link: str  # the fields that hold each record's address and words
    words: str
    others: frozenset[str] = frozenset()  # addresses under the other headings of a side bar


def set_up_options(starter: Starter) -> list[Input]:
    """Add the steps that choose an option, unless the recipe has them, and list the options."""
    recipe = starter.plan.recipe
    starter.steps = recipe.steps
    steps = starter.prepare(recipe.url)
    if not steps:
        controls, name = starter.tab.list_controls(["dropdown", "button"]), recipe.inputs.control
        dropdowns = [one for one in controls if one.target.role == "dropdown"]
        if not (dropdown := find_named(starter, dropdowns, name)):
            names = ", ".join(f"“{one.target.label or one.target.name}”" for one in dropdowns[:9])
            raise BadInput(f"The page has no drop-down “{name}”. It has: {names or 'none'}.")
        button = find_button(dropdown, controls)
        clicks = [Step("click", button.lasting_target)] if button else []
        steps = [Step("choose", dropdown.lasting_target, varies=True), *clicks]
        starter.steps = (*recipe.steps, *steps)
    # An option without a value is the drop-down's prompt, or stands for all.
    options = (one for one in starter.stepper.list_options(steps[0]) if one.value or not one.owner)
    labels = recipe.inputs.values or (one.target.label for one in options)
    return [Input(label) for label in dict.fromkeys(labels)]


def find_link_list(starter: Starter) -> LinkList:
    """The list of the link that the user has named, on the page on show."""
    name = starter.plan.recipe.inputs.control
    if not (link := find_named(starter, starter.tab.list_controls(["link"]), name)):
        raise BadInput(f"The page has no link “{name}”.")
    if not (found := starter.compute(_read_captured, starter.tab.capture(), link.handle)):
        raise BadInput(f"The link “{name}” is not one of a list.")
    return found


def list_links(links: LinkList, rows: Iterable[Row]) -> list[Input]:
    found: dict[str, str] = {}
    for row in rows:
        urls, words = (row.get(name) for name in (links.link, links.words))
        if isinstance(urls, list):
            names = words if isinstance(words, list) and len(words) == len(urls) else urls
            found |= {url: name for url, name in zip(urls, names, strict=True) if url not in found}
        elif urls:
            found.setdefault(urls, cell_text(words) or urls)
    return [Input(name, url) for url, name in found.items() if url not in links.others]


def read_link_list(page_text: PageText, link: Node) -> tuple[LinkList, Table] | None:
    address = page_text.page.resolve(link, link.attrs.get("href", ""))
    for found in find_structures(page_text, Settings(like=link.id))[:1]:
        texts = [one.name for one in found.table.columns if one.type not in ("url", "image")]
        for record in found.table.records:
            names = [name for name, value in record.values.items() if address in _as_list(value)]
            if names and isinstance(found.source, DetectedList):
                inside = (n for n in texts if any(map(link.contains, record.sources.get(n, ()))))
                words = next(inside, "".join(texts[:1]))
                records = [] if found.main else found.table.records
                apart = _under_other_headings(page_text, records, record)
                others = {url for one in apart for url in _as_list(one.values.get(names[0]))}
                links = LinkList(found.source, found.main, names[0], words, frozenset(others))
                return links, found.table
    return None


def _under_other_headings(page_text: PageText, records: list[Record], own: Record) -> list[Record]:
    groups = [records[:1]]
    for before, record in pairwise(records):
        if page_text.text_between(
            page_text.page.nodes[before.nodes[-1]].end, record.nodes[0]
        ).strip("|·•,/ "):
            groups.append([])
        groups[-1].append(record)
    is_grouped = any(own in group and len(group) > 1 for group in groups)
    return [one for group in groups if is_grouped and own not in group for one in group]


def _read_captured(capture: Capture, handle: int) -> LinkList | None:
    page = capture.snapshot()
    found = read_link_list(PageText(page), next(one for one in page.nodes if one.handle == handle))
    return found[0] if found else None


def _as_list(value: str | list[str] | None) -> list[str]:
    return [value] if isinstance(value, str) else value or []
