"""The passwords that the user gave in addresses. They stay in memory, and in no address."""

from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from dataclasses import dataclass, field
from threading import Lock

from ada_url import URL, check_url


@dataclass
class Password:
    user: str
    secret: str = field(repr=False)
    accepted: bool | None = field(default=None, compare=False)  # None until it has been tried

    def note_answer(self, accepted: bool) -> None:
        """Once it has worked, a refusal only means that one page is closed to this user."""
        self.accepted = self.accepted or accepted


PASSWORDS: dict[str, Password] = {}  # by origin; hand it to any process that loads pages
_TRIAL = Lock()


def keep_password(url: str, password: Password) -> None:
    if PASSWORDS.get(origin := URL(url).origin) != password:
        PASSWORDS[origin] = password


def find_password(url: str) -> Password | None:
    """It goes to its own origin, and to that host's HTTPS. One that was refused goes nowhere."""
    if not (PASSWORDS and check_url(url)):
        return None
    address = URL(url)
    upgraded = (
        password
        for origin, password in list(PASSWORDS.items())
        if address.origin == f"https://{URL(origin).hostname}"
    )
    found = PASSWORDS.get(address.origin) or next(upgraded, None)
    return found if found and found.accepted is not False else None


@contextmanager
def trying_alone(url: str) -> Iterator[None]:
    """Pages wait for one another while their password is untried, so a wrong one fails once."""
    password = find_password(url)
    with _TRIAL if password and password.accepted is None else nullcontext():
        yield
