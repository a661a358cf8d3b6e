"""Copy as Playwright or Scrapy code."""

from __future__ import annotations

from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject
from PySide6.QtGui import QGuiApplication

from core.workspace.queries import inspector as queries
from gui.window.session import Session
from gui.window.shell import Shell
from gui.window.widgets import action

if TYPE_CHECKING:
    from core.export.scripts.script import Framework, Script

_TITLES: dict[Framework, str] = {"playwright": "&Playwright Script", "scrapy": "&Scrapy Spider"}


def add_script_entries(parent: QObject, session: Session, shell: Shell) -> None:
    def put(framework: Framework, script: Script) -> None:
        QGuiApplication.clipboard().setText(script.source)
        session.notified.emit(f"Copied the {framework.capitalize()} code")
        if script.gaps:
            session.warned.emit(" ".join(["The copied code falls short.", *script.gaps]))

    def copy(framework: Framework) -> None:
        plan = session.workspace.plan
        session.ask(queries.write_script_for, framework, plan, then=partial(put, framework))

    menu = shell.menu("Edit").addMenu("Copy Table &as Code")
    for framework, title in _TITLES.items():
        menu.addAction(action(parent, title, partial(copy, framework)))
    session.watch(
        lambda it: bool(it.table.records and it.document.page),
        lambda: menu.setEnabled(bool(session.workspace.table.records and session.page)),
    )
