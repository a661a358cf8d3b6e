"""Pages that come with status 200 in place of the one that was asked for."""

import re
from collections.abc import Iterator, Sequence
from urllib.parse import parse_qsl, unquote, urlsplit

from core.errors import ErrorKind, PageError
from core.jobs.blockers import find_blocker, was_diverted
from core.page.snapshot import TEXT, Node, Snapshot
from core.semantics.notices import LONGEST_NOTICE, Notice, read_error_heading, read_notice
from core.structures.pager.controls import is_shown, nodes_outside

_DEFAULT_PAGE = re.compile(
    r"(?:index|default|home|start)(?:\.\w+)?|[a-z]{2}(?:[-_][a-z]{2})?|", re.I
)
_ERROR_PATH = re.compile(r"(?<![a-z\d])(?:404|errors?|not.?found|maintenance)(?![a-z\d])", re.I)
_TITLE_PARTS = re.compile(r"\s[-|–—·:»]+\s")


def find_substitute(
    asked: str, page: Snapshot, has_values: bool, has_all: bool
) -> PageError | None:
    """Why the page is not the one asked for. `has_values`, `has_all`: of what a recipe wants."""
    if (not has_values or was_diverted(asked, page.url)) and (blocker := find_blocker(page)):
        return blocker
    if is_dead_end(asked, page.url):
        return PageError(f"The site redirects to {page.url} instead.", ErrorKind.NOT_FOUND)
    headings = [] if has_all else [*_TITLE_PARTS.split(page.title), *_top_headings(page)]
    texts = [] if has_values else list_texts(page, ())
    notices = [(read_error_heading(text), text) for text in headings]
    notices += [(read_notice(text), text) for text in texts]
    return next(filter(None, (notice_error(*notice) for notice in notices)), None)


def notice_error(notice: Notice | None, text: str) -> PageError | None:
    kinds = {Notice.FAILURE: ErrorKind.ERROR_PAGE, Notice.NOT_FOUND: ErrorKind.NOT_FOUND}
    kind = notice and kinds.get(notice)
    return kind and PageError(f"The site shows an error page: “{text}”", kind)


def is_dead_end(asked: str, reached: str) -> bool:
    """Whether a redirect has lost what named the thing: for the home page, a section or an error.

    >>> is_dead_end("http://a.test/item/3", "http://a.test/en/"), is_dead_end("http://a.test/item/3", "http://a.test/mug")
    (True, False)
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
    """The short texts on show outside the records: where a notice would stand."""
    nodes = nodes_outside(page, records, ())
    texts = (node.text for node in nodes if node.tag == TEXT and is_shown(node))
    return [
        " ".join(words) for text in texts if len(text) <= LONGEST_NOTICE and (words := text.split())
    ]


def _top_headings(page: Snapshot) -> Iterator[str]:
    for node in page.nodes:
        if node.tag == "h1" and is_shown(node):
            yield " ".join(word for inner in page.subtree(node) for word in inner.text.split())
