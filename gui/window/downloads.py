"""Saving the files that the user clicks on. Whatever else a page sends is refused."""

from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject, QUrl
from PySide6.QtGui import QDesktopServices
from PySide6.QtWebEngineCore import QWebEngineDownloadRequest as Download

from gui.window.session import Session
from gui.window.shell import Shell
from gui.window.tabs.tab import BrowserTab
from gui.window.widgets import action

_State = Download.DownloadState


class Downloads(QObject):
    def __init__(self, session: Session, shell: Shell) -> None:
        super().__init__(session)
        self._session, self._shell, self._tabs = session, shell, session.tabs
        self._going: list[Download] = []
        self.cancel = action(self, "Cancel &Downloads", self._cancel)
        self.cancel.setEnabled(False)
        self._tabs.profile.downloadRequested.connect(self._consider)
        session.closing.connect(self._cancel)

    def _consider(self, download: Download) -> None:
        """Qt cancels a download unless it is accepted here."""
        tab = next((tab for tab in self._tabs.all if tab.view.guarded is download.page()), None)
        if tab is None or self._tabs.is_busy(tab):
            return
        is_own_tab = tab.is_blank and tab.opener is not None  # a click opened it for this
        is_typed = download.url() == QUrl(tab.view.guarded.expected_url)
        tab.view.guarded.expected_url = ""
        if not (tab.view.take_click() or is_own_tab or is_typed):
            self._offer(tab, download.url(), download.downloadFileName())
            return
        if path := self._shell.ask_download_path(download.downloadFileName()):
            self._start(download, path)
        if is_own_tab and tab.is_blank:
            self._session.tasks.post(partial(self._tabs.close, tab))
        elif tab.is_blank and tab is self._tabs.front:
            self._shell.show_start(True)
        if is_typed:
            tab.view.urlChanged.emit(tab.view.url())  # the address bar goes back to the page's

    def _offer(self, tab: BrowserTab, url: QUrl, name: str) -> None:
        def fetch() -> None:
            self._shell.notice.hide()
            if not tab.is_closed:
                tab.view.note_click()
                tab.view.guarded.download(url, name)

        message = f"The page sent {name[:100]} without a click of yours, so it was not saved."
        self._shell.notice.offer(message, "Save it", fetch)

    def _start(self, download: Download, path: Path) -> None:
        download.setDownloadDirectory(str(path.parent))
        download.setDownloadFileName(path.name)
        download.receivedBytesChanged.connect(partial(self._report, download, path))
        download.stateChanged.connect(lambda: self._finish(download, path))
        download.accept()
        self._going.append(download)
        self.cancel.setEnabled(True)

    def _report(self, download: Download, path: Path) -> None:
        if download in self._going:
            total = f" of {download.totalBytes() / 1e6:,.1f}" * (download.totalBytes() > 0)
            news = f"Downloading {path.name}: {download.receivedBytes() / 1e6:,.1f}{total} MB"
            self._session.notified.emit(news)

    def _finish(self, download: Download, path: Path) -> None:
        def show() -> None:
            self._shell.notice.hide()
            QDesktopServices.openUrl(QUrl.fromLocalFile(path))

        if download not in self._going or download.state() == _State.DownloadInProgress:
            return
        self._going.remove(download)
        self.cancel.setEnabled(bool(self._going))
        if download.state() == _State.DownloadCompleted:
            self._session.notified.emit(f"Saved {path}")
            if path.suffix.lower() == ".pdf":
                self._shell.notice.offer(f"Saved {path.name}.", "Open the PDF", show)
        elif download.state() == _State.DownloadCancelled:
            self._session.notified.emit(f"The download of {path.name} was cancelled")
        else:
            self._session.notified.emit("")
            why = download.interruptReasonString().rstrip(".")
            self._session.warned.emit(f"{path.name} could not be downloaded: {why}.")

    def _cancel(self) -> None:
        for download in list(self._going):
            download.cancel()
