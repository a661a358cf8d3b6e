"""Starting Qt and Chromium, once for the process."""

import os
import signal
import socket
from collections.abc import Callable

from PySide6.QtCore import QCoreApplication, QSocketNotifier, Qt, qInstallMessageHandler
from PySide6.QtWidgets import QApplication

FLAGS = [
    "--disable-logging",
    "--log-level=3",
    # Qt's own setting either lets a saved page's scripts read any file or takes its styles away.
    "--blink-settings=allowFileAccessFromFileURLs=false",
    "--disable-features=BackForwardCache",
    # Scroll bars that took room would make the layout differ with the zoom, and in pictures.
    "--enable-features=FluentOverlayScrollbar",
]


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
    qInstallMessageHandler(lambda *_: None)
    return QApplication(["pagelens"])


def on_interrupt(app: QApplication, stop: Callable[[], object]) -> None:
    """Call `stop` on Ctrl+C or a polite kill, even while Qt's loop runs no Python."""
    reader, writer = socket.socketpair()
    writer.setblocking(False)
    signal.set_wakeup_fd(writer.detach())
    notifier = QSocketNotifier(reader.fileno(), QSocketNotifier.Type.Read, app)
    notifier.activated.connect(lambda: reader.recv(64))
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, lambda *_: stop())
