"""Reading the rows' detail pages on a thread of their own, also while the list is being walked."""

from collections.abc import Generator, Iterator
from contextlib import closing
from functools import partial
from queue import SimpleQueue
from threading import Semaphore, Thread

from msgspec.structs import replace

from core.errors import BLOCKERS, ErrorKind
from core.jobs.collect.collection import find_link
from core.jobs.collect.ending import Halt
from core.jobs.collect.plan import Plan
from core.jobs.collect.rows import RowTable
from core.jobs.pages.extract import extract_page
from core.jobs.pages.result import PageResult
from core.jobs.pages.runner import TABS, Task, run_pages
from core.jobs.pages.visits import Visits
from core.jobs.receipt import Failure
from core.jobs.store import JobStore
from core.jobs.worker import Compute
from core.net.throttle import Throttle
from core.page.tab import Browser, TabOptions
from core.recipes.recipe import Recipe
from core.semantics.actions import surely_acts
from core.templates.evidence.model import TemplateSource

_TABS = TABS + 2  # some are read while the others wait for their documents
_MOST_REFUSALS = 3  # detail pages in a row that ask for a login


class DetailPages:
    """Only the thread that calls it touches the store."""

    def __init__(self, store: JobStore, plan: Plan, compute: Compute, throttle: Throttle) -> None:
        self._rows, self._visits = RowTable(store), Visits(store)
        self._plan, self._compute, self._throttle = plan, compute, throttle
        self._links: SimpleQueue[str] = SimpleQueue()  # an empty one ends them
        self._results: SimpleQueue[PageResult | Exception | None] = SimpleQueue()
        self._room = Semaphore(TABS - 1)  # the list has one document under way too
        self._asked: dict[str, int] = {}  # each with its place in their order
        self._refused: set[int] = set()
        self._last_row, self._is_closed = 0, False

    def start(self, browser: Browser, recipe: Recipe, options: TabOptions) -> None:
        """No page is opened before one is asked for."""
        if isinstance(recipe.source, TemplateSource):
            recipe = replace(recipe, source=replace(recipe.source, records="one"))
        read = partial(extract_page, recipe, self._plan.functions_file)
        task = Task(
            read,
            options,
            _TABS,
            with_data=recipe.wants_data,
            expects_records=True,
            is_long_run=True,
            may_hurry=self._visits.review_haste(),
        )
        links = iter(self._links.get, "")
        pages = run_pages(browser, links, task, self._compute, self._throttle, self._room)
        self._thread = Thread(target=self._read, args=(pages,), daemon=True)
        self._thread.start()

    def keep_up(self) -> None:
        """Store what has been read, and ask for the pages of the newest rows."""
        while not self._results.empty():
            self._record(self._results.get())
        for row in list(self._rows.after(self._last_row)):
            self._last_row, link = row.id, find_link(self._plan.recipe, row.values)
            if link and self._visits.add(link):
                self._ask(link)

    def finish(self) -> Iterator[int]:
        """Once the list has been walked, read the rest. After each page, how many are done."""
        links = (find_link(self._plan.recipe, row.values) for row in self._rows.after())
        for link in self._visits.plan(filter(None, links)):
            self._ask(link)
        self._links.put("")
        self._room.release()
        done = self._visits.done()
        while result := self._record(self._results.get()):
            yield (done := done + (not result.failure))

    def close(self) -> None:
        self._is_closed = True
        self._links.put("")
        self._thread.join()

    def _ask(self, link: str) -> None:
        if link in self._asked:
            return
        self._asked[link] = len(self._asked)
        if surely_acts(link):
            refusal = Failure(link, "Not opened: the link may change something.", ErrorKind.UNSAFE)
            self._visits.record(PageResult(url=link, failure=refusal))
        else:
            self._links.put(link)

    def _record(self, result: PageResult | Exception | None) -> PageResult | None:
        if isinstance(result, Exception):
            raise result
        if result:
            self._visits.record(result)
        if result and result.failure and result.failure.kind in BLOCKERS:
            self._refused.add(place := self._asked[result.url])
            firsts = range(place - _MOST_REFUSALS + 1, place + 1)  # they end in any order
            if any(self._refused.issuperset(range(at, at + _MOST_REFUSALS)) for at in firsts):
                raise Halt("login", result.failure.error)
        return result

    def _read(self, pages: Generator[PageResult, None, None]) -> None:
        try:
            with closing(pages):
                for result in pages:
                    self._results.put(result)
                    if self._is_closed:
                        break
        except Exception as error:  # it is raised again where the results are taken
            self._results.put(error)
        self._results.put(None)
