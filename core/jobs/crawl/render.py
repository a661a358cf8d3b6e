"""The rendered mode of a crawl: what a page holds once its scripts have run."""

import re
from collections.abc import Callable
from functools import lru_cache, partial
from pathlib import Path

import msgspec
from ada_url import URL

from core.export.report.kinds import Kind
from core.export.report.model import Finding
from core.export.report.pictures import add_pictures
from core.jobs.crawl.live_links import read_snapshot
from core.jobs.crawl.model import LANGUAGE, Document, Link, RenderedPage, Via
from core.jobs.crawl.options import CrawlOptions
from core.jobs.crawl.review import load_check
from core.jobs.crawl.run import Crawl, Progress
from core.jobs.crawl.scope import compile_patterns
from core.jobs.crawl.tables import recipe_of
from core.jobs.error_pages import find_substitute
from core.jobs.pages.extract import extract_page
from core.jobs.pages.result import PageResult
from core.jobs.store import JobStore
from core.localisation.check import Check
from core.localisation.pictures import Photographer
from core.localisation.survey import survey_screen
from core.logs import explain
from core.net.private_hosts import may_be_private
from core.net.proxies import Proxies
from core.net.urls import WEB, resolve
from core.page.geometry import Box
from core.page.tab import Browser, Tab, TabOptions
from core.recipes.read import check_functions
from core.recipes.recipe import Viewport
from core.semantics.notices import Notice, find_error_notice
from core.structures.detect import find_structures
from core.table.table import Column
from core.text.page_text import PageText
from core.text.pixel_check import read_with_pixel_check
from core.text.report import Reporter, TextItem, is_suspicious
from core.text.runs import TextRun, find_runs


def crawl_rendered(
    browser: Browser,
    store: JobStore,
    options: CrawlOptions,
    stopping: Callable[[], bool],
    report: Progress,
) -> None:
    """Crawl with the recipe that the store holds, if any."""

    def stop_both() -> bool:
        if stopping():
            browser.stopping.set()
        return browser.stopping.is_set()

    crawl, check = Crawl(store, options), load_check(options)
    renderer = _Renderer(store, options, crawl.frontier.is_harmless, check)
    size = renderer.recipe.viewport if renderer.recipe else Viewport()
    tab_options = TabOptions(
        size.width, size.height, options.timeout, permits=renderer.permits, settings=options.browser
    )
    with browser.tab(tab_options) as tab:
        crawl.run(stop_both, report, partial(renderer.render, tab), check)


class _Renderer:
    def __init__(
        self,
        store: JobStore,
        options: CrawlOptions,
        is_harmless: Callable[[str, Via], bool],
        check: Check | None,
    ) -> None:
        self._photographer, self._nofollow = check and Photographer(check), options.nofollow
        self.recipe = recipe_of(store)
        self._is_harmless, self._may_be_private = is_harmless, lru_cache(self._look_up)
        self._proxies = Proxies()
        self._is_for_recipe = compile_patterns([options.recipe_pages])
        self._expects_records = bool(options.recipe_pages)
        self._functions = Path(options.functions) if options.functions else None
        self._url, self._private, self._refused = "", False, list[Link]()  # of the page on show
        self._columns = {c.name: c for c in store.get("columns", list[Column]) or []}
        self._pictured = {name for (name,) in store.query("SELECT finding FROM pictures")}
        if self.recipe:
            check_functions(self.recipe, self._functions)

    def permits(self, method: str, address: str) -> bool:
        """Hold the requests that a page makes by itself to the rules of the crawl."""
        if not address.startswith((*WEB, "ws://", "wss://")):
            return True
        url = resolve(address, address)
        is_read = method in ("GET", "HEAD", "OPTIONS") and url.startswith(WEB)
        is_page = is_read and url == self._url
        if not (is_page or self._is_harmless(url, "link" if is_read else "form")):
            self._refused.append(Link(url, "action" if is_read else "form"))
            return False
        return self._private or not self._may_be_private(URL(re.sub("^ws", "http", url)).origin)

    def _look_up(self, origin: str) -> bool:
        return may_be_private(URL(origin).hostname.strip("[]"), bool(self._proxies.find(origin)))

    def render(self, tab: Tab, url: str, private: bool) -> RenderedPage:
        self._url, self._private, self._refused = url.partition("#")[0], private, []
        tab.open(url)
        page = (page_text := read_with_pixel_check(tab)).page
        reached = resolve(page.url, page.url, routes=True)
        onwards = [Link(reached, "link")] if reached and reached != url else []
        if _without_query(reached) != _without_query(url):  # a script has left the page
            return RenderedPage(Document(onwards))
        document = read_snapshot(page, self._nofollow)
        document.links.extend(onwards + self._refused)
        result = self._extract(url, page_text)
        rows = [row | {LANGUAGE: page.language} for row in result.rows if any(row.values())]
        records = [msgspec.json.encode(row).decode() for row in rows]
        for column in result.columns if records else ():
            if column.name not in self._columns or any(row.get(column.name) for row in result.rows):
                self._columns[column.name] = column
        columns = list(self._columns.values())
        items = Reporter(page_text).findings(runs := find_runs(page_text))
        hidden = [_find_hidden(item) for item in items if is_suspicious(item)]
        add_pictures(tab, page.extent, hidden, self._pictured)
        notice, words = find_error_notice(page_text) or (None, "")
        return RenderedPage(
            document,
            _list_texts(items),
            records,
            columns,
            " ".join(filter(None, [result.warning, *page.notes.gaps])),
            words if notice is Notice.NOT_FOUND else "",
            {finding.identity: finding.picture for finding in hidden if finding.picture},
            self._survey(tab, page_text, runs),  # last, since it may scroll
        )

    def _survey(self, tab: Tab, page_text: PageText, runs: list[TextRun]) -> bytes:
        if not self._photographer:
            return b""
        screen = self._photographer.illustrate(tab, survey_screen(page_text, runs))
        return msgspec.msgpack.encode(screen.merge())

    def _extract(self, url: str, page_text: PageText) -> PageResult:
        if self.recipe is None or not self._is_for_recipe(url):
            return PageResult()
        try:
            result = extract_page(self.recipe, self._functions, page_text)
        except Exception as error:  # this page's failure; its links still count
            return PageResult(warning=explain(error))
        if (
            result.is_inferred
            and not self._expects_records
            and (result.is_slight or _is_list(page_text))
        ):
            return PageResult()
        if result.is_inferred and (
            fault := find_substitute(url, page_text, not result.is_slight, False)
        ):
            return PageResult(warning=str(fault))
        return result if result.has_values or self._expects_records else PageResult()


def _is_list(page_text: PageText) -> bool:
    return any(structure.main for structure in find_structures(page_text))


def _find_hidden(item: TextItem) -> Finding:
    """For its picture alone: its pages are stored with the texts."""
    box = None
    if item.box:
        box = Box(0, 0, item.box["width"], item.box["height"]).moved(item.box["x"], item.box["y"])
    return Finding(Kind.HIDDEN_TEXT, item.text or item.url, item.reason, box=box)


def _list_texts(items: list[TextItem]) -> list[tuple[str, str, str]]:
    """The visible strings, each once, and the suspicious hidden ones."""
    texts = (
        (found.text or found.url, found.reason, found.selector if found.reason else "")
        for found in items
        if not found.reason or is_suspicious(found)
    )
    return [text for text in dict.fromkeys(texts) if text[0]]


def _without_query(url: str) -> str:
    return url.partition("#")[0].partition("?")[0]
