"""Telling the links that may change something from those that only show a page."""

import re
from collections.abc import Iterable
from enum import StrEnum
from functools import lru_cache
from urllib.parse import parse_qsl, unquote


class Action(StrEnum):
    """Why a link is not a plain way to a page."""

    TOKEN = "carries a token or nonce"
    NAMED = "names an action"
    EDITOR = "opens an editor, which may lock the record"
    METHOD = "declares another method than GET"
    ANNOUNCED = "is labelled as an action, or asks for confirmation"


_VERB = re.compile(  # wherever it stands
    "logout|del|delete|remove|destroy|erase|purge|revoke|cancel|(?:de|re)?activate|(?:en|dis)able"
    "|(?:un|dis)?approve|reject|toggle|dismiss|disconnect|revert|rollback|suspend|impersonate"
    "|(?:up|down)vote|resend|reopen|un(?:subscribe|publish|install|follow|watch|like|lock|block"
    "|ban|pin|star|flag|spam|trash|delete|archive|assign|hide|mute|link)"
    "|l(?:ö|oe)schen|entfernen|(?:de)?aktivieren|supprimer|(?:d[ée]s)?activer|elimina[r]?|borrar"
    "|excluir|verwijder(?:en)?|usuń|удалить|削除|删除|刪除|삭제"
)
_NOUN_TOO = re.compile(  # a verb only beside an id or an object
    "accept|add|archive|assign|ban|block|bookmark|clear|clone|close|complete|confirm|copy|decline"
    "|demote|deny|discard|drop|duplicate|empty|execute|favou?rite|feature|flag|flush|follow|hide"
    "|install|join|kick|kill|leave|like|lock|mark|merge|move|mute|pause|pay|pin|promote|publish"
    "|rebuild|refund|reset|resolve|restart|restore|retry|run|save|send|set|spam|star|stop|submit"
    "|subscribe|switch|sync|trash|trigger|update|upgrade|verify|vote|watch|wipe"
)
_ANY_VERB = re.compile(f"{_VERB.pattern}|{_NOUN_TOO.pattern}")
_OBJECT = re.compile(
    "(?:account|basket|cache|cart|comment|item|message|post|record|session|user|wishlist)s?"
    "|all|as|my|to|from|this|selected|permanently|now|not|up|down|(?:un)?read|done|status"
)
_VIEW = re.compile(
    r"\b(?:view|show|list|display|search|browse|get|load|fetch|feed)|\b(?:index|home|main|page|read"
    r"|details?|info|history|diff|raw|print|preview|download|rss|query|profile|help|log ?in)\b"
)
_LOG_OUT = re.compile(
    r"\b(?:(?:log|sign) ?(?:me )?(?:out|off)|(?:end|close|kill) ?session|abmeld\w+|ausloggen|salir"
    r"|d[ée]conne(?:xion|cter)|cerrar sesi\w+|sair|esci|uitloggen|wyloguj|выйти|выход)\b"
    r"|ログアウト|退出(?:登录)?|登出|注销|로그아웃"
)
_WORD = re.compile(r"[A-Z]?[a-z]+(?![^\W\dA-Z_])|[^\W\d_]+")
_ID = re.compile(r"(?:.*[_-])?\d+|(?=.*\d)(?:[\da-f-]{8,}|\w{16,})", re.IGNORECASE)
_RANDOM = re.compile(r"(?=.*\d|.+[A-Z].*[a-z]).{6,}|.{16,}")
_NONCE = re.compile(r"nonce|[cx]srf|sesskey|(?:form|post)_?(?:key|hash|token)")
_SECRET = re.compile(r"(?:token|hash|signature|secret|hmac)$|^(?:auth|sig|key|tok|otp)$")
_CURSOR = re.compile(r"pag|next|prev|continu|cursor|after|before|start|offset|scroll|limit")
_FILTER = re.compile(
    r"^[qsk]$|query|search|term|keyword|tag|cat|filter|status|sort|order|icon|ima?ge?"
)
_ACTION_PARAMETER = re.compile(r"(?:.*[\W_]|do|fuse|sub)?action\d?\]?|do|cmd|command")
_STATIC_FILE = re.compile(r"\.(?:css|m?js|png|jpe?g|gif|svg|webp|avif|ico|woff2?|ttf|mp[34]|pdf)$")
_DATED = re.compile(r"/(?:19|20)\d\d/[01]\d(?:/[0-3]\d)?(?=/)")
_NOT_PATH = re.compile(r"^(?:\w+:)?//[^/?#]*|#(?![/!]).*|#!?")
_ENDING = re.compile(r"\.(?:php|aspx?|ashx|jsp|cgi|pl|cfm|do|action|json|html?)$")
_TITLE_FOLDERS = ("wiki", "blog", "docs", "help", "tag", "tags", "category")
_RECORD_FOLDERS = ("archive", "block", "bookmark", "feature", "pin", "run", "set", "watch")
_REARRANGES = re.compile("sort|filter", re.IGNORECASE)  # as in "Remove filter"
_METHOD_ATTRIBUTE = re.compile(r"(?:data-)?(?:hx|ic)-(?:post|put|patch|delete)")


def find_action(url: str) -> Action | None:
    """What an absolute or relative URL says of itself.

    >>> find_action("/comments/7/approve").name, find_action("/how-to-delete-a-branch")
    ('NAMED', None)
    """
    if "?" not in url and not any(map(_may_matter, url.split("/"))):
        return None  # as for nearly every URL of a large crawl
    path, parameters, has_id = _split(url)
    is_file = bool(_STATIC_FILE.search(path.lower()))
    for name, value in parameters:
        if _is_token(name.lower(), value, is_file):
            return Action.TOKEN
    for name, value in parameters:
        if action := _find_in_parameter(name, value, has_id):
            return action
    return None if is_file else _find_in_path(path, has_id)


