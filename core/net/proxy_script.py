"""Proxy auto-configuration: a script that names the proxies for each URL."""

import json
import socket
import sys
import urllib.request
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from functools import lru_cache
from http.client import HTTPException
from urllib.parse import urlsplit

import resources
from core.errors import PagelensError

DISCOVERED = "http://wpad/wpad.dat"  # where a network keeps its script

_MAX_BYTES = 2**20  # as in Chromium
_MAX_MEMORY = 2**27
_SECONDS = 10
_DISCOVERY_SECONDS = 1
_MOST_LOOK_UPS = 20
_SCHEMES = {"PROXY": "http", "HTTPS": "https", "SOCKS": "socks4", "SOCKS4": "socks4"}
_SCHEMES |= {"SOCKS5": "socks5", "DIRECT": "direct"}


class ProxyScript:
    """It runs in an interpreter that has no access to files or the network. Calls block."""

    def __init__(self, source: str) -> None:
        self._helpers, self._source = resources.script("proxy"), source
        self._look_up = lru_cache(maxsize=1000)(_look_up)

    def choose(self, url: str) -> list[str]:
        """The proxies to try, as addresses. The script sees no path of an HTTPS address."""
        parts = urlsplit(url)
        shown = f"https://{parts.netloc}/" if parts.scheme == "https" else url
        addresses: dict[str, list[str]] = {}
        # An interpreter with a time limit cannot call out, so it is run again for each look-up.
        for _ in range(_MOST_LOOK_UPS):
            answer = self._run(shown, parts.hostname or "", addresses)
            if "lookUp" not in answer:
                entries = (entry.split() for entry in answer["proxies"].split(";"))
                return [
                    f"{scheme}://{''.join(words[1:2])}"
                    for words in entries
                    if words and (scheme := _SCHEMES.get(words[0].upper()))
                ]
            addresses[answer["lookUp"]] = self._look_up(answer["lookUp"])
        raise PagelensError("The proxy script looks up too many hosts.")

    def _run(self, url: str, host: str, addresses: dict[str, list[str]]) -> dict[str, str]:
        try:
            import quickjs
        except ImportError:
            raise PagelensError(
                "Crawling with a proxy script needs the package quickjs-ng on this system. "
                "Install it, or name the proxy with --proxy."
            ) from None

        context = quickjs.Context()
        context.set_time_limit(_SECONDS)
        context.set_memory_limit(_MAX_MEMORY)
        try:
            context.eval(f"const ADDRESSES = new Map({json.dumps(list(addresses.items()))});")
            context.eval(self._helpers)
            call = f"askScript(...{json.dumps([self._source, url, host])})"
            return dict(json.loads(context.eval(call)))
        except quickjs.JSException as error:
            raise PagelensError(f"The proxy script failed: {str(error).splitlines()[0]}") from error


def load_script(address: str) -> ProxyScript | None:
    """A network need not have a script to discover. One that was named is never passed by."""
    if address == DISCOVERED and not _is_discoverable():
        return None
    try:
        direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
        with direct.open(address, timeout=_SECONDS) as answer:
            source = answer.read(_MAX_BYTES).decode("utf-8-sig", "replace")
    except (OSError, ValueError, HTTPException) as error:
        if address == DISCOVERED:
            return None
        raise PagelensError(f"Cannot fetch the proxy script {address[:200]}: {error}.") from error
    return ProxyScript(source) if address != DISCOVERED or "FindProxyForURL" in source else None


def find_system_scripts() -> list[str]:
    """The addresses of the scripts that the settings of Windows or macOS name."""
    scripts: list[str] = []
    if sys.platform == "win32":
        import winreg

        settings = r"Software\Microsoft\Windows\CurrentVersion\Internet Settings"
        user = winreg.HKEY_CURRENT_USER
        with suppress(OSError, IndexError), winreg.OpenKey(user, rf"{settings}\Connections") as key:
            if winreg.QueryValueEx(key, "DefaultConnectionSettings")[0][8] & 8:
                scripts.append(DISCOVERED)
        with suppress(OSError), winreg.OpenKey(user, settings) as key:
            scripts.append(winreg.QueryValueEx(key, "AutoConfigURL")[0])
    elif sys.platform == "darwin":
        import subprocess

        lines = subprocess.getoutput("/usr/sbin/scutil --proxy").splitlines()
        given = {name.strip(): text for name, _, text in (line.partition(" : ") for line in lines)}
        if given.get("ProxyAutoDiscoveryEnable") == "1":
            scripts.append(DISCOVERED)
        if given.get("ProxyAutoConfigEnable") == "1":
            scripts.append(given.get("ProxyAutoConfigURLString", ""))
    return [script for script in scripts if script]


def _is_discoverable() -> bool:
    """Most networks have no such host, and some take long to say so."""
    thread = ThreadPoolExecutor(1)
    found = thread.submit(_look_up, urlsplit(DISCOVERED).hostname or "")
    thread.shutdown(wait=False)
    with suppress(TimeoutError):
        return bool(found.result(_DISCOVERY_SECONDS))
    return False


def _look_up(host: str) -> list[str]:
    """Without a name, the address by which this machine is known to its network."""
    with suppress(OSError, ValueError):
        if host:
            return list(dict.fromkeys(str(one[4][0]) for one in socket.getaddrinfo(host, None)))
        with socket.socket(type=socket.SOCK_DGRAM) as probe:
            probe.connect(("192.0.2.1", 9))  # this chooses a route, and sends nothing
            return [probe.getsockname()[0]]
    return []
