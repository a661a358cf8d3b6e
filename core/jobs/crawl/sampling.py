"""Families of URLs that show the same things in ever new ways: sorted, filtered, by date.

A family is a parameter on like paths. Its members are fetched for as long as they bring something
new. Each one that does not uses up some patience, and one that does restores all of it.
"""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from typing import NamedTuple
from urllib.parse import unquote_plus

from core.jobs.crawl.variants import name_of, split_query
from core.net.urls import origin_of, path_of

PATIENCE = 20  # members in a row that show nothing new
_SLIGHT = 0.2  # the cost of one that is new only in its figures, or in how it combines old words
_UNREAD = 0.5  # the cost of a file or an error
_VALUES_TRIED = 30  # of one parameter, even without patience: the next tab may be another matter
_MOST_REMEMBERED = 500_000  # texts; once they are forgotten, more is fetched and never less
_FOLDERS = "/"  # as a parameter's name: the filters are in the path
_FEWEST_FOLDERS = 3
_FURTHER = "*"  # as a parameter's name: any, on a view that showed nothing new itself

_IDENTIFIES = re.compile(r"(?:.*[_-])?(?i:id|p|pg|paged?|start|offset)|.*[a-z]I[dD]|[a-z]id")
_ARRANGES = re.compile(r"(?i)sort|order|^(?:o|dir|desc|asc|limit)$|per_?page|page_?size")
_NUMBER = re.compile(r"\d+")
_WORD = re.compile(r"\b[^\W\d]+\b")


class Member(NamedTuple):
    paths: str  # a pattern, such as /item/*
    parts: list[str]  # of the query: those that make it a member
    refines: bool  # it adds these to another query
    arranges: bool = False  # by its name, one of them only sorts or sizes a list

    @property
    def names(self) -> list[str]:
        return sorted({_NUMBER.sub("#", unquote_plus(name_of(part))) for part in self.parts})


class Content(NamedTuple):
    headings: list[str]
    lines: list[str]


@dataclass
class _Family:
    patience: float = PATIENCE
    values: set[str] = field(default_factory=set)


def count_parameters(key: str) -> int:
    """Those that a family may vary. One that alone names a record or a page is not among them."""
    parts = split_query(key)[1]
    return 0 if len(parts) == 1 and _IDENTIFIES.fullmatch(name_of(parts[0])) else len(parts)


def varies_further(key: str, view: str) -> bool:
    """Whether a URL is another view of the same list. Those of idle views are one family."""
    (page, parts), (view_page, view_parts) = split_query(key), split_query(view)
    names, view_names = set(map(name_of, parts)), set(map(name_of, view_parts))
    return page == view_page and (
        names == view_names or (len(parts) > 1 and bool(names & view_names))
    )


