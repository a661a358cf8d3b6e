"""The logins made by hand in the window, as commands can borrow them.

Chromium locks its own cookie file and writes it late, so the window keeps a copy up to date.
"""

import time
from pathlib import Path

import msgspec
from msgspec import Struct

from core.errors import PagelensError
from core.files import data_folder, read_bytes, write_bytes

VERSION = 1
COOKIE_FILE = "cookies.json"


class Cookie(Struct, frozen=True):
    name: str  # as Latin-1, which keeps every byte
    value: str
    domain: str  # with a leading dot if subdomains get it too
    path: str
    secure: bool
    http_only: bool = False
    same_site: str = "Default"
    expires: int | None = None  # seconds since 1970
    partition: str = ""  # the one site, such as https://shop.test, on whose pages it is sent
    is_embedded: bool = False  # within its partition, for frames of other sites

    @property
    def key(self) -> tuple[str, str, str, str, bool]:
        """A newer cookie with the same key replaces it."""
        return self.domain, self.path, self.name, self.partition, self.is_embedded

    @property
    def has_expired(self) -> bool:
        return self.expires is not None and self.expires <= time.time()


class _Stored(Struct):
    version: int
    cookies: msgspec.Raw = msgspec.Raw(b"[]")


def profile_folder() -> Path:
    """Where the window's browser keeps what sites store."""
    folder = data_folder() / "profile"
    try:
        folder.mkdir(mode=0o700, exist_ok=True)
    except OSError as error:
        raise PagelensError(f"Cannot create {folder}: {error.strerror}.") from error
    return folder


def load_cookies(folder: Path) -> list[Cookie]:
    path = folder / COOKIE_FILE
    if not path.exists():
        return []
    try:
        stored = msgspec.json.decode(read_bytes(path), type=_Stored)
        if stored.version > VERSION:
            raise PagelensError(f"{path} was written by a newer Pagelens. Please upgrade.")
        cookies = msgspec.json.decode(stored.cookies, type=list[Cookie])
    except msgspec.DecodeError as error:
        raise PagelensError(f"{path} is damaged. Log in again in the window.") from error
    return [cookie for cookie in cookies if not cookie.has_expired]


def save_cookies(folder: Path, cookies: list[Cookie]) -> None:
    write_bytes(folder / COOKIE_FILE, msgspec.json.encode({"version": VERSION, "cookies": cookies}))
