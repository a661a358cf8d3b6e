"""Links without what each visit adds to them: session ids, signatures and tracking."""

import logging
import re
from collections import defaultdict
from collections.abc import Collection, Iterable

_SAMPLE = 1000
_PARAMETER = re.compile(r"[?&;]([\w.\[\]%-]+)=([^&#;?\s]*)")
_TOKEN = re.compile(r"(?<![\w-])(?=[\w-]*\d)(?=[\w-]*[a-zA-Z])[\w-]{16,}")
_OF_VISIT = re.compile(
    r"utm_\w+|\w*clid|\w*sess(?:ion)?_?(?:id|key|token)\w*|\w*[cx]srf\w*|x-amz-.*|_ga|_gl|_",
    re.IGNORECASE,
)
# These name a record on some sites.
_OFTEN_OF_VISIT = re.compile(
    r"s|sid|session|\w*token|\w*nonce|sig|signature|expires|ts|timestamp|cb|qid|ref_?|referr?er"
    r"|pos|position|rank|sr|search_?id|tracking_?id",
    re.IGNORECASE,
)
log = logging.getLogger(__name__)


def has_links(texts: Iterable[str]) -> bool:
    return any("://" in text or (text[:1] == "/" and "=" in text) for text in texts)


def strip_visits(old: list[str], new: list[str]) -> tuple[list[str], list[str]]:
    """Known names go, and so does whatever has no value in common between the runs, unless the
    links need it to differ from one another.

    >>> strip_visits(["/p?id=1&k=a7", "/p?id=2&k=a7"], ["/p?id=3&k=c2", "/p?k=c2&id=4"])
    (['/p?id=1', '/p?id=2'], ['/p?id=3', '/p?id=4'])
    """
    samples = _sample(old), _sample(new)
    values = [_values_by_name(sample) for sample in samples]
    names: list[str] = []
    for name in dict.fromkeys([*values[0], *values[1]]):
        before, after = values[0][name], values[1][name]
        is_renewed = min(len(before), len(after)) > 1 and set(before).isdisjoint(after)
        is_renewed &= len(before) + len(after) > sum(map(len, samples)) / 2
        if _OF_VISIT.fullmatch(name) or (
            (is_renewed or _OFTEN_OF_VISIT.fullmatch(name))
            and all(_stay_apart(sample, [*names, name]) for sample in samples)
        ):
            names.append(name)
    if names:
        log.info("These parameters of links are not compared: %s", ", ".join(names))
        old, new = _without(old, names), _without(new, names)
    before, after = (_find_shared_tokens(_sample(links)) for links in (old, new))
    if len(before) == len(after):
        for was, now in zip(before, after, strict=True):
            if was != now:
                new = [link.replace(now, was) for link in new]
    return old, new


def _sample(links: list[str]) -> set[str]:
    return set(links[:: len(links) // _SAMPLE + 1]) - {""}


def _values_by_name(links: Iterable[str]) -> dict[str, list[str]]:
    values = defaultdict(list)
    for name, value in _PARAMETER.findall(" ".join(sorted(links))):
        values[name].append(value)
    return values


def _stay_apart(links: set[str], names: list[str]) -> bool:
    """Most of them: a record may be listed twice, with a mark of its own each time."""
    having = [link for link in links if f"{names[-1]}=" in link]
    return len(set(_without(having, names))) > len(having) / 2 or not having


def _without(links: list[str], names: list[str]) -> list[str]:
    """Many at a time, as one text, which is several times quicker."""
    one = rf"(?:{'|'.join(map(re.escape, names))})=[^&#;?\s\0]*"
    stripped = []
    for start in range(0, len(links), _SAMPLE):
        text = "\0".join([link.replace("\0", "") for link in links[start : start + _SAMPLE]])
        for mark, rest, by in (("&", "", ""), (";", "", ""), (r"\?", "&", "?"), (r"\?", "", "")):
            text = re.sub(mark + one + rest, by, text)
        stripped += text.split("\0")
    return stripped


def _find_shared_tokens(links: Collection[str]) -> list[str]:
    """Those that stand in every link, as a session's does in /(S(lit3py55t21z5v55vlm25s55))/."""
    tokens = _TOKEN.findall(min(links)) if len(links) > 1 else []
    return [one for one in tokens if is_opaque(one) and all(one in link for link in links)]


def is_opaque(text: str) -> bool:
    """Whether it looks drawn at random.

    >>> is_opaque("9f8a7c01d4e5b6a3"), is_opaque("spring-catalogue-2026")
    (True, False)
    """
    is_word = re.fullmatch(r"[\w+/=-]{16,}", text, re.ASCII)
    return bool(is_word) and len(re.findall(r"[a-zA-Z]\d|[a-z][A-Z]", text)) > 1
