"""The addresses that click handlers name in full. Nothing is pressed, and no script is run."""

import re
from collections.abc import Iterator, Mapping
from typing import NamedTuple

_LITERAL = r"""\s*(?P<quote>["'`])(?P<address>(?:[^"'`\\$\n]|\\/)++)(?P=quote)(?!\s*[+.?])"""
_GO = r"""(?:\b(?:window|document|top|self|parent)\.|(?<![\w.$])(?<!var\ )(?<!let\ )(?<!const\ ))
    (?:location(?:\.href|\.pathname)?\s*=(?!=)|location\.(?:assign|replace)\s*\()
    | \bwindow\.open\s*\("""
_NAVIGATION = re.compile(rf"(?:{_GO}){_LITERAL}", re.VERBOSE)
_CALL = re.compile(rf"(?<![\w$.])(?P<name>[\w$.]++)\s*+\((?:{_LITERAL})?")
_OPENER = re.compile(
    r"(?:go|navigate|nav|open|popup|redirect|visit|jump|router\.push)"
    r"(?:_?(?:to|new|page|url|link|window|tab|popup))*",
    re.IGNORECASE,
)
_FUNCTION = re.compile(
    r"(?:function\s+([\w$]++)|(?:const|let|var)\s+([\w$]++)\s*=\s*(?:function\s*)?)"
    r"\s*+\(\s*([\w$]*+)[^()]{0,100}\)\s*(?:=>\s*)?(?=\{)"
)
_LISTENER = re.compile(
    r"""\(\s*["'](?P<target>[#.]?[\w-]++)["']\s*\)(?:\.forEach\([^;.]{0,40})?\s*\."""
    r"""(?:(?:addEventListener|on)\(\s*["']click["']\s*,|onclick\s*=|click\()"""
)
_WRITES = re.compile(r"(?i)fetch\s*\(|ajax|post\b|submit\s*\(|XMLHttpRequest|sendBeacon")
_ADDRESS = re.compile(r"(?:https?:|\.{0,2})/\S*|[\w/-]+\.(?:html?|php|aspx?|jsp)\b\S*|\?\w+=\S*")
_LONGEST_BODY = 600  # characters of a function


class Control(NamedTuple):
    code: str  # of its handler; "" if it has none of its own
    attributes: Mapping[str, str]
    label: str


def is_address(text: str) -> bool:
    return bool(_ADDRESS.fullmatch(text))


class Scripts:
    """A page's own scripts, as far as its handlers need them."""

    def __init__(self, sources: list[str]) -> None:
        code = "\n".join(one for one in sources if "location" in one or "window.open" in one)
        self._functions = {
            found[1] or found[2]: (found[3], _read_body(code, found.end()))
            for found in _FUNCTION.finditer(code)
        }
        self.listeners = {  # by the id, or the class behind a dot, of what they listen to
            found["target"].lstrip("#"): _read_body(code, found.end())
            for found in _LISTENER.finditer(code)
        }

    def find_addresses(self, code: str) -> Iterator[tuple[str, str]]:
        """Each with all the code that leads to it. A handler that sends something has none."""
        passed = []
        for call in list(_CALL.finditer(code)):
            parameter, body = self._functions.get(call["name"], ("", ""))
            code += f"\n{body}"
            if address := call["address"]:
                opens = parameter and re.search(rf"(?x)(?:{_GO})\s*{re.escape(parameter)}\b", body)
                if opens or (not body and _OPENER.fullmatch(call["name"]) and is_address(address)):
                    passed.append(address)
        if not _WRITES.search(_NAVIGATION.sub("", code)):
            named = [found["address"] for found in _NAVIGATION.finditer(code)]
            yield from ((address.replace("\\/", "/"), code) for address in named + passed)


def _read_body(code: str, start: int) -> str:
    """Up to the end of the block or statement that starts there. Too long a one is not read."""
    depth, text = 0, code[start : start + _LONGEST_BODY]
    for found in re.finditer(r"[(){};]", text):
        depth += (found[0] in "({") - (found[0] in ")}")
        if depth < 0 or (depth == 0 and found[0] in "};"):
            return text[: found.end()]
    return text if len(text) < _LONGEST_BODY else ""
