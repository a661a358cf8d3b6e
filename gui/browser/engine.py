"""Starting Qt and Chromium, once for the process."""

import logging
import os
import signal
import socket
import sys
from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QCoreApplication, QSocketNotifier, Qt, QtMsgType, qInstallMessageHandler
from PySide6.QtWidgets import QApplication

FLAGS = [
    "--disable-logging",
    "--log-level=3",
    # Qt's own setting either lets a saved page's scripts read any file or takes its styles away.
    "--blink-settings=allowFileAccessFromFileURLs=false",
    "--disable-features=BackForwardCache",
    # Scroll bars that took room would make the layout differ with the zoom, and in pictures.
    "--enable-features=FluentOverlayScrollbar,"
    # Speculation rules prefetch past every request filter, unless their queue has no room.
    "PrefetchMultipleActiveSetSizeLimitForBase:"
    "prefetch_multiple_active_set_size_limit_for_base_value/0",
]
log = logging.getLogger(__name__)


def configure(screen: bool, network: bool = True) -> None:
    """Set what Qt and Chromium read only when they start."""
    flags = list(FLAGS)
    if hasattr(os, "geteuid") and os.geteuid() == 0:
        flags.append("--no-sandbox")  # Chromium refuses to run as root with it
    if not network:
        flags.append('--host-resolver-rules="MAP * ~NOTFOUND"')
    if not screen:
        os.environ["QT_QPA_PLATFORM"] = "offscreen"
        os.environ["QT_QUICK_BACKEND"] = "software"
        flags += ["--disable-gpu", "--mute-audio"]
    given = os.environ.get("QTWEBENGINE_CHROMIUM_FLAGS", "")  # such as a proxy
    os.environ["QTWEBENGINE_CHROMIUM_FLAGS"] = " ".join([given, *flags])
    os.environ.pop("QTWEBENGINE_REMOTE_DEBUGGING", None)
    QCoreApplication.setAttribute(Qt.ApplicationAttribute.AA_ShareOpenGLContexts)


def start_application(screen: bool, network: bool = True) -> QApplication:
    if isinstance(running := QApplication.instance(), QApplication):
        return running
    configure(screen, network)
    qInstallMessageHandler(partial(_log_qt_message, screen))
    return QApplication(["pagelens"])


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
