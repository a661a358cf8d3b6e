"""The text that form fields draw, for which the snapshot has no lines."""

from itertools import accumulate

from core.page.snapshot import Node, Snapshot
from core.page.style import pixels
from core.text.visibility.words import character_width

FIELDS = frozenset(("input", "textarea", "select", "option", "optgroup"))
BUTTONS = ("submit", "button", "reset")


def field_text(page: Snapshot, field: Node) -> tuple[str, list[int]]:
    """What a field shows, and the ids of the nodes whose text that is."""
    if field.tag in ("input", "textarea"):
        is_data = field.attrs.get("type", "").lower() == "hidden"
        return "" if is_data else field.text or field.attrs.get("placeholder", ""), []
    if field.box is None:
        return "", []
    if field.tag == "optgroup":
        return field.attrs.get("label", ""), []
    options = [node for node in page.subtree(field) if node.tag == "option"]
    if field.tag == "select" and any(option.box for option in options):
        return "", []  # a list box, whose options draw themselves
    chosen = next((option for option in options if option.checked or option is field), None)
    if chosen is None:
        return "", []
    inside = page.subtree(chosen)
    text = chosen.attrs.get("label") or "".join(node.text for node in inside)
    return text, [node.id for node in inside]


def overflows_field(field: Node, text: str) -> bool:
    """Whether a one-line field is too narrow for its text by more than an estimate can be out."""
    if field.tag not in ("input", "select") or field.box is None:
        return False
    width = sum(map(character_width, text)) * pixels(field.style.font_size)
    return width > 1.25 * (field.box.width - pixels(field.style.padding_left))


def characters_that_fit(field: Node, text: str) -> int:
    """About how much of a one-line field's text shows, in whole words."""
    if field.tag != "input" or field.box is None or field.attrs.get("type") in BUTTONS:
        return len(text)
    ems = field.box.width / (pixels(field.style.font_size) or 1)
    fitting = sum(edge <= ems for edge in accumulate(map(character_width, text[:1000])))
    return end if (end := text.find(" ", fitting)) > 0 else len(text)
