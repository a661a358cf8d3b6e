"""Starting Qt and Chromium, once for the process."""

import gc
import logging
import os
import signal
import socket
import sys
from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QCoreApplication, QSocketNotifier, Qt, QtMsgType, qInstallMessageHandler
from PySide6.QtWidgets import QApplication

from core.net.proxies import FLAGS_VARIABLE, Proxies, chromium_flags
from gui.browser.profile import SEALED

FLAGS = [
    "--disable-logging",
    "--log-level=3",
    "--allow-pre-commit-input",  # or a click is dropped until the top frame has drawn some text
    # Qt's own setting either lets a saved page's scripts read any file or takes its styles away.
    "--blink-settings=allowFileAccessFromFileURLs=false",
    # The header Origin-Agent-Cluster would move a frame to a process that a capture cannot reach.
    # RenderDocument would build a new frame and widget for each page, a tenth of a load's cost.
    "--disable-features=BackForwardCache,OriginIsolationHeader,RenderDocument",
    # Scroll bars that took room would make the layout differ with the zoom, and in pictures.
    "--enable-features=FluentOverlayScrollbar,"
    # Speculation rules prefetch past every request filter, unless their queue has no room.
    "PrefetchMultipleActiveSetSizeLimitForBase:"
    "prefetch_multiple_active_set_size_limit_for_base_value/0",
]
_LISTS = ("--blink-settings", "--disable-features", "--enable-features")
log = logging.getLogger(__name__)


def configure(screen: bool, network: bool = True) -> None:
    """Set what Qt and Chromium read only when they start."""
    flags = [*FLAGS, *(Proxies().list_flags() if network else ())]
    if hasattr(os, "geteuid") and os.geteuid() == 0:
        flags.append("--no-sandbox")  # Chromium refuses to run as root with it
    if not network:
        flags.append('--host-resolver-rules="MAP * ~NOTFOUND"')
    if not screen:
        if sys.platform not in ("win32", "darwin"):  # there it has no fonts, and is not needed
            os.environ["QT_QPA_PLATFORM"] = "offscreen"
        os.environ["QT_MAC_DISABLE_FOREGROUND_APPLICATION_TRANSFORM"] = "1"  # no icon in the Dock
        os.environ["QT_QUICK_BACKEND"] = "software"
        flags += ["--disable-gpu", "--mute-audio"]
    os.environ[FLAGS_VARIABLE] = " ".join(merge_flags([*chromium_flags(), *flags]))
    os.environ.pop("QTWEBENGINE_REMOTE_DEBUGGING", None)
    QCoreApplication.setAttribute(Qt.ApplicationAttribute.AA_ShareOpenGLContexts)


def merge_flags(flags: list[str]) -> list[str]:
    """Of a repeated switch Chromium takes the last, so lists are joined into one.

    >>> merge_flags(["--enable-features=A", "--x", "--enable-features=B,A"])
    ['--x', '--enable-features=A,B']
    """
    lists: dict[str, dict[str, None]] = {}
    others = []
    for flag in flags:
        name, _, value = flag.replace('"', "").partition("=")
        if name in _LISTS:
            lists.setdefault(name, {}).update(dict.fromkeys(filter(None, value.split(","))))
        else:
            others.append(flag)
    return others + [f"{name}={','.join(items)}" for name, items in lists.items()]


def start_application(screen: bool, network: bool = True) -> QApplication:
    if isinstance(running := QApplication.instance(), QApplication):
        return running
    configure(screen, network)
    sys.setswitchinterval(0.0005)  # a load calls into Python dozens of times, beside a busy job
    gc.freeze()  # the modules stay, and going through them at each collection stalls the window
    qInstallMessageHandler(partial(_log_qt_message, screen))
    app = QApplication(["pagelens"])
    app.setProperty(SEALED, not network)
    return app


def _log_qt_message(screen: bool, kind: QtMsgType, _: object, message: str) -> None:
    """If Qt is about to abort, as when it cannot reach the display, say why and leave instead."""
    log.log(logging.ERROR if kind == QtMsgType.QtFatalMsg else logging.DEBUG, "Qt: %s", message)
    if kind == QtMsgType.QtFatalMsg:
        hint = "Can the display be reached? " if screen and not QApplication.screens() else ""
        print(f"{hint}Qt says: {message.splitlines()[0]}", file=sys.stderr, flush=True)
        os._exit(1)


def on_interrupt(app: QApplication, stop: Callable[[], object]) -> None:
    """Call `stop` on Ctrl+C or a polite kill, even while Qt's loop runs no Python."""
    reader, writer = socket.socketpair()
    writer.setblocking(False)
    signal.set_wakeup_fd(writer.detach())
    notifier = QSocketNotifier(reader.fileno(), QSocketNotifier.Type.Read, app)
    notifier.activated.connect(lambda: reader.recv(64))
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, lambda *_: stop())
