"""Answering what sites and proxies ask at the door: passwords, certificates and passkeys."""

import logging
from collections.abc import Callable
from ctypes import c_void_p

from PySide6.QtCore import QObject, QUrl, Signal
from PySide6.QtNetwork import QAuthenticator
from PySide6.QtWebEngineCore import (
    QWebEngineClientCertificateSelection,
    QWebEnginePage,
    QWebEngineWebAuthUxRequest,
)
from shiboken6 import getCppPointer

from core.net.proxies import find_proxy_password
from core.page.passwords import Password, find_password, keep_password
from gui.browser.attendant import Attendant

_Passkey = QWebEngineWebAuthUxRequest.WebAuthUxState
log = logging.getLogger(__name__)


class Challenges(QObject):
    refused = Signal(str)

    def __init__(
        self, page: QWebEnginePage, find_attendant: Callable[[], Attendant | None]
    ) -> None:
        super().__init__(page)
        self._page, self._find_attendant = page, find_attendant
        self.destination = QUrl()  # of the latest navigation, after any redirects
        self._sent: dict[tuple[str, bool], Password] = {}  # in this load, by URL and if to a proxy
        page.authenticationRequired.connect(self._answer)
        page.proxyAuthenticationRequired.connect(lambda url, a, host: self._answer(url, a, host))
        page.selectClientCertificate.connect(self._choose_certificate)
        page.webAuthUxRequested.connect(self._follow_passkey)
        page.loadStarted.connect(self._sent.clear)
        page.loadFinished.connect(self._conclude)

    def _answer(self, url: QUrl, authenticator: QAuthenticator, proxy: str = "") -> None:
        address = url.toEncoded().toStdString()
        if refused := self._sent.get((address, bool(proxy))):
            refused.note_answer(accepted=False)
        password = find_proxy_password(proxy) if proxy else find_password(address)
        if refused or password is None:
            password = self._ask(url, proxy, refused is not None)
        if password is None:
            log.info("No valid password for %s", proxy or address)
            _decline(authenticator)
        else:
            self._sent[address, bool(proxy)] = password
            authenticator.setUser(password.user)
            authenticator.setPassword(password.secret)

    @property
    def _attendant(self) -> Attendant | None:
        attendant = self._find_attendant()
        return attendant if attendant and attendant.answers_logins(self._page) else None

    def _ask(self, url: QUrl, proxy: str, was_refused: bool) -> Password | None:
        """Not for another site's picture or frame, which could pass for the page's own login."""
        own = (self.destination.authority(), self._page.url().authority())
        if not (self._attendant and (proxy or url.authority() in own)):
            return None
        warning = "That user name or password was not accepted." if was_refused else ""
        place = f"The proxy {proxy}" if proxy else f"{url.scheme()}://{url.authority()}"
        password = self._attendant.ask_password(place, warning)
        if password and not proxy:  # for crawls; Chromium remembers it for the window's tabs
            keep_password(url.toEncoded().toStdString(), password)
        return password

    def _choose_certificate(self, selection: QWebEngineClientCertificateSelection) -> None:
        site, choices = selection.host().authority(), selection.certificates()
        if self._attendant and (chosen := self._attendant.choose_certificate(site, choices)):
            selection.select(chosen)
        else:
            selection.selectNone()

    def _follow_passkey(self, request: QWebEngineWebAuthUxRequest) -> None:
        """Unanswered, the page would wait for minutes for a dialog that never comes."""

        def check() -> None:
            if request.state() in (_Passkey.SelectAccount, _Passkey.CollectPin):
                self.refused.emit("Pagelens cannot use this passkey. Log in another way.")
                request.cancel()
            elif request.state() == _Passkey.RequestFailed:
                request.cancel()

        request.stateChanged.connect(check)
        check()

    def _conclude(self, has_loaded: bool) -> None:
        for password in self._sent.values() if has_loaded else ():
            password.note_answer(accepted=password.accepted is None)


def _decline(authenticator: QAuthenticator) -> None:
    """Qt sends a blank password unless it gets a null object back, and PySide cannot assign one.

    A QAuthenticator is a single pointer, so this is C++'s swap with a null one.
    """
    null = QAuthenticator()
    one, other = (c_void_p.from_address(getCppPointer(a)[0]) for a in (authenticator, null))
    one.value, other.value = other.value, one.value
