"""Whether the run behind a file was complete. CSV and JSON Lines have no place to say so.

For those it is noted in the data folder, by the file's content, so that a copy is known too.
"""

import hashlib
import logging
from collections.abc import Mapping
from pathlib import Path

from core.errors import PagelensError
from core.files import data_folder

WORKBOOK_PROPERTY = "Pagelens run complete"  # spreadsheets keep it when they save
_FILES_KEPT = 2000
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
        note = _locate_note(path)
        note.parent.mkdir(exist_ok=True)
        note.with_suffix(_ENDINGS[not is_complete]).unlink(missing_ok=True)
        note.with_suffix(_ENDINGS[is_complete]).touch()
        if len(notes := list(note.parent.iterdir())) > _FILES_KEPT:
            min(notes, key=lambda one: one.stat().st_mtime).unlink()
    except (OSError, PagelensError) as error:  # the export itself has succeeded
        log.warning("Cannot note whether %s is complete: %s", path, error)


def recall_completeness(path: Path) -> bool | None:
    if not path.is_file():
        return None
    try:
        note = _locate_note(path)
        return next(
            (said for said, end in _ENDINGS.items() if note.with_suffix(end).exists()), None
        )
    except (OSError, PagelensError) as error:
        log.warning("Cannot tell whether %s is complete: %s", path, error)
        return None


def _locate_note(path: Path) -> Path:
    with path.open("rb") as stream:
        digest = hashlib.file_digest(stream, "sha256").hexdigest()[:32]
    return data_folder() / "exports-1" / digest
