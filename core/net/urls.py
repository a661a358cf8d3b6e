"""URLs in one spelling each, so that none is fetched twice."""

import re
from collections.abc import Callable
from contextlib import suppress
from functools import lru_cache
from urllib.parse import quote

from ada_url import join_url

from core.errors import BadInput, PageError
from core.page.source import locate

WEB = ("http://", "https://")

_NOT_AN_ADDRESS = ("javascript:", "data:", "blob:", "about:")
_ROUTE = ("/", "!")
_HAS_PATH = re.compile(r"(?:\w+:)?+[\w./]")
_LONGEST_REMEMBERED = 300
_CREDENTIALS = re.compile(r"^(\w+://)[^/?#]*@")
_SESSION_IN_PATH = re.compile(r";j?sessionid=[^/?;]*|/\((?:[A-Z]\([\w-]{16,}\))+\)", re.IGNORECASE)
_SESSION_PARAMETER = re.compile(
    r"(?:phpsessid|jsessionid|aspsessionid\w*|cfid|cftoken|oscsid|zenid)=.*"
    r"|(?:s|sid|sess(?:ion)?_?id|session)=(?=.*\d)[\w-]{24,}",
    re.IGNORECASE,
)


def start_url(typed: str) -> str:
    """What the user typed, as a web address. The scheme is optional."""
    with suppress(PageError):
        if (source := locate(typed)).path is None:
            return source.url
    raise BadInput("A crawl starts from a web address, such as https://example.com/.")


def resolve(base: str, address: str, encoding: str = "utf-8", routes: bool = False) -> str:
    """Where a browser would go, without the fragment; "" if that is no address at all.

    With `routes`, fragments such as #/about stay, since scripts show them as pages. A malformed
    address comes back behind "malformed:".
    """
    if not address.isascii() and not encoding.startswith("utf"):
        # Queries alone are sent in the encoding of the page.
        before, hash_mark, fragment = address.partition("#")
        path, mark, query = before.partition("?")
        query = re.sub(r"[^\0-\x7f]+", lambda run: _escape(run[0], encoding), query)
        address = path + mark + query + hash_mark + fragment
    try:
        url, _, fragment = join_url(base, address).partition("#")
    except ValueError:
        return f"malformed:{address.strip()}"
    if url.startswith(_NOT_AN_ADDRESS):
        return ""
    if "@" in url:
        url = _CREDENTIALS.sub(r"\1", url)
    return f"{url}#{fragment}" if routes and fragment.startswith(_ROUTE) and fragment[1:] else url


def _escape(text: str, encoding: str) -> str:
    return quote(text.encode(encoding, "xmlcharrefreplace"), safe="")


def resolver(base: str, encoding: str, routes: bool) -> Callable[[str], str]:
    """`resolve` for one page. The pages of a folder share most links, and so share the work."""
    if not base.startswith(WEB):
        return lambda address: resolve(base, address, encoding, routes)
    folder = base.partition("#")[0].partition("?")[0].rpartition("/")[0] + "/"

    return lambda address: (
        (len(address) < _LONGEST_REMEMBERED and _in_folder(folder, address, encoding, routes))
        or resolve(base, address, encoding, routes)
    )


@lru_cache(maxsize=20_000)
def _in_folder(folder: str, address: str, encoding: str, routes: bool) -> str:
    """Nothing for an address such as "?page=2", which depends on more than the folder."""
    return resolve(folder, address, encoding, routes) if _HAS_PATH.match(address) else ""


def without_session(url: str) -> str:
    """
    >>> without_session("http://a.example/p;jsessionid=1F?x=1&PHPSESSID=9c")
    'http://a.example/p?x=1'
    """
    if "=" not in url and "/(" not in url:
        return url
    path, mark, query = url.partition("?")
    kept = [part for part in query.split("&") if not _SESSION_PARAMETER.fullmatch(part)]
    return _SESSION_IN_PATH.sub("", path) + (mark + "&".join(kept) if kept else "")


def origin_of(url: str) -> str:
    """Of a resolved web address, which always has a path."""
    return url[: url.index("/", len("https://"))]


def host_of(url: str) -> str:
    """With its port, unless that is the default one."""
    return url.split("/", 3)[2]


def path_of(url: str) -> str:
    """With its query."""
    return url[len(origin_of(url)) :]


def continue_series(before: str, now: str) -> str:
    """The address that would follow these two, if they differ in one rising number; or "".

    >>> continue_series("/a/7?from=20", "/a/7?from=40"), continue_series("/a", "/a?page=2")
    ('/a/7?from=60', '')
    """
    old, new = (re.split(r"(?<!\d)(\d{1,9})(?!\d)", url) for url in (before, now))
    changed = [at for at, (one, two) in enumerate(zip(old, new, strict=False)) if one != two]
    if len(old) != len(new) or len(changed) != 1 or not (at := changed[0]) % 2:
        return ""
    following = 2 * int(new[at]) - int(old[at])
    return "".join([*new[:at], str(following), *new[at + 1 :]]) * (following > int(new[at]))
