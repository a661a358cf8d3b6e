"""What an element says, where that is not just its text."""

import re
from itertools import islice, pairwise

from core.page.snapshot import TEXT, Node, Snapshot
from core.semantics.icons import LARGEST_ICON, icon_state
from core.semantics.radios import find_radio_choices
from core.table.values import is_relative_time, kind_of
from core.text.page_text import PageText
from core.text.visibility.pieces import strip_undrawn

YES, NO = "true", "false"  # as spreadsheets and data frames read them
_STATES = {True: YES, False: NO, None: None}
_TOGGLE_ROLES = ("checkbox", "switch")
_GAUGE_ROLES = ("slider", "spinbutton", "progressbar", "meter")
_WITHOUT_VALUE = ("submit", "button", "reset", "image", "file", "hidden", "checkbox", "radio")
_MOST_NODES = 12  # of an element that gives a time
_LABEL_DEPTH = 3  # from a text up to its label
_UNSEEN = 4  # square pixels of a text for screen readers
_TOOLTIP = re.compile(r"data-(?:.*-)?(?:title|tooltip|tip)")
_YEAR = re.compile(r"(?<!\d)(?:19|20)\d\d(?!\d)")
_SHORT_DATE = re.compile(r"\d\d?([./])\d\d?\1\d\d\b")
_WORDED = re.compile(r"\d|[^\W_]{2}")
_PARTICLE = re.compile("[a-z]{2}")  # the "on" before a date
_TIMESTAMP = re.compile(r"\d{4}-\d\d-\d\d(?:[T ]\d\d:\d\d[\d:.]* ?(?:Z|UTC|[-+][\d:]{2,5})?)?")
_EDGES = re.compile(r"^(?:[|·•,;›»)\]]|/(?![\w.-]+/\w)|[-–—:.] |\s)+|(?:[|·•,;(\[]| [-–—/]|\s)+$")
_SPOKEN = re.compile(
    r"\d(?:[.,]\d+)? ?(?:(?:out of|of|/|von|sur|de|van|su|av|z|из) ?(?:5|10)\b|star|stern|étoile)",
    re.IGNORECASE,
)
_NUMBERS = ("zero", "one", "two", "three", "four", "five")
_CLASS = re.compile(
    rf"(?:stars?|rating|rated)[-_ ]+({'|'.join(_NUMBERS)})\b"
    r"|(?:stars?|rating|rated)[-_]*([0-5](?:[-_]5)?)(?!\S)"
)


def value_of(page_text: PageText, node: Node) -> str | None:
    """What a control holds or an icon means, in place of any text that it has; else None.

    An empty control gives "".
    """
    return state_of(page_text, node) or field_value(page_text, node)


def field_value(page_text: PageText, node: Node) -> str | None:
    """What an input box, a drop-down, radio buttons or a gauge hold. A placeholder is nothing."""
    attrs = node.attrs
    if (choice := find_radio_choices(page_text).get(node.id)) is not None:
        return choice
    if node.tag == "select":
        options = (one for one in page_text.page.subtree(node) if one.tag == "option")
        return ", ".join(filter(None, (_choice(page_text, one) for one in options if one.checked)))
    if node.tag in ("input", "textarea"):
        kind = attrs.get("type", "").lower()
        if kind in _WITHOUT_VALUE:
            return None
        is_drawn = kind in ("range", "color")  # the snapshot has only the value that it began with
        drawn = attrs.get("aria-valuenow") or attrs.get("value", "")
        return _tidy_lines(drawn if is_drawn else node.text)
    is_gauge = node.tag in ("progress", "meter") or attrs.get("role") in _GAUGE_ROLES
    if is_gauge and not page_text.text(node):
        value = attrs.get("aria-valuetext") or attrs.get("aria-valuenow") or attrs.get("value")
        return value.strip() if value else None
    return None


def caption_of_button(node: Node) -> str:
    """The words on one that is an input, and so has no text."""
    is_button = node.tag == "input" and node.attrs.get("type", "").lower() in ("submit", "button")
    return " ".join(node.attrs.get("value", "").split()) if is_button else ""


def _choice(page_text: PageText, option: Node) -> str:
    if option.attrs.get("value") == "":  # a prompt, such as "Choose one"
        return ""
    texts = (node.text for node in page_text.page.subtree(option))
    return " ".join((option.attrs.get("label") or "".join(texts)).split())


