"""A bar over the page that says what is waiting for the user, with the button that goes on."""

from collections.abc import Callable

from PySide6.QtWidgets import QFrame

from gui.window.widgets import action, button, label, row, tool_button


class Notice(QFrame):
    def __init__(self) -> None:
        super().__init__()
        self.setProperty("role", "bar")
        self._go: Callable[[], object] = self.hide
        self.message = label(wrap=True)
        self.button = button("", lambda: self._go(), "primary")
        layout = row(
            self.message, self.button, tool_button(action(self, "Dismiss", self.hide, "x"))
        )
        layout.setStretch(0, 1)
        layout.setContentsMargins(12, 4, 4, 4)
        self.setLayout(layout)
        self.hide()

    def offer(self, message: str, verb: str, go: Callable[[], object]) -> None:
        self.message.setText(message)
        self.button.setText(verb)
        self._go = go
        self.show()
