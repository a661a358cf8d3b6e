"""The template editor: highlighting, completion, mistakes, and each line's colour and count."""

from typing import NamedTuple

from PySide6.QtCore import QRectF, QStringListModel, Qt
from PySide6.QtGui import (
    QColor,
    QFontDatabase,
    QKeyEvent,
    QPainter,
    QPaintEvent,
    QResizeEvent,
    QTextCharFormat,
    QTextCursor,
)
from PySide6.QtWidgets import QCompleter, QPlainTextEdit, QTextEdit, QWidget

from core.templates.matching.completion import Vocabulary, completions
from core.templates.syntax.parser import Problem
from gui.window.keys import CONTROL
from gui.window.template.highlighter import Highlighter, qt_length
from gui.window.theme import colour

INDENT = "  "
EXAMPLE = """Point at a value, or type a template:

li.product
  h2{title} whole
  span{price:price}
  a[link=href]"""
_Key = Qt.Key
_Move = QTextCursor.MoveOperation
_KEEP = QTextCursor.MoveMode.KeepAnchor


class Badge(NamedTuple):
    """What the margin shows beside a line."""

    colour: str  # "" for a line without a field
    records: int


class Editor(QPlainTextEdit):
    def __init__(self) -> None:
        super().__init__()
        self.setAccessibleName("Template")
        self.setAccessibleDescription("Tab indents, Ctrl+Space completes, Escape leaves.")
        self.setPlaceholderText(EXAMPLE)
        self.setFont(QFontDatabase.systemFont(QFontDatabase.SystemFont.FixedFont))
        self.setTabStopDistance(self.fontMetrics().horizontalAdvance(INDENT))
        self.vocabulary = Vocabulary()
        self.problems: list[Problem] = []
        self.badges: dict[int, Badge] = {}  # by line number
        self._highlighter = Highlighter(self.document())
        self._margin = _Margin(self)
        self.setViewportMargins(self._margin.width(), 0, 0, 0)
        self._words = QStringListModel(self)
        self.completer = QCompleter(self._words, self)
        self.completer.setWidget(self)
        self.completer.activated[str].connect(self._complete)  # type: ignore[index]
        self.updateRequest.connect(lambda: self._margin.update())
        self.cursorPositionChanged.connect(self._margin.update)

    @property
    def line_number(self) -> int:
        return self.textCursor().blockNumber() + 1

    def replace_text(self, text: str) -> None:
        """As one step that can be undone. The cursor goes to the first line that is new."""
        old = set(self.toPlainText().split("\n"))
        if text != self.toPlainText():
            cursor = self.textCursor()
            cursor.select(QTextCursor.SelectionType.Document)
            cursor.insertText(text)
            new = (number for number, row in enumerate(text.split("\n"), 1) if row not in old)
            self.go_to(next(new, 1))

    def go_to(self, line: int, column: int = 1) -> None:
        self.setTextCursor(self._cursor_at(line, column))

    def show_problems(self, problems: list[Problem]) -> None:
        self.problems = problems
        self._underline()

    def show_badges(self, badges: dict[int, Badge], colours: dict[str, str]) -> None:
        self.badges = badges
        if colours != self._highlighter.colours:
            self._highlighter.colours = colours
            self._highlighter.rehighlight()
        self._margin.update()

    def restyle(self) -> None:
        self._highlighter.rehighlight()
        self._underline()

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        inside = self.contentsRect()
        self._margin.setGeometry(inside.x(), inside.y(), self._margin.width(), inside.height())

    def keyPressEvent(self, event: QKeyEvent) -> None:
        key, is_offering = event.key(), self._popup.isVisible()
        is_wanted = key == _Key.Key_Space and event.modifiers() & CONTROL
        if is_offering and key in (_Key.Key_Return, _Key.Key_Enter, _Key.Key_Tab, _Key.Key_Escape):
            event.ignore()  # the completer takes it
        elif key == _Key.Key_Escape:
            self.parentWidget().focusNextPrevChild(True)  # type: ignore[union-attr]
        elif key in (_Key.Key_Tab, _Key.Key_Backtab):
            self._indent(key == _Key.Key_Tab)
        elif key in (_Key.Key_Return, _Key.Key_Enter):
            typed = self._typed()
            self.insertPlainText("\n" + typed[: len(typed) - len(typed.lstrip())])
        elif is_wanted:
            self._offer(always=True)
        else:
            super().keyPressEvent(event)
            if is_offering or (event.text().isprintable() and event.text().strip()):
                self._offer(always=False)

    @property
    def _popup(self) -> QWidget:
        popup = self.completer.popup()
        assert popup
        return popup

    def _typed(self) -> str:
        cursor = self.textCursor()
        cursor.clearSelection()
        cursor.movePosition(_Move.StartOfBlock, _KEEP)
        return cursor.selectedText()

    def _offer(self, always: bool) -> None:
        typed = self._typed()
        begun, words = completions(typed, self.vocabulary)
        # A finished word gets no offer, so that Enter starts the next line.
        if not words or not (always or (typed[-1:].strip() and begun not in words)):
            self._popup.hide()
            return
        self._words.setStringList(words)
        place = self.cursorRect().translated(self._margin.width(), 2)
        place.setWidth(self.fontMetrics().horizontalAdvance(max(words, key=len)[:40]) + 40)
        self.completer.complete(place)
        self.completer.setCurrentRow(0)
        if popup := self.completer.popup():
            popup.setCurrentIndex(self.completer.currentIndex())

    def _complete(self, word: str) -> None:
        cursor, (begun, _) = self.textCursor(), completions(self._typed(), self.vocabulary)
        cursor.movePosition(_Move.Left, _KEEP, len(begun))
        cursor.insertText(word)

    def _indent(self, deeper: bool) -> None:
        """Every line of the selection, by one step."""
        cursor, document = self.textCursor(), self.document()
        first = document.findBlock(cursor.selectionStart()).blockNumber()
        last = document.findBlock(cursor.selectionEnd() - cursor.hasSelection()).blockNumber()
        cursor.beginEditBlock()
        for number in range(first, last + 1):
            start = QTextCursor(document.findBlockByNumber(number))
            if deeper:
                start.insertText(INDENT)
            elif start.block().text().startswith(INDENT):
                start.movePosition(_Move.Right, _KEEP, len(INDENT))
                start.removeSelectedText()
        cursor.endEditBlock()

    def _cursor_at(self, line: int, column: int) -> QTextCursor:
        block = self.document().findBlockByNumber(min(line, self.blockCount()) - 1)
        cursor = QTextCursor(block)
        cursor.setPosition(block.position() + qt_length(block.text()[: column - 1]))
        return cursor

    def _underline(self) -> None:
        wave, selections = QTextCharFormat(), []
        wave.setUnderlineStyle(QTextCharFormat.UnderlineStyle.WaveUnderline)
        wave.setUnderlineColor(colour("danger"))
        wave.setBackground(colour("danger_soft"))
        for problem in self.problems:
            cursor = self._cursor_at(problem.line, problem.column)
            cursor.movePosition(_Move.Left if cursor.atBlockEnd() else _Move.EndOfBlock, _KEEP)
            selections.append(selection := QTextEdit.ExtraSelection())
            selection.cursor, selection.format = cursor, wave
        self.setExtraSelections(selections)
        self._margin.update()


