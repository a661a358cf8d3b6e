"""Reading HTML without building its tree, which would take most of a crawl's time."""

import re
from collections.abc import Mapping
from functools import lru_cache
from html import unescape
from html.entities import html5

_ATTRIBUTES = r"""(?:[^>=]++|=\s*+(?:"[^"]*+"?|'[^']*+'?|[^\s>]*+))*+"""
_RAW = "script|style|textarea|title|xmp|noembed|iframe"
_COMMON = "span|div|code|p|li|t[dhr]|em|d[dlt]|ul|pre|h[2-6r]|table|section|strong|path|br?|i"
# Attributes in their usual spelling that name no address, and give a link no other meaning.
_IDLE = r"""(?:[ ](?!id=|style="[^"(]*+\(|onclick|background|data-href)[a-z-]++="[^"<]*+")*+"""
_LOOKS = r"""(?:\s++(?:class|title|target|accesskey)="[^"]*+")*+"""

# Each comment and each tag that may matter, with short cuts for the usual link and the usual id.
# Whatever starts like a tag is matched to its end, so that no markup makes this backtrack.
TOKEN = re.compile(
    rf"""<(?!/[^tsTS])(?!/sp)(?!span[ ]class="[^"<]*+">)(?!/(?!(?i:template|svg|select)))
    (?!(?:{_COMMON}){_IDLE}[ ]?/?>)(?:
      a{_LOOKS}[ ]href="(?P<href>[^"&#]*+)(?:\#(?P<fragment>[^"&]*+))?"{_LOOKS}\s*+>
    | (?:{_COMMON}){_IDLE}[ ]id="(?P<id>[^"&]++)"{_IDLE}>
    | (?P<name>(?P<raw>(?i:{_RAW}))(?=[\s>])|/?[a-zA-Z][^\s/>]*+)(?P<attributes>{_ATTRIBUTES})>?
      (?(raw)(?:(?<=/>)|(?P<content>(?:[^<]++|<(?!/(?i:(?P=raw))[\s/>]))*+)))
    | !--(?:-?>|.*?(?:--!?>|\Z))
    )""",
    re.VERBOSE | re.DOTALL,
)
START_TAG = re.compile(rf"<(?P<name>[a-zA-Z][^\s/>]*+)(?P<attributes>{_ATTRIBUTES})>?")
_ATTRIBUTE = re.compile(r"""([^\s/=]++)(?:\s*+=\s*+(?:"([^"]*+)"?|'([^']*+)'?|(\S*+)))?""")
_REFERENCE = re.compile(r"&(?:#\w++;?|([a-zA-Z\d]++(?:;|(?!=))))")
_TAG = re.compile(rf"</?[a-zA-Z]{_ATTRIBUTES}>?|<!--.*?(?:-->|\Z)|<[!?][^>]*+>?", re.DOTALL)
_BLOCK_TAG = re.compile(rf"</?(?!(?:b|i|em|strong|span|code)\b)[a-z]{_ATTRIBUTES}>?", re.I)
_UNSHOWN = "script|style|template|svg|title|select|textarea"
_SURROUNDINGS = "nav|header|footer|aside|a|button"
_LONGEST_REMEMBERED = 300
_LONGEST_LABEL = 4_000  # characters of markup


def parse_attributes(text: str) -> Mapping[str, str]:
    """A site repeats most of its tags on every page, so short ones are remembered.

    >>> parse_attributes(" HREF='?a&amp;copy=1&copy=2' hidden href=later")
    {'href': '?a&copy=1&copy=2', 'hidden': ''}
    """
    return _parse_short(text) if len(text) < _LONGEST_REMEMBERED else _parse(text)


def _parse(text: str) -> Mapping[str, str]:
    found = reversed(_ATTRIBUTE.findall(text))  # the first of a name counts
    attributes = {name.lower(): double or single or bare for name, double, single, bare in found}
    if "&" not in text:
        return attributes
    return {name: _REFERENCE.sub(_decode, value) for name, value in attributes.items()}


_parse_short = lru_cache(maxsize=5_000)(_parse)


def read_label(html: str, start: int, tag: str) -> str:
    """The text of the element whose content starts there, or else that of its picture."""
    end = html.find("<", start)
    if end > start and html.startswith(f"</{tag}>", end):
        return unescape(html[start:end])
    limit = start + _LONGEST_LABEL
    closing = _compile_boundary(tag).search(html, start, limit)
    inner = html[start : closing.start() if closing else limit]
    if text := unescape(_TAG.sub("", inner)).strip():
        return text
    picture = re.search(rf"(?i)<img\s({_ATTRIBUTES})", inner)
    return parse_attributes(picture[1]).get("alt", "") if picture else ""


def read_lines(html: str, is_main: bool = False) -> list[str]:
    """The page's texts, one for each block. The main ones are outside its menus and links."""
    names = f"{_UNSHOWN}|{_SURROUNDINGS}" if is_main else _UNSHOWN
    left_out = rf"(?is)<!--.*?(?:-->|\Z)|<({names})[\s>](?:[^<]++|<(?!/\1[\s>]))*+"
    blocks = _BLOCK_TAG.split(re.sub(left_out, "", html))
    texts = (_TAG.sub("", block) if "<" in block else block for block in blocks)
    return [" ".join(words) for text in texts if (words := unescape(text).split())]


@lru_cache(maxsize=100)
def _compile_boundary(tag: str) -> re.Pattern[str]:
    return re.compile(rf"</?(?i:{re.escape(tag)})[\s>]")


def _decode(reference: re.Match[str]) -> str:
    is_known = reference[1] is None or reference[1] in html5
    return unescape(reference[0]) if is_known else reference[0]