def surely_acts(url: str) -> bool:
    """For links that the user has chosen: only a nonce or a plain order keeps them shut."""
    path, parameters, has_id = _split(url)
    return _find_in_path(path, has_id) == Action.NAMED or any(
        (_NONCE.search(name.lower()) and value)
        or (_ACTION_PARAMETER.fullmatch(name.lower()) and _is_order(_words(value), has_id, True))
        for name, value in parameters
    )


def find_link_action(url: str, label: str, attributes: Iterable[tuple[str, str]]) -> Action | None:
    """What a link's markup and label say, whatever `find_action` makes of its URL."""
    asks = False
    for name, value in attributes:
        script = value.lower() if "click" in name else ""
        is_method = name.endswith("method") and value.lower() in ("post", "put", "patch", "delete")
        if is_method or "submit(" in script or _METHOD_ATTRIBUTE.match(name):
            return Action.METHOD
        asks |= "confirm" in name + script
    if not asks and len(label) < 40 and _has_verb(label) and not _REARRANGES.search(label):
        path, parameters, has_id = _split(url)
        on_record = has_id or bool(_ID.fullmatch(path.rstrip("/").rpartition("/")[2]))
        asks = _is_order(_words(label), on_record, has_id and len(parameters) > 1, _is_title(path))
    return Action.ANNOUNCED if asks else None


def _split(url: str) -> tuple[str, list[tuple[str, str]], bool]:
    """The path, with any route in the fragment; the parameters; and whether one is an id."""
    path, _, query = _NOT_PATH.sub("", url).partition("?")
    parameters = parse_qsl(query.replace(";", "&"), keep_blank_values=True) if query else []
    has_id = any(_ID.fullmatch(value) and not _CURSOR.search(name) for name, value in parameters)
    return _DATED.sub("/blog", unquote(path)), parameters, has_id


def _is_token(name: str, value: str, is_file: bool) -> bool:
    """A secret on a static file only signs it or busts a cache; a cursor only names a page."""
    if _NONCE.search(name) or (value == "1" and len(name) >= 32):  # the name is the token
        return bool(value)
    is_secret = _SECRET.search(name) and _RANDOM.fullmatch(value)
    return bool(is_secret) and not (is_file or _CURSOR.search(name))


def _find_in_parameter(name: str, value: str, has_id: bool) -> Action | None:
    key, words = name.lower(), _words(value)
    if _ACTION_PARAMETER.fullmatch(key) or (words and key in ("act", "op", "operation", "task")):
        if value and (_has_verb(value) or not _VIEW.search(" ".join(words))):
            return Action.EDITOR if words == ["edit"] else Action.NAMED
        return None
    is_mode = key in ("a", "mode", "method", "fn")
    in_value = not _FILTER.search(key) and _is_order(words, False, is_mode)
    return Action.NAMED if in_value or _is_order(_words(name), has_id, not value) else None


def _find_in_path(path: str, has_id: bool) -> Action | None:
    segments = _ENDING.sub("", path).strip("/").split("/")
    for before, segment, after in zip(["", *segments], segments, [*segments[1:], ""], strict=False):
        if len(after) > 8 and _NONCE.search(segment) and _ID.fullmatch(after):
            return Action.TOKEN
        if segment != "edit" and not _has_verb(segment):
            continue
        follows_id, words = bool(_ID.fullmatch(before)), _words(segment)
        on_record = follows_id or bool(_ID.fullmatch(after) if after else has_id)
        if words == ["edit"] and on_record:
            return Action.EDITOR
        opens_with_noun = words and not (_has_verb(words[0]) or _OBJECT.fullmatch(words[0]))
        if path.endswith(".html") and not (after or has_id) and opens_with_noun:
            on_record = False  # a title in a numbered folder, such as a manual's version
        expects_verb = follows_id or (on_record and segment not in _RECORD_FOLDERS)
        if _is_order(words, on_record, expects_verb, _is_title(path)):
            return Action.NAMED
    return None


def _is_title(path: str) -> bool:
    return path.endswith(".html") or path.rstrip("/").rpartition("/")[0].endswith(_TITLE_FOLDERS)


def _is_order(
    words: list[str], on_record: bool, expects_verb: bool, is_title: bool = False
) -> bool:
    """Whether the words give an order, as "delete user" does, or merely have a verb among them."""
    rest = [word for word in words if not _OBJECT.fullmatch(word)]
    if "logout" in rest:
        return len(rest) <= 2
    if is_title and not on_record:
        return False
    if any(map(_VERB.fullmatch, rest)):
        return len(rest) <= 1 + on_record
    has_object = len(words) > 1 and _has_verb(words[0])
    is_verb = has_object or (expects_verb and not is_title)
    return is_verb and bool(rest) and all(map(_NOUN_TOO.fullmatch, rest))


@lru_cache(maxsize=10_000)
def _may_matter(segment: str) -> bool:
    is_slug = segment.count("-") > 4  # too many words for an order
    return not is_slug and bool(
        _has_verb(unquote(segment)) or "edit" in segment or _NONCE.search(segment)
    )


@lru_cache(maxsize=10_000)  # a site repeats its labels and folders on every page
def _has_verb(text: str) -> bool:
    return any(map(_ANY_VERB.fullmatch, _words(text)))


def _words(text: str) -> list[str]:
    return _LOG_OUT.sub("logout", " ".join(_WORD.findall(text)).lower()).split()
