"""Saved jobs: all that a collect needs to run again, under a name. Each is a file of JSON."""

import hashlib
import logging
import re
from pathlib import Path
from unicodedata import normalize

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from core.errors import BadInput, PagelensError
from core.export.documents import as_json
from core.files import data_folder, read_bytes, write_bytes
from core.jobs.collect.plan import Limits, Plan
from core.table.compare.changes import Comparing

VERSION = 1
_LONGEST_NAME = 80
log = logging.getLogger(__name__)


class SavedJob(Struct, frozen=True, kw_only=True):
    version: int = VERSION
    name: str
    plan: Plan
    limits: Limits = Limits()
    comparing: Comparing = Comparing()
    profile: bool = False  # it uses the logins made in the window
    online: bool = False  # its saved page may use the network
    user_agent: str = ""
    files: str = ""  # the folder for its downloads

    @property
    def stem(self) -> str:
        """For the names of files."""
        return _stem_of(self.name)


class _Versioned(Struct):
    version: int


def check_name(typed: str) -> str:
    name = " ".join(normalize("NFC", typed).split())
    if not (name[:1].isalnum() and name.isprintable() and len(name) <= _LONGEST_NAME):
        raise BadInput(
            f"A job's name starts with a letter or digit and has up to {_LONGEST_NAME} characters."
        )
    return name


def is_same_name(one: str, other: str) -> bool:
    return _fold(one) == _fold(other)


def save_job(job: SavedJob) -> None:
    """In place of the one with its name."""
    functions = job.plan.functions and str(Path(job.plan.functions).absolute())
    # The link that the list had on that day may well be gone by the next run.
    plan = replace(job.plan, functions=functions, sample_link="")
    path = _locate(job.name)
    try:
        path.parent.mkdir(exist_ok=True)
    except OSError as error:
        raise PagelensError(f"Cannot create {path.parent}: {error.strerror}.") from error
    write_bytes(path, as_json(replace(job, plan=plan)))


def find_job(name: str) -> SavedJob | None:
    return _read(path) if (path := _locate(name)).exists() else None


def load_job(name: str) -> SavedJob:
    if job := find_job(name):
        return job
    names = ", ".join(f"“{one.name}”" for one in list_jobs())
    raise BadInput(
        f"No job is named “{name}”. " + (f"There are: {names}." if names else "None is saved.")
    )


def list_jobs() -> list[SavedJob]:
    jobs = []
    for path in _folder().glob("*.json"):
        try:
            jobs.append(_read(path))
        except PagelensError as error:
            log.warning("Passing over a saved job: %s", error)
    return sorted(jobs, key=lambda job: _fold(job.name))


def remove_job(name: str) -> None:
    try:
        _locate(name).unlink(missing_ok=True)
    except OSError as error:
        raise PagelensError(f"Cannot delete the job “{name}”: {error.strerror}.") from error


def _read(path: Path) -> SavedJob:
    data = read_bytes(path)
    try:
        if msgspec.json.decode(data, type=_Versioned).version > VERSION:
            raise PagelensError(f"{path} was written by a newer Pagelens. Please upgrade.")
        return msgspec.json.decode(data, type=SavedJob)
    except msgspec.DecodeError as error:
        raise PagelensError(f"{path} is damaged: {error}.") from error


def _locate(name: str) -> Path:
    digest = hashlib.sha256(_fold(name).encode(errors="replace")).hexdigest()[:8]
    return _folder() / f"{_stem_of(name)}-{digest}.json"


def _folder() -> Path:
    return data_folder() / "saved"


def _stem_of(name: str) -> str:
    return re.sub(r"\W+", "-", _fold(name))[:40].strip("-")


def _fold(name: str) -> str:
    return " ".join(normalize("NFC", name).split()).casefold()
