"""Where else a page gives a value: in its title, main heading, breadcrumb or metadata."""

import re
from collections import defaultdict
from collections.abc import Iterator

from core.semantics.lexicon import essence
from core.semantics.metadata import metadata_of, value_key
from core.text.page_text import PageText

TITLE = "title"
TITLE_END = "title end"  # mostly the name of the site
_TITLE_END = re.compile(r".*(?:\s[-–—·•»:]+\s|\|)")


class Agreement:
    def __init__(self, page_text: PageText) -> None:
        self._by_value: dict[str, list[str]] = defaultdict(list)
        self._title = f" {essence(page_text.page.title)} "
        self._title_words = set(self._title.split())
        self.sources: set[str] = set()
        self.subjects: set[str] = set()  # what the page is about, as it is written
        for source, value in self._list_values(page_text):
            # A source that recurs belongs to a list, and only its first value is the page's own.
            if source not in self.sources and (key := value_key(value)):
                self.sources.add(source)
                self._by_value[key].append(source)
                self.subjects.update([value] if source in ("title start", "h1") else [])

    def sources_of(self, text: str) -> tuple[str, ...]:
        key = value_key(text)
        words = key.split()
        # A heading and the title are often worded a little differently.
        is_close = len(words) > 3 and len(self._title_words.intersection(words)) >= 0.8 * len(words)
        in_title = is_close or (len(key) > 2 and f" {key} " in self._title)
        return (*([TITLE] if in_title else []), *self._by_value.get(key, ()))

    def _list_values(self, page_text: PageText) -> Iterator[tuple[str, str]]:
        metadata, page = metadata_of(page_text), page_text.page
        yield "title start", metadata.title_start
        if metadata.title_start != page.title:
            yield TITLE_END, _TITLE_END.sub("", page.title)
        for source, value, _ in metadata.meta + metadata.microdata + metadata.json_ld:
            if not source.endswith(".@type"):
                yield source, value
        for node in page.nodes:
            names = (node.attrs.get(name, "") for name in ("class", "id", "aria-label"))
            if node.tag == "h1":
                yield "h1", page_text.text(node)
            elif node.attrs and node.tag != "body" and "breadcrumb" in "".join(names).lower():
                links = (page_text.text(inner) for inner in page.subtree(node) if inner.tag == "a")
                parents = [
                    text for text in links if text and f" {essence(text)} " not in self._title
                ]
                yield from (("breadcrumb", text) for text in parents[1:][-1:])  # the first is Home
