"""A folder of downloads. A file's name tells which link it came from, so it needs no index."""

import hashlib
import mimetypes
import os
import re
import shutil
import unicodedata
from functools import cache
from pathlib import Path, PurePosixPath
from urllib.parse import unquote, urlsplit

from core.errors import PagelensError
from core.files import write_bytes

_STEM_BYTES = 60
_KEPT_FREE = 500_000_000  # bytes of the disk
_MARK = re.compile(r".*-([0-9a-f]{12})(?:\.\w+){0,2}")
_ENDING = re.compile(r"(?:\.tar)?\.[a-z0-9]{1,8}$")
_OF_SCRIPTS = (".php", ".asp", ".aspx", ".ashx", ".jsp", ".do", ".cgi", ".cfm", ".html", ".htm")
# A click on one of these runs it, and some act as soon as their folder is shown.
_ACTIVE = re.compile(
    r"\.(?:exe|com|bat|cmd|scr|pif|cpl|msi|msc|hta|reg|lnk|url|scf|jse?|vb[es]|ws[fh]|ps1|jar"
    r"|pyw?|pth|desktop|command)"
)
_NEWER_TYPES = {"image/webp": ".webp", "image/avif": ".avif", "image/jpg": ".jpg"}


class DownloadFolder:
    """It only ever adds files."""

    def __init__(self, path: Path, look_inside: bool = True) -> None:
        self.path = path.absolute()
        try:
            entries = list(os.scandir(path)) if look_inside and path.exists() else []
        except OSError as error:
            raise PagelensError(f"Cannot use the folder {path}: {error.strerror}.") from error
        self._names = {m[1]: m[0] for e in entries if (m := _MARK.fullmatch(e.name))}

    def find(self, link: str) -> str | None:
        """The path of its file, if that is here."""
        name = self._names.get(_mark(link))
        return name and f"{self.path}{os.sep}{name}"

    def add(self, link: str, body: bytes, content_type: str = "", suggested: str = "") -> None:
        name = name_file(link, content_type, suggested)
        try:
            self.path.mkdir(parents=True, exist_ok=True)
            if shutil.disk_usage(self.path).free - len(body) < _KEPT_FREE:
                raise PagelensError(f"The disk of {self.path} is nearly full.")
        except OSError as error:
            raise PagelensError(f"Cannot create {self.path}: {error.strerror}.") from error
        if not os.path.lexists(self.path / name):
            write_bytes(self.path / name, body)
        self._names[_mark(link)] = name


def name_file(link: str, content_type: str = "", suggested: str = "") -> str:
    """Safe on any system: letters, digits and dashes, with an ending that fits the content.

    >>> name_file("https://shop.test/img/Blue%20Mug.php?id=7", "image/png")
    'Blue-Mug-37d96954258b.png'
    """
    given = suggested or ("" if link.startswith("data:") else unquote(urlsplit(link).path))
    given = unicodedata.normalize("NFC", PurePosixPath(given.replace("\\", "/")).name)
    ending = found[0] if (found := _ENDING.search(given.lower())) else ""
    kept = (
        one if unicodedata.category(one)[0] in "LMN" or one == "_" else " "
        for one in given[: len(given) - len(ending)]
    )
    stem = "-".join("".join(kept).split()).encode()[:_STEM_BYTES].decode(errors="ignore")
    return f"{stem.strip('-') or 'file'}-{_mark(link)}{_choose_ending(ending, content_type)}"


def _choose_ending(given: str, content_type: str) -> str:
    types = _known_types()
    usual = _NEWER_TYPES.get(content_type) or types.guess_extension(content_type) or ""
    is_right = types.guess_type(f"a{given}")[0] == content_type
    is_picture = content_type.startswith("image/") and usual
    if not is_right and (is_picture or not given or given in _OF_SCRIPTS):
        given = usual
    return f"{given}.download" if _ACTIVE.fullmatch(given) else given


@cache
def _known_types() -> mimetypes.MimeTypes:
    """Python's own list, so that names are the same on every machine."""
    return mimetypes.MimeTypes()


def _mark(link: str) -> str:
    return hashlib.sha256(link.encode(errors="replace")).hexdigest()[:12]
