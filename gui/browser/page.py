"""A web page that gets no permissions or way out of a saved file, and no dialogs or windows
unless someone attends to it."""

import time
from collections.abc import Callable

from PySide6.QtCore import QByteArray, QObject, QUrl, Signal
from PySide6.QtWebEngineCore import (
    QWebEngineNewWindowRequest,
    QWebEnginePage,
    QWebEngineProfile,
    QWebEngineSettings,
    QWebEngineUrlRequestInfo,
    QWebEngineUrlRequestInterceptor,
)

from gui.browser.attendant import Attendant
from gui.browser.challenges import Challenges
from gui.browser.dispatch import Dispatcher
from gui.browser.profile import is_sealed

_Attribute = QWebEngineSettings.WebAttribute
_Resource = QWebEngineUrlRequestInfo.ResourceType
_Navigation = QWebEnginePage.NavigationType
_BEYOND_THE_PAGE = (_Resource.ResourceTypeServiceWorker, _Resource.ResourceTypeSharedWorker)
_LOADS_PICTURES = _Attribute.AutoLoadImages
_MEDIA = (_Resource.ResourceTypeFontResource, _Resource.ResourceTypeMedia)
_ACTIVATION_SECONDS = 5
_WEB = ("http", "https")
_LOCAL_SCHEMES = ("file", "data", "blob", "about", "cid", "qrc")
_NOT_SEALED = "A saved page must be opened afresh, so that it stays offline."


class RequestFilter(QWebEngineUrlRequestInterceptor):
    online = False  # whether saved pages may use the network
    saved = False  # whether a saved page is on show
    skips_media = False
    permits: Callable[[str, str], bool] | None = None

    def interceptRequest(self, info: QWebEngineUrlRequestInfo) -> None:
        if (
            self.permits
            and (
                info.resourceType() in _BEYOND_THE_PAGE
                or not self.permits(
                    _text(info.requestMethod()), _text(info.requestUrl().toEncoded())
                )
            )
        ) or (self.skips_media and info.resourceType() in _MEDIA):
            info.block(True)
        elif not self.online and info.resourceType() != _Resource.ResourceTypeMainFrame:
            # A saved page's scripts still run while the next page is on its way.
            is_saved = self.saved or info.firstPartyUrl().isLocalFile()
            url = info.requestUrl()
            own_host = info.firstPartyUrl().host() if info.firstPartyUrl().isLocalFile() else ""
            is_share = url.isLocalFile() and url.host() not in ("", "localhost", own_host)
            # Never block(False): from a profile, that would skip the DevTools page's interceptor.
            if is_saved and (url.scheme() not in _LOCAL_SCHEMES or is_share):
                info.block(True)


