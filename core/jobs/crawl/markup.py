"""A page's HTML as the server sent it."""

import re
from functools import cached_property
from itertools import islice

from lxml import etree

_FEW_PARAGRAPHS = 6
_LONG_PAGE = 50_000  # bytes
_INLINE = {"b", "i", "em", "strong", "span", "code"}
_UNSHOWN = {"script", "style", "template", "svg", "title", "select", "textarea"}
_SURROUNDINGS = {"nav", "header", "footer", "aside", "a", "button"}
_CONTAINER = re.compile(
    rb"<(?!(?:a|area|base|link|meta|title|script|style|textarea|template|i?frame|img|image|use"
    rb"|input|embed|object|video|audio|source|track)[\s/>])[a-z][\w:-]*",
    re.IGNORECASE,
)
_PASSWORD_FIELDS = etree.XPath("//input[translate(@type, 'PASWORD', 'pasword') = 'password']")


class Markup:
    def __init__(self, html: bytes) -> None:
        """From UTF-8, whatever the page declares."""
        self._html = html
        further = islice(self.root.iter("p", "pre", "dd", "dt"), _FEW_PARAGRAPHS, None)
        self.has_prose = len(html) > _LONG_PAGE or next(further, None) is not None

    def __getstate__(self) -> dict[str, object]:
        """A tree cannot pass between processes, and few pages need theirs again."""
        return {name: value for name, value in vars(self).items() if name != "root"}

    @cached_property
    def root(self) -> etree._Element:
        root = _parse(self._html)
        for template in list(root.iter("template")):
            if not any(name.startswith("shadowroot") for name in template.attrib):
                template.clear(keep_tail=True)  # it is inert
        for field in root.iter("textarea"):
            del field[:]  # on Windows, lxml has an older parser, which finds elements there
        return root

    @property
    def asks_for_password(self) -> bool:
        return bool(_PASSWORD_FIELDS(self.root))

    def read_lines(self, is_main: bool = False) -> list[str]:
        """The page's texts, one for each block. The main ones are outside its menus and links."""
        left_out = _UNSHOWN | _SURROUNDINGS if is_main else _UNSHOWN
        blocks: list[list[str]] = [[]]
        walk = etree.iterwalk(self.root, events=("start", "end"))
        for event, element in walk:
            if blocks[-1] and element.tag not in _INLINE:
                blocks.append([])
            if event == "start" and element.tag in left_out:
                walk.skip_subtree()
            elif text := element.text if event == "start" else element.tail:
                blocks[-1].append(text)
        return [" ".join(words) for block in blocks if (words := "".join(block).split())]


def read_label(element: etree._Element) -> str:
    """Its text, or else that of its picture."""
    if not len(element):
        return element.text or ""
    text = etree.tostring(element, method="text", encoding="unicode", with_tail=False)
    return text.strip() or next((image.get("alt", "") for image in element.iter("img")), "")


def _parse(html: bytes) -> etree._Element:
    parser = etree.HTMLParser(
        encoding="utf-8", huge_tree=True, collect_ids=False, remove_comments=True, remove_pis=True
    )
    root = etree.fromstring(html, parser)
    if parser.error_log.filter_from_fatals():
        # lxml gives up 2,048 levels deep, where unclosed tags soon lead. A <br> has no levels.
        root = etree.fromstring(_CONTAINER.sub(b"<br ", html), parser)
    if root is None:
        return etree.Element("html")
    root.extend(list(root.itersiblings("*")))  # what stands after </html> belongs to the page too
    return root
