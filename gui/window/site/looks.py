"""One colour for each result of a crawl, and one icon for each kind of finding."""

from functools import cache

from PySide6.QtGui import QIcon

from gui.window.theme import icon, series
from gui.window.widgets import swatch

_GREY = "#9aa2b1"
COLOURS = {
    "ok": series(2),
    "redirect": series(4),
    "broken": series(5),
    "blocked": series(3),
    "throttled": series(1),
    "failed": series(6),
    "skipped": _GREY,
    "queued": f"#55{_GREY[1:]}",
}
_ICONS = {
    "broken link": ("link-break", "danger"),
    "soft 404": ("file-x", "danger"),
    "missing anchor": ("hash", "danger"),
    "hidden text": ("eye-slash", "danger"),
    "redirect chain": ("arrow-bend-double-up-right", "muted"),
    "not checked": ("question", "muted"),
    "cut short": ("scissors", "muted"),
    "sampled": ("funnel", "muted"),
    "not shown": ("translate", "muted"),
    "folder": ("folder", "muted"),
}


@cache
def sign_icon(sign: str) -> QIcon:
    if sign in COLOURS:
        return swatch(COLOURS[sign])
    return icon(*_ICONS.get(sign, ("translate", "danger"))) if sign else QIcon()
