"""Splits each text of a page into the pieces that a person can read and those that are hidden."""

import re

from msgspec import Struct
from msgspec.structs import replace

from core.page.geometry import Box, around
from core.page.snapshot import TEXT, Node, Snapshot, TextBox
from core.page.style import pixels
from core.page.tab import PixelProbe
from core.text.visibility.clipping import ClipContext
from core.text.visibility.concealment import Category, Concealment, Reason
from core.text.visibility.ellipsis import before_ellipsis, find_unreported
from core.text.visibility.fields import FIELDS, characters_that_fit, field_text
from core.text.visibility.ink import SVG_TEXT
from core.text.visibility.legibility import Legibility
from core.text.visibility.reach import is_within, names_a_control, why_grazed, why_out_of_reach
from core.text.visibility.scene import Scene, why_invisible
from core.text.visibility.words import words_of

NOT_TEXT = frozenset(
    "head script style template noscript noframes noembed title desc metadata".split()  # noqa: SIM905
)
SMALLEST_LINE = 4.5  # pixels high
SMALLEST_LETTER = 8.0  # square pixels
# Also the glyphs of icon fonts.
_UNDRAWN = re.compile("[\u00ad\u200b\u2060\ufeff\ue000-\uf8ff\U000f0000-\U0010ffff]")
_BLANK = re.compile(
    r"[\s\u00ad\u200b-\u200f\u202a-\u202e\u2060-\u2069\ufeff\ue000-\uf8ff\U000f0000-\U0010ffff]*"
)


class Piece(Struct, frozen=True, gc=False):
    """A stretch of one node's text that is all visible, or all hidden for the same reason."""

    text: str
    box: Box | None
    hidden: Concealment | None = None


