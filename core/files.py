"""Reading users' files, and writing files whole or not at all."""

import os
import shutil
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

from core.errors import PagelensError

MAX_FILE_BYTES = 200_000_000


def read_bytes(path: Path) -> bytes:
    try:
        if path.stat().st_size > MAX_FILE_BYTES:
            raise PagelensError(f"{path} is larger than the limit of {MAX_FILE_BYTES // 10**6} MB.")
        return path.read_bytes()
    except OSError as error:
        raise PagelensError(f"Cannot read {path}: {error.strerror}.") from error


def read_text(path: Path) -> str:
    """A text file in UTF-8, or in the encoding that its byte order mark names, with \\n ends."""
    from w3lib.encoding import read_bom

    data = read_bytes(path)
    encoding, mark = read_bom(data)
    try:
        text = data.removeprefix(mark or b"").decode(encoding or "utf-8")
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        raise PagelensError(f"{path}, line {line}: not UTF-8. Save the file as UTF-8.") from error
    return text.replace("\r\n", "\n").replace("\r", "\n")


@contextmanager
def replacing(path: Path) -> Iterator[BinaryIO]:
    """Yield a file that takes the place of `path` only once it is complete."""
    try:
        if path.exists() and not path.is_file():  # a pipe or device, such as /dev/stdout
            with path.open("wb") as stream:
                yield stream
            return
        target = path.resolve()
        draft = target.with_name(f".{os.urandom(6).hex()}.part")
        try:
            with draft.open("xb") as stream:
                if target.exists():
                    shutil.copymode(target, draft)
                yield stream
                stream.flush()
                os.fsync(stream.fileno())
            _move(draft, target)
        finally:
            draft.unlink(missing_ok=True)
    except OSError as error:
        raise PagelensError(f"Cannot write {path}: {error.strerror or error}.") from error


def check_not_held(path: Path) -> None:
    """Windows cannot replace a file that a spreadsheet has open. Better to know before a run."""
    if os.name == "nt" and path.is_file() and os.access(path, os.W_OK):
        try:
            path.open("r+b").close()
        except PermissionError as error:
            raise _held(path) from error


def _move(draft: Path, target: Path) -> None:
    """On Windows any reader is in the way, but most of them only for a moment."""
    for pause in (0.05, 0.1, 0.2, 0.4, 0):
        try:
            draft.replace(target)
            return
        except PermissionError as error:
            if os.name != "nt" or not os.access(target, os.W_OK):
                raise
            if not pause:
                raise _held(target) from error
            time.sleep(pause)


def _held(path: Path) -> PagelensError:
    return PagelensError(
        f"Cannot write {path}: another program, such as Excel, seems to have it open. "
        "Close it there, or choose another name."
    )


def write_bytes(path: Path, data: bytes) -> None:
    with replacing(path) as stream:
        stream.write(data)


def data_folder() -> Path:
    """Where settings, logins, autosaves and job stores live; private to the user."""
    from platformdirs import user_data_path

    folder = Path(os.environ.get("PAGELENS_HOME") or user_data_path("pagelens", appauthor=False))
    try:
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    except OSError as error:
        raise PagelensError(f"Cannot create {folder}: {error.strerror}.") from error
    return folder
