"""What a system may lack: on Linux the libraries that Qt needs, on Windows a console."""

import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from ctypes import CDLL
from io import StringIO

from core.errors import PagelensError

# Library -> Debian and Ubuntu package.
ENGINE_LIBRARIES = {
    "libasound.so.2": "libasound2",
    "libdbus-1.so.3": "libdbus-1-3",
    "libEGL.so.1": "libegl1",
    "libfontconfig.so.1": "libfontconfig1",
    "libgbm.so.1": "libgbm1",
    "libGL.so.1": "libgl1",
    "libglib-2.0.so.0": "libglib2.0-0",
    "libgssapi_krb5.so.2": "libgssapi-krb5-2",
    "libnss3.so": "libnss3",
    "libudev.so.1": "libudev1",
    "libxcb-dri3.so.0": "libxcb-dri3-0",
    "libXcomposite.so.1": "libxcomposite1",
    "libXdamage.so.1": "libxdamage1",
    "libxkbcommon.so.0": "libxkbcommon0",
    "libxkbfile.so.1": "libxkbfile1",
    "libXrandr.so.2": "libxrandr2",
    "libXtst.so.6": "libxtst6",
}
X11_LIBRARIES = {
    "libxcb-cursor.so.0": "libxcb-cursor0",
    "libxcb-icccm.so.4": "libxcb-icccm4",
    "libxcb-keysyms.so.1": "libxcb-keysyms1",
    "libxcb-shape.so.0": "libxcb-shape0",
    "libxkbcommon-x11.so.0": "libxkbcommon-x11-0",
}
_ERROR_ICON = 0x10


@contextmanager
def messages_in_a_box() -> Iterator[None]:
    """Without a console, what a failing start has printed is shown in the system's message box."""
    if sys.stderr is None:
        sys.stdout = sys.stderr = StringIO()
    try:
        yield
    except (Exception, SystemExit) as error:
        has_failed = not isinstance(error, SystemExit) or error.code
        if sys.platform == "win32" and has_failed and isinstance(sys.stderr, StringIO):
            from ctypes import windll

            message = sys.stderr.getvalue()[-2000:] or repr(error)
            windll.user32.MessageBoxW(None, message, "Pagelens", _ERROR_ICON)
        raise


def require_libraries(screen: bool) -> None:
    """Qt itself would abort without saying what to install."""
    if sys.platform != "linux":
        return
    needed = dict(ENGINE_LIBRARIES)
    if screen and _platform() == "xcb":
        needed |= X11_LIBRARIES
    if missing := {name: package for name, package in needed.items() if not _loads(name)}:
        raise PagelensError(
            f"The browser engine needs these system libraries: {', '.join(missing)}.\n"
            f"On Debian or Ubuntu, run: sudo apt-get install {' '.join(missing.values())}"
        )


def _platform() -> str:
    if chosen := os.environ.get("QT_QPA_PLATFORM"):
        return chosen
    if os.environ.get("WAYLAND_DISPLAY"):
        return "wayland"
    if os.environ.get("DISPLAY"):
        return "xcb"
    raise PagelensError("There is no display for the window. The commands need none: see --help.")


def _loads(library: str) -> bool:
    try:
        CDLL(library)
    except OSError:
        return False
    return True
