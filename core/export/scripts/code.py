"""Pieces of Python source. Page text gets into them only through `literal`."""

from typing import NamedTuple


class Code(NamedTuple):
    source: str
    helpers: frozenset[str] = frozenset()  # the functions that it calls


def literal(text: str) -> str:
    r"""On one line, and with nothing invisible in it, so it is safe in a comment too.

    >>> print(literal("a\nb"), literal('say "hi"'))
    "a\nb" 'say "hi"'
    """
    written = repr(text)
    return written if {'"', "'"} & set(text) else f'"{written[1:-1]}"'


def call(helper: str, *arguments: Code | str) -> Code:
    """A string is passed as a literal."""
    codes = [Code(literal(one)) if isinstance(one, str) else one for one in arguments]
    helpers = frozenset([helper]).union(*(one.helpers for one in codes))
    return Code(f"{helper}({', '.join(one.source for one in codes)})", helpers)
