"""Frames that have a place on the page, but whose content is not in its snapshot."""

import re

from core.page.snapshot import DOCUMENT, TEXT, Node, Snapshot
from core.wording import counted

_SMALLEST = 10  # pixels across; anything less is a counter, and holds nothing to read
_STAND_INS = ("about:blank", "chrome-error:", "data:")  # the last is Chromium's, for a PDF
_MOST_NAMED = 3


def describe_unread_frames(page: Snapshot, is_early: bool) -> tuple[str, ...]:
    """One sentence, if there are any."""
    owners = (node for node in page.nodes if node.tag in ("iframe", "frame"))
    unread = [n for n in owners if _is_in_sight(n) and _is_unread(page, n, is_early)]
    if not unread:
        return ()
    addresses = [_address(page, node) for node in unread]
    names = list(dict.fromkeys(filter(None, (url.partition("?")[0][:100] for url in addresses))))
    where = f": {', '.join(names[:_MOST_NAMED])}" if names else ""
    is_offline = page.url.startswith("file:") and any(url.startswith("http") for url in addresses)
    advice = " Open a web frame of a saved page by its own address." * is_offline
    return (f"{counted(len(unread), 'frame')} could not be read{where}.{advice}",)


def _is_in_sight(owner: Node) -> bool:
    box = owner.box
    return (
        box is not None
        and min(box.width, box.height) >= _SMALLEST
        and min(box.right, box.bottom) > 0
        and owner.style.visibility == "visible"
    )


def _is_unread(page: Snapshot, owner: Node, is_early: bool) -> bool:
    inner = page.subtree(owner)[1:]
    if not inner or inner[0].tag != DOCUMENT:  # it is in another process
        return True
    url = page.frames[inner[0].frame].url
    if is_early or not _address(page, owner) or not url.startswith(_STAND_INS):
        return False
    return url.startswith("data:") or not any(n.tag == TEXT or n.tag == "img" for n in inner)


def _address(page: Snapshot, owner: Node) -> str:
    """That of the document which the frame was to load, without any password."""
    source = owner.attrs.get("src", "").strip()
    url = page.resolve(owner, source) if source and "srcdoc" not in owner.attrs else ""
    if source.startswith("#") or not url.startswith(("http:", "https:", "file:")):
        return ""
    return re.sub(r"//[^/]*@", "//", url, count=1)
