"""Starting the window, and taking it down in the order that QtWebEngine needs."""

import sys

from core.logs import explain
from core.net.cookies import profile_folder
from core.net.proxies import use_proxy
from core.page.tab import TabOptions
from gui.browser.engine import on_interrupt, start_application
from gui.browser.headless import dispose
from gui.browser.profile import open_profile
from gui.window.main_window import MainWindow
from gui.window.preferences import load_settings, open_settings


def new_window(options: TabOptions) -> MainWindow:
    window = MainWindow(open_profile(profile_folder()), options)
    window.show()
    return window


def dispose_window(window: MainWindow) -> None:
    window.session.tabs.dispose_pages()
    dispose(window, window.profile)


def run_window(source: str | None, online: bool) -> int:
    use_proxy(load_settings(open_settings()).proxy)
    app = start_application(screen=True)
    app.setApplicationName("Pagelens")
    window = new_window(TabOptions(online=online))
    sys.excepthook = lambda _kind, error, _trace: window.session.warned.emit(explain(error))
    on_interrupt(app, window.close)
    if source:
        window.open(source)
    status = app.exec()
    dispose_window(window)
    return status
