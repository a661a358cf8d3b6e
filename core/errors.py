"""The errors that users are told about, each in one short sentence that names its cause."""

from enum import StrEnum


class PagelensError(Exception):
    exit_status = 1


class BadInput(PagelensError):
    """Something that the user wrote is wrong: an option, a selector, a template."""

    exit_status = 2


class ErrorKind(StrEnum):
    """What code decides by. The message is for people only."""

    HTTP = "http"  # the server's status says why
    NETWORK = "network"  # no answer, or a broken one
    LOGIN = "login"
    CHALLENGE = "challenge"
    ERROR_PAGE = "error-page"  # the server said 200, but sent another page than the one asked for
    NOT_FOUND = "not-found"  # the same, and that page says that there is no such thing
    UNREADABLE = "unreadable"  # a bad address, no web page, past a limit, a crashed renderer
    UNSAFE = "unsafe"  # opening it might change the site
    STEP = "step"  # a step or a search could not be done, or had no plain effect
    ANALYSIS = "analysis"  # the page came, and reading it failed
    BAD_INPUT = "bad-input"


BLOCKERS = (ErrorKind.LOGIN, ErrorKind.CHALLENGE)  # only a person may get past these


class PageError(PagelensError):
    """One page could not be loaded or read; the next one may well work."""

    def __init__(
        self,
        message: str,
        kind: ErrorKind = ErrorKind.UNREADABLE,
        status: int | None = None,
        retry_after: float = 0.0,
    ) -> None:
        super().__init__(message)
        self.kind, self.status, self.retry_after = kind, status, retry_after

    @property
    def is_absence(self) -> bool:
        """Whether the site says that there is no such page, as it may past a list's end."""
        return self.status in (400, 404, 410, 416) or self.kind == ErrorKind.NOT_FOUND


class Crashed(PageError):
    """The renderer died, perhaps through no fault of the page."""


class Cancelled(PagelensError):
    """The user asked for the work to stop."""

    def __init__(self, message: str = "Stopped.") -> None:
        super().__init__(message)
