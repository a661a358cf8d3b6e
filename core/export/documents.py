"""A whole result as JSON that people can read too."""

import msgspec


def as_json(document: object) -> bytes:
    return msgspec.json.format(msgspec.json.encode(document), indent=2) + b"\n"
