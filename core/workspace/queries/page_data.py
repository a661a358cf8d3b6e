"""The JSON behind the record that is selected."""

import json
from typing import NamedTuple

from core.structures.page_data.join import find_partners
from core.workspace.queries.analysis import PageAnalysis

_LONGEST = 100_000  # characters on show


class RecordData(NamedTuple):
    request: str
    json: str


def find_record_data(analysis: PageAnalysis, number: int) -> RecordData | None:
    nodes = analysis.page.nodes
    for table in (*(one.table for one in analysis.structures), analysis.extraction.fields):
        holders = [
            at
            for at, one in enumerate(table.records)
            if any(nodes[n].contains(number) for n in one.nodes)
        ]
        if holders and (partner := find_partners(analysis.page_text, table)[0].get(holders[-1])):
            text = json.dumps(partner.item.data, indent=2, ensure_ascii=False)
            return RecordData(
                partner.item.origin, text[:_LONGEST].encode(errors="replace").decode()
            )
    return None
