"""Where a browser keeps its cookies and storage."""

from pathlib import Path

from PySide6.QtWebEngineCore import QWebEngineProfile, QWebEngineProfileBuilder


def open_profile(folder: Path | None) -> QWebEngineProfile:
    """A profile kept in that folder; without one, a clean profile that leaves no trace."""
    if folder is None:
        profile = QWebEngineProfile()
    else:
        builder = QWebEngineProfileBuilder()
        builder.setPersistentStoragePath(str(folder))
        builder.setCachePath(str(folder / "cache"))
        builder.setPersistentCookiesPolicy(
            QWebEngineProfile.PersistentCookiesPolicy.ForcePersistentCookies
        )
        # A second window finds the folder taken.
        profile = builder.createProfile("pagelens") or QWebEngineProfile()
    return profile
