"""Lines of a page as Markdown. The page's own text never becomes markup."""

import re
from collections.abc import Iterator
from itertools import groupby
from urllib.parse import quote

from core.page.snapshot import Node
from core.semantics.markup import HEADINGS
from core.semantics.urls import link_address
from core.structures.facts.lines import Line
from core.text.page_text import PageText

_SPECIAL = re.compile(r"[\\`*_\[\]<>|~]|&(?=#?\w+;)|!$")
_OPENING = re.compile(r"^(\d*)((?<=\d)[.)](?= |$)|(?<!\d)[#+=-])")


def as_markdown(page_text: PageText, lines: list[Line]) -> str:
    parts = []
    for holder, group in groupby(lines, lambda line: _holder(page_text, line)):
        some = list(group)
        if holder and holder.tag == "pre":
            parts.append(_code(page_text, holder))
        elif holder and holder.tag == "table":
            parts.append("\n".join(_table(page_text, some)))
        elif holder:
            parts.append("\n".join(_items(page_text, some)))
        else:
            parts += [_paragraph(page_text, line) for line in some]
    return "\n\n".join(parts) + "\n" * bool(parts)


def _around(page_text: PageText, line: Line, *tags: str) -> list[Node]:
    """The innermost first."""
    above = page_text.page.ancestors(page_text.page.nodes[line.first])
    return [node for node in above if node.tag in tags]


def _holder(page_text: PageText, line: Line) -> Node | None:
    """The code block, list or table of data that a line is part of."""
    if found := _around(page_text, line, "pre")[:1] or _around(page_text, line, "ul", "ol")[-1:]:
        return found[0]
    is_cell = line.block.tag in ("td", "th") and line.text == page_text.text(line.block)
    return next(iter(_around(page_text, line, "table")), None) if is_cell else None


def _paragraph(page_text: PageText, line: Line) -> str:
    quotes = "> " * len(_around(page_text, line, "blockquote"))
    rank = "".join("#" * int(node.tag[1]) + " " for node in _around(page_text, line, *HEADINGS)[:1])
    return quotes + rank + _inline(page_text, line)


def _items(page_text: PageText, lines: list[Line]) -> Iterator[str]:
    opened = set()
    for line in lines:
        items = _around(page_text, line, "li") or [line.block]
        marker = "1. " if page_text.page.nodes[items[0].parent].tag == "ol" else "- "
        lead = " " * len(marker) if items[0].id in opened else marker
        opened.add(items[0].id)
        yield "    " * (len(items) - 1) + lead + _inline(page_text, line)


def _table(page_text: PageText, lines: list[Line]) -> Iterator[str]:
    page, texts = page_text.page, {line.block.id: _inline(page_text, line) for line in lines}
    rows = [
        [texts.get(cell.id, "") for cell in page.elements_in(page.nodes[row]) if cell.box]
        for row in dict.fromkeys(line.block.parent for line in lines)
    ]
    width = max(map(len, rows))
    for cells in (rows[0], ["---"] * width, *rows[1:]):
        yield f"| {' | '.join(cells + [''] * (width - len(cells)))} |"


def _code(page_text: PageText, block: Node) -> str:
    def shown(node: Node) -> str:
        content = page_text.content[node.id]
        is_whole = content.split() == node.text.split() and node.box is not None
        return "\n" if node.tag == "br" else node.text if is_whole else content

    code = "".join(map(shown, page_text.page.subtree(block))).strip("\n")
    fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", code))])
    return f"{fence}\n{code}\n{fence}"


def _inline(page_text: PageText, line: Line) -> str:
    """The line's text, with its links."""
    page, rest, done = page_text.page, line.text, ""

    def link_of(number: int) -> str:
        links = (node for node in page.ancestors(page.nodes[number]) if node.tag == "a")
        return next((link_address(page, link) or "" for link in links), "")

    for address, group in groupby(line.ids, link_of):
        ids = list(group)
        words = page_text.text_between(ids[0], ids[-1] + 1)
        before, found, after = rest.partition(words) if words else ("", "", rest)
        if found:
            is_link, text = address.startswith(("http:", "https:", "mailto:")), _escape(words)
            target = quote(address, safe=":/?#@!$&'*+,;=%")
            done, rest = (
                done + _escape(before) + (f"[{text}]({target})" if is_link else text),
                after,
            )
    return _OPENING.sub(r"\1\\\2", done + _escape(rest))


def _escape(text: str) -> str:
    return _SPECIAL.sub(r"\\\g<0>", text)
