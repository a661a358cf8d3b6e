"""What each input of a run has given, and the pictures of the pages on which steps have failed."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QPixmap
from PySide6.QtWidgets import QDialog, QHeaderView, QLabel, QWidget

from core.jobs.receipt import InputOutcome, Receipt
from core.recipes.steps import Inputs
from core.wording import counted
from gui.window.theme import icon
from gui.window.views import add_row, flat_tree
from gui.window.widgets import GAP, button, column, label, row

_SHOWN = 1000
_ROWS_IN_SIGHT = 5
_PICTURE_WIDTH = 900
_ORDER: tuple[InputOutcome, ...] = ("failed", "incomplete")  # these come first


class InputResults(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self._receipt = Receipt()
        self.tree = flat_tree("What each input gave", "", "Result")
        self.tree.header().setSectionResizeMode(QHeaderView.ResizeMode.Interactive)
        self.tree.setColumnWidth(0, 150)
        self.picture = button("Show the page where it failed", self._show_picture, "link")
        self.setLayout(column(self.tree, row(self.picture, None), gap=2))

    def show_receipt(self, receipt: Receipt, inputs: Inputs) -> None:
        has_picture = any(one.picture for one in receipt.failures)
        self.setVisible(bool(receipt.inputs) or has_picture)
        self.tree.setVisible(bool(receipt.inputs))
        self.picture.setVisible(has_picture)
        is_same, self._receipt = receipt.inputs == self._receipt.inputs, receipt
        if is_same:
            return
        self.tree.clear()
        self.tree.headerItem().setText(0, inputs.noun.capitalize())
        for one in sorted(receipt.inputs, key=lambda one: one.outcome not in _ORDER)[:_SHOWN]:
            rows = counted(one.rows, "row")
            said = {"rows": rows, "no-results": "No results", "incomplete": f"{rows}. {one.reason}"}
            item = add_row(self.tree, (one.input, said.get(one.outcome, one.reason)))
            if one.outcome in _ORDER:
                item.setIcon(0, icon("warning", "danger"))
        lines = min(self.tree.topLevelItemCount(), _ROWS_IN_SIGHT) * self.tree.sizeHintForRow(0)
        self.tree.setFixedHeight(lines + self.tree.header().sizeHint().height() + 4)

    def _show_picture(self) -> None:
        """That of the chosen input, or else the first."""
        failures, item = (
            [one for one in self._receipt.failures if one.picture],
            self.tree.currentItem(),
        )
        own = [one for one in failures if item and one.error.startswith(f"“{item.text(0)}”")]
        failure = (own or failures)[0]
        picture, shown = QPixmap(failure.picture or ""), QLabel("The picture is no longer there.")
        if not picture.isNull():
            shown.setPixmap(
                picture.scaledToWidth(_PICTURE_WIDTH, Qt.TransformationMode.SmoothTransformation)
            )
        dialog = QDialog(self)
        dialog.setWindowTitle("The page where it failed")
        dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        dialog.setLayout(column(label(failure.error, "error", wrap=True), shown, margin=GAP))
        dialog.show()
