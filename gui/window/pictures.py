"""Saving the page itself: as a picture with its overlays, or as a snapshot."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject

from core.files import write_bytes
from core.jobs.worker import Worker
from core.page.archive import SUFFIX
from core.text.pixel_check import ProbeResults, Probes
from core.workspace.queries.nodes import list_probes, write_snapshot
from gui.browser.tab import WebTab
from gui.window.session import Session
from gui.window.shell import Shell
from gui.window.widgets import action


class Pictures(QObject):
    def __init__(self, session: Session, shell: Shell) -> None:
        super().__init__(session)
        self._session, self._shell = session, shell
        self.picture = action(self, "&Picture with Overlays…", self._save_picture, "image")
        self.snapshot = action(self, "Save S&napshot…", self._save_snapshot, "camera")
        session.watch(lambda it: it.document.page is None, self._enable)

    def _enable(self) -> None:
        for entry in (self.picture, self.snapshot):
            entry.setEnabled(self._session.page is not None)

    def _save_picture(self) -> None:
        if path := self._shell.ask_export_path("picture", "PNG picture (*.png)"):
            write = self._session.write
            self._photograph(True, lambda png: write(path, partial(write_bytes, path, png)))

    def _save_snapshot(self) -> None:
        session = self._session
        with_data = session.workspace.plan.recipe.wants_data  # only for those who use it

        def save(path: Path, pixels: tuple[Probes, ProbeResults]) -> None:
            source = session.worker.page

            def write(picture: bytes) -> None:
                with Worker() as worker:
                    worker(write_snapshot, source, pixels[1], path, picture, with_data)

            self._photograph(False, lambda png: session.write(path, partial(write, png)))

        if path := self._shell.ask_export_path("snapshot", f"Pagelens snapshot (*{SUFFIX})"):
            session.ask(list_probes, then=partial(save, path), channel=self)

    def _photograph(self, with_overlays: bool, then: Callable[[bytes], object]) -> None:
        def photograph(tab: WebTab) -> bytes:
            with self._session.examining(tab, with_overlays):
                return tab.picture(extent)

        if self._session.page:
            extent = self._session.page.extent
            self._session.in_tab(photograph, then, self._session.warned.emit)
        else:
            self._session.warned.emit("The page has gone.")
