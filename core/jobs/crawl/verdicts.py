"""What a status, or the lack of an answer, says about a link."""

import os
import socket
import ssl
from collections.abc import Mapping
from http.client import responses

from core.jobs.crawl.model import FetchResult, Result
from core.net.http.faults import HandshakeFault, ProxyFault
from core.net.http.trust import UNKNOWN_ISSUER
from core.net.retry import BUSY, PASSWORD_ADVICE

_REDIRECTS = (301, 302, 303, 307, 308)
_DEAD = (400, 404, 410, 414)


def judge_status(status: int, headers: Mapping[str, str]) -> FetchResult:
    if status in _REDIRECTS and headers.get("Location"):
        return FetchResult("redirect", status)
    if status < 300:
        return FetchResult("ok", status)
    reason = f"HTTP {status} {responses.get(status, '')}".strip()
    if status in _REDIRECTS:
        return FetchResult("broken", status, reason="a redirect without a target")
    if headers.get("cf-mitigated") == "challenge":
        return FetchResult("blocked", status, reason="a check for robots")
    if status in PASSWORD_ADVICE:
        return FetchResult("blocked", status, reason=f"{reason}: {PASSWORD_ADVICE[status]}")
    if status in BUSY:
        return FetchResult("throttled", status, reason=reason)
    if status in _DEAD:
        return FetchResult("broken", status, reason=reason)
    if status == 408 or status // 100 in (3, 5):
        return FetchResult("failed", status, reason=reason)
    return FetchResult("blocked", status, reason=reason)


def judge_fault(error: Exception, has_answered: bool) -> tuple[FetchResult, bool]:
    """And whether to ask again. A host that has answered before is only down for now."""
    dead: Result = "failed" if has_answered else "broken"
    match error:
        case ProxyFault(status=407):
            return judge_status(407, {}), False
        case ProxyFault():
            reason = str(error)
        case ssl.SSLCertVerificationError():
            # The browser has roots of its own, so it may know this issuer.
            result = "failed" if getattr(error, "verify_code", 0) == UNKNOWN_ISSUER else dead
            why = getattr(error, "verify_message", "") or "the certificate is not trusted"
            return FetchResult(result, reason=f"no secure connection: {why}"), False
        case HandshakeFault():
            return FetchResult(dead, reason="no secure connection: the TLS handshake failed"), False
        case ssl.SSLError():
            reason = "the secure connection broke off"
        case ValueError():
            return FetchResult("broken", reason="a malformed address"), False
        case socket.gaierror(errno=socket.EAI_AGAIN):
            reason = "the host could not be looked up"
        case socket.gaierror():
            return FetchResult(dead, reason="unknown host"), False
        case ConnectionRefusedError():
            return FetchResult(dead, reason="the connection was refused"), True
        case OSError() if error.errno or error.strerror:
            has_errno = error.errno and not getattr(error, "winerror", None)  # there it is often 22
            words = os.strerror(error.errno or 0) if has_errno else str(error.strerror)
            reason = words.lower().rstrip(".")
        case _:
            reason = "the answer broke off or was not valid HTTP"
    return FetchResult("failed", reason=reason), True