def state_of(page_text: PageText, node: Node) -> str | None:
    """YES or NO for a check box, a switch or an icon that says so."""
    if not node.is_element:
        return None
    if (is_on := _toggle_state(node)) is not None:
        return None if _is_labelled(page_text, node) else _STATES[is_on]
    if (is_on := _state_drawn_by(page_text, node)) is not None:
        return _STATES[is_on]
    # A styled box is drawn beside the real one, which is then hidden.
    for child in page_text.page.elements_in(node) if 0 < len(node.children) <= 6 else ():
        if child.tag == "input" and not page_text.present[child.id]:
            is_on = _toggle_state(child)
            if is_on is not None and not page_text.text(node) and not _has_toggle(page_text, node):
                return _STATES[is_on]
    return _STATES[icon_state(page_text, node)]


def is_label_of(page: Snapshot, text: Node, control: Node) -> bool:
    """Whether it is in the control's label, or in the switch that the control is drawn for."""
    for up in islice(page.ancestors(text), _LABEL_DEPTH) if text.tag == TEXT else ():
        if up.tag == "label" or up.attrs.get("role") in _TOGGLE_ROLES:
            return up.contains(control.id) or up.attrs.get("for", "") == control.attrs.get("id")
    return False


def _is_labelled(page_text: PageText, toggle: Node) -> bool:
    longest = 0 if "aria-pressed" in toggle.attrs else len("off")
    return toggle.tag != "input" and len(page_text.text(toggle)) > longest


def _state_drawn_by(page_text: PageText, node: Node) -> bool | None:
    """That of a switch that holds its own label, if this is the part of it that shows the state."""
    toggle = page_text.page.nodes[node.parent]
    if toggle.attrs.get("role") not in _TOGGLE_ROLES or not _is_labelled(page_text, toggle):
        return None
    parts = (one for one in page_text.page.elements_in(toggle) if one.box and one.box.area)
    drawn = next((one for one in parts if not page_text.text(one)), None)
    return _toggle_state(toggle) if drawn is node else None


def _toggle_state(node: Node) -> bool | None:
    attrs = node.attrs
    if attrs.get("role") in _TOGGLE_ROLES and attrs.get("aria-checked") in ("true", "false"):
        return attrs["aria-checked"] == "true"
    if attrs.get("aria-pressed") in ("true", "false") and node.end - node.id <= _MOST_NODES:
        return attrs["aria-pressed"] == "true"
    is_box = node.tag == "input" and attrs.get("type", "").lower() == "checkbox"
    return node.checked if is_box else None


def _has_toggle(page_text: PageText, node: Node) -> bool:
    shown = (one for one in page_text.page.subtree(node) if page_text.present[one.id])
    return any(_toggle_state(one) is not None for one in shown)


def exact_time(page_text: PageText, node: Node) -> str | None:
    """The moment, given in an attribute, for which "3 minutes ago" or "Yesterday" stands."""
    attrs = node.attrs
    if not 1 < node.end - node.id <= _MOST_NODES:
        return None
    stamps = [
        value
        for name, value in attrs.items()
        if (name in ("datetime", "title", "aria-label") or name.startswith("data-"))
        and len(value) < 80
        and (_YEAR.search(value) or _SHORT_DATE.match(value))
    ]
    if not stamps:
        return None
    text = page_text.text(node)
    is_told_inside = any("datetime" in one.attrs for one in page_text.page.subtree(node)[1:])
    if not text or _YEAR.search(text) or _SHORT_DATE.match(text) or is_told_inside:
        return None
    if _YEAR.search(attrs.get("datetime", "")):
        return attrs["datetime"].strip()
    is_vague = is_relative_time(text) or is_relative_time(f"{text} ago") or kind_of(text) == "date"
    return next(filter(None, map(_date_in, stamps)), None) if is_vague else None


def _date_in(text: str) -> str | None:
    """
    >>> _date_in("Posted on 3 May 2026"), _date_in("/2026/notes")
    ('3 May 2026', None)
    """
    if found := _TIMESTAMP.search(text):
        return found[0].strip()
    words = text.split()
    endings = (
        " ".join(words[at:]) for at, word in enumerate(words) if not _PARTICLE.fullmatch(word)
    )
    return next((ending for ending in endings if kind_of(ending) == "date"), None)


