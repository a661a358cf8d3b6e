"""Whether the run behind a file was complete. CSV and JSON Lines have no place to say so.

For those it is noted in the data folder, by the file's content, so that a copy is known too.
"""

import hashlib
import logging
from collections.abc import Mapping
from pathlib import Path
from string import ascii_letters

from core.errors import PagelensError
from core.files import data_folder

WORKBOOK_PROPERTY = "Pagelens run complete"  # spreadsheets keep it when they save
_FOLDER = "exports-1"  # with the version of its format
_FILES_KEPT = 1000
_NO_LETTERS = bytes(set(range(256)) - set(f"{ascii_letters}\n".encode()))
_ENDINGS = {True: ".complete", False: ".incomplete"}
log = logging.getLogger(__name__)


def is_complete_in(document: Mapping[str, object]) -> bool | None:
    """By a collect's receipt or a crawl's summary."""
    account = document.get("receipt") or document.get("summary")
    said = (
        account.get("complete") if isinstance(account, dict) else getattr(account, "complete", None)
    )
    return said if isinstance(said, bool) else None


def note_completeness(path: Path, is_complete: bool | None) -> None:
    if is_complete is None or not path.is_file():
        return
    try:
        folder = data_folder() / _FOLDER
        folder.mkdir(exist_ok=True)
        for digest in _digest(path):
            (folder / (digest + _ENDINGS[not is_complete])).unlink(missing_ok=True)
            (folder / (digest + _ENDINGS[is_complete])).touch()
        if len(notes := list(folder.iterdir())) > 2 * _FILES_KEPT:
            for note in sorted(notes, key=lambda one: one.stat().st_mtime)[: -2 * _FILES_KEPT]:
                note.unlink()
    except (OSError, PagelensError) as error:  # the export itself has succeeded
        log.warning("Cannot note whether %s is complete: %s", path, error)


def recall_completeness(path: Path) -> bool | None:
    try:
        for digest in _digest(path) if path.is_file() else ():
            for is_complete, ending in _ENDINGS.items():
                if (data_folder() / _FOLDER / (digest + ending)).exists():
                    return is_complete
    except (OSError, PagelensError) as error:
        log.warning("Cannot tell whether %s is complete: %s", path, error)
    return None


def _digest(path: Path) -> list[str]:
    """Of all of it; then of its letters and lines, which stay when a spreadsheet saves it again."""
    whole, letters = hashlib.sha256(), hashlib.sha256(b"letters")
    with path.open("rb") as stream:
        while chunk := stream.read(2**20):
            whole.update(chunk)
            letters.update(chunk.translate(None, _NO_LETTERS))
    return [one.hexdigest()[:32] for one in (whole, letters)]
