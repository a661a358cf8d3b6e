"""The faults that users are told about, each in one short sentence that names its cause."""


class PagelensError(Exception):
    exit_status = 1


class BadInput(PagelensError):
    """Something that the user wrote is wrong: an option, a selector, a template."""

    exit_status = 2


class PageError(PagelensError):
    """One page could not be loaded or captured; the next one may well work."""


class Cancelled(PagelensError):
    """The user asked for the work to stop."""

    def __init__(self, message: str = "Stopped.") -> None:
        super().__init__(message)