class _Margin(QWidget):
    def __init__(self, editor: Editor) -> None:
        super().__init__(editor)
        self._editor = editor
        self.setFixedWidth(editor.fontMetrics().horizontalAdvance("0000") + 18)
        self.setToolTip("Each line's colour, and on how many records it matched")

    def paintEvent(self, event: QPaintEvent) -> None:
        editor = self._editor
        wrong = {problem.line for problem in editor.problems}
        block, height = editor.firstVisibleBlock(), editor.fontMetrics().height()
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            while block.isValid():
                top = editor.blockBoundingGeometry(block).translated(editor.contentOffset()).top()
                if top > self.height():
                    break
                row, number = QRectF(0, top, self.width() - 4, height), block.blockNumber() + 1
                if number == editor.line_number and editor.badges:
                    painter.fillRect(row.adjusted(0, 0, 2, 0), colour("chosen"))
                if number in wrong:
                    self._paint(painter, row, "", "!", colour("danger"))
                elif (badge := editor.badges.get(number)) and not wrong:
                    count = (
                        str(badge.records)
                        if badge.records < 10_000
                        else f"{badge.records // 1000}k"
                    )
                    self._paint(
                        painter,
                        row,
                        badge.colour,
                        count,
                        colour("muted" if badge.records else "danger"),
                    )
                for wrapped in range(1, block.lineCount()):  # so that it passes for no new line
                    down = block.layout().lineAt(wrapped).y()
                    self._paint(painter, row.translated(0, down), "", "↳", colour("disabled"))
                block = block.next()

    def _paint(self, painter: QPainter, row: QRectF, dot: str, text: str, ink: QColor) -> None:
        painter.setPen(ink)
        painter.drawText(row, Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter, text)
        if dot:
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(QColor(dot))
            painter.drawEllipse(QRectF(6, row.center().y() - 4.5, 9, 9))
