"""The person at the window, as a page sees them."""

from typing import Protocol

from PySide6.QtNetwork import QSslCertificate
from PySide6.QtWebEngineCore import QWebEnginePage

from core.page.passwords import Password


class Attendant(Protocol):
    """Each question blocks until it is answered. None stands for Cancel."""

    busy_until: float  # by the monotonic clock: a page that waits for a person is not frozen

    def answers_logins(self, page: QWebEnginePage) -> bool: ...

    def answers_dialogs(self, page: QWebEnginePage) -> bool: ...

    def confirm(self, site: str, message: str) -> bool: ...

    def prompt(self, site: str, message: str, default: str) -> str | None: ...

    def ask_password(self, place: str, warning: str) -> Password | None: ...

    def choose_certificate(
        self, site: str, choices: list[QSslCertificate]
    ) -> QSslCertificate | None: ...
