"""Pages that come with status 200 in place of the one that was asked for."""

import re
from collections.abc import Sequence
from urllib.parse import parse_qsl, unquote, urlsplit

from core.errors import ErrorKind, PageError
from core.jobs.blockers import find_blocker, was_diverted
from core.page.snapshot import TEXT, Node, Snapshot
from core.semantics.notices import (
    LONGEST_NOTICE,
    Notice,
    find_error_notice,
)
from core.structures.pager.controls import is_shown, nodes_outside
from core.text.page_text import PageText

_DEFAULT_PAGE = re.compile(
    r"(?:index|default|home|start)(?:\.\w+)?|[a-z]{2}(?:[-_][a-z]{2})?|", re.I
)
_ERROR_PATH = re.compile(r"(?<![a-z\d])(?:404|errors?|not.?found|maintenance)(?![a-z\d])", re.I)


def find_substitute(
    asked: str, page_text: PageText, has_values: bool, has_all: bool
) -> PageError | None:
    """Why the page is not the one asked for. `has_values`, `has_all`: of what a recipe wants."""
    page = page_text.page
    if (not has_values or was_diverted(asked, page.url)) and (blocker := find_blocker(page)):
        return blocker
    if is_dead_end(asked, page.url):
        return PageError(f"The site redirects to {page.url} instead.", ErrorKind.NOT_FOUND)
    notice = None if has_all else find_error_notice(page_text)
    return notice and notice_error(*notice)


def has_own_content(page: Snapshot, status: int) -> bool:
    """Whether a page that came with an error status shows content, and no word of an error."""
    page_text = PageText(page)
    texts = [page.title, *list_texts(page, [])]
    is_admitted = any(re.search(rf"(?<![\w.,]){status}(?![.,]?\w)", text) for text in texts[:12])
    shown = sum(
        len(node.text.strip()) for node in page.nodes if node.tag == TEXT and is_shown(node)
    )
    return shown > LONGEST_NOTICE and not is_admitted and not find_error_notice(page_text)


def notice_error(notice: Notice | None, text: str) -> PageError | None:
    kinds = {Notice.FAILURE: ErrorKind.ERROR_PAGE, Notice.NOT_FOUND: ErrorKind.NOT_FOUND}
    kind = kinds.get(notice) if notice else None
    return PageError(f"The site shows an error page: “{text}”", kind) if kind else None


def is_dead_end(asked: str, reached: str) -> bool:
    """Whether a redirect has lost what named the thing: for the home page, a section or an error.

    >>> [is_dead_end("http://a.test/item/3", f"http://a.test/{path}") for path in ("en/", "mug")]
    [True, False]
    """
    old, new = urlsplit(asked), urlsplit(reached)
    old_steps, new_steps = (
        [step for step in unquote(url.path).lower().split("/") if not _DEFAULT_PAGE.fullmatch(step)]
        for url in (old, new)
    )
    names = [*old_steps[-1:], *filter(str.isdecimal, old_steps)]
    names += [value for key, value in parse_qsl(old.query) if value.isdecimal() and key != "page"]
    kept = unquote(f"{new.path}?{new.query}#{new.fragment}").lower()
    is_upward = new_steps == old_steps[: len(new_steps)] and not any(name in kept for name in names)
    is_error = bool(_ERROR_PATH.search(new.path)) and not _ERROR_PATH.search(old.path)
    return (bool(names) and is_upward) or is_error


def list_texts(page: Snapshot, records: Sequence[Node]) -> list[str]:
    """The short texts on show outside the records and controls: where a notice would stand."""
    nodes = nodes_outside(page, records, ("a", "button", "select"))
    texts = (node.text for node in nodes if node.tag == TEXT and is_shown(node))
    return [
        " ".join(words) for text in texts if len(text) <= LONGEST_NOTICE and (words := text.split())
    ]
