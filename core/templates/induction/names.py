"""A name for a value that was pointed at."""

import re
from collections.abc import Iterable, Sequence
from itertools import islice

from core.page.snapshot import Node
from core.semantics.labels import label_of
from core.structures.columns.vocabulary import is_telling_class, name_in_attributes
from core.table.table import Table
from core.table.transforms import unused_name
from core.table.values import kind_of
from core.templates.induction.accessors import control_at
from core.templates.induction.counterparts import column_at
from core.templates.induction.hint_selection import lasting_classes
from core.text.page_text import PageText


def name_for(
    node: Node, page_text: PageText, taken: Iterable[str], lists: Sequence[Table] = ()
) -> str:
    """The name of its detected column, its label, or its class."""
    text, around = page_text.text(node), islice(page_text.page.ancestors(node), 3)
    detected = [column_at(node, table, page_text) for table in lists]
    names = (
        *(name for name in detected if not name.startswith("text")),
        label_of(page_text, node),
        next((label_of(page_text, cell) for cell in around if cell.tag == "td"), ""),
        node.attrs.get("itemprop", ""),
        name_in_attributes(node),
        "title" if node.tag == "h1" else "",
        min(sorted(filter(is_telling_class, lasting_classes(node))), key=len, default=""),
        "value" if control_at(node, page_text) else "",
        kind_of(text) if text else "image" if node.tag == "img" else "link",
    )
    words = (re.sub(r"\W+", "_", name.lower()).strip("_") for name in names)
    return unused_name(next(filter(None, words)), set(taken))
