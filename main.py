"""Starts the window or a command. Qt loads only when one of them needs it."""

import atexit
import gc
import os
import sys
from collections.abc import Callable
from io import TextIOWrapper
from typing import TYPE_CHECKING, TypeVar

from core.cli.app import Host, pagelens

if TYPE_CHECKING:
    from core.page.tab import Browser

T = TypeVar("T")


def launch(job: "Callable[[Browser], T]", profile: bool = False, network: bool = True) -> T:
    from gui.system import require_libraries

    require_libraries(screen=False)
    from gui.browser.headless import run_headless

    return run_headless(job, profile, network)


def open_window(source: str | None, online: bool) -> int:
    from gui.system import require_libraries

    require_libraries(screen=True)
    from gui.window.start import run_window

    return run_window(source, online)


def main() -> None:
    gc.set_threshold(20_000, 2, 2)  # pages become many small objects, but few cycles
    atexit.register(gc.freeze)  # collecting Qt's wrappers on the way out takes a tenth of a second
    if isinstance(sys.stderr, TextIOWrapper) and sys.platform == "win32":
        # Redirected messages would be in a legacy code page, and results beside them in UTF-8.
        sys.stderr.reconfigure(encoding="utf-8", errors="backslashreplace")
        os.environ["PYTHONIOENCODING"] = "utf-8"  # for the workers
    # Click would expand every argument on Windows, regular expressions and templates included.
    pagelens(obj=Host(launch, open_window), prog_name="pagelens", windows_expand_args=False)


def main_without_console() -> None:
    """The window alone. On Windows there is then no standard error, so a box tells of a failure."""
    from gui.system import messages_in_a_box

    sys.argv.insert(1, "window")
    with messages_in_a_box():
        main()


if __name__ == "__main__":
    main()
