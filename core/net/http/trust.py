"""Which certificates to trust: those that the system does, as the browser finds them."""

import re
import ssl
import sys
from contextlib import suppress

UNKNOWN_ISSUER = 20  # OpenSSL's code for a chain that ends early
MAX_CERTIFICATE_BYTES = 2**16

# In DER: the identifier of "CA Issuers", the tag of a URI, and its length.
_ISSUER_ADDRESS = re.compile(rb"\x06\x08\x2b\x06\x01\x05\x05\x07\x30\x02\x86([\x08-\x7f])", re.S)


def create_context() -> ssl.SSLContext:
    """Windows and macOS give their own verdict. Elsewhere, Python 3.13's stricter rules are off."""
    if sys.platform in ("win32", "darwin"):
        import truststore

        return truststore.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
    context = ssl.create_default_context()
    # With partial chains, an intermediate from `add_intermediate` would count as a root.
    context.verify_flags &= ~(ssl.VERIFY_X509_STRICT | ssl.VERIFY_X509_PARTIAL_CHAIN)
    return context


def create_peeking_context(shown: list[bytes]) -> ssl.SSLContext:
    """It adds the server's certificate to `shown` and then fails, so that nothing is sent."""

    class Peek(ssl.SSLObject):
        def do_handshake(self) -> None:
            super().do_handshake()
            shown.append(self.getpeercert(binary_form=True) or b"")
            raise ssl.SSLError("Only the certificate was wanted")

    context = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
    context.check_hostname, context.verify_mode = False, ssl.CERT_NONE
    context.sslobject_class = Peek
    return context


def find_issuer_address(certificate: bytes) -> str:
    """Where a certificate says that the next one of its chain is kept, or ""."""
    for found in _ISSUER_ADDRESS.finditer(certificate):
        if (address := certificate[found.end() :][: found[1][0]]).startswith(b"http://"):
            return address.decode(errors="replace")
    return ""


def add_intermediate(context: ssl.SSLContext, certificate: bytes) -> bool:
    """Let a certificate link chains to trusted roots. One that could pass for a root is refused."""
    scratch = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
    with suppress(ssl.SSLError, ValueError):
        scratch.load_verify_locations(cadata=certificate)
        (about,), (alone,) = scratch.get_ca_certs(), scratch.get_ca_certs(binary_form=True)
        if _letters_of(about["subject"]) != _letters_of(about["issuer"]):
            context.load_verify_locations(cadata=alone)
            return True
    return False


def _letters_of(name: object) -> list[str]:
    """Equal for all names that OpenSSL takes for the same, whatever their case and spacing."""
    values = (value for part in name for _, value in part)  # type: ignore[attr-defined]
    return sorted(re.findall("[a-z0-9]", "".join(values).lower()))
