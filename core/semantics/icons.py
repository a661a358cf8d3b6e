"""Icons that stand for yes or no, and the names of the others."""

import re
from collections import defaultdict
from zlib import crc32

from core.page.snapshot import Node
from core.page.style import has_background, pixels
from core.semantics.grid import Grid, is_cell, is_header_row, is_row
from core.semantics.index import index_of, per_page
from core.semantics.lexicon import fold
from core.semantics.markup import split_words
from core.text.page_text import PageText, is_block
from core.text.visibility.colour import colour_of


def _meanings(yes: str, no: str) -> dict[str, bool]:
    return dict.fromkeys(fold(yes).split(), True) | dict.fromkeys(fold(no).split(), False)


# What an icon is called for those who cannot see it; and in its class or its file.
_LABELS = _meanings(
    "yes true ja oui sí sì sim tak ano evet да так 是 はい 예 نعم wahr vrai verdadero vero",
    "no false nein non não nie nee nej nei ne hayır нет ні 否 いいえ 아니요 لا falsch faux falso",
)
_NAMES = _meanings(
    "yes true check checked checkmark tick ok done",
    "no false unchecked times x xmark cross close cancel clear minus ban remove",
)
_GLYPHS = _meanings("✓ ✔ ✅ ☑", "✗ ✘ ❌ ☐ ✖")
_STYLING = frozenset(
    "icon icons circle circled square fill filled solid outline outlined o lg sm alt sign mark "  # noqa: SIM905
    "rounded bold thick small svg png gif webp regular fw".split()
)
_NAMING_ATTRIBUTES = ("class", "data-icon", "data-testid", "name", "icon", "aria-label", "alt")
_LENGTH = re.compile(r"(?<![\w-])width: ?(\d+(?:\.\d+)?%)")
_CELLS = ("td", "dd", "cell", "gridcell")
LARGEST_ICON = 40  # pixels
_MOST_NODES = 12
_TRACK = 215  # of 255; so light a part of a bar is what is left to do


def icon_state(page_text: PageText, node: Node) -> bool | None:
    """What an icon says. A tick before words is a bullet, and a cross on a button closes."""
    if not node.attrs and len(node.children) != 1:
        return None
    if node.end - node.id > _MOST_NODES or node.box is None:
        return None
    if len(node.children) == 1 and len(glyph := page_text.content[node.id + 1].strip()) in (1, 2):
        state = _GLYPHS.get(glyph.rstrip("\ufe0f"))
        if state is not None and _stands_alone(page_text, node):
            return state
    # Until its file or its font has come, an icon is as wide as the words that stand in for it.
    has_stand_in = is_ligature(node) or len(node.attrs.get("alt", "").split()) == 1
    is_narrow = node.box.width <= LARGEST_ICON or has_stand_in
    if not (is_narrow and node.box.width and node.box.height <= LARGEST_ICON):
        return None
    inner, text = page_text.page.subtree(node), page_text.text(node)
    if re.search(r"\w", text):
        names = [text] if is_ligature(node) else []
    else:
        labels = [node.attrs.get(name, "") for name in ("alt", "aria-label", "title")]
        for label in (*labels, *(one.text for one in inner)):  # also a hidden one, or an SVG title
            if (state := _LABELS.get(fold(label).strip())) is not None:
                return state
        names = _names_of(page_text, node)
    state = next((state for name in names if (state := _read_name(name)) is not None), None)
    return state if state is not None and _stands_alone(page_text, node) else None


def describe_icon(page_text: PageText, node: Node) -> str:
    """For one without a tooltip: its name in its set, a bar's length, or a colour."""
    row = page_text.page.nodes[node.parent]
    is_tinted = is_cell(node) and is_row(row) and has_background(node.style)
    if is_tinted and node.id in _find_tinted_cells(page_text, index_of(page_text).grid_of(row)):
        return node.style.background_color
    if not (node.box and 0 < node.box.height <= LARGEST_ICON):
        return ""
    is_painted = not node.children and has_background(node.style)
    if is_painted and (length := bar_length(node)):
        is_track = min(colour_of(node.style.background_color)[:3]) > _TRACK
        return "" if is_track else length
    if node.box.width > LARGEST_ICON:
        return ""
    if node.tag == "svg":
        return _find_name(node) or name_drawing(page_text.page.subtree(node)[1:_MOST_NODES])
    return _find_name(node) or node.style.background_color * is_painted


@per_page
def _find_tinted_cells(page_text: PageText, grid: Grid) -> set[int]:
    """Those of empty columns, in a colour that the first cell of their row lacks."""
    rows = [
        row for at, row in grid.rows.items() if not is_header_row(grid.page, grid.page.nodes[at])
    ]
    filled = {
        column
        for row in rows
        for column, cell in row.items()
        if page_text.text(cell) or grid.page.elements_in(cell)
    }
    return {
        cell.id
        for row in rows
        for column, cell in row.items()
        if column not in filled
        if cell.style.background_color != row[min(row)].style.background_color
    }


