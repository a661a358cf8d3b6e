"""Addresses that differ from another only in what leaves the page the same."""

import re
from urllib.parse import unquote_plus

from core.jobs.crawl.model import Entry
from core.net.urls import WEB, origin_of, path_of

_TRACKING = re.compile(r"(?:utm|mtm|pk)_\w+|(?:g|fb|ms|d|y|tt)clid|mc_[ce]id|_g[al]")
_RETURN = re.compile(r"_?return[_-]?(?:to|ur[li]|path)?(?:query)?|referr?er|came_?from")
_MAY_RETURN = re.compile(r"next|redir|continue|dest|goto|back|forward|origin|success|callback")
_VAGUE = ("url", "uri", "u", "r", "from", "ref", "src", "source")


def split_query(url: str) -> tuple[str, list[str]]:
    """The URL up to its query, and the query's parts."""
    page, _, query = url.partition("?")
    return page, [part for part in query.split("&") if part]


def name_of(part: str) -> str:
    return part.partition("=")[0]


class Variants:
    """Of those with one key, the first is fetched as it is written, and so is the key itself."""

    def __init__(self) -> None:
        self._keys: dict[int, str] = {}  # by entry, where it is not the URL
        self._first: dict[str, Entry] = {}

    def key_of(self, entry: Entry) -> str:
        """The URL without tracking codes and return addresses, and with its query in order."""
        return self._keys.get(entry.id, entry.url)

    def find(self, key: str) -> Entry | None:
        return self._first.get(key)

    def find_original(self, entry: Entry, source: Entry) -> Entry | None:
        """The entry that stands for this one; or None, and this one stands for later ones."""
        key = _find_key(entry.url, source.url) if "?" in entry.url else entry.url
        first = self._first.setdefault(key, entry)
        if key == entry.url:
            self._first[key] = entry
            return None
        self._keys[entry.id] = key
        return first if first is not entry and first.outcome.result != "redirect" else None


def _find_key(url: str, source: str) -> str:
    page, parts = split_query(url)
    kept = [part for part in parts if not _is_idle(part, source, len(parts) > 1)]
    return page + "?" * bool(kept) + "&".join(sorted(kept, key=name_of))


def _is_idle(part: str, source: str, has_others: bool) -> bool:
    name, _, value = part.partition("=")
    if _TRACKING.fullmatch(name := name.lower()) or _RETURN.fullmatch(name):
        return True
    if not (value and source.startswith(WEB)):
        return False
    value = unquote_plus(value).removeprefix(origin_of(source))
    path, _, query = path_of(source).partition("?")
    if "=" in value and sorted(value.split("&")) == sorted(query.split("&")):
        return True  # the state of the list to come back to
    is_way_back = unquote_plus(value.partition("?")[0]) == unquote_plus(path)
    return is_way_back and bool(_MAY_RETURN.search(name) or (has_others and name in _VAGUE))