class GuardedPage(QWebEnginePage):
    refused = Signal(str)  # what the page tried, in words for the user
    window_wanted = Signal(QWebEngineNewWindowRequest)  # by the user

    def __init__(self, profile: QWebEngineProfile, parent: QObject, online: bool) -> None:
        super().__init__(profile, parent)
        self._profile, self._driven_until = profile, 0.0
        self.expected_url = ""  # where the user or a job has asked to go
        self.attendant: Attendant | None = None
        self._dispatcher = Dispatcher(self)
        self.is_sealed = is_sealed(profile)
        self.request_filter = RequestFilter(self)
        self.let_online(online)
        self.setUrlRequestInterceptor(self.request_filter)
        settings = self.settings()
        settings.setAttribute(_Attribute.LocalContentCanAccessRemoteUrls, True)  # see the filter
        settings.setAttribute(_Attribute.LocalContentCanAccessFileUrls, True)  # see engine.FLAGS
        settings.setAttribute(_Attribute.ErrorPageEnabled, False)
        settings.setAttribute(_Attribute.JavascriptCanOpenWindows, False)
        settings.setAttribute(_Attribute.NavigateOnDropEnabled, False)
        settings.setAttribute(_Attribute.PdfViewerEnabled, False)
        settings.setFontSize(QWebEngineSettings.FontSize.MinimumLogicalFontSize, 0)
        settings.setUnknownUrlSchemePolicy(
            QWebEngineSettings.UnknownUrlSchemePolicy.DisallowUnknownUrlSchemes
        )
        self._challenges = Challenges(self, lambda: self.attendant)
        self._challenges.refused.connect(self.refused)
        self.urlChanged.connect(self._arrive)
        self.permissionRequested.connect(lambda permission: permission.deny())
        self.certificateError.connect(lambda error: error.rejectCertificate())
        self.newWindowRequested.connect(self._vet_window)

    @property
    def permits(self) -> Callable[[str, str], bool] | None:
        return self.request_filter.permits

    @property
    def waits_until(self) -> float:
        return self.attendant.busy_until if self.attendant else 0

    def profile(self) -> QWebEngineProfile:
        """PySide's own would take the profile for deleted as soon as this page is."""
        return self._profile

    def let_online(self, online: bool) -> None:
        """Whether a saved page may use the network. In a sealed profile it never can."""
        self.request_filter.online = online and not self.is_sealed

    def skip_pictures(self, skip: bool) -> None:
        """From any thread. Pictures are only put off, so the page hears of no failure."""
        self.request_filter.skips_media = skip
        self._dispatcher.post(lambda: self.settings().setAttribute(_LOADS_PICTURES, not skip))

    def adopt(self, request: QWebEngineNewWindowRequest) -> None:
        """Become the window that another page has opened, with its opener and its request."""
        request.openIn(self)
        self.setUrlRequestInterceptor(self.request_filter)  # Qt drops it with the old contents

    def restrict(self, permits: Callable[[str, str], bool] | None) -> None:
        """Send only the requests whose method and URL pass the test."""
        self.request_filter.permits = permits
        if permits:  # a service worker's requests belong to the profile, not to a page
            self.profile().setUrlRequestInterceptor(self.request_filter)

    def acceptNavigationRequest(self, url: QUrl | str, kind: _Navigation, is_main: bool) -> bool:
        url = QUrl(url)
        if not is_main:
            return True
        self._challenges.destination = url
        if url.isLocalFile():
            if not (self.is_sealed or self.request_filter.online):
                self.refused.emit(_NOT_SEALED)
                return False
            self.request_filter.saved = True
            # Windows logs in to a share's host, so a page may not name another one.
            hosts = ("", "localhost", QUrl(self.expected_url).host(), self.url().host())
            return url.host() in hosts or kind == _Navigation.NavigationTypeBackForward
        is_asked = url == QUrl(self.expected_url) or kind == _Navigation.NavigationTypeBackForward
        if is_asked:
            self.request_filter.saved = False
        elif (
            self.request_filter.saved
            and not self.request_filter.online
            and url.scheme() not in _LOCAL_SCHEMES
        ):
            self._refuse_network(url)
            return False
        return True

    def _arrive(self, url: QUrl) -> None:
        if url.isLocalFile():
            self.request_filter.saved = True

    def refuse_new_windows(self) -> None:
        """For as long as a click entitles a page to open one, since the next is not the user's."""
        self._driven_until = time.monotonic() + _ACTIVATION_SECONDS

    def refuse_window(self, url: QUrl) -> None:
        name = url.toDisplayString()[:200] or "an empty page"
        self.refused.emit(f"A window that you did not ask for was not opened: {name}")

    def _vet_window(self, request: QWebEngineNewWindowRequest) -> None:
        url, is_saved = request.requestedUrl(), self.request_filter.saved
        schemes = _WEB + (("file",) if is_saved else ("about", "blob", ""))
        if not request.isUserInitiated() or time.monotonic() < self._driven_until:
            self.refuse_window(url)
        elif url.scheme() not in schemes:
            self.refused.emit(f"This page cannot open {url.toDisplayString()[:200] or 'a window'}.")
        elif is_saved and not self.request_filter.online and url.scheme() in _WEB:
            self._refuse_network(url)
        else:
            self.window_wanted.emit(request)

    def _refuse_network(self, url: QUrl) -> None:
        self.refused.emit(
            f"{url.host()} was not opened: saved pages stay offline (see the Go menu)."
        )

    def javaScriptAlert(self, origin: QUrl | str, message: str) -> None:
        self.refused.emit(f"The page's dialog was dismissed: {message[:200]}")

    def javaScriptConfirm(self, origin: QUrl | str, message: str) -> bool:
        if self.attendant and self.attendant.answers_dialogs(self):
            return self.attendant.confirm(QUrl(origin).authority(), message)
        self.javaScriptAlert(origin, message)
        return False

    def javaScriptPrompt(self, origin: QUrl | str, message: str, default: str) -> tuple[bool, str]:
        if self.attendant and self.attendant.answers_dialogs(self):
            answer = self.attendant.prompt(QUrl(origin).authority(), message, default)
            return answer is not None, answer or ""
        self.javaScriptAlert(origin, message)
        return False, ""

    def javaScriptConsoleMessage(
        self, level: QWebEnginePage.JavaScriptConsoleMessageLevel, text: str, line: int, source: str
    ) -> None:
        """Keep the page's chatter off standard error."""


def _text(data: QByteArray) -> str:
    return bytes(data.data()).decode()
