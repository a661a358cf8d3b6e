"""What a page is about: its heading, what it declares of that, and which parts are its own."""

from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from functools import cached_property
from itertools import islice
from typing import TypeVar

from core.page.snapshot import Node
from core.page.style import pixels
from core.semantics.index import per_page
from core.semantics.items import Item
from core.semantics.lexicon import essence
from core.semantics.markup import is_bold, split_words
from core.semantics.metadata import metadata_of
from core.semantics.regions import Region
from core.structures.facts.lines import Line, lines_of, read_value
from core.structures.facts.model import Fact, Origin
from core.structures.facts.teasers import find_teasers, leads_away
from core.structures.feature_index import feature_index_of
from core.structures.zones import CONTENT_REGIONS, zones_of
from core.text.page_text import PageText

T = TypeVar("T")
_NEAR = 40  # lines
_LONGEST_HEADING = 250
_ABOUT_THE_SITE = frozenset(
    "WebSite WebPage Organization Corporation NewsMediaOrganization BreadcrumbList ItemList "  # noqa: SIM905
    "ListItem SiteNavigationElement ImageObject SearchAction CollectionPage ItemPage WPHeader "
    "WPFooter WPSideBar Breadcrumb Offer AggregateOffer AggregateRating PostalAddress Brand".split()
)
_TOPICS = frozenset(("Recipe", "Event", "JobPosting", "Movie", "Book", "Course", "HowTo"))
_HEADING_NAMES = frozenset(("title", "headline", "name", "productname"))
_RANKS = {"h1": 3.0, "h2": 1.2, "h3": 0.6}


