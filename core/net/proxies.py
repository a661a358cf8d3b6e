"""The proxy that the browser would use for a URL: by its flags, the environment or the system."""

import os
import re
import urllib.request
from contextlib import suppress
from fnmatch import fnmatch
from functools import lru_cache
from ipaddress import ip_address, ip_network
from urllib.parse import urlsplit

from core.errors import PagelensError
from core.page.passwords import Password, find_password
from core.page.source import take_password

FLAGS_VARIABLE = "QTWEBENGINE_CHROMIUM_FLAGS"
_PROXY_FLAGS = ("--proxy-server", "--no-proxy-server", "--proxy-pac-url", "--proxy-auto-detect")
_LOOPBACK = "localhost;*.localhost;127.0.0.0/8;::1"


def use_proxy(proxy: str) -> None:
    """For this process and its children. Chromium reads it only when it starts."""
    if proxy:
        others = (flag for flag in chromium_flags() if flag.partition("=")[0] not in _PROXY_FLAGS)
        os.environ[FLAGS_VARIABLE] = " ".join([*others, f"--proxy-server={proxy}"])


def chromium_flags() -> list[str]:
    """Those of the environment, with their quotes."""
    return re.findall(r'(?:"[^"]*"|\S)+', os.environ.get(FLAGS_VARIABLE, ""))


class Proxies:
    """Create it for each job: it reads the settings once."""

    def __init__(self) -> None:
        words = (flag.replace('"', "") for flag in chromium_flags())
        flags = {name: value for name, _, value in (word.partition("=") for word in words)}
        self._bypass: str | None = None  # without a list of its own, the system decides
        if "--no-proxy-server" in flags:
            self.servers = {}
        elif flags.keys() & {"--proxy-pac-url", "--proxy-auto-detect"}:
            self.servers = {"all": "pac://"}
        elif rules := flags.get("--proxy-server"):
            parts = (rule.rpartition("=") for rule in rules.split(";"))
            self.servers = {scheme or "all": one.split(",")[0] for scheme, _, one in parts}
            self._bypass = flags.get("--proxy-bypass-list", "")
            self._bypass += "" if "<-loopback>" in self._bypass else f";{_LOOPBACK}"
        else:
            self.servers = urllib.request.getproxies()
            if (
                urllib.request.getproxies_environment()
            ):  # there, a name stands for its subdomains too
                rules = self.servers.pop("no", "")
                self._bypass = rules + "," + re.sub(r"(^|,)\s*\.?", r"\1*.", rules)
        self.find = lru_cache(maxsize=1000)(self._find)

    def _find(self, origin: str) -> str | None:
        """The proxy's address, without its password; None to go straight to the server."""
        url, servers = urlsplit(origin), self.servers
        kind = next(filter(servers.get, (url.scheme, "all", "socks")), "")
        server = servers.get(kind)
        if not server or server.startswith("direct:") or self._is_bypassed(origin):
            return None
        if not re.match(r"https?://|(?!\w+://)", server) or kind == "socks":
            raise PagelensError(
                "The browser uses a SOCKS proxy or a proxy script, and a crawl can only use an "
                "HTTP proxy. Name one with --proxy, or in Preferences."
            )
        return _address(server)

    def _is_bypassed(self, origin: str) -> bool:
        if self._bypass is None:
            return bool(urllib.request.proxy_bypass(urlsplit(origin).netloc))
        return any(_matches(rule, origin) for rule in re.findall(r"[^,;\s]+", self._bypass.lower()))


def find_proxy_password(host: str) -> Password | None:
    """For the browser, which takes its proxy from the environment, but not the password."""
    addresses = map(_address, Proxies().servers.values())
    return next((find_password(one) for one in addresses if urlsplit(one).hostname == host), None)


def _address(server: str) -> str:
    return take_password(server if "://" in server else f"http://{server}")


def _matches(rule: str, origin: str) -> bool:
    """A rule is <local>, a network, or [scheme://]host[:port] with wildcards."""
    url = urlsplit(origin)
    host, port = url.hostname or "", url.port or (443 if url.scheme == "https" else 80)
    if rule == "<local>":
        return "." not in host and ":" not in host
    rule = re.sub(r"^\.", "*.", re.sub(r"[][]", "", rule.removeprefix(f"{url.scheme}://")))
    with suppress(ValueError):
        return ip_address(host) in ip_network(rule, strict=False)
    return fnmatch(host, rule) or fnmatch(f"{host}:{port}", rule)
