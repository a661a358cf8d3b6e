"""The one retry policy: which errors may pass, and how long to wait before asking again."""

import time
from calendar import timegm
from contextlib import suppress
from email.utils import parsedate_to_datetime
from http.client import responses

from core.errors import ErrorKind, PageError

ATTEMPTS = 3
FIRST_BACK_OFF = 0.5  # seconds; the next is four times as long
MAX_WAIT = 300  # seconds of Retry-After; a longer one leaves the host to a resumed run
BUSY = (429, 503)
PASSWORD_ADVICE = {
    401: "the site needs a valid password, given in its address as name:password@host",
    407: "the proxy needs a valid password, given in its variable as name:password@host",
}


def http_error(status: int, retry_after: str = "") -> PageError:
    """The error for a status, and a Retry-After header of seconds or a date."""
    seconds, text = 0.0, retry_after.strip()
    with suppress(ValueError, OverflowError):
        seconds = float(text) if text.isdecimal() else _seconds_until(text)
    message = f"The server answered HTTP {status} {responses.get(status, '')}".strip()
    if advice := PASSWORD_ADVICE.get(status):
        return PageError(f"{message}: {advice}.", ErrorKind.LOGIN, status)
    return PageError(f"{message}.", ErrorKind.HTTP, status, seconds)


def is_transient(kind: ErrorKind, status: int | None) -> bool:
    is_server_trouble = kind == ErrorKind.HTTP and (status in (408, 429) or (status or 0) >= 500)
    return is_server_trouble or kind in (ErrorKind.NETWORK, ErrorKind.ERROR_PAGE)


def retry_delay(error: PageError, attempt: int) -> float | None:
    """Seconds to wait after so many attempts, or None to give up."""
    if attempt >= ATTEMPTS or error.retry_after > MAX_WAIT:
        return None
    if not is_transient(error.kind, error.status):
        return None
    return max(error.retry_after, FIRST_BACK_OFF * 4.0 ** (attempt - 1))


def _seconds_until(date: str) -> float:
    return timegm(parsedate_to_datetime(date).utctimetuple()) - time.time()
