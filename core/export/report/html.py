"""A report as one web page that needs no other file, runs no script and asks no host."""

from base64 import b64encode
from collections.abc import Iterator
from datetime import datetime
from urllib.parse import unquote

from jinja2 import Environment, FileSystemLoader, StrictUndefined

import resources
from core.export.report.kinds import LEGENDS
from core.export.report.model import Picture, Report
from core.wording import counted, printable

MAX_FINDINGS = 1_000  # of one kind
MAX_PAGES = 50  # of one finding
_WEB = ("http://", "https://")


def render_html(report: Report) -> Iterator[str]:
    environment = Environment(
        loader=FileSystemLoader(resources.ROOT / "report"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    origin = "/".join(report.subject.split("/", 3)[:3])
    environment.tests["web_address"] = lambda text: text.startswith(_WEB)
    environment.filters |= {
        "counted": counted,
        "number": "{:,}".format,
        "base64": lambda data: b64encode(data).decode(),
        "outline": _place_outline,
        "shorten": lambda url: _shorten(url, origin),
    }
    parts = environment.get_template("report.html").generate(
        report=report,
        groups=report.by_kind(),
        legends=LEGENDS,
        verdict=_give_verdict(report),
        time=datetime.now().astimezone().strftime("%Y-%m-%d %H:%M %Z"),
        max_findings=MAX_FINDINGS,
        max_pages=MAX_PAGES,
    )
    return map(printable, parts)


def _give_verdict(report: Report) -> str:
    severities = [LEGENDS[finding.kind].severity for finding in report.findings]
    counts = [counted(n, name) for name in ("error", "warning") if (n := severities.count(name))]
    return " and ".join(counts) or "No errors or warnings"


def _shorten(url: str, origin: str) -> str:
    """An address as people read it. One on the site itself goes without its host."""
    is_own = origin.startswith(_WEB) and url.startswith(f"{origin}/")
    short = url.removeprefix(origin) if is_own else url
    readable = unquote(short)
    return readable if readable.isprintable() and "\ufffd" not in readable else short


def _place_outline(picture: Picture) -> str:
    area, mark = picture.area, picture.mark
    shares = {
        "left": (mark.left - area.left) / area.width,
        "top": (mark.top - area.top) / area.height,
        "width": mark.width / area.width,
        "height": mark.height / area.height,
    }
    return ";".join(f"{name}:{share:.2%}" for name, share in shares.items())
