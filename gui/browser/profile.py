"""Where a browser keeps its cookies and storage, and which hosts it can reach.

A request filter cannot keep a saved page offline, since Chromium acts on `<link rel=preconnect>`
without asking one. So such a page gets a sealed profile, whose proxy leads nowhere.
"""

import json
import os
import shutil
from functools import partial
from pathlib import Path
from tempfile import mkdtemp

from PySide6.QtCore import QCoreApplication
from PySide6.QtGui import QPointingDevice
from PySide6.QtWebEngineCore import QWebEngineProfile, QWebEngineProfileBuilder

from core.files import write_bytes
from core.net.proxies import FLAGS_VARIABLE, chromium_flags
from core.page.settings import BrowserSettings

SEALED = "is_sealed"  # a property of a profile, or of an application that has no network at all
# Nothing can listen on port 0. The last rule takes away this machine's usual exemption.
_DEAD_PROXY = {"mode": "fixed_servers", "server": "127.0.0.1:0", "bypass_list": "<-loopback>"}
_PROXY_MODES = {  # by flag, in Chromium's order of precedence
    "--no-proxy-server": "direct",
    "--proxy-pac-url": "pac_script",
    "--proxy-auto-detect": "auto_detect",
    "--proxy-server": "fixed_servers",
}
_Cookies = QWebEngineProfile.PersistentCookiesPolicy


def open_profile(folder: Path | None, lasting: bool = True) -> QWebEngineProfile:
    """A profile kept in that folder; without one, a clean profile that leaves no trace.

    Unless it is `lasting`, its cookies and cache stay in memory.
    """
    # Pages show other things without a mouse. Asking creates one, before Chromium first looks.
    QPointingDevice.primaryPointingDevice()
    if proxy := _proxy_of_flags():
        profile = _open_with_proxy(folder, proxy)
    elif folder is None:
        return QWebEngineProfile()
    else:
        profile = QWebEngineProfile("pagelens")
        profile.setPersistentStoragePath(str(folder))
        profile.setCachePath(str(folder / "cache"))
    if lasting and folder:
        profile.setPersistentCookiesPolicy(_Cookies.ForcePersistentCookies)
    else:
        profile.setPersistentCookiesPolicy(_Cookies.NoPersistentCookies)
        profile.setHttpCacheType(QWebEngineProfile.HttpCacheType.MemoryHttpCache)
    return profile


def profile_for(url: str, profile: QWebEngineProfile, online: bool) -> QWebEngineProfile:
    """The profile itself or, for a saved page that is to stay offline, its sealed twin."""
    if online or not url.startswith("file:") or is_sealed(profile):
        return profile
    if not (twin := profile.findChild(QWebEngineProfile)):
        twin = _open_with_proxy(None, _DEAD_PROXY)
        twin.setParent(profile)
        twin.setProperty(SEALED, True)
        twin.downloadRequested.connect(profile.downloadRequested)
    return twin


def is_sealed(profile: QWebEngineProfile) -> bool:
    return any(one and one.property(SEALED) for one in (profile, QCoreApplication.instance()))


def present_as(profile: QWebEngineProfile, settings: BrowserSettings) -> None:
    """For the requests that belong to no tab: those of workers, downloads and pop-ups."""
    profile.setHttpAcceptLanguage(settings.accept_language)
    own = profile.property("own_user_agent") or profile.httpUserAgent()
    profile.setProperty("own_user_agent", own)
    if (agent := settings.user_agent or own) != profile.httpUserAgent():
        profile.setHttpUserAgent(agent)


def _open_with_proxy(folder: Path | None, proxy: dict[str, str]) -> QWebEngineProfile:
    """Qt has no call to give one profile a proxy, but reads that from the profile's folder."""
    place = folder or Path(mkdtemp(prefix="pagelens-"))
    write_bytes(place / "user_prefs.json", json.dumps({"proxy": proxy}).encode())
    builder = QWebEngineProfileBuilder()
    builder.setPersistentStoragePath(str(place))
    builder.setCachePath(str(place / "cache"))
    # The first profile starts Chromium, which would let a proxy flag outrank every profile's own.
    flags = chromium_flags()
    os.environ[FLAGS_VARIABLE] = " ".join(f for f in flags if _name(f) not in _PROXY_MODES)
    profile = builder.createProfile("pagelens")
    os.environ[FLAGS_VARIABLE] = " ".join(flags)
    if folder is None:
        profile.destroyed.connect(partial(_remove, place))
    return profile


def _proxy_of_flags() -> dict[str, str]:
    given = {_name(flag): flag.replace('"', "").partition("=")[2] for flag in chromium_flags()}
    for flag in filter(given.__contains__, _PROXY_MODES):
        bypass = given.get("--proxy-bypass-list", "")
        address = given[flag]
        return {
            "mode": _PROXY_MODES[flag],
            "server": address,
            "pac_url": address,
            "bypass_list": bypass,
        }
    return {}


def _name(flag: str) -> str:
    return flag.replace('"', "").partition("=")[0]


def _remove(folder: Path, *_: object) -> None:
    shutil.rmtree(folder, ignore_errors=True)
