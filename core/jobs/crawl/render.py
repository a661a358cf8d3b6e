"""The rendered mode of a crawl: what a page holds once its scripts have run."""

from collections.abc import Callable
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

import msgspec
from ada_url import URL

from core.jobs.crawl.links import Document, read_snapshot
from core.jobs.crawl.model import Link
from core.jobs.crawl.options import CrawlOptions
from core.jobs.crawl.run import Progress, crawl
from core.jobs.crawl.scope import Scope, matcher
from core.jobs.pages.extract import extract_page
from core.jobs.pages.result import join_columns
from core.jobs.store import JobStore
from core.logs import explain
from core.net.private_hosts import may_be_private
from core.net.urls import WEB, resolve
from core.page.tab import Browser, Tab, TabOptions
from core.recipes.read import check_functions
from core.recipes.recipe import Recipe, Viewport
from core.table.table import Column
from core.text.page_text import PageText
from core.text.pixel_check import capture_with_pixel_check
from core.text.report import Reporter, is_suspicious
from core.text.runs import find_runs


class Rendered(NamedTuple):
    document: Document
    texts: list[tuple[str, str, str]]  # each with why it is hidden and its selector, if it is
    records: list[str]  # as JSON
    doubt: str = ""


def crawl_rendered(
    browser: Browser,
    store: JobStore,
    options: CrawlOptions,
    stopping: Callable[[], bool],
    report: Callable[[Progress], object] = lambda _: None,
) -> None:
    """As `crawl`, with the recipe that the store holds, if any."""

    def stop_both() -> bool:
        if stopping():
            browser.stopping.set()
        return browser.stopping.is_set()

    recipe = store.get("recipe", Recipe | None)  # type: ignore[arg-type]
    size = recipe.viewport if recipe else Viewport()
    guard = _Guard(options)
    tab_options = TabOptions(size.width, size.height, options.timeout, permits=guard.permits)
    with browser.tab(tab_options) as tab:
        renderer = Renderer(tab, guard, recipe, options)
        renderer.columns = {c.name: c for c in store.get("columns", list[Column]) or []}
        crawl(store, options, stop_both, report, renderer)


class _Guard:
    """Holds the requests that a page makes by itself to the rules of the crawl."""

    def __init__(self, options: CrawlOptions) -> None:
        self._scope = Scope(options)
        self._may_be_private = lru_cache(may_be_private)
        self.begin("", False, lambda _: False)

    def begin(self, url: str, trusted: bool, is_harmless: Callable[[str], bool]) -> None:
        """A new page; it is `trusted` if it is itself at a private address."""
        self._page, self._trusted, self._is_harmless = url.partition("#")[0], trusted, is_harmless
        self.refused: list[Link] = []

    def permits(self, method: str, address: str) -> bool:
        if not address.startswith((*WEB, "ws://", "wss://")):
            return True
        if not (url := resolve(address, address)).startswith((*WEB, "ws")):
            return False
        is_read = method in ("GET", "HEAD", "OPTIONS") and url.startswith(WEB)
        if not is_read and self._scope.find_action(url, "form"):
            self.refused.append(Link(url, "form"))
        elif is_read and url != self._page and not self._is_harmless(url):
            self.refused.append(Link(url, "action"))
        else:
            return self._trusted or not self._may_be_private(URL(url).hostname.strip("[]"))
        return False


class Renderer:
    def __init__(
        self, tab: Tab, guard: _Guard, recipe: Recipe | None, options: CrawlOptions
    ) -> None:
        self.columns: dict[str, Column] = {}  # of the records so far
        self._tab, self._guard, self._recipe = tab, guard, recipe
        self._is_for_recipe = matcher([options.recipe_pages])
        self._expects_records = bool(options.recipe_pages)
        self._functions = Path(options.functions) if options.functions else None
        if recipe:
            check_functions(recipe, self._functions)

    def render(self, url: str, private: bool, is_harmless: Callable[[str], bool]) -> Rendered:
        self._guard.begin(url, private, is_harmless)
        self._tab.open(url)
        page = capture_with_pixel_check(self._tab)
        reached = resolve(page.url, page.url, routes=True)
        onwards = [Link(reached, "link")] if reached and reached != url else []
        if _without_query(reached) != _without_query(url):  # a script has left the page
            return Rendered(Document(onwards), [], [])
        document = read_snapshot(page)
        document.links.extend(onwards + self._guard.refused)
        page_text = PageText(page)
        return Rendered(document, _texts(page_text), *self._records(url, page_text))

    def _records(self, url: str, page_text: PageText) -> tuple[list[str], str]:
        if self._recipe is None or not self._is_for_recipe(url):
            return [], ""
        try:
            result = extract_page(self._recipe, self._functions, page_text)
        except Exception as error:  # this page's failure; its links still count
            return [], explain(error)
        for column in join_columns([result]) if result.has_values else ():
            if column.name not in self.columns or any(row.get(column.name) for row in result.rows):
                self.columns[column.name] = column
        records = [msgspec.json.encode(row).decode() for row in result.rows if any(row.values())]
        return records, result.warning if records or self._expects_records else ""


def _texts(page_text: PageText) -> list[tuple[str, str, str]]:
    """The visible strings, each once, and the suspicious hidden ones."""
    texts = (
        (found.text or found.url, found.reason, found.selector if found.reason else "")
        for found in Reporter(page_text).findings(find_runs(page_text))
        if not found.reason or is_suspicious(found)
    )
    return [text for text in dict.fromkeys(texts) if text[0]]


def _without_query(url: str) -> str:
    return url.partition("#")[0].partition("?")[0]
