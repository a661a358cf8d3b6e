"""Where a browser keeps its cookies and storage."""

from pathlib import Path

from PySide6.QtGui import QPointingDevice
from PySide6.QtWebEngineCore import QWebEngineProfile

from core.page.settings import BrowserSettings

_Cookies = QWebEngineProfile.PersistentCookiesPolicy


def open_profile(folder: Path | None, lasting: bool = True) -> QWebEngineProfile:
    """A profile kept in that folder; without one, a clean profile that leaves no trace.

    Unless it is `lasting`, its cookies and cache stay in memory.
    """
    # Pages show other things without a mouse. Asking creates one, before Chromium first looks.
    QPointingDevice.primaryPointingDevice()
    if folder is None:
        return QWebEngineProfile()
    # Not QWebEngineProfileBuilder: PySide takes its profiles for deleted once a page is.
    profile = QWebEngineProfile("pagelens")
    profile.setPersistentStoragePath(str(folder))
    profile.setCachePath(str(folder / "cache"))
    if lasting:
        profile.setPersistentCookiesPolicy(_Cookies.ForcePersistentCookies)
    else:
        profile.setPersistentCookiesPolicy(_Cookies.NoPersistentCookies)
        profile.setHttpCacheType(QWebEngineProfile.HttpCacheType.MemoryHttpCache)
    return profile


def present_as(profile: QWebEngineProfile, settings: BrowserSettings) -> None:
    """For the requests that belong to no tab: those of workers, downloads and pop-ups."""
    profile.setHttpAcceptLanguage(settings.accept_language)
    own = profile.property("own_user_agent") or profile.httpUserAgent()
    profile.setProperty("own_user_agent", own)
    if (agent := settings.user_agent or own) != profile.httpUserAgent():
        profile.setHttpUserAgent(agent)
