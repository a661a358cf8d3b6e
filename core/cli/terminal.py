"""Writing to the terminal, where page text must stay text."""

import os
import re
import select
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from errno import EINVAL

from core.errors import PagelensError
from core.wording import printable


def say(message: str) -> None:
    """Tell the user something, on standard error."""
    print(printable(message), file=sys.stderr, flush=True)


def emit(data: bytes) -> None:
    """Write results to standard output, all of them: a pipe may take only part at a time."""
    if sys.stdout.isatty():  # JSON escapes the other control characters, but not these
        data = re.sub(rb"\xc2[\x80-\x9f]", "\ufffd".encode(), data)
    stream, rest = getattr(sys.stdout.buffer, "raw", sys.stdout.buffer), memoryview(data)
    try:
        while rest:
            if (written := stream.write(rest)) is None:
                select.select([], [stream], [])
            rest = rest[written or 0 :]
    except OSError as error:
        # Windows calls a pipe without a reader an invalid argument.
        if isinstance(error, BrokenPipeError) or (os.name == "nt" and error.errno == EINVAL):
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
            raise BrokenPipeError from error
        raise PagelensError(f"Cannot write the results: {error.strerror}.") from error


@contextmanager
def progress_line() -> Iterator[Callable[[str], None]]:
    """Yield a function that updates one line of a terminal. Elsewhere, as in cron, it is quiet."""
    if not sys.stderr.isatty():
        yield lambda text: None
        return
    from rich.console import Console
    from rich.text import Text

    with Console(stderr=True).status("Opening the page") as status:
        yield lambda text: status.update(Text(text))
