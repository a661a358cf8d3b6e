"""What the window shows before any page is open: saved jobs, the examples and recent pages."""

from PySide6.QtCore import QSize, Qt, Signal
from PySide6.QtGui import QIcon
from PySide6.QtWidgets import QGridLayout, QLabel, QPushButton, QScrollArea, QToolButton

import resources
from gui.window.job_list import JobList
from gui.window.theme import icon
from gui.window.widgets import GAP, button, column, holding, label, plain_tip, row

EXAMPLES = (
    ("shop", "shopping-bag-open", "A shop", "Products over three pages. Collect them all."),
    ("search", "magnifying-glass", "Search results", "Titles, links, dates, and an advert."),
    ("table", "table", "A register", "Stacked headers and merged cells."),
    ("app", "eye-slash", "A framed application", "Text that is hidden in six ways."),
)
WIDTH = 660


class StartPage(QScrollArea):
    chosen = Signal(str)

    def __init__(self) -> None:
        super().__init__()
        logo = QLabel()
        logo.setPixmap(
            QIcon(str(resources.ROOT / "icon.svg")).pixmap(QSize(52, 52), self.devicePixelRatio())
        )
        words = column(
            label("Pagelens", "title"),
            label(
                "Type an address above or drop a saved page here. Its data will be in a table.",
                "muted",
                True,
            ),
            gap=0,
        )
        heading = row(logo, words, gap=2 * GAP)
        heading.setStretch(1, 1)
        cards = QGridLayout()
        cards.setSpacing(12)
        self.cards = {name: self._card(name, *rest) for name, *rest in EXAMPLES}
        for index, card in enumerate(self.cards.values()):
            cards.addWidget(card, index // 2, index % 2)
        self._recent_heading = label("Recent", "heading")
        self._recent = column(gap=0)
        self.jobs = JobList()
        body = column(
            heading,
            self.jobs,
            label("Try an example", "heading"),
            cards,
            self._recent_heading,
            self._recent,
        )
        body.insertSpacing(4, 2 * GAP)
        body.insertSpacing(1, 2 * GAP)
        middle = holding(body)
        middle.setMaximumWidth(WIDTH)
        across = row(None, middle, None)
        across.setStretch(1, 100)
        self.setWidget(holding(column(None, across, None, None, margin=3 * GAP)))
        self.setWidgetResizable(True)

    def list_recent(self, pages: list[tuple[str, str]]) -> None:
        """Each is an address and a title."""
        while (item := self._recent.takeAt(0)) and (old := item.widget()):
            old.deleteLater()
        self._recent_heading.setVisible(bool(pages))
        for address, title in pages[:5]:
            self._recent.addWidget(self._link(address, title))

    def _link(self, address: str, title: str) -> QPushButton:
        text = self.fontMetrics().elidedText(title or address, Qt.TextElideMode.ElideRight, 420)
        return button(
            text.replace("&", "&&"), lambda: self.chosen.emit(address), "link", plain_tip(address)
        )

    def _card(self, name: str, icon_name: str, title: str, blurb: str) -> QPushButton:
        page = str(resources.EXAMPLES / name / "index.html")
        card = button("", lambda: self.chosen.emit(page), "card")
        card.setAccessibleName(title)
        card.setCursor(Qt.CursorShape.PointingHandCursor)
        card.setFixedHeight(80)
        picture = QToolButton()
        picture.setIcon(icon(icon_name, "accent"))
        picture.setIconSize(QSize(30, 30))
        picture.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        picture.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
        words = column(None, label(title, "heading"), label(blurb, "muted", wrap=True), None, gap=2)
        card.setLayout(row(picture, words, margin=10))
        return card
