"""The log: decisions and exceptions, from every thread and process, without secrets."""

import logging
import os
import re
import sys
import threading
from contextlib import suppress
from pathlib import Path

from core.errors import PagelensError
from core.files import data_folder
from core.wording import printable

_VERBOSE = "PAGELENS_VERBOSE"  # in the environment, so that worker processes follow suit
_MAX_BYTES = 5_000_000
# In addresses: a password, and the values that are named like secrets or are long enough for one.
_SECRET = re.compile(
    r"(?<=://)[^/?#\s]*(?=@)|(?P<name>[?&;#][\w.-]*(?:token|key|secret|nonce|sess|auth|pass|sig|code)"
    r"[\w.-]*=)[^&;#\s]+|(?<==)[\w%.+/-]{20,}",
    re.IGNORECASE,
)
log = logging.getLogger(__name__)


class _Formatter(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        return printable(mask_secrets(super().format(record)))


def mask_secrets(text: str) -> str:
    return _SECRET.sub(r"\g<name>***", text)


def log_path() -> Path:
    return data_folder() / "pagelens.log"


def start_logging(verbose: bool = False) -> None:
    """Log to the file and, if `verbose`, in more detail and to standard error too."""
    if verbose:
        os.environ[_VERBOSE] = "1"
    handlers: list[logging.Handler] = [logging.NullHandler()]
    handlers += [logging.StreamHandler()] if _VERBOSE in os.environ else []
    with suppress(OSError, PagelensError):  # work goes on where no log can be kept
        if (path := log_path()).exists() and path.stat().st_size > _MAX_BYTES:
            path.replace(path.with_suffix(".old.log"))
        handlers.append(logging.FileHandler(path, encoding="utf-8", errors="replace"))
    for handler in handlers:
        handler.setFormatter(_Formatter("%(asctime)s %(levelname)s %(name)s: %(message)s"))
    logging.basicConfig(handlers=handlers, force=True)
    logging.raiseExceptions = False  # a full disk is reported by the work itself
    for package in ("core", "gui"):
        logging.getLogger(package).setLevel("DEBUG" if _VERBOSE in os.environ else "INFO")
    threading.excepthook = lambda hook: print(explain(hook.exc_value), file=sys.stderr)
    sys.excepthook = lambda _kind, error, _traceback: print(explain(error), file=sys.stderr)


def explain(error: BaseException | None) -> str:
    """Log an exception that reached the edge of a thread or process, and word it for the user."""
    if isinstance(error, PagelensError):
        log.info("%s: %s", type(error).__name__, error)
        return str(error)
    log.error("Unexpected exception", exc_info=error)
    return f"An unexpected error occurred ({type(error).__name__}). The log has the details."
