"""Where a browser keeps its cookies and storage."""

from pathlib import Path

from PySide6.QtWebEngineCore import QWebEngineProfile

_Cookies = QWebEngineProfile.PersistentCookiesPolicy


def open_profile(folder: Path | None, lasting: bool = True) -> QWebEngineProfile:
    """A profile kept in that folder; without one, a clean profile that leaves no trace.

    Unless it is `lasting`, its cookies and cache stay in memory.
    """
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
