"""How Pagelens presents itself to sites. The browser and the crawler share these settings."""

import os
import re
import sys
from contextlib import suppress
from functools import cache
from pathlib import Path
from urllib.parse import urlsplit

from msgspec import Struct
from msgspec.structs import replace

from core.errors import BadInput
from core.page.source import take_password

LANGUAGE_TAG = r"^([A-Za-z]{2,3}(-[A-Za-z0-9]{2,8})*)?$"
_PROXY_SCHEMES = ("http", "https", "socks4", "socks5")


class BrowserSettings(Struct, frozen=True):
    """An empty value stands for the system's, or the browser's own."""

    language: str = ""  # such as de-CH
    proxy: str = ""  # its password, if any, is in `core.page.passwords`
    user_agent: str = ""

    def or_language(self, language: str) -> "BrowserSettings":
        return replace(self, language=self.language or language)

    @property
    def locale(self) -> str:
        return self.language or system_language()

    @property
    def languages(self) -> list[str]:
        """
        >>> BrowserSettings("de-CH").languages
        ['de-CH', 'de']
        """
        return list(dict.fromkeys([self.locale, self.locale.partition("-")[0]]))

    @property
    def accept_language(self) -> str:
        return ",".join(self.languages) + ";q=0.9" * (len(self.languages) > 1)


def parse_settings(language: str = "", proxy: str = "", user_agent: str = "") -> BrowserSettings:
    """From what a user has typed."""
    if (tag := as_language_tag(language.strip())) is None:
        raise BadInput(f"“{language}” is not a language code such as de or pt-BR.")
    if not (user_agent.isascii() and user_agent.isprintable()):
        raise BadInput("A user agent is one line of ASCII characters.")
    return BrowserSettings(tag, _parse_proxy(proxy.strip()), user_agent.strip())


@cache
def system_language() -> str:
    """American English where the system names none, as under cron."""
    chosen = next(filter(None, map(os.environ.get, ("LC_ALL", "LC_MESSAGES", "LANG"))), "")
    if sys.platform == "win32":
        import ctypes
        import locale

        chosen = locale.windows_locale.get(ctypes.windll.kernel32.GetUserDefaultUILanguage(), "")
    elif sys.platform == "darwin":
        import plistlib

        with suppress(OSError, LookupError, ValueError):
            preferences = Path.home() / "Library/Preferences/.GlobalPreferences.plist"
            chosen = plistlib.loads(preferences.read_bytes())["AppleLanguages"][0]
    return as_language_tag(re.split("[.@]", chosen)[0]) or "en-US"


def as_language_tag(code: str) -> str | None:
    """
    >>> as_language_tag("ZH_hant_tw"), as_language_tag("POSIX")
    ('zh-Hant-TW', None)
    """
    if not re.fullmatch(LANGUAGE_TAG, code := code.replace("_", "-").lower()):
        return None
    language, *rest = code.split("-")
    return "-".join([language, *({2: p.upper(), 4: p.title()}.get(len(p), p) for p in rest)])


def _parse_proxy(text: str) -> str:
    if not text:
        return ""
    address = take_password(text if "://" in text else f"http://{text}").rstrip("/")
    with suppress(ValueError):
        url = urlsplit(address)
        is_plain = re.fullmatch(r"\w+://[\w.:\[\]-]+", address) and url.port != 0
        if is_plain and url.scheme in _PROXY_SCHEMES:
            return address
    raise BadInput(
        "Give the proxy as HOST:PORT, http://USER:PASSWORD@HOST:PORT or socks5://HOST:PORT."
    )
