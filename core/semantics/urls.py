"""The address that an element really links to, and that of the picture that it really shows."""

import re
from collections.abc import Callable, Iterator
from functools import cache
from urllib.parse import urlsplit

from core.page.snapshot import Node, Snapshot

DOCUMENT = re.compile(
    r"\.(?:pdf|docx?|xlsx?|pptx?|od[tsp]|rtf|csv|zip|t?gz|xz|bz2|7z|whl|deb|rpm|iso)(?:$|[?#])",
    re.IGNORECASE,
)
_JUMP = re.compile(
    r"""(?:window\.|document\.)?location(?:\.href)? ?= ?(['"])(?!javascript:)([^'"\\]+)\1;?""", re.I
)
_LINK_ATTRIBUTES = ("data-href", "data-url", "data-link")
_LAZY = re.compile(
    r"(?:data-(?:[\w-]+-)?(?:src|original|lazy|lazyload|echo|url|img|image|thumb)|lazy-?src|_src)"
    r"(?:-?(?:url|set))?"
)
_LAZY_BACKGROUND = re.compile(r"data-(?:lazy-)?(?:bg|bgset|background)(?:-?(?:image|src|url))?")
_PLACEHOLDER = re.compile(
    r"(?:^|/)(?:[\w-]*(?:placeholder|lazy-?load)[\w-]*"
    r"|(?:[\w-]*[_-])?(?:blank|spacer|pixel|transparent|1x1|1px|loading|loader|spinner|lazy))"
    r"\.(?:gif|png|svg|jpe?g|webp)(?:$|\?)"
    r"|(?:^|/)(?:clear|empty|gr[ae]y|trans|dot)\.gif(?:$|\?)",
    re.IGNORECASE,
)
_CSS_URL = re.compile(r"""url\(\s*(?:"((?:[^"\\]|\\.)*)"|'([^']*)'|([^)]*))""")
_CANDIDATE = re.compile(r"[\s,]*(\S*[^\s,])(?:,+(?=\s|$)|\s+(?:([\d.]+)[wx])?[^,]*|$)")
_SMALLEST_SIDE = 48  # pixels
_SMALLEST_EMBEDDED = 2000  # characters; a shorter data: address is a stand-in or a blur


def link_address(page: Snapshot, node: Node) -> str | None:
    """Where the element itself leads, unless it only runs a script."""
    attrs = node.attrs
    own = attrs.get("href") or attrs.get("xlink:href") if node.tag in ("a", "area") else None
    if own and (own := own.strip()) and not own.lower().startswith("javascript:"):
        return page.resolve(node, own)
    for name in _LINK_ATTRIBUTES:
        if name in attrs and node.tag != "img" and attrs[name].startswith(("/", "http")):
            return page.resolve(node, attrs[name].strip())
    if "onclick" in attrs and (jump := _JUMP.fullmatch(attrs["onclick"].strip())):
        return page.resolve(node, jump[2])
    return None


def image_address(page: Snapshot, node: Node) -> str | None:
    """The picture of an <img>, <picture> or <video>, or the background of any other element."""
    if node.tag == "picture":
        node = next((inner for inner in page.subtree(node) if inner.tag == "img"), node)
    embedded = None
    for address in _image_candidates(page, node) if node.tag == "img" else _backgrounds(node):
        address = address.strip()
        if address.startswith("data:"):
            embedded = embedded or (address if len(address) >= _SMALLEST_EMBEDDED else None)
        elif _is_real(address):
            return page.resolve(node, address)
    return embedded


def has_picture(node: Node) -> bool:
    """Whether an element shows a picture as content, and not as an icon or a texture."""
    if node.tag == "img":
        return node.box is None or not (0 < node.box.width <= 3 or 0 < node.box.height <= 3)
    if "url(" in node.style.background_image:
        is_large = node.box is not None and min(node.box.width, node.box.height) >= _SMALLEST_SIDE
        return is_large or "url(" in node.attrs.get("style", "")
    return not node.children and any(
        name == "poster" or (name[:5] == "data-" and _LAZY_BACKGROUND.fullmatch(name))
        for name in node.attrs
    )


def largest_in(srcset: str) -> str:
    """
    >>> largest_in("a,1.jpg 320w, b.jpg 640w,c.jpg 100w")
    'b.jpg'
    """
    sized = [(size.replace(".", "", 1), size, url) for url, size in _CANDIDATE.findall(srcset)]
    options = [(float(size) if digits.isdigit() else 1.0, url) for digits, size, url in sized]
    return max(options, key=lambda option: option[0], default=(0, ""))[1]


def shape_of(address: str) -> str:
    """What the addresses of pages of one kind have in common.

    >>> shape_of("https://shop.example/2026/lamp/?id=7&x=a")
    'https://shop.example/0/*?id&x'
    """
    path, _, query = address.partition("#")[0].partition("?")
    folder = re.sub(r"(?<=/)\d+(?=/|$)", "0", path.rstrip("/").rpartition("/")[0])
    return f"{folder}/*?{re.sub('=[^&;]*', '', query)}"


def site_of(url: str) -> str:
    """The domain that one owner holds, by the public suffix list.

    >>> site_of("https://www.shop.co.uk:8080/a"), site_of("http://127.0.0.1/")
    ('shop.co.uk', '127.0.0.1')
    """
    try:
        host = urlsplit(url).hostname or ""
    except ValueError:
        return ""
    is_number = ":" in host or host.replace(".", "").isdigit()
    return host if is_number else _load_suffixes()(host) or host


@cache
def _load_suffixes() -> Callable[[str], str | None]:
    from publicsuffixlist import PublicSuffixList  # slow to load

    find: Callable[[str], str | None] = PublicSuffixList().privatesuffix
    return find


def _is_real(address: str) -> bool:
    is_address = bool(address) and not address.startswith(("#", "about:", "blob:", "{", "["))
    return is_address and not _PLACEHOLDER.search(address[-200:])


def _image_candidates(page: Snapshot, image: Node) -> Iterator[str]:
    """Best first: while a lazy attribute is there, `src` may be any stand-in."""
    yield from _lazy(image, _LAZY)
    parent = page.nodes[image.parent]
    sources = page.elements_in(parent) if parent.tag == "picture" else []
    for source in sources:
        yield from _lazy(source, _LAZY)
    yield image.attrs.get("src", "")
    yield largest_in(image.attrs.get("srcset", ""))
    for source in sources:
        yield largest_in(source.attrs.get("srcset", ""))
    yield image.image
    yield from _backgrounds(image)


def _backgrounds(node: Node) -> Iterator[str]:
    yield node.attrs.get("poster", "")
    yield from _lazy(node, _LAZY_BACKGROUND)
    yield from css_urls(node.style.background_image)


def _lazy(node: Node, names: re.Pattern[str]) -> Iterator[str]:
    for name in sorted(
        filter(names.fullmatch, node.attrs), key=lambda n: (n[-3:] == "set", len(n))
    ):
        value = node.attrs[name]
        if "url(" in value:
            yield from css_urls(value)
        elif "." in value or "/" in value:  # not a flag, such as data-lazy="true"
            yield largest_in(value) if name.endswith("set") else value


def css_urls(css: str) -> list[str]:
    return ["".join(forms).replace('\\"', '"') for forms in _CSS_URL.findall(css)]
