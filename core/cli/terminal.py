"""Writing to the terminal, where page text must stay text."""

import re
import sys

from core.errors import PagelensError

_CONTROLS = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f]")


def harmless(text: str) -> str:
    """The text without the control characters that a terminal would obey."""
    return _CONTROLS.sub("\ufffd", text)


def say(message: str) -> None:
    """Tell the user something, on standard error."""
    print(harmless(message), file=sys.stderr, flush=True)


def emit(data: bytes) -> None:
    """Write results to standard output."""
    if sys.stdout.isatty():  # JSON escapes the other control characters, but not these
        data = re.sub(rb"\xc2[\x80-\x9f]", "\ufffd".encode(), data)
    try:
        sys.stdout.buffer.write(data)
        sys.stdout.buffer.flush()
    except BrokenPipeError:
        raise
    except OSError as error:
        raise PagelensError(f"Cannot write the results: {error.strerror}.") from error
