"""The ways to more of a list, as a recipe allows them."""

from collections.abc import Iterable, Sequence

from core.errors import BadInput
from core.page.selectors import Selectors
from core.page.snapshot import Node, Snapshot
from core.recipes.recipe import Collecting
from core.structures.pager.controls import controls_outside
from core.structures.pager.locate import START, Paging, PagingState, find_chosen_paging, find_paging
from core.table.table import Record


def find_paging_for(
    page: Snapshot, records: Iterable[Record], how: Collecting, state: PagingState = START
) -> Paging:
    nodes = nodes_of(page, records)
    if how.paging != "auto":
        return Paging()
    if not how.next:
        return find_paging(page, nodes, state)
    if chosen := _find_chosen(page, nodes, how.next):
        return find_chosen_paging(page, nodes, chosen, state)
    # A short list has no pager. One that has another than the chosen one has been cut short.
    return Paging(later_pages=state == START and bool(find_paging(page, nodes).pagers))


def nodes_of(page: Snapshot, records: Iterable[Record]) -> list[Node]:
    return [page.nodes[number] for record in records for number in record.nodes]


def _find_chosen(page: Snapshot, nodes: Sequence[Node], choice: str) -> list[Node]:
    wanted = choice.strip().casefold()
    controls = controls_outside(page, nodes)
    named = [one.node for one in controls if wanted in (one.label.casefold(), one.text.casefold())]
    try:
        return named or Selectors(page).select(choice)
    except BadInput:  # a text, then, that this page lacks
        return []
