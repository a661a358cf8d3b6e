"""A table whose nodes are known, such as a detected one, into a template that gives it."""

from bisect import bisect_right
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from functools import partial
from itertools import chain, islice, pairwise, product

from msgspec.structs import replace

from core.table.table import Record, Table
from core.templates.induction.first_line import root_line, without_extra_records
from core.templates.induction.line_builder import LineBuilder
from core.templates.induction.refining import count_errors, refine
from core.templates.induction.simplifying import simplify
from core.templates.induction.targets import (
    NodesByRecord,
    Target,
    merge_targets,
    nodes_by_record,
    tag_for,
    targets_for,
)
from core.templates.matching.context import HEADINGS, Context
from core.templates.matching.elements import Elements, elements_of
from core.templates.matching.search import Search
from core.templates.matching.tabulate import record_of
from core.templates.syntax.ast import ANY_TAG, AttributeField, Template, TemplateLine
from core.text.page_text import PageText


def template_for(page_text: PageText, table: Table) -> Template:
    """A short template for the table's enabled columns. `differences` says how well it does."""
    if not table.records:
        return Template()
    names = [column.name for column in table.enabled_columns]
    context = Context(page_text, table.records)
    placed = context.find_fields(names)
    template, wrong = _induce(page_text, table, placed)
    # A heading that no hint tells from the records' own elements is found as detection finds it.
    if headings := [field for name in wrong for field in context.find_field(name, HEADINGS)]:
        template, _ = _induce(page_text, table, placed + headings)
    return template


def _induce(
    page_text: PageText, table: Table, placed: list[AttributeField]
) -> tuple[Template, list[str]]:
    """With lines for all but the `placed` fields; and the names of those that still err."""
    elements, done = elements_of(page_text), {field.name for field in placed}
    names = [column.name for column in table.enabled_columns if column.name not in done]
    records = [
        _from_first_element(one, elements) for one in _fit_nodes(table.records, names, elements)
    ]
    roots = [elements.nodes[record.nodes[0]] for record in records]
    scopes = nodes_by_record(records, elements.nodes)
    targets = _first_targets(names, records, scopes, elements)
    builder, opening = LineBuilder(scopes, elements), root_line(roots, elements)

    def template(targets: list[Target]) -> Template:
        first, *others = builder.lines([target for target in targets if not target.line.is_outside])
        above = builder.lines([target for target in targets if target.line.is_outside])
        first = replace(first, tag=opening.tag, hints=opening.hints, strict=False)
        return Template((replace(first, children=(*above, *first.children)), *others))

    def count_errors_of(attempt: Template) -> Counter[str]:
        matches = Search(attempt, page_text).at_roots(roots, pinned=True)
        return count_errors(records, map(record_of, matches), names)

    def trial(targets: list[Target]) -> Counter[str]:
        return count_errors_of(template(targets))

    targets = _join_pieces(refine(targets, scopes, elements, trial), records, elements, trial)
    best = simplify(template(targets), count_errors_of, len(records))
    best = without_extra_records(best, roots, partial(Search, page_text=page_text))
    first, *others = best.lines
    first = replace(first, attributes=(*first.attributes, *placed))
    return replace(best, lines=(first, *others)), [*count_errors_of(best)]


def differences(wanted: Table, found: Table) -> int:
    """The cells in which two tables of one page differ, counting those of extra records."""
    names = [column.name for column in wanted.enabled_columns]
    starts, same = [record.nodes[0] for record in wanted.records], {}
    for record in reversed(found.records):  # it may start at a wrapper further in
        if at := bisect_right(starts, record.nodes[0]):
            same[at] = replace(record, nodes=(starts[at - 1],))
    extra = len(found.records) - len(same)
    return count_errors(wanted.records, same.values(), names).total() + extra * len(names)


def _join_pieces(
    targets: list[Target],
    records: list[Record],
    elements: Elements,
    trial: Callable[[list[Target]], Counter[str]],
) -> list[Target]:
    """A text that errs, or takes a line for each way that records hold it, may do with one line
    that joins its pieces, or that reads what holds them."""
    counts, wrong = Counter(name for t in targets for name in t.line.names), trial(targets)
    doubtful = [name for name, count in counts.items() if count > 1 or wrong[name]]
    for name, in_parts in product(doubtful, (True, False)):
        own = [target for target in targets if name in target.line.names]
        if targets[0] in own or any(t.line.attributes or t.line.repeated for t in own):
            continue
        if 0 < len(joined := targets_for(name, records, elements, in_parts=in_parts)) <= 2:
            attempt = [*(target for target in targets if target not in own), *joined]
            if ((left := trial(attempt)).total(), len(joined)) < (wrong.total(), len(own)):
                targets, wrong = attempt, left
    return targets


def _fit_nodes(records: list[Record], names: list[str], elements: Elements) -> Iterator[Record]:
    """A template's record holds no replies, but takes in the panel that follows it."""
    nodes, page = elements.nodes, elements.page
    is_nested = any(
        nodes[one.nodes[0]].contains(after.nodes[0]) for one, after in pairwise(records)
    )
    for record in records:
        sources = [number for name in names for number in record.sources.get(name, ())]
        root, end = nodes[record.nodes[0]], nodes[record.nodes[-1]].end
        if is_nested:
            parts = (part for part in page.elements_in(root) if any(map(part.contains, sources)))
            yield replace(record, nodes=tuple(part.id for part in parts) or record.nodes)
        elif end < nodes[root.parent].end and max(sources, default=0) >= end:
            later = (part for part in page.elements_in(nodes[root.parent]) if part.id >= end)
            panels = (part.id for part in islice(later, 3) if any(map(part.contains, sources)))
            yield replace(record, nodes=(*record.nodes, *panels))
        else:
            yield record


def _from_first_element(record: Record, elements: Elements) -> Record:
    """A record has to start with an element."""
    nodes = record.nodes
    start = next((at for at, i in enumerate(nodes) if elements.nodes[i].is_element), 0)
    return replace(record, nodes=nodes[start:])


def _first_targets(
    names: list[str], records: list[Record], scopes: NodesByRecord, elements: Elements
) -> list[Target]:
    """Whatever is read from a record's first element has to go on the first line."""
    roots = {i: nodes[:1] for i, nodes in scopes.items()}
    opening, fields = Target(TemplateLine(ANY_TAG), roots), list[Target]()
    for name in names:
        for on_root in (True, False):
            targets = targets_for(name, records, elements, on_root)
            own = [t for t in targets if any(roots[i][0] is t.nodes[i][0] for i in t.nodes)]
            if len(first := merge_targets([opening, *own], elements.page_text)) == 1:
                opening = first[0]
                break
        fields += [target for target in targets if target not in own]
    return [opening, *merge_targets(_margin_targets(scopes, fields) + fields, elements.page_text)]


def _margin_targets(scopes: NodesByRecord, fields: list[Target]) -> list[Target]:
    """A target for each of a record's later elements that holds a field."""
    groups: dict[tuple[str, int], NodesByRecord] = defaultdict(dict)
    for index, (_, *later) in scopes.items():
        held = [node.id for target in fields for node in target.nodes.get(index, ())]
        seen: Counter[str] = Counter()
        for node in (node for node in later if any(node.id < i < node.end for i in held)):
            seen[node.tag] += 1
            groups[node.tag, seen[node.tag]][index] = (node,)
    return [Target(TemplateLine(tag_for(chain(*each.values()))), each) for each in groups.values()]