def bar_length(node: Node) -> str:
    """The percentage that its own style gives as its width, or ""."""
    return length[1] if (length := _LENGTH.search(node.attrs.get("style", ""))) else ""


def name_drawing(parts: list[Node]) -> str:
    """By the symbol that it uses, or else by a digest, which tells it from the other drawings."""
    if name := next(iter(_list_symbols(parts)), "").partition("#")[2]:
        return name
    shapes = " ".join(one.attrs.get(key, "") for one in parts for key in ("d", "points"))
    return f"icon {crc32(shapes.encode(errors='replace')) % 0x10000:04x}" if shapes.strip() else ""


def _list_symbols(parts: list[Node]) -> list[str]:
    """The addresses of those that a drawing uses."""
    uses = (one.attrs for one in parts if one.tag == "use")
    return [attrs.get("href") or attrs.get("xlink:href", "") for attrs in uses]


def _find_name(node: Node) -> str:
    """It stands after the class of its set: `lock` of "icon icon-lock"."""
    if name := node.attrs.get("data-icon", "").strip():
        return name
    names = node.attrs.get("class", "").split() if node.tag in ("i", "span", "svg") else []
    parts = (name.partition("-") for name in reversed(names))
    own = (
        rest
        for family, _, rest in parts
        if rest and (family.endswith("icon") or any(_is_family(n, family) for n in names))
    )
    return next((name for name in own if not _STYLING.issuperset(name.split("-"))), "")


def _is_family(name: str, family: str) -> bool:
    """A style of the set may add a letter or a word."""
    rest = name.removeprefix(family)
    return rest != name and (len(rest) <= 1 or rest[1:] in _STYLING)


def is_ligature(node: Node) -> bool:
    """Whether an icon font may draw its one word as an icon."""
    names = node.attrs.get("class", "")
    return len(node.children) == 1 and ("icon" in names or "symbol" in names)


def is_drawn_as_icon(page_text: PageText, node: Node) -> bool:
    """Whether the font has made one square of a ligature's word."""
    if not is_ligature(node) or len((text := page_text.page.nodes[node.id + 1]).lines) != 1:
        return False
    is_square = abs(text.lines[0].box.width - pixels(text.style.font_size)) <= 1
    return is_square and re.fullmatch(r"[a-z][a-z\d_]{2,}", text.text.strip()) is not None


def _names_of(page_text: PageText, node: Node) -> list[str]:
    if node.tag != "svg" and page_text.page.elements_in(node):
        return []
    files = _list_symbols(page_text.page.subtree(node))
    files.append(node.attrs.get("src", "")[:300].partition("?")[0])
    names = [name for key in _NAMING_ATTRIBUTES for name in node.attrs.get(key, "").split()]
    return names + [re.split("[/#]", file)[-1].partition(".")[0] for file in files]


def _read_name(name: str) -> bool | None:
    """
    >>> [_read_name(name) for name in ("ui-check-circle", "CloseIcon", "no-wrap", "scale-x-50")]
    [True, False, None, None]
    """
    words = [word for word in split_words(name) if word not in _STYLING]
    if not 0 < len(words) <= 2 or (words[-1] == "x" and re.search(r"x.*\d", name)):
        return None
    return _NAMES.get(words[-1])


@per_page
def _find_switches(page_text: PageText, grid: Grid) -> set[int]:
    """The cells of columns whose one icon is now a tick and now a cross, and so is no action."""
    states: dict[int, dict[int, bool]] = defaultdict(dict)
    for column, cell in (pair for row in grid.rows.values() for pair in row.items()):
        if len(grid.page.elements_in(cell)) == 1 and not page_text.text(cell):
            inner = grid.page.subtree(cell)[1:_MOST_NODES]
            said = (_read_name(name) for node in inner for name in _names_of(page_text, node))
            if (state := next((one for one in said if one is not None), None)) is not None:
                states[column][cell.id] = state
    return {at for cells in states.values() if len({*cells.values()}) > 1 for at in cells}


def _stands_alone(page_text: PageText, icon: Node) -> bool:
    """Whether it has a cell or a line to itself, or follows a label, and is no button."""
    own, outer = page_text.text(icon), icon
    while outer.tag not in _CELLS and outer.attrs.get("role") not in _CELLS:
        parent = page_text.page.nodes[outer.parent]
        if outer.tag in ("a", "button", "summary") or outer.attrs.get("role") == "button":
            row = page_text.page.nodes[parent.parent]
            grid = index_of(page_text).grid_of(row) if is_row(row) else None
            return grid is not None and parent.id in _find_switches(page_text, grid)
        if parent.parent < 0 or parent.end - parent.id > 4 * _MOST_NODES:
            return outer is not icon and is_block(outer)
        if (text := page_text.text(parent)) != own:
            follows_label = text.removesuffix(own).rstrip().endswith((":", "："))
            is_acting = parent.tag in ("a", "button") or outer.style.cursor == "pointer"
            return not is_acting and (follows_label or (outer is not icon and is_block(outer)))
        outer = parent
    return True