class Subject:
    def __init__(self, page_text: PageText) -> None:
        self.page_text, self.page, self.nodes = page_text, page_text.page, page_text.page.nodes
        self.metadata, self.lines = metadata_of(page_text), lines_of(page_text)
        self.index, self.zones = feature_index_of(page_text), zones_of(page_text)
        self._title = essence(self.page.title)
        self._ends = [line.end - 1 for line in self.lines]

    @cached_property
    def heading(self) -> Line | None:
        """The line that names the thing: a prominent one that the title or the metadata repeat."""
        declared = (item.text("headline", "name") for item in self._items[:3])
        names = [self.metadata.title_start, self.page.title, self.metadata.content("og:title")]
        known = [set(essence(name).split()) for name in (*names, *declared) if name]
        short = (line for line in self.lines if 1 < len(line.text) <= _LONGEST_HEADING)
        scored = ((self._score_heading(line, known), line) for line in short)
        score, best = max(scored, key=lambda pair: pair[0], default=(0, None))
        if not best or score <= 1:
            return None
        for number in best.ids:  # the line may also hold a code, a badge or a link
            if set(essence(text := self.page_text.content[number]).split()) in known:
                return Line((number,), best.block, text.strip())
        return self._whole_heading(best)

    @cached_property
    def item(self) -> Item | None:
        """The declared thing that the heading names, or else the only one of its type."""
        words = set(essence(self.heading.text if self.heading else self.page.title).split())
        types = Counter(item.type for item in self._items)
        has_products = any(item.is_product for item in self._items)

        def score(item: Item) -> float:
            name = set(essence(item.text("headline", "name")).split())
            holds_heading = self.heading is not None and item.node.contains(self.heading.first)
            is_only = types[item.type] == 1 and (item.is_product or item.is_article)
            if _overlap(words, name) < 0.8 and not holds_heading and self._is_of_teaser(item):
                return 0
            is_offered = item.is_product and "offers" in item.properties
            # A post that also declares its recipe or its video is a post, whichever name is nearer.
            is_post = item.is_article and is_only and not has_products
            signs = 0.5 * (holds_heading + is_only + is_post) + 0.2 * is_offered
            return _overlap(words, name) + signs

        best = max(self._items, key=score, default=None)
        return best if best and score(best) >= 0.5 else None

    @cached_property
    def accounts(self) -> list[Item]:
        """The item, and the others that tell of the same thing: in another syntax, or in part."""
        if not (main := self.item):
            return []
        same = (one for one in self._items if one.type == main.type and one is not main)
        name = essence(main.text("name"))
        return [main, *(one for one in same if essence(one.text("name")) in (name, ""))][:4]

    @cached_property
    def topic(self) -> Item | None:
        """What an article declares that it presents, such as a recipe or an event."""
        is_article = self.item and self.item.is_article
        topics = [item for item in self._items if is_article and item.type in _TOPICS]
        return topics[0] if len(topics) == 1 else None

    @cached_property
    def own_lines(self) -> list[Line]:
        return [line for line in self.lines if self.is_own(line.first)]

    @cached_property
    def near_heading(self) -> list[Line]:
        """Its own lines from just above the heading on."""
        at = -self.distance(0)
        near = self.lines[max(at - 3, 0) : at + _NEAR]
        return [one for one in near if self.is_own(one.first) and not self.is_teaser(one.first)]

    def named(self, *words: str) -> Fact | None:
        """A short text near the heading, in an element that the markup names so."""
        node = next((node for node, names in self._named if not names.isdisjoint(words)), None)
        return Fact(read_value(self.page_text, node.id, node.end), (node.id,)) if node else None

    @cached_property
    def _named(self) -> list[tuple[Node, set[str]]]:
        texts = (number for line in self.near_heading for number in line.ids[:6])
        ids = {node.id: None for number in texts for node in self.around(number, 3)}
        if self.heading and len(self.heading.ids) > 1:  # a part of it may be a brand or a model
            first = self.nodes[self.nodes[self.heading.first].parent]
            ids = ids if first.contains(self.heading.ids[-1]) else {first.id: None} | ids
        nodes = (node for node in map(self.nodes.__getitem__, ids) if node.attrs)
        short = (node for node in nodes if 0 < self.index.letters(node.id, node.end) < 80)
        return [(node, set(words_in_names(node))) for node in short]

    def is_own(self, number: int) -> bool:
        """Whether a node is outside the menus, sidebars and suggestions."""
        (landmarks, hints), landmark = self._own_regions, self.zones.landmark(number)
        is_of_article = landmark in (Region.HEADER, Region.FOOTER) and number in self.article
        return (landmark in landmarks or is_of_article) and self.zones.hint(number) in hints

    @cached_property
    def article(self) -> range:
        """The nodes of the <article> that has the heading."""
        above = self.page.ancestors(self.heading.block) if self.heading else ()
        return next((range(node.id, node.end) for node in above if node.tag == "article"), range(0))

    def is_teaser(self, number: int) -> bool:
        """Whether a node is in one of several small boxes that each present another page."""
        return any(box.id in self._teasers for box in self.around(number, 6))

    @cached_property
    def _teasers(self) -> set[int]:
        return find_teasers(self.index, self.around)

    def distance(self, number: int) -> int:
        """In lines from the heading; negative before it."""
        return self.line_at(number) - (self.line_at(self.heading.first) if self.heading else 0)

    def line_at(self, number: int) -> int:
        """The position of the line that a node is in, or else of the next."""
        return bisect_left(self._ends, number)

    def around(self, number: int, levels: int) -> Iterator[Node]:
        """The nearest elements that hold a node, short of those that hold the heading too."""
        for node in islice(self.page.ancestors(self.nodes[number]), levels):
            if self.heading and node.contains(self.heading.first):
                return
            yield node

    def declared(self, *paths: str, meta: str = "") -> Fact | None:
        """The first of these properties of the item, or else of these meta tags."""
        for path in paths:
            for item in self.accounts:
                for value, node in item.values(path)[:1]:
                    return Fact(value, (node.id,), Origin(item.syntax))
        for name in meta.split():
            if found := self.metadata.tag(name):
                return Fact(" ".join(found.value.split()), (found.node.id,), Origin.META)
        return None

    def marked(self, name: str) -> Fact | None:
        """A microdata property that the page has just once, even outside any item."""
        found = [one for one in self.metadata.microdata if one.source == f"itemprop {name}"]
        if len(found) != 1 or not found[0].value.strip() or self.is_teaser(found[0].node.id):
            return None
        return Fact(found[0].value.strip(), (found[0].node.id,), Origin.MICRODATA)

    def as_shown(self, fact: Fact | None) -> Fact | None:
        """A declared value as the page shows it, if it does."""
        shown = fact and isinstance(fact.value, str) and self._texts.get(essence(fact.value))
        if not (fact and shown):
            return fact
        return Fact(self.page_text.content[shown].strip(), (shown,), Origin.SHOWN, fact.type)

    @cached_property
    def _texts(self) -> dict[str, int]:
        """The short texts, each by its occurrence nearest to the heading."""
        content = self.page_text.content
        ids = (i for line in self.own_lines for i in line.ids if len(content[i]) < 100)
        ordered = sorted(ids, key=lambda i: -abs(self.distance(i)))
        return {key: i for i in ordered if (key := essence(content[i]))}

    @cached_property
    def _items(self) -> list[Item]:
        return [item for item in self.metadata.items if item.type not in _ABOUT_THE_SITE]

    @cached_property
    def _own_regions(self) -> tuple[set[Region], set[Region]]:
        """Whatever a page calls the part that has its heading, that part is its own."""
        landmarks, hints = set(CONTENT_REGIONS), set(CONTENT_REGIONS)
        if self.heading:
            landmarks.add(self.zones.landmark(self.heading.first))
            hints.add(self.zones.hint(self.heading.first))
        return landmarks, hints

    @cached_property
    def address(self) -> str:
        """The page's address as it declares it, which a saved copy keeps."""
        links = (self.nodes[number].attrs for number in self.index.tree.by_tag.get("link", ()))
        canonical = next((one.get("href") for one in links if one.get("rel") == "canonical"), "")
        return canonical or self.metadata.content("og:url") or self.page.frames[0].base_url

    def _is_of_teaser(self, item: Item) -> bool:
        if item.syntax != "json-ld":
            return self.is_teaser(item.node.end - 1)
        named = self._texts_by_content.get(item.text("name"), [])
        return bool(named) and all(map(self.is_teaser, named[:5]))

    @cached_property
    def _texts_by_content(self) -> dict[str, list[int]]:
        found = defaultdict(list)
        for number in self.index.texts:
            found[self.page_text.content[number].strip()].append(number)
        return found

    def _score_heading(self, line: Line, known: list[set[str]]) -> float:
        style, words = self.nodes[line.first].style, set(essence(line.text).split())
        agreement = max((_overlap(words, name) for name in known), default=0)
        if len(words) > 2 and self._title.startswith(essence(self.page_text.content[line.first])):
            agreement = max(agreement, 0.8 * (len(self.page_text.content[line.first]) > 12))
        rank = _RANKS.get(line.block.tag, 0) or _RANKS.get(self.nodes[line.block.parent].tag, 0)
        if not rank and agreement > 0.2:
            names = words_in_names(self.nodes[self.nodes[line.first].parent])
            rank = _RANKS["h2"] * (not _HEADING_NAMES.isdisjoint(names))
        if not words or (agreement < 0.4 and not rank):
            return 0
        is_site_name = essence(line.text) == essence(self.metadata.content("og:site_name"))
        return (
            5 * agreement
            + rank
            + min(pixels(style.font_size), 32) / 32
            + 0.3 * is_bold(style)
            + 0.1 * min(len(words), 6)
            - 1.5 * any(map(leads_away, islice(self.page.ancestors(self.nodes[line.first]), 3)))
            - 3 * line.text.startswith("by ")
            - 4 * is_site_name
            - 1.5 * (self.zones.landmark(line.first) not in (*CONTENT_REGIONS, Region.HEADER))
            - 1.5 * (self.zones.hint(line.first) not in CONTENT_REGIONS)
            - line.first / len(self.nodes)
        )

    def _whole_heading(self, line: Line) -> Line:
        """A heading element may be set in several lines."""
        holder = line.block if line.block.tag == "h1" else self.nodes[line.block.parent]
        if holder.tag != "h1":
            return line
        lines = self.lines[self.line_at(holder.id) : self.line_at(holder.end)]
        text = " ".join(one.text for one in lines)
        ids = tuple(number for one in lines for number in one.ids)
        return Line(ids, holder, text) if len(lines) == 2 and len(text) < 120 else line


subject_of = per_page(Subject)


def per_subject(build: Callable[[Subject], T]) -> Callable[[Subject], T]:
    """Like `per_page`, for a function of the page's subject."""
    cached = per_page(lambda page_text: build(subject_of(page_text)))
    return lambda subject: cached(subject.page_text)


def words_in_names(node: Node) -> list[str]:
    """The words by which the markup names an element."""
    attrs = node.attrs
    names = (attrs.get(key, "") for key in ("class", "id", "itemprop", "data-testid", "rel"))
    return split_words(" ".join(names)[:200]) if attrs else []


def _overlap(one: set[str], other: set[str]) -> float:
    return 2 * len(one & other) / (len(one) + len(other) or 1)
