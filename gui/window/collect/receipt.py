"""The receipt of a run, as it goes and once it has ended."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QHeaderView, QProgressBar, QTreeWidget, QTreeWidgetItem, QWidget

from core.jobs.receipt import Receipt
from gui.window.structures.fill_rates import FillRates
from gui.window.theme import icon
from gui.window.widgets import column, label, named, plain_tip, row, set_role

_FAILURES_SHOWN = 200


class ReceiptView(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.tally = label(role="heading", wrap=True)
        self.verdict = label(wrap=True)
        self.verdict.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self._progress = named(QProgressBar(textVisible=False), "Progress of the run")
        self.fill_rates = FillRates()
        self.failures = named(QTreeWidget(), "Failed pages")
        self.failures.setRootIsDecorated(False)
        self.failures.setHeaderLabels(["Failed page", "Why"])
        self.failures.setTextElideMode(Qt.TextElideMode.ElideMiddle)
        self.failures.header().setSectionResizeMode(QHeaderView.ResizeMode.Stretch)
        self.failures.setMaximumHeight(130)
        self.buttons = row()
        top = self.tally, self._progress, self.verdict, self.buttons
        layout = column(*top, self.failures, self.fill_rates, None)
        layout.setStretchFactor(self.fill_rates, 1000)  # the spacer gets the room only without it
        self.setLayout(layout)

    def show_progress(self, receipt: Receipt) -> None:
        details = receipt.detail_pages
        done, total = (details, receipt.rows) if details else (receipt.rows, receipt.claimed_total)
        self._progress.setRange(0, total if total and done <= total else 0)
        self._progress.setValue(done)
        self._progress.show()
        self.failures.hide()
        self._tell(receipt, "Reading detail pages…" if details else "Collecting…", "muted")

    def show_outcome(self, receipt: Receipt, fault: str) -> None:
        is_complete = receipt.complete and not fault
        sentences = ["Complete." if is_complete else "Incomplete.", fault or receipt.reason]
        self._tell(
            receipt, " ".join(sentences + receipt.warnings), "good" if is_complete else "error"
        )
        self._progress.hide()
        self.failures.clear()
        self.failures.setVisible(bool(receipt.failures))
        for failure in receipt.failures[:_FAILURES_SHOWN]:
            item = QTreeWidgetItem(self.failures, [failure.url, failure.error])
            item.setIcon(0, icon("warning", "danger"))
            for index in (0, 1):
                item.setToolTip(index, plain_tip(item.text(index)))

    def _tell(self, receipt: Receipt, verdict: str, role: str) -> None:
        self.tally.setText(receipt.tally)
        self.verdict.setText(verdict)
        set_role(self.verdict, role)
