"""Telling the next page of a list from a page that stands in for it, by comparing the two."""

import re
from urllib.parse import urlsplit

from core.errors import ErrorKind, PageError
from core.jobs.collect.list_page import ListPage
from core.jobs.collect.payload import Payload
from core.jobs.error_pages import notice_error
from core.semantics.notices import Notice, read_notice


def check_next_page(
    page: ListPage, before: ListPage, asked: str, number: int, payload: Payload | None
) -> None:
    """Raise unless it is of the list. `asked` and `number` are where the pager was to lead."""
    paging = page.paging
    has_paging = bool(paging.pagers or paging.number or paging.is_later_page or paging.is_last)
    if not (has_paging and len(page.rows) >= max(len(before.rows), 1)):
        check_notices(page, before)
    if page.document != before.document and not has_paging:
        if asked != before.url and _path(page.url) not in (_path(asked), _path(before.url)):
            raise PageError(f"The site redirects to {page.url} instead.", ErrorKind.ERROR_PAGE)
        if before.paging.last_number > number:
            raise PageError("The next page is not like the list's others.", ErrorKind.ERROR_PAGE)
    if not (page.rows or paging.pagers or is_plainly_empty(page, before, payload)):
        raise PageError("The list is no longer on the page.", ErrorKind.ERROR_PAGE)


def check_notices(page: ListPage, before: ListPage | None) -> None:
    notices = [(read_notice(text), text) for text in _new_texts(page, before)]
    is_end = any(notice == Notice.NO_RESULTS for notice, _ in notices)
    has_grown = bool(page.rows and before and page.document == before.document)
    for notice, text in notices:
        # "Can't find what you want?" may close a list.
        is_harmless = notice == Notice.NOT_FOUND and (is_end or has_grown or "?" in text)
        if not is_harmless and (error := notice_error(notice, text)):
            raise error


def is_plainly_empty(page: ListPage, before: ListPage, payload: Payload | None) -> bool:
    """As against a page that says something else, or has rows that could not be read."""
    texts = _new_texts(page, before)
    if Notice.NO_RESULTS in map(read_notice, texts) or (payload and payload.is_empty):
        return True
    return not texts and bool(page.holder or page.paging.pagers or page.paging.is_later_page)


def _new_texts(page: ListPage, before: ListPage | None) -> list[str]:
    old = {re.sub(r"\d+", "", text) for text in before.texts} if before else set()
    worded = (text for text in page.texts if re.search(r"[^\W\d]", text))
    return [text for text in worded if re.sub(r"\d+", "", text) not in old]


def _path(url: str) -> str:
    return urlsplit(url).path.rstrip("/")
