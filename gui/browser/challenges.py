"""Answering the password prompts of sites and proxies: once, or not at all."""

import logging
from ctypes import c_void_p

from PySide6.QtCore import QObject, QUrl
from PySide6.QtNetwork import QAuthenticator
from PySide6.QtWebEngineCore import QWebEnginePage
from shiboken6 import getCppPointer

from core.net.proxies import find_proxy_password
from core.page.passwords import Password, find_password

log = logging.getLogger(__name__)


class Challenges(QObject):
    def __init__(self, page: QWebEnginePage) -> None:
        super().__init__(page)
        self._sent: dict[tuple[str, bool], Password] = {}  # in this load, by URL and if to a proxy
        page.authenticationRequired.connect(self._answer)
        page.proxyAuthenticationRequired.connect(lambda url, a, host: self._answer(url, a, host))
        page.loadStarted.connect(self._sent.clear)
        page.loadFinished.connect(self._conclude)

    def _answer(self, url: QUrl, authenticator: QAuthenticator, proxy: str = "") -> None:
        address = url.toEncoded().toStdString()
        if refused := self._sent.get((address, bool(proxy))):
            refused.note_answer(accepted=False)
        password = find_proxy_password(proxy) if proxy else find_password(address)
        if refused or password is None:
            log.info("No valid password for %s", proxy or address)
            _decline(authenticator)
        else:
            self._sent[address, bool(proxy)] = password
            authenticator.setUser(password.user)
            authenticator.setPassword(password.secret)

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
