"""The proxies that the browser would use for a URL: by its flags, the environment or the system."""

import os
import re
import urllib.request
from contextlib import suppress
from fnmatch import fnmatch
from functools import cached_property, lru_cache
from ipaddress import ip_address, ip_network
from urllib.parse import urlsplit

from core.errors import PagelensError
from core.net.proxy_script import DISCOVERED, ProxyScript, find_system_scripts, load_script
from core.page.passwords import Password, find_password
from core.page.source import take_password

DIRECT = ""  # in a list of proxies: none
FLAGS_VARIABLE = "QTWEBENGINE_CHROMIUM_FLAGS"
_PROXY_FLAGS = ("--proxy-server", "--no-proxy-server", "--proxy-pac-url", "--proxy-auto-detect")
_WEB = ("http", "https")
_SCHEMES = (*_WEB, "socks4", "socks5")
_ALIASES = {"socks": "socks5", "socks5h": "socks5"}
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
        self.servers: dict[str, str] = {}  # by the scheme of the URL, with commas between them
        self.scripts: list[str] = []  # their addresses; the first that exists decides
        self._bypass: str | None = None  # without a list of its own, the system decides
        self._are_variables = False
        if "--no-proxy-server" in flags:
            pass
        elif "--proxy-pac-url" in flags or "--proxy-auto-detect" in flags:
            self.scripts = [flags.get("--proxy-pac-url", DISCOVERED)]
        elif rules := flags.get("--proxy-server"):
            parts = (rule.rpartition("=") for rule in rules.split(";"))
            self.servers = {scheme.strip() or "all": servers for scheme, _, servers in parts}
            self._bypass = flags.get("--proxy-bypass-list", "")
            self._bypass += "" if "<-loopback>" in self._bypass else f";{_LOOPBACK}"
        elif variables := urllib.request.getproxies_environment():
            self.scripts = [variables.pop("auto")] if "auto" in variables else []
            # There, a name stands for its subdomains too.
            names = _split_rules(variables.pop("no", ""))
            self._bypass = ";".join([*names, *(f"*.{name.lstrip('.')}" for name in names)])
            self.servers, self._are_variables = variables, True
        else:
            self.servers, self.scripts = urllib.request.getproxies(), find_system_scripts()
        self._list_fixed = lru_cache(maxsize=1000)(self._list_for_origin)

    def list_flags(self) -> list[str]:
        """For the environment's proxies, which Chromium reads only on some Linux desktops."""
        if not self._are_variables:
            return []
        if self.scripts:
            return [f"--proxy-pac-url={self.scripts[0]}"]
        servers = {kind: ",".join(map(_without_login, self._list_for_kind(kind))) for kind in _WEB}
        rules = [f"{kind}={some}" for kind, some in servers.items() if some]
        flags = [f"--proxy-server={';'.join(rules)}", f"--proxy-bypass-list={self._bypass}"]
        return flags if rules else []

    def find(self, origin: str) -> str | None:
        """The first proxy to try; None to go straight to the server."""
        return self.list_for(origin, "/")[0] or None

    def list_for(self, origin: str, path: str) -> list[str]:
        """The proxies to try in turn, without their passwords. With `scripts`, it blocks."""
        if self.scripts and _is_listed(origin, _LOOPBACK):
            return [DIRECT]
        if script := self._script:
            return [_usable(proxy) for proxy in script.choose(origin + path)] or [DIRECT]
        return self._list_fixed(origin)

    @cached_property
    def _script(self) -> ProxyScript | None:
        return next(filter(None, map(load_script, self.scripts)), None)

    def _list_for_origin(self, origin: str) -> list[str]:
        is_direct = not self.servers or self._is_bypassed(origin)
        return [DIRECT] if is_direct else self._list_for_kind(urlsplit(origin).scheme) or [DIRECT]

    def _list_for_kind(self, scheme: str) -> list[str]:
        if not (kind := next(filter(self.servers.get, (scheme, "all", "socks")), "")):
            return []
        usual = "socks4" if kind == "socks" else "http"
        return [_usable(server.strip(), usual) for server in self.servers[kind].split(",")]

    def _is_bypassed(self, origin: str) -> bool:
        if self._bypass is None:
            return bool(urllib.request.proxy_bypass(urlsplit(origin).netloc))
        return _is_listed(origin, self._bypass)


def find_proxy_password(host: str) -> Password | None:
    """For the browser, which takes its proxy from the environment, but not the password."""
    addresses = (_address(one) for some in Proxies().servers.values() for one in some.split(","))
    return next((find_password(one) for one in addresses if urlsplit(one).hostname == host), None)


def _address(server: str, scheme: str = "http") -> str:
    return take_password(server if "://" in server else f"{scheme}://{server}")


def _without_login(server: str) -> str:
    url = urlsplit(server)
    return f"{url.scheme or 'direct'}://{url.netloc.rpartition('@')[2]}"


def _usable(server: str, usual_scheme: str = "http") -> str:
    if server.startswith("direct:"):
        return DIRECT
    scheme, _, rest = _address(server, usual_scheme).partition("://")
    if (scheme := _ALIASES.get(scheme.lower(), scheme.lower())) not in _SCHEMES:
        raise PagelensError(f"A proxy of the kind {scheme} cannot be used. Name one with --proxy.")
    return f"{scheme}://{rest}"


def _is_listed(origin: str, rules: str) -> bool:
    return any(_matches(rule, origin) for rule in _split_rules(rules))


def _split_rules(rules: str) -> list[str]:
    return re.findall(r"[^,;\s]+", rules.lower())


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
