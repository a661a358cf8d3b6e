"""A recipe's clean-up over all the rows of a job, and its part of the receipt."""

from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING

from msgspec.structs import replace

from core.jobs.pages.result import PageResult, join_columns
from core.jobs.receipt import Receipt, fill_rates
from core.page.tab import Browser
from core.table.cleanup.run import Outcome, clean
from core.table.cleanup.step import Context
from core.table.table import Column, Record, Row, Table
from core.table.transforms import arrange_row, fit_columns
from core.table.typed import Language

if TYPE_CHECKING:  # they take long to load
    from core.jobs.downloads.downloader import Downloader
    from core.recipes.recipe import Recipe

# Keys in a row that no column has.
PAGE = "\0page"  # the address that it was read from
LIST = "\0list"  # whatever tells its list from the job's other lists
_PLACE = "\0place"  # among the rows of its page


class Cleaner:
    """Without a downloader, the columns of paths stay empty."""

    def __init__(self, downloader: "Downloader | None" = None) -> None:
        self.downloader = downloader
        self.outcomes: list[Outcome] = []

    def take_over(self, browser: Browser) -> None:
        """Call it once the pages are read, before that browser closes."""
        if self.downloader:
            self.downloader.take_over(browser)

    def clean(
        self, recipe: "Recipe", fields: Sequence[Column], rows: Iterable[Row], language: Language
    ) -> tuple[list[Column], list[Row]]:
        """Rows as their source gave them, cleaned and arranged. Keys of no field are kept."""
        records = [Record((), row, {}) for row in rows]
        extras = records[0].values.keys() - {one.name for one in fields} if records else set()

        def find_files(links: list[str]) -> dict[str, str]:
            pages = {str(record.values[PAGE]) for record in records}
            return self.downloader.download(links, pages) if self.downloader else {}

        context = Context(language, (LIST,), find_files)
        cleaned = clean(Table(list(fields), records), recipe.cleanup, context, recipe.columns)
        self.outcomes += cleaned.outcomes if records else []
        specs = fit_columns(recipe.columns, cleaned.table.columns)
        return [spec.column for spec in specs], [
            {key: one.values.get(key) for key in extras} | arrange_row(one.values, specs)
            for one in cleaned.table.records
        ]

    def clean_pages(self, recipe: "Recipe", results: Iterable[PageResult]) -> list[PageResult]:
        """They are cleaned as one table, whether or not they are written as one."""
        pages = list(results)
        rows = (
            row
            | {
                PAGE: page.document["url"] if isinstance(page.document, dict) else page.url,
                LIST: str(index),
                _PLACE: str(place),
            }
            for index, page in enumerate(pages)
            for place, row in enumerate(page.rows)
        )
        columns, cleaned = self.clean(
            recipe, join_columns(pages), rows, lambda row: pages[int(str(row[LIST]))].language
        )
        kept: list[dict[int, Row]] = [{} for _ in pages]
        for row in cleaned:
            del row[PAGE]
            kept[int(str(row.pop(LIST)))][int(str(row.pop(_PLACE)))] = row
        return [_with_rows(page, columns, own) for page, own in zip(pages, kept, strict=True)]

    def account(self, receipt: Receipt, columns: Sequence[Column], rows: Sequence[Row]) -> Receipt:
        """The receipt, given the rows that are left."""
        receipt = replace(
            add_outcomes(receipt, self.outcomes),
            rows_removed=receipt.rows - len(rows),  # rows that share a detail page go together
            fill_rates=fill_rates(columns, rows),
        )
        if not self.downloader:
            return receipt
        return replace(
            receipt,
            complete=receipt.complete and not self.downloader.failures,
            files=self.downloader.saved,
            failures=receipt.failures + self.downloader.failures,
        )


def _with_rows(page: PageResult, columns: list[Column], rows: dict[int, Row]) -> PageResult:
    document = page.document
    if isinstance(document, dict) and document.get("scores"):  # one for each row
        document = document | {"scores": [document["scores"][place] for place in rows]}
    return replace(page, columns=columns, rows=list(rows.values()), document=document)


def add_outcomes(receipt: Receipt, outcomes: list[Outcome]) -> Receipt:
    """`rows` stays the number that was read, which is what a site's total is about."""
    doubts = [str(outcome) for outcome in outcomes if outcome.is_suspect]
    return replace(
        receipt,
        complete=receipt.complete and not doubts,
        rows_removed=sum(outcome.removed for outcome in outcomes),
        cleanup=outcomes,
        warnings=receipt.warnings + doubts,
    )
