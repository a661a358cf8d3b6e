"""A whole result as JSON that people can read too."""

import msgspec

JSON = msgspec.json.Encoder(decimal_format="number")


def as_json(document: object) -> bytes:
    return msgspec.json.format(JSON.encode(document), indent=2) + b"\n"
