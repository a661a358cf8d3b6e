"""The one writer: where a command's results go, in which shape, and with which exit status."""

from collections.abc import Iterable, Sequence
from itertools import count
from pathlib import Path

from msgspec.structs import replace

from core.cli.terminal import emit, say
from core.errors import BadInput, ErrorKind, PagelensError
from core.export.documents import JSON, as_json
from core.export.tables import format_of, shape_rows, write_json, write_table
from core.files import check_not_held, write_bytes
from core.jobs.columns import source_columns
from core.jobs.pages.result import PageResult, join_columns
from core.jobs.receipt import Receipt
from core.page.source import stem_of
from core.table.table import Column, Row
from core.wording import printable

_MOST_TOLD = 10  # failures, and warnings


class Output:
    """It refuses at once what would fail after hours of work."""

    def __init__(
        self,
        path: Path | None,
        folder: Path | None = None,
        typed: bool | None = None,
        with_source: bool = False,
        text_suffix: str = "",
        key: Sequence[str] = (),
        prints_rows: bool = True,
    ) -> None:
        if path and folder:
            raise BadInput("Give either --output or --out-dir, not both.")
        self._path, self.folder, self._typed, self.with_source = path, folder, typed, with_source
        self._suffix = text_suffix or (format_of(path) if path else ".json")
        self._withheld, self._key, self._prints_rows = 0, key, prints_rows
        self.is_database = self._suffix == ".sqlite"
        if path and not path.absolute().parent.is_dir():
            raise PagelensError(f"Cannot write {path}: there is no such folder.")
        if path:
            check_not_held(path)
        try:
            if folder:
                folder.mkdir(parents=True, exist_ok=True)
        except OSError as error:
            raise PagelensError(f"Cannot create {folder}: {error.strerror}.") from error

    def write_pages(self, sources: Sequence[str], results: Iterable[PageResult]) -> int:
        """A document for each source, or one table of them all. Returns the exit status."""
        held, failures, suspects = [], [], 0
        stems = _distinct([stem_of(source) for source in sources])
        for source, stem, result in zip(sources, stems, results, strict=True):
            for message in (result.failure and result.failure.error, result.warning, result.note):
                if message:
                    say(f"{source}: {message}")
            suspects += bool(result.warning)
            if result.failure:
                failures.append(result.failure.kind)
            elif self.folder:
                self._write_documents(self.folder / (stem + self._suffix), [result], False)
            elif self._path:
                held.append(replace(result, url=source))
            else:
                emit(self._encode(result, is_line=len(sources) > 1))
        if self._path and held and self._suffix in (".txt", ".md", ".json"):
            self._write_documents(self._path, held, len(sources) > 1)
        elif self._path and held:
            self._write_joined(self._path, held, len(sources) > 1)
        if len(failures) == len(sources):
            return 2 if set(failures) == {ErrorKind.BAD_INPUT} else 1
        if self._withheld and (self._path or self._withheld == len(sources)):
            return 1
        return 3 if failures or suspects or self._withheld else 0

    def write_run(
        self, columns: Sequence[Column], rows: Iterable[Row], receipt: Receipt, language: str = ""
    ) -> int:
        """One table with its receipt. Returns the exit status."""
        about, path = {"receipt": receipt}, self._path
        try:
            if (
                path
                and (receipt.rows or receipt.complete)
                and self._may_replace(path, receipt.rows > receipt.rows_removed)
            ):
                write_table(
                    path,
                    columns,
                    rows,
                    typed=self._typed,
                    language=language,
                    about=about,
                    key=self._key,
                )
        except PagelensError as error:
            raise PagelensError(f"{error} The rows are kept: add --resume to get them.") from error
        if not path and self._prints_rows and (receipt.rows or receipt.complete):
            write_json(emit, shape_rows(columns, rows, bool(self._typed), language)[1], about)
        for failure in receipt.failures[:_MOST_TOLD]:
            say(f"{failure.url}: {failure.error}")
            if failure.picture:
                say(f"A picture of the page: {failure.picture}")
        notes = *receipt.warnings[:_MOST_TOLD], *receipt.cleanup_notes, receipt.presses
        for line in filter(None, notes):
            say(line)
        say(f"{receipt.tally}. {receipt.reason}")
        if receipt.ending == "login":
            say("Get past that page once in the window, then add --profile.")
        if receipt.rows and not receipt.complete:
            say("The run is incomplete." + " Add --resume to go on with it." * receipt.can_resume)
        return (
            3
            if receipt.rows and not receipt.complete
            else int(self._withheld or not receipt.complete)
        )

    def _may_replace(self, path: Path, has_content: bool) -> bool:
        """An earlier run's file is worth more than an empty one."""
        if has_content or not path.is_file() or not path.stat().st_size:
            return True
        self._withheld += 1
        say(f"Nothing was found, so {path} is left as it was.")
        return False

    def _write_documents(self, path: Path, results: list[PageResult], as_list: bool) -> None:
        texts = [result.document for result in results if isinstance(result.document, str)]
        if not self._may_replace(
            path, any(r.has_values for r in results) or any(map(str.strip, texts))
        ):
            return
        if as_list and not texts:
            write_bytes(path, as_json([self._document(result) for result in results]))
        else:
            write_bytes(path, b"\n".join(map(self._encode, results)))

    def _write_joined(self, path: Path, results: list[PageResult], name_sources: bool) -> None:
        columns, rows = self._join(results, name_sources)
        if self._may_replace(path, any(result.has_values for result in results)):
            write_table(path, columns, rows, typed=self._typed)

    def _join(
        self, results: list[PageResult], name_sources: bool
    ) -> tuple[list[Column], list[Row]]:
        columns = join_columns(results)
        origin = _distinct([*(column.name for column in columns), "source"])[-1]
        columns.append(Column(origin, enabled=name_sources))
        url, time = source_columns(columns, self.with_source, self.with_source)
        return columns, [
            row | {origin: r.url, url: r.url, time: r.time} for r in results for row in r.rows
        ]

    def _document(self, result: PageResult) -> object:
        document = (
            {"url": result.url, "records": []} if result.document is None else result.document
        )
        if isinstance(document, str) or "records" not in document:
            return document
        return document | {
            "records": list(shape_rows(*self._join([result], False), bool(self._typed))[1])
        }

    def _encode(self, result: PageResult, is_line: bool = False) -> bytes:
        if isinstance(document := self._document(result), str):
            return printable(document).encode()
        return JSON.encode(document) + b"\n" if is_line else as_json(document)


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
