"""Cookies for requests that no browser makes, kept and sent as RFC 6265 says: byte for byte."""

import re
import time
from collections import defaultdict
from collections.abc import Iterable, Iterator
from http.cookiejar import http2time  # type: ignore[attr-defined]

from ada_url import URL
from msgspec.structs import replace

from core.net.cookies import Cookie

_LOOPBACK = re.compile(r"(.+\.)?localhost|127(\.\d+){3}|\[::1\]")
_MOST_PER_DOMAIN = 180  # as in Chromium
_LONGEST = 4096


class CookieJar:
    def __init__(self, cookies: Iterable[Cookie] = ()) -> None:
        self._by_domain: defaultdict[str, dict[object, Cookie]] = defaultdict(dict)
        for cookie in cookies:
            if not cookie.is_embedded:  # a crawl opens each page by itself, as the top one
                self._keep(replace(cookie, partition=""))

    def header_for(self, address: str) -> str:
        if not self._by_domain:
            return ""
        url = URL(address)
        is_secure = url.protocol == "https:" or _LOOPBACK.fullmatch(url.hostname)
        cookies = [
            cookie
            for domain in _domains_of(url.hostname)
            for cookie in self._by_domain.get(domain, {}).values()
            if _is_under(url.pathname, cookie.path)
            and (is_secure or not cookie.secure)
            and not cookie.has_expired
        ]
        cookies.sort(key=lambda cookie: -len(cookie.path))
        pairs = (f"{one.name}={one.value}" if one.name else one.value for one in cookies)
        return "; ".join(map(_as_text, pairs))

    def take(self, address: str, headers: Iterable[tuple[bytes, bytes]]) -> None:
        """Keep what the headers of an answer set."""
        for name, value in headers:
            is_cookie = name.lower() == b"set-cookie" and len(value) < 2 * _LONGEST
            if is_cookie and (cookie := _parse(value.decode("latin-1"), URL(address))):
                self._keep(cookie)

    def _keep(self, cookie: Cookie) -> None:
        kept = self._by_domain[cookie.domain]
        kept[cookie.key] = cookie
        if cookie.has_expired:
            del kept[cookie.key]
        elif len(kept) > _MOST_PER_DOMAIN:
            del kept[next(iter(kept))]


def _parse(header: str, url: URL) -> Cookie | None:
    pair, *rest = header.split(";")
    name, value = (
        part.strip(" \t") for part in (pair if "=" in pair else f"={pair}").split("=", 1)
    )
    parts = (attribute.partition("=") for attribute in rest)
    given = {key.strip().lower(): text.strip() for key, _, text in parts}
    domain = "." + given["domain"].lower().lstrip(".") if given.get("domain") else url.hostname
    if domain not in _domains_of(url.hostname) or re.search(r"[\x00-\x08\n-\x1f\x7f]", pair):
        return None
    if not (name or value) or len(pair) > _LONGEST:
        return None
    path = given.get("path", "")
    path = path if path.startswith("/") else url.pathname.rpartition("/")[0] or "/"
    return Cookie(name, value, domain, path, "secure" in given, expires=_expiry(given))


def _expiry(given: dict[str, str]) -> int | None:
    if re.fullmatch(r"-?[0-9]{1,18}", age := given.get("max-age", "")):
        return int(time.time()) + int(age)
    try:
        moment = http2time(given.get("expires", ""))
    except ValueError:
        return None
    return None if moment is None else int(moment)


def _domains_of(host: str) -> Iterator[str]:
    """
    >>> list(_domains_of("www.shop.test"))
    ['www.shop.test', '.www.shop.test', '.shop.test']
    """
    yield from (host, f".{host}")
    while "." in (host := host.partition(".")[2]) and not host[-1].isdecimal():
        yield f".{host}"


def _is_under(path: str, folder: str) -> bool:
    return path == folder or path.startswith(folder.removesuffix("/") + "/")


def _as_text(pair: str) -> str:
    """Headers are sent as UTF-8, so other bytes cannot be kept."""
    try:
        return pair.encode("latin-1").decode()
    except UnicodeError:
        return pair
