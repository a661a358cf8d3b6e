"""The manual, in a window of its own. It needs no network."""

import re
from itertools import pairwise

from markdown_it import MarkdownIt
from PySide6.QtCore import QSignalBlocker, QSize, Qt, QUrl
from PySide6.QtGui import QDesktopServices, QFontDatabase, QImage, QKeySequence, QTextDocument
from PySide6.QtWidgets import QDialog, QListWidget, QListWidgetItem, QTextBrowser, QWidget

from gui.window.theme import Theme, colour
from gui.window.widgets import GAP, action, column, named, row, search_box
from resources import MANUAL

# In the order of people's jobs.
_PAGES = """tour structures collecting searches cleanup changes facts templates recipes inspecting
text localisation crawling reports commands benchmarks architecture"""
_MARGIN = 20
_STYLES = """
a {{ color: {accent}; text-decoration: none; }}
h2, h3 {{ margin-top: 22px; }}
p, li {{ line-height: 125%; }}
code, pre {{ font-family: "{fixed}"; background-color: {hover}; }}
pre {{ white-space: pre-wrap; }}
table {{ border-collapse: collapse; margin: 8px 0; }}
th, td {{ border: 1px solid {line}; padding: 5px 8px; }}
th {{ background-color: {stripe}; text-align: left; }}
"""


def render_page(markdown: str) -> str:
    """As HTML, whose headings have the anchors that GitHub gives them."""
    parser = MarkdownIt("commonmark", {"html": False}).enable("table")
    tokens = parser.parse(markdown)
    for token, inside in pairwise(tokens):
        if token.type == "heading_open":
            token.attrSet("id", re.sub(r"[^\w -]", "", inside.content.lower()).replace(" ", "-"))
        elif any(child.type == "image" for child in inside.children or ()):
            token.attrSet("style", "line-height: 100%")  # or a gap grows with the picture
    return str(parser.renderer.render(tokens, parser.options, {}))


class ManualView(QTextBrowser):
    def __init__(self) -> None:
        super().__init__(openLinks=False)
        self.document().setDocumentMargin(_MARGIN)
        self.anchorClicked.connect(self._follow)

    def doSetSource(self, url: QUrl | str, kind: object = None) -> None:
        super().doSetSource(url, QTextDocument.ResourceType.HtmlResource)

    def loadResource(self, kind: int, url: QUrl | str) -> object:
        path = MANUAL / self.source().resolved(QUrl(url)).path().removeprefix("/")
        if not path.is_file():
            return "This page is not part of the manual."
        if path.suffix == ".md":
            return render_page(path.read_text("utf-8"))
        picture, ratio = QImage(path), self.devicePixelRatio()
        width = min(picture.width(), round((self.viewport().width() - 3 * _MARGIN) * ratio))
        picture = picture.scaledToWidth(width, Qt.TransformationMode.SmoothTransformation)
        picture.setDevicePixelRatio(ratio)
        return picture

    def restyle(self) -> None:
        tones = {name: colour(name).name() for name in ("accent", "hover", "line", "stripe")}
        fixed = QFontDatabase.systemFont(QFontDatabase.SystemFont.FixedFont).family()
        self.document().setDefaultStyleSheet(_STYLES.format(fixed=fixed, **tones))
        self.reload()

    def _follow(self, url: QUrl) -> None:
        if url.scheme() in ("http", "https"):
            QDesktopServices.openUrl(url)
        else:
            self.setSource(self.source().resolved(url))


class Manual(QDialog):
    def __init__(self, parent: QWidget, theme: Theme) -> None:
        super().__init__(parent)
        self.setWindowTitle("Pagelens Manual")
        self.view = named(ManualView(), "Manual")
        self.pages = named(QListWidget(), "Pages of the manual")
        self.pages.setFixedWidth(220)
        self.pages.ensurePolished()  # or its rows are measured without their padding
        self.pages.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self._names = [f"{name}.md" for name in _PAGES.split()]
        for name in self._names:
            QListWidgetItem(
                (MANUAL / name).read_text("utf-8").partition("\n")[0].lstrip("# "), self.pages
            )
        self.pages.currentRowChanged.connect(self._turn_to)
        self.view.sourceChanged.connect(self._mark_page)
        self.query = search_box("Find on this page")
        self.query.returnPressed.connect(self._find_next)
        keys = QKeySequence.StandardKey
        back = action(self, "Back", self.view.backward, "arrow-left", keys.Back)
        forward = action(self, "Forward", self.view.forward, "arrow-right", keys.Forward)
        for step, possible in (
            (back, self.view.backwardAvailable),
            (forward, self.view.forwardAvailable),
        ):
            step.setEnabled(False)
            possible.connect(step.setEnabled)
        self.addAction(action(self, "Find", self.query.setFocus, keys=keys.Find))
        self.setLayout(
            column(row(back, forward, self.query), row(self.pages, self.view), margin=GAP)
        )
        self.resize(QSize(1040, 760).boundedTo(self.screen().availableSize()))
        self.view.restyle()
        theme.changed.connect(self.view.restyle)

    def open_page(self, page: str) -> None:
        """A file of the manual, perhaps with an anchor."""
        self.show()
        self.raise_()
        self.activateWindow()
        self.view.setSource(QUrl(f"manual:/{page}"))
        self.view.setFocus()

    def _turn_to(self, index: int) -> None:
        if index >= 0:
            self.view.setSource(QUrl(f"manual:/{self._names[index]}"))

    def _mark_page(self, url: QUrl) -> None:
        name = url.fileName()
        with QSignalBlocker(self.pages):
            self.pages.setCurrentRow(self._names.index(name) if name in self._names else -1)

    def _find_next(self) -> None:
        if not self.view.find(self.query.text()):
            self.view.moveCursor(self.view.textCursor().MoveOperation.Start)
            self.view.find(self.query.text())