def text_with_breaks(page_text: PageText, first: int, end: int) -> str:
    """Like `PageText.text_between`, but each paragraph, and what follows a <br>, starts a line."""
    nodes, content = page_text.page.nodes, page_text.content
    texts = [node for node in nodes[first:end] if content[node.id].strip()]
    if any(_keeps_breaks(page_text, node) for node in texts):
        return _preformatted(page_text, first, end)
    starts = [
        after.id for before, after in pairwise(texts) if _starts_line(page_text, before, after)
    ]
    spans = zip([first, *starts], [*starts, end], strict=True)
    return "\n".join(page_text.text_between(*span) for span in spans)


def _starts_line(page_text: PageText, before: Node, after: Node) -> bool:
    is_beside = (
        before.lines and after.lines and after.lines[0].box.top < before.lines[-1].box.top + 4
    )
    return not is_beside and page_text.break_between(before, after) is not None


def _keeps_breaks(page_text: PageText, node: Node) -> bool:
    """Whether the line feeds in a text are drawn, and no part of it is hidden."""
    return (
        node.tag == TEXT
        and node.style.white_space_collapse != "collapse"
        and "\n" in node.text.strip()
        and strip_undrawn(node.text).split() == page_text.content[node.id].split()
    )


def _preformatted(page_text: PageText, first: int, end: int) -> str:
    parts, before = [], None
    for node in page_text.page.nodes[first:end]:
        if text := page_text.content[node.id]:
            is_feed = node.style.white_space_collapse != "collapse" and node.text.isspace()
            if before and _starts_line(page_text, before, node):
                parts.append("\n")
            parts.append(node.text if is_feed or _keeps_breaks(page_text, node) else text)
            before = node
    return _tidy_lines(strip_undrawn("".join(parts)))


def _tidy_lines(text: str) -> str:
    return "\n".join(filter(None, (" ".join(line.split()) for line in text.splitlines())))


def name_of_icon(page_text: PageText, node: Node) -> str:
    """What an icon or a bar with no text stands for, as its tooltip or a screen reader tells."""
    if not node.is_element or (
        node.tag == "img" and not (node.box and node.box.height <= LARGEST_ICON)
    ):
        return ""
    attrs = node.attrs
    tips = (value for name, value in attrs.items() if _TOOLTIP.fullmatch(name) and "<" not in value)
    label = attrs.get("title") or attrs.get("aria-label") or attrs.get("alt") or next(tips, "")
    return " ".join((label or _read_unseen_label(page_text.page, node)).split())


def _read_unseen_label(page: Snapshot, node: Node) -> str:
    for text in (one for one in page.subtree(node)[:_MOST_NODES] if one.tag == TEXT):
        holder = page.nodes[text.parent]
        if holder.tag == "title" or (holder.box and 0 < holder.box.area <= _UNSEEN):
            return text.text
    return ""


def generated_text(page_text: PageText, node: Node) -> str:
    """The words that a style sheet draws in an element. A lone letter is an icon font's glyph."""
    nodes, content = page_text.page.nodes, page_text.content
    text = " ".join(content[i].strip() for i in node.children if nodes[i].tag[0] == ":").strip()
    return text if _WORDED.search(text) else ""


def trim_separators(text: str) -> str:
    """The text without the punctuation that only parts it from its neighbours.

    >>> [trim_separators(text) for text in ("| 12 Mar 2026 —", "-5", "12,-")]
    ['12 Mar 2026', '-5', '12,-']
    """
    if text[:1].isalnum() and text[-1:].isalnum():
        return text
    return _EDGES.sub("", text) if len(text) < 2000 else text


def rating_of(node: Node) -> str | None:
    """One that is drawn as stars, and put into words only in an attribute."""
    attrs = node.attrs
    for name in ("aria-label", "title", "alt"):
        if 0 < len(words := attrs.get(name, "")) < 60 and _SPOKEN.search(words):
            return words.strip()
    if "data-rating" in attrs:
        return attrs["data-rating"].strip()
    names = attrs.get("class", "").lower()
    if ("star" in names or "rat" in names) and (found := _CLASS.search(names)):
        return str(_NUMBERS.index(found[1])) if found[1] else re.sub("[-_]", ".", found[2])
    return None
