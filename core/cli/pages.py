"""The common course of `detect`, `text` and `extract`: sources in, one result for each out."""

import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from itertools import count
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import click
import msgspec
from msgspec import Struct

from core.cli.app import Host
from core.cli.terminal import emit, harmless, say
from core.errors import BadInput, PagelensError
from core.export.documents import as_json
from core.export.tables import format_of, write_table
from core.files import MAX_FILE_BYTES, write_bytes
from core.jobs.ordered import Analysis, Look, analyse_each, capture, compute_for
from core.page.source import is_file, stem_of
from core.page.tab import Browser, TabOptions
from core.table.table import Column, Row


class Result(Struct, frozen=True):
    document: dict[str, Any] | str  # the JSON, or plain text
    columns: Sequence[Column] = ()  # the same as a table, for spreadsheets and JSON Lines
    rows: Sequence[Row] = ()
    language: str = ""
    warning: str = ""  # why the result is suspect, which makes the exit status 3
    note: str = ""  # something to know, though the result is sound


def run_on_pages(
    analysis: Analysis[Result],
    sources: Sequence[str],
    options: TabOptions,
    profile: bool,
    output: Path | None,
    out_dir: Path | None,
    look: Look = capture,
    plain: bool = False,
) -> None:
    """Write a result for each source, and exit with the status that they add up to."""
    context = click.get_current_context()
    host: Host = context.obj
    writer = _Writer(sources, output, out_dir, plain)

    def job(browser: Browser) -> int:
        failures = suspects = 0
        with standard_input_saved(sources) as openable:
            results = analyse_each(browser, openable, options, analysis, look, compute)
            try:
                for index, (source, result) in enumerate(zip(sources, results, strict=True)):
                    if isinstance(result, PagelensError):
                        failures += 1
                        say(f"{source}: {result}")
                        continue
                    writer.add(index, result)
                    suspects += bool(result.warning)
                    for message in filter(None, (result.warning, result.note)):
                        say(f"{source}: {message}")
            finally:
                results.close()
        writer.finish()
        return 1 if failures == len(sources) else 3 if failures or suspects else 0

    with compute_for(sources, analysis, look) as compute:
        context.exit(host.launch(job, profile, needs_network(sources, options)))


def needs_network(sources: Sequence[str], options: TabOptions) -> bool:
    return options.online or not all(source == "-" or is_file(source) for source in sources)


@contextmanager
def standard_input_saved(sources: Sequence[str]) -> Iterator[list[str]]:
    """The sources, with a temporary file in place of "-"."""
    if "-" not in sources:
        yield list(sources)
        return
    with TemporaryDirectory(prefix="pagelens-") as folder:
        page = Path(folder, "stdin.html")
        write_bytes(page, sys.stdin.buffer.read(MAX_FILE_BYTES + 1))
        yield [str(page) if source == "-" else source for source in sources]


class _Writer:
    def __init__(
        self, sources: Sequence[str], output: Path | None, folder: Path | None, plain: bool
    ) -> None:
        if output and folder:
            raise BadInput("Give either --output or --out-dir, not both.")
        self._sources, self._output, self._folder = sources, output, folder
        self._suffix = ".txt" if plain else format_of(output) if output else ".json"
        self._stems = _distinct([stem_of(source) for source in sources])
        self._held: list[tuple[str, Result]] = []
        if output and not output.absolute().parent.is_dir():
            raise PagelensError(f"Cannot write {output}: there is no such folder.")
        try:
            if folder:
                folder.mkdir(parents=True, exist_ok=True)
        except OSError as error:
            raise PagelensError(f"Cannot create {folder}: {error.strerror}.") from error

    def add(self, index: int, result: Result) -> None:
        if self._folder:
            write_bytes(self._folder / (self._stems[index] + self._suffix), _encoded(result))
        elif self._output:
            self._held.append((self._sources[index], result))
        elif len(self._sources) == 1 or isinstance(result.document, str):
            emit(_encoded(result))
        else:
            emit(msgspec.json.encode(result.document) + b"\n")

    def finish(self) -> None:
        if not (self._output and self._held):
            return
        results = [result for _, result in self._held]
        if self._suffix == ".txt":
            write_bytes(self._output, b"\n".join(map(_encoded, results)))
        elif self._suffix == ".json":
            documents = [result.document for result in results]
            write_bytes(self._output, as_json(documents if self._sources[1:] else documents[0]))
        else:
            write_table(self._output, *self._one_table(), language=results[0].language)

    def _one_table(self) -> tuple[list[Column], list[Row]]:
        columns = {c.name: c for _, result in self._held for c in result.columns if c.enabled}
        if len(self._sources) == 1:
            return list(columns.values()), list(self._held[0][1].rows)
        origin = _distinct([*columns, "source"])[-1]
        rows = [{**row, origin: source} for source, result in self._held for row in result.rows]
        return [*columns.values(), Column(origin)], rows


def _encoded(result: Result) -> bytes:
    document = result.document
    return harmless(document).encode() if isinstance(document, str) else as_json(document)


def _distinct(names: list[str]) -> list[str]:
    """Number the repeats, minding file systems that ignore letter case."""
    reserved, taken, result = {name.casefold() for name in names}, set(), []
    numbers = count(2)
    for name in names:
        if name.casefold() in taken:
            name = next(new for n in numbers if (new := f"{name}-{n}").casefold() not in reserved)
        taken.add(name.casefold())
        result.append(name)
    return result
