"""Reading HTML without building its tree, which would take most of a crawl's time."""

import re
from html import unescape
from html.entities import html5

_ATTRIBUTES = r"""(?:[^>=]++|=\s*+(?:"[^"]*+"?|'[^']*+'?|[^\s>]*+))*+"""
_LOOKS = r'(?: (?:class|title)="[^"]*+")*+'
_RAW = "script|style|textarea|title|xmp|noembed|iframe"

# Each comment and each tag that may matter. A text of these patterns can only match in one way,
# and always does, so that no markup makes them backtrack.
TOKEN = re.compile(
    rf"""<(?!/[^tsTS]|/[st][pdr]|(?:span|[b-gj-r]\w*+|h[2-6r]|t[dhr]|ul)(?:\ class="[^"]*+")?>)(?:
      a{_LOOKS.replace(" ", "[ ]")}\ href="(?P<href>[^"&#]*+)(?:\#(?P<fragment>[^"&]*+))?"
       {_LOOKS.replace(" ", "[ ]")}>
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
_LONGEST_LABEL = 4_000  # characters of markup


def parse_attributes(text: str) -> dict[str, str]:
    """
    >>> parse_attributes(" HREF='?a&amp;copy=1&copy=2' hidden href=later")
    {'href': '?a&copy=1&copy=2', 'hidden': ''}
    """
    found = reversed(_ATTRIBUTE.findall(text))  # the first of a name counts
    attributes = {name.lower(): double or single or bare for name, double, single, bare in found}
    if "&" not in text:
        return attributes
    return {name: _REFERENCE.sub(_decode, value) for name, value in attributes.items()}


def read_label(html: str, start: int, tag: str) -> str:
    """The text of the element whose content starts there, or else that of its picture."""
    end = html.find("<", start)
    if end > start and html.startswith(f"</{tag}>", end):
        return unescape(html[start:end])
    inner = html[start : start + _LONGEST_LABEL]
    inner = re.split(rf"(?i)</?{re.escape(tag)}[\s>]", inner, maxsplit=1)[0]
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


def _decode(reference: re.Match[str]) -> str:
    is_known = reference[1] is None or reference[1] in html5
    return unescape(reference[0]) if is_known else reference[0]