class Visibility:
    def __init__(self, page: Snapshot) -> None:
        self.page = page
        self.scene = Scene(page)
        self._legibility = Legibility(self.scene)
        # The lines and words, by node id and start, that only rendered pixels can settle.
        self.probes: dict[tuple[int, int], PixelProbe] = {}
        self.pieces: dict[int, list[Piece]] = {}  # for every node that has text
        self.grazed: dict[int, Concealment] = {}  # texts with a word that is readable, but cut
        self._shown_by_field: set[int] = set()  # texts of options, which their <select> draws
        nodes, number = page.nodes, 0
        while number < len(nodes):
            node = nodes[number]
            number = node.end if node.tag in NOT_TEXT else number + 1
            if node.tag in FIELDS:
                self._add_field(node)
            elif node.text and (node.tag == TEXT or node.tag[0] == ":"):
                self._add_text(node)

    def why_hidden(self, element: Node) -> Concealment | None:
        """What hides an element's own box, short of something being painted over it."""
        scene = self.scene
        if veil := scene.states[element.id].veil:
            return veil
        if element.style.visibility != "visible":
            return why_invisible(self.page, element)
        box, clip = element.box, scene.clip_context_of(element).clip
        if box is None or not box.area or clip.open.contains(box):
            return None
        seen = box & clip.open
        if seen.width > 1 and seen.height > 1:
            return None
        return why_out_of_reach(scene, element, box, clip)

    def _add_text(self, node: Node) -> None:
        text, lines = node.shown or node.text, node.lines
        if lines and node.box and self.page.nodes[node.parent].tag in SVG_TEXT:
            lines = (TextBox(node.box, 0, len(text)),)  # Chromium scales the lines of SVG twice
        self._add(node, text, lines)

    def _add_field(self, field: Node) -> None:
        text, drawn_for = field_text(self.page, field)
        self._shown_by_field.update(drawn_for)
        if not text.strip():
            return
        self._add(field, text, (TextBox(field.box, 0, len(text)),) if field.box else ())
        piece, fitting = self.pieces[field.id][0], characters_that_fit(field, text)
        if piece.hidden is None and text[fitting:].strip():
            cut = Concealment(Reason.CUT_SHORT, Category.TRUNCATED, field.id, "width")
            self.pieces[field.id] = [
                Piece(text[:fitting], piece.box),
                Piece(text[fitting:], piece.box, cut),
            ]

    def _add(self, node: Node, text: str, lines: tuple[TextBox, ...]) -> None:
        if node.id in self._shown_by_field and node.tag == TEXT:
            return
        if hidden := self.scene.states[node.id].veil:
            pieces = [Piece(text, node.box, hidden)]
        elif node.style.visibility != "visible":
            pieces = [Piece(text, node.box, why_invisible(self.page, node))]
        elif is_blank(text):
            pieces = [Piece(text, node.box)]
        elif not lines:
            pieces = [Piece(text, node.box, self._why_without_lines(node))]
        else:
            pieces = self._read_lines(node, text, lines)
        self.pieces[node.id] = pieces

    def _read_lines(self, node: Node, text: str, lines: tuple[TextBox, ...]) -> list[Piece]:
        scene = self.scene
        place = scene.clip_context_of(node) if node.tag in FIELDS else scene.states[node.id].flow
        last = lines[-1]
        unreported = [*find_unreported(node, text, last)] if last.stop < len(text) else []
        judged: list[tuple[TextBox, Concealment | None]] = []
        for line in (*lines, *unreported):
            if len(lines) > 1 and not text[line.start : line.stop].strip():
                continue
            own, opening = place, place.clip.open
            is_long = line.box.right > opening.right or line.box.left < opening.left
            if (is_long or (unreported and line is last)) and node.tag not in FIELDS:
                own = before_ellipsis(self.page, node, line.box, place)
            hidden, uneven = self._judge(node, text, line, own)
            if uneven and node.tag not in FIELDS:
                self.probes.pop((node.id, line.start), None)
                words = words_of(line, text, pixels(node.style.font_size))
                judged += [(word, self._judge(node, text, word, own)[0]) for word in words]
            else:
                judged.append((line, hidden))
        if all(hidden is None for _, hidden in judged):
            return [Piece(text, node.box)]
        return _merge(text, sorted(judged, key=lambda pair: pair[0].start))

    def _judge(
        self, node: Node, text: str, line: TextBox, place: ClipContext
    ) -> tuple[Concealment | None, bool]:
        """Why a line or word is hidden, and whether its parts may fare differently."""
        box, scene = line.box, self.scene
        height = box.bottom - box.top
        if height < SMALLEST_LINE or box.area < SMALLEST_LETTER * (line.stop - line.start):
            letters = len(strip_undrawn(text[line.start : line.stop]).strip())
            if height < SMALLEST_LINE or (
                node.tag not in FIELDS and box.area < SMALLEST_LETTER * letters
            ):
                return self._why_tiny(node), False
        is_cut = not place.clip.open.contains(box)
        if is_cut:
            if not is_within(box, place.clip.open):
                partly = (box & place.clip.open).area > 0
                beyond = why_out_of_reach(scene, node, box, place.clip)
                # A decoy does not become content by lying out of view.
                inkless = self._legibility.why_inkless(node) if beyond.spares_content() else None
                return inkless or beyond, partly
            if node.tag not in FIELDS and (cut := why_grazed(scene, node, box, place.clip)):
                self.grazed[node.id] = cut
            box = box & place.clip.open
        colour = self._first_line_ink(node, line.box) if self.page.notes.first_line_inks else ""
        verdict = self._legibility.judge(node, box, colour)
        hidden = verdict.hidden
        if verdict.if_illegible:
            scroll, is_covered = verdict.scroll, verdict.if_illegible.category is Category.COVERED
            spot = box.moved(-scroll.across, -scroll.down) if scroll else box
            self.probes[node.id, line.start] = PixelProbe(spot, is_covered, scroll)
            if (node.id, line.start) in self.page.notes.illegible:
                hidden = replace(verdict.if_illegible, by_pixels=True)
        return hidden, is_cut or verdict.uneven

    def _first_line_ink(self, node: Node, line: Box) -> str:
        """The colour that a block gives its first line, if the text is in it and inherits that."""
        for block in self.page.ancestors(node):
            if block.style.color != node.style.color:
                break
            if ink := self.page.notes.first_line_inks.get(block.handle):
                texts = (self.page.nodes[number] for number in range(block.id, node.id + 1))
                first = next((text.lines[0].box for text in texts if text.lines), line)
                return ink * (line.top < first.top + first.height / 2)
        return ""

    def _why_without_lines(self, node: Node) -> Concealment | None:
        """Lines that a clamp drops are never laid out; a first letter has a node of its own."""
        if pixels(node.style.font_size) < SMALLEST_LINE:
            return self._why_tiny(node)
        clamp = next((n for n in self.page.ancestors(node) if n.style.line_clamp != "none"), None)
        if clamp is None:
            return Concealment(Reason.NOT_DISPLAYED, Category.INTERFACE, node.parent, "no box")
        property = f"-webkit-line-clamp: {clamp.style.line_clamp}"
        return Concealment(Reason.CUT_SHORT, Category.TRUNCATED, clamp.id, property)

    def _why_tiny(self, node: Node) -> Concealment:
        element = self.page.nodes[node.parent] if node.tag == TEXT else node
        if pixels(node.style.font_size) >= SMALLEST_LINE:
            for outer in (element, *self.page.ancestors(element)):
                for name in ("transform", "scale"):
                    if (value := getattr(outer.style, name)) != "none":
                        return Concealment(
                            Reason.TINY, Category.INTERFACE, outer.id, f"{name}: {value}"
                        )
        property = f"font-size: {node.style.font_size}"
        category = (
            Category.SCREEN_READER if names_a_control(self.scene, node) else Category.SUSPICIOUS
        )
        return Concealment(Reason.TINY, category, element.id, property)


def is_blank(text: str) -> bool:
    return _BLANK.fullmatch(text) is not None


def strip_undrawn(text: str) -> str:
    """The text without the characters that draw nothing or only an icon."""
    return text if text.isascii() else _UNDRAWN.sub("", text)


def _merge(text: str, judged: list[tuple[TextBox, Concealment | None]]) -> list[Piece]:
    pieces, start, boxes = [], 0, []
    following = [*judged[1:], None]
    for (line, hidden), after in zip(judged, following, strict=True):
        boxes.append(line.box)
        if after is None or after[1] != hidden:
            stop = after[0].start if after else len(text)
            pieces.append(Piece(text[start:stop], around(boxes), hidden))
            start, boxes = stop, []
    return pieces
