"""Chromium's names for what went wrong, in plain words."""

import re

from core.errors import Crashed, ErrorKind, PageError

CRASHED = "The page's renderer crashed."
FROZEN = "A script on the page never finished, so the page was closed."
NOT_A_PAGE = "This is a download, not a web page."
_TRANSIENT = re.compile(
    "^CONNECTION_|TIMED_OUT|EMPTY_RESPONSE|RESOLUTION_FAILED|DISCONNECTED|UNREACHABLE|NETWORK_"
    "|INCOMPLETE_|LENGTH_MISMATCH|HTTP2_|QUIC_"
)
_NETWORK = {
    "NAME_NOT_RESOLVED": "The host name is unknown.",
    "NAME_RESOLUTION_FAILED": "The host name could not be looked up.",
    "CONNECTION_REFUSED": "The server refused the connection.",
    "CONNECTION_RESET": "The server dropped the connection.",
    "CONNECTION_CLOSED": "The server dropped the connection.",
    "EMPTY_RESPONSE": "The server closed the connection without an answer.",
    "CONNECTION_TIMED_OUT": "The server did not answer.",
    "INTERNET_DISCONNECTED": "There is no network connection.",
    "ADDRESS_UNREACHABLE": "The server cannot be reached.",
    "TOO_MANY_REDIRECTS": "The server redirects in a loop.",
    "FILE_NOT_FOUND": "There is no such file.",
    "UNSAFE_PORT": "Browsers refuse to use that port.",
    "SSL_PROTOCOL_ERROR": "The server does not speak HTTPS properly. Try http:// instead.",
    "ABORTED": "The load was cancelled.",
}


def network_error(code: str) -> PageError:
    name = code.removeprefix("net::").removeprefix("ERR_")
    words = name.lower().replace("_", " ")
    if name.startswith("CERT_"):
        return PageError(
            f"The site's certificate cannot be trusted ({words.removeprefix('cert ')})."
        )
    message = _NETWORK.get(name, f"The page could not be loaded ({words or 'no reason given'}).")
    return PageError(
        message, ErrorKind.NETWORK if _TRANSIENT.search(name) else ErrorKind.UNREADABLE
    )


def error_for(reason: str) -> PageError:
    return Crashed(reason) if reason == CRASHED else PageError(reason)