class Sampler:
    def __init__(self, is_known: Callable[[str], bool]) -> None:
        self._is_known = is_known  # asked about a key of `Variants`
        self._families: dict[tuple[str, str, bool], _Family] = {}
        self._pages: set[str] = set()  # of which a member has been fetched
        self._seen: set[int] = set()

    def classify(self, key: str, is_further: bool = False) -> Member | None:
        """None for a URL that is always fetched. `is_further`: see `varies_further`."""
        if "?" not in key:
            return self._classify_path(key) if key.count("/") >= _FEWEST_FOLDERS + 3 else None
        if not count_parameters(key):
            return None
        page, parts = split_query(key)
        added = [
            part
            for part in parts
            if self._is_known(f"{page}?{'&'.join(other for other in parts if other != part)}")
        ]
        arranges = any(_ARRANGES.search(name_of(part)) for part in added or parts)
        if is_further:
            return Member(_generalise(page), [_FURTHER], True, arranges)
        return Member(_generalise(page), added or parts, bool(added), arranges)

    def skip_reason(self, key: str, member: Member) -> str:
        """Why the member is not worth fetching; or "", and then it counts as fetched."""
        families, page = self._families_of(member), key.partition("?")[0]
        is_worthwhile = not (self._is_known(page) or page in self._pages)
        self._pages.add(page)
        for name, family in zip(member.names, families, strict=True):
            values = {part for part in member.parts if name_of(part) == name} - family.values
            if values and len(family.values) < _VALUES_TRIED:
                family.values |= values
                is_worthwhile = True
        if is_worthwhile or any(family.patience > 0 for family in families):
            return ""
        what = {_FOLDERS: "folders", _FURTHER: "views further"}.get(name := member.names[0], name)
        return f"varying {what} on {path_of(member.paths)} showed nothing new"

    def note_base(self, url: str, content: Content) -> None:
        """What the members on this page's path are compared with."""
        self._remember(_list_signs(Member(_generalise(url.partition("?")[0]), [], False), content))

    def judge(self, member: Member, content: Content, is_copy: bool, leads_on: bool) -> bool:
        """Whether it brought something new.

        `is_copy`: by the page's own word. `leads_on`: to a new URL that is always fetched.
        """
        news = self._remember(_list_signs(member, content))
        if leads_on or (not is_copy and news & ({"word"} if member.refines else {"word", "line"})):
            for family in self._families_of(member):
                family.patience = PATIENCE
            return True
        is_slight = news and not (is_copy or member.arranges)
        self._charge(member, _SLIGHT if is_slight else 1)
        return False

    def judge_unread(self, key: str, member: Member) -> None:
        """A file or an error costs a little if it varies a page, and otherwise nothing."""
        if member.refines or self._is_known(key.partition("?")[0]):
            self._charge(member, _UNREAD)

    def _charge(self, member: Member, cost: float) -> None:
        for family in self._families_of(member):
            family.patience -= cost

    def _families_of(self, member: Member) -> list[_Family]:
        keys = ((member.paths, name, member.refines) for name in member.names)
        return [self._families.setdefault(key, _Family()) for key in keys]

    def _remember(self, signs: Iterator[tuple[str, ...]]) -> set[str]:
        """The kinds of those that are new."""
        if len(self._seen) > _MOST_REMEMBERED:
            self._seen.clear()
        new = {sign for sign in signs if hash(sign) not in self._seen}
        self._seen.update(map(hash, new))
        return {sign[0] for sign in new}

    def _classify_path(self, url: str) -> Member | None:
        """A page of a tree has one parent. One with filters in its path has one for each."""
        origin, folders = origin_of(url), path_of(url).strip("/").split("/")
        parents = {
            "/".join([origin, *folders[:index], *folders[index + size :]]) + "/" * url.endswith("/")
            for size in (1, 2)
            for index in range(1, len(folders) - size + 1)
            if size == 1 or (len(folders) - index) % 2 == 0
        }
        if sum(map(self._is_known, parents)) <= _FEWEST_FOLDERS:
            return None
        return Member(f"{origin}/{folders[0]}/*", [_FOLDERS], True)


def _generalise(page: str) -> str:
    """
    >>> _generalise("http://a.test/shop/7/reviews/"), _generalise("http://a.test/wiki/Home")
    ('http://a.test/shop/*/reviews/', 'http://a.test/wiki/*')
    """
    path = re.sub(r"[^/]*\d[^/]*", "*", path_of(page))
    if "*" not in path and path.rstrip("/").count("/") > 1:
        path = re.sub(r"[^/]+(?=/?$)", "*", path)
    return origin_of(page) + path


def _list_signs(member: Member, content: Content) -> Iterator[tuple[str, ...]]:
    """What may be new about a page. Figures change by themselves, unless they name the page."""
    values = [unquote_plus(part.partition("=")[2]) for part in member.parts]
    values = [value for value in values if len(value) > 2]
    for heading in content.headings:
        yield "line", member.paths, "heading", heading
        yield from (("word", word) for word in re.findall(r"\w+", heading.lower()))
    for line in content.lines:
        yield "figure", member.paths, line
        yield "line", member.paths, _NUMBER.sub("", line)
        if any(value in line for value in values):
            yield "line", member.paths, "named", line
    yield from (("word", word) for word in set(_WORD.findall(" ".join(content.lines).lower())))
