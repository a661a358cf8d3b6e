"""Recognising the pages that only a person may get past, and pages that are still loading."""

import re
from urllib.parse import unquote

from core.errors import ErrorKind, PageError
from core.page.snapshot import TEXT, Node, Snapshot
from core.semantics.lexicon import fold
from core.semantics.notices import read_notice
from core.structures.pager.controls import is_shown
from core.structures.pager.lexicon import LOADING

_CHALLENGE_FRAME = re.compile(r"captcha|turnstile|challenges\.", re.IGNORECASE)
_CHALLENGE_TEXT = re.compile(
    r"just a moment\.|checking your browser"
    r"|(?:you are|you're|are you) (?:a |not a )?(?:human|robot)"
    r"|not a robot|unusual traffic|kein roboter|pas un robot|no soy un robot|не робот"
    r"|ロボットではありません|人机验证",
    re.IGNORECASE,
)
_WAITING = {"skeleton", "shimmer", "spinner", "loader", "loading"}


def find_blocker(page: Snapshot) -> PageError | None:
    for node in filter(is_shown, page.nodes):
        if node.tag == "input" and node.attrs.get("type", "").lower() == "password":
            return PageError("The site asks for a login.", ErrorKind.LOGIN)
        frame = node.tag == "iframe" and node.attrs.get("src", "")
        is_frame = frame and _CHALLENGE_FRAME.search(frame) and "size=invisible" not in frame
        if is_frame or (len(node.text) < 200 and _CHALLENGE_TEXT.search(node.text)):
            return PageError("The site asks for proof that a person is there.", ErrorKind.CHALLENGE)
    return None


def was_diverted(asked: str, reached: str) -> bool:
    """Whether a page with a login form stands in for the one asked for, or merely has the form.

    >>> was_diverted("https://a.test/list", "https://a.test/login?next=list")
    True
    >>> was_diverted("http://a.test/list", "https://www.a.test/en/list/")
    False
    """
    path = re.sub(r"^(?:\w+://)?[^/]*|[?#].*", "", asked).strip("/")
    if not path:
        return re.search(r"log-?[io]n|sign-?in|auth", reached.partition("?")[0], re.I) is not None
    return unquote(path) not in unquote(reached.partition("?")[0])


def shows_waiting(page: Snapshot, node: Node) -> bool:
    """Whether a node is a spinner, a skeleton or a "Loading…"."""
    if not (is_shown(node) and _means_waiting(page, node)):
        return False
    return all(one.style.opacity != "0" for one in (node, *page.ancestors(node)))


def _means_waiting(page: Snapshot, node: Node) -> bool:
    if node.tag == TEXT:
        return 3 < len(node.text) < 60 and is_waiting_text(node.text)
    if node.attrs.get("aria-busy") == "true":
        return True
    if "class" not in node.attrs or node.tag == "img" or _WAITING.isdisjoint(_classes(node)):
        return False
    # The box that has said "Loading…" often goes on to say "No more entries".
    said = [one.text for one in page.subtree(node) if is_shown(one) and one.text.strip()]
    return not (len(said) == 1 and read_notice(said[0]))


def is_waiting_text(text: str) -> bool:
    """
    >>> is_waiting_text("Loading more…"), is_waiting_text("Loading bay 4")
    (True, False)
    """
    text = fold(text)
    found = LOADING.search(text)
    return found is not None and (found[0] == text or text.endswith("..."))


def _classes(node: Node) -> list[str]:
    return re.findall("[a-z]+", node.attrs["class"].lower())
