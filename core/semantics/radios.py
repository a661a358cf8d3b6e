"""Groups of radio buttons, each of which holds one value, as a drop-down does."""

from collections import defaultdict

from core.page.snapshot import Node
from core.semantics.index import index_of, per_page
from core.text.page_text import PageText

_MOST_NODES = 12  # for each button, in the element around its group


@per_page
def find_radio_choices(page_text: PageText) -> dict[int, str]:
    """By the element that holds just one group and its labels: the label of the chosen button."""
    page, groups = page_text.page, defaultdict[tuple[int, str], list[Node]](list)
    for node in (page.nodes[number] for number in index_of(page_text).by_tag.get("input", ())):
        if node.attrs.get("type", "").lower() == "radio" and "name" in node.attrs:
            groups[node.frame, node.attrs["name"]].append(node)
    choices = {}
    for buttons in (some for some in groups.values() if some[1:]):
        holder = next(up for up in page.ancestors(buttons[0]) if up.contains(buttons[-1].id))
        is_small = holder.end - holder.id <= _MOST_NODES * len(buttons)
        texts = page_text.content[holder.id : holder.end] if is_small else ()
        has_only_labels = sum(map(bool, map(str.strip, texts))) == len(buttons)
        if has_only_labels and not page_text.text_between(holder.id, buttons[0].id):
            ends = [*(button.id for button in buttons[1:]), holder.end]
            for button, end in zip(buttons, ends, strict=True):
                if button.checked and (label := page_text.text_between(button.id, end)):
                    choices[holder.id] = label
    return choices
