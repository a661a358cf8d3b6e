"""The receipt of a run, as it goes and once it has ended."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QHeaderView, QLayout, QProgressBar, QSizePolicy, QWidget

from core.jobs.cleanup import add_outcomes
from core.jobs.receipt import Receipt
from core.workspace.run import Run
from core.workspace.state import COLLECTED
from gui.window.collect.input_results import InputResults
from gui.window.fill_rates import FillRates
from gui.window.session import Session
from gui.window.theme import icon
from gui.window.views import add_row, flat_tree
from gui.window.widgets import Message, column, label, named

_FAILURES_SHOWN, _WARNINGS_SHOWN = 200, 5


class ReceiptView(QWidget):
    def __init__(self, session: Session, buttons: QLayout) -> None:
        super().__init__()
        self._workspace = session.workspace
        self.tally, self.verdict = label(role="heading", wrap=True), Message()
        self._progress = named(QProgressBar(textVisible=False), "Progress of the run")
        self.fill_rates = FillRates(session, COLLECTED)
        self.failures = flat_tree("Failed pages", "Failed page", "Why")
        self.failures.setTextElideMode(Qt.TextElideMode.ElideMiddle)
        self.failures.header().setSectionResizeMode(QHeaderView.ResizeMode.Stretch)
        self.failures.setMaximumHeight(130)
        self.inputs = InputResults()
        self.presses = label(role="muted", wrap=True)
        self.origin = label(role="muted")
        self.origin.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        top = self.origin, self.tally, self._progress, self.verdict, self.presses, buttons
        layout = column(*top, self.inputs, self.failures, self.fill_rates, None)
        layout.setStretchFactor(self.fill_rates, 1000)  # the spacer gets the room only without it
        self.setLayout(layout)

    def show_run(self, run: Run, is_going: bool, is_on_show: bool) -> None:
        receipt, details = run.receipt, run.receipt.detail_pages
        if is_on_show and self._workspace.cleaning.is_whole:
            receipt = add_outcomes(receipt, self._workspace.outcomes)
        self.origin.setText(f"From {run.plan.recipe.url.partition('://')[2]}")
        self.origin.setVisible(not is_on_show)  # or it would pass for the page in front
        self.tally.setText(receipt.tally)
        self.presses.setText("\n".join(filter(None, [receipt.presses, *receipt.cleanup_notes])))
        self.presses.setVisible(bool(self.presses.text()))
        self.fill_rates.setVisible(is_on_show)
        self._progress.setVisible(is_going)
        done, total = (details, receipt.rows) if details else (receipt.rows, receipt.claimed_total)
        self._progress.setRange(0, total if total and done <= total else 0)
        self._progress.setValue(done)
        if is_going:
            is_at_input = run.plan.recipe.inputs.kind and receipt.reason != Receipt().reason
            doing = receipt.reason if is_at_input and receipt.ending == "running" else "Collecting"
            self.verdict.say("Reading detail pages…" if details else f"{doing}…")
        elif receipt.complete and not run.fault:
            self.verdict.say(f"Complete. {receipt.reason}", "good")
        else:
            reason = run.fault or receipt.reason
            self.verdict.complain(
                " ".join(["Incomplete.", reason, *receipt.warnings[:_WARNINGS_SHOWN]])
            )
        told = receipt if is_on_show and not is_going else Receipt()
        self.inputs.show_receipt(told, run.plan.recipe.inputs)
        reasons = {one.reason for one in receipt.inputs}  # which that list has told
        failures = [one for one in receipt.failures if one.error.split("”: ", 1)[-1] not in reasons]
        self.failures.clear()
        self.failures.setVisible(bool(failures) and not is_going)
        for failure in failures[:_FAILURES_SHOWN]:
            add_row(self.failures, (failure.url, failure.error)).setIcon(
                0, icon("warning", "danger")
            )
