"""What a string table holds, whatever its format."""

from msgspec import Struct

from core.errors import PagelensError


class Entry(Struct, frozen=True):
    key: str
    texts: tuple[str, ...]  # one for each plural form; none if the translation is missing
    sources: tuple[str, ...] = ()  # the same in the source language, if that is known
    file: str = ""
    line: int = 0  # 0 if unknown
    is_draft: bool = False  # it has a translation that is fuzzy, and so is not used
    is_fixed: bool = False  # it is marked as not to be translated


class Catalogue(Struct, frozen=True):
    """The entries of one file."""

    entries: list[Entry]
    language: str = ""  # as the file itself declares it


class NotATable(PagelensError):
    """A file of another kind, such as TypeScript, that has the ending of a string table."""


def written(*texts: str) -> tuple[str, ...]:
    """Those that are not blank. Escapes may have left an emoji in two halves, or only one."""
    coded = (text.encode("utf-16", "surrogatepass") for text in texts if text.strip())
    return tuple(text.decode("utf-16", "replace") for text in coded)
