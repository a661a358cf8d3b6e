"""Why a request brought no answer, whichever library met the fault."""

import ssl
from collections.abc import Iterator
from contextlib import contextmanager

import aiohttp
import aiohttp_socks
from aiohttp.http import HttpProcessingError


class BadReply(Exception):
    """It broke off, or is not HTTP that can be read."""


class HandshakeFault(Exception):
    """No secure connection came about, for another reason than the certificate."""


class ProxyFault(Exception):
    """The proxy gave no way to the server, so nothing is known of the server."""

    def __init__(self, reason: str, status: int | None = None) -> None:
        super().__init__(reason)
        self.status = status


@contextmanager
def translating_faults() -> Iterator[None]:
    """Raises one of these, a ValueError for a bad address, or the system's own error."""
    try:
        yield
    except aiohttp.ClientHttpProxyError as error:
        raise ProxyFault(f"the proxy answered HTTP {error.status}", error.status) from error
    except (aiohttp_socks.ProxyError, aiohttp_socks.ProxyTimeoutError) as error:
        raise ProxyFault("the proxy could not reach the host") from error
    except aiohttp.InvalidURL:
        raise
    except (aiohttp.ClientError, HttpProcessingError) as error:
        cause: BaseException | None = error
        while isinstance(cause, aiohttp.ClientError):
            cause = cause.__cause__
        if isinstance(error, aiohttp.ClientSSLError) and not isinstance(
            cause, ssl.CertificateError
        ):
            raise HandshakeFault from error
        if isinstance(cause, OSError):
            raise cause from None
        raise BadReply from error
