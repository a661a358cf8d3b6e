"""Labels that share a line with their values."""

import re
from collections.abc import Iterator
from itertools import pairwise

from core.semantics.labels import COLONS, is_term
from core.semantics.markup import HEADINGS, is_bold
from core.structures.facts.lines import Line
from core.structures.facts.pairs.pair import (
    CONTROLS,
    LONGEST_VALUE,
    Pair,
    is_among_labelled_rows,
    is_label,
    is_named_label,
    outer_node,
    read_pair,
    text_pair,
)
from core.structures.facts.subject import Subject
from core.table.values import kind_of

_LEAD = re.compile(
    r"([^\W\d][^:：.!?]{0,38}\.?) ?(?:: |：|:(?=[^\d/])|(?<=\D):(?=\d)|(?<=#) ?)(\S.*)"
)
_NEXT_LEAD = re.compile(r"(?:(?<=\d) | [|·•▪] )(?=[^\W\da-z][^\W\d]+(?: [^\W\d]+){0,2}: )")
_LONGEST_PLAIN = 120  # letters of a line whose label has no colon


def pairs_within(subject: Subject, line: Line) -> Iterator[Pair]:
    """ "Weight: 2 kg", or a lead that is set apart from what follows it."""
    content, ids = subject.page_text.content, line.ids
    if len(line.text) > LONGEST_VALUE:
        return
    marked = [
        at
        for at, (one, after) in enumerate(pairwise(ids))
        if content[one].rstrip().endswith(COLONS) or content[after].lstrip().startswith(COLONS)
        if is_label(content[one])
    ]
    if len(ids) == 2 and subject.nodes[ids[1]].tag in CONTROLS and is_label(content[ids[0]]):
        marked = [0]
    if not marked and _LEAD.fullmatch(line.text):
        is_link = subject.index.linked[line.first] or line.block.tag in HEADINGS
        for lead in map(_LEAD.fullmatch, _NEXT_LEAD.split(line.text)):
            if lead and is_label(lead[1]) and not is_link:
                yield from text_pair(lead[1], lead[2], ids)
        return
    if not marked and len(ids) > 1 and len(line.text) < _LONGEST_PLAIN and _has_lead(subject, line):
        marked = [0]
    for at, stop in pairwise([*marked, len(ids)]):
        if at + 1 < stop:
            yield from read_pair(subject, content[ids[at]], ids[at + 1], ids[stop - 1] + 1)


def _has_lead(subject: Subject, line: Line) -> bool:
    lead, value = (subject.nodes[number] for number in line.ids[:2])
    term, content = subject.nodes[lead.parent], subject.page_text.content
    if not is_label(content[lead.id]):
        return False
    is_plain = not subject.index.linked[lead.id] and line.block.tag not in HEADINGS
    if len(line.ids) == 2 and line.text[0].isupper() and is_plain:  # "Founded <b>1911</b>"
        kind = kind_of(text := content[value.id].strip())
        is_figure = is_bold(value.style) and not is_bold(lead.style) and text[0].isdigit()
        if is_figure or kind in ("price", "date"):
            return True
    return not term.contains(value.id) and (
        is_term(subject.page_text, term, outer_node(subject, (lead.id,)), value, True)
        or is_named_label(term)
        or (is_plain and is_among_labelled_rows(subject, line.block))
    )
