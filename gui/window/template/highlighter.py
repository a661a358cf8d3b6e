"""Colours for a template's text."""

import re

from PySide6.QtGui import QColor, QFont, QSyntaxHighlighter, QTextCharFormat, QTextDocument

from core.templates.syntax.ast import FLAGS, HINT_WORDS
from core.templates.syntax.line_parser import QUOTED, TAG, WORD
from gui.window.theme import colour

_TOKENS = re.compile(
    rf"(?P<comment>(?:^|(?<=\s))(?<! in )(?<! not )#.*)|^\s*(?P<tag>{TAG}|@\w+)"
    rf"|\{{(?P<field>{WORD}|{QUOTED})(?P<type>:(?:[^{{}}]|\{{[^}}]*\}})*)?"
    rf"|\[(?P<attribute>{WORD}|{QUOTED})[^\]]*"
    rf"|(?P<hint>[.#]{WORD}|\([^)]*\)|{QUOTED})"
    rf"|(?<=\s)(?P<word>{'|'.join([*FLAGS, *HINT_WORDS])})\b"
)
_TINTS = {"comment": "muted", "tag": "accent", "type": "muted", "hint": "good", "word": "muted"}


class Highlighter(QSyntaxHighlighter):
    def __init__(self, document: QTextDocument) -> None:
        super().__init__(document)
        self.colours: dict[str, str] = {}  # by field

    def highlightBlock(self, text: str) -> None:
        for token in _TOKENS.finditer(text):
            for kind, found in token.groupdict().items():
                if found:
                    start = qt_length(text[: token.start(kind)])
                    self.setFormat(start, qt_length(found), self._format(kind, found))

    def _format(self, kind: str, text: str) -> QTextCharFormat:
        look = QTextCharFormat()
        if kind in _TINTS:
            look.setForeground(colour(_TINTS[kind]))
            look.setFontItalic(kind in ("comment", "word"))
        else:
            look.setFontWeight(QFont.Weight.Bold)
            if name := self.colours.get(text.strip('"')):
                tint = QColor(name)
                tint.setAlpha(60)
                look.setBackground(tint)
        return look


def qt_length(text: str) -> int:
    """Qt counts in UTF-16 units, of which an emoji has two."""
    return len(text.encode("utf-16-le", "surrogatepass")) // 2
