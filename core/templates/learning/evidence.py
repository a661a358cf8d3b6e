"""What is known about a field apart from the markup around it."""

from msgspec import Struct


class Evidence(Struct, frozen=True, omit_defaults=True):
    example: str = ""
