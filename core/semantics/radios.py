"""Groups of radio buttons, each of which holds one value, as a drop-down does."""

from collections import defaultdict

from core.page.snapshot import Node
from core.semantics.index import index_of, per_page
from core.text.page_text import PageText

_MOST_NODES = 12  # for each button, in the element around its group


@per_page
def find_radio_choices(page_text: PageText) -> dict[int, str]:
    """The chosen button's label, by the element that holds just one group and its labels.

    Where that says more, the group's first label or button has the value, and the others "".
    """
    page, groups = page_text.page, defaultdict[tuple[int, str], list[Node]](list)
    for node in (page.nodes[number] for number in index_of(page_text).by_tag.get("input", ())):
        if node.attrs.get("type", "").lower() == "radio" and "name" in node.attrs:
            groups[node.frame, node.attrs["name"]].append(node)
    choices: dict[int, str] = {}
    for buttons in (some for some in groups.values() if some[1:]):
        holder = next(up for up in page.ancestors(buttons[0]) if up.contains(buttons[-1].id))
        if holder.end - holder.id <= _MOST_NODES * len(buttons):
            choices |= _read_group(page_text, holder, buttons)
    return choices


def _read_group(page_text: PageText, holder: Node, buttons: list[Node]) -> dict[int, str]:
    found = (_find_label(page_text, holder, button) for button in buttons)
    labels = [label for label in found if label]
    if len({label.id for label in labels}) < len(buttons):
        return {}
    texts = [page_text.text(label) for label in labels]
    chosen = next((text for text, one in zip(texts, buttons, strict=True) if one.checked), "")
    if not chosen:
        return {}
    if "".join(page_text.text(holder).split()) == "".join("".join(texts).split()):
        return {holder.id: chosen}
    first = labels[0] if labels[0].is_element else buttons[0]
    return {label.id: "" for label in labels} | {first.id: chosen}


def _find_label(page_text: PageText, holder: Node, button: Node) -> Node | None:
    """The one that is marked as its own, or else the words after it."""
    inner = page_text.page.subtree(holder)[1:]
    for label in (node for node in inner if node.tag == "label"):
        if label.contains(button.id) or label.attrs.get("for", "") == button.attrs.get("id"):
            return label
    return next((n for n in inner if n.id > button.id and page_text.content[n.id].strip()), None)
