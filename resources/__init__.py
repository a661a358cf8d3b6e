"""Page scripts, icons, the manual and the bundled example sites."""

from pathlib import Path

ROOT = Path(__file__).parent
EXAMPLES = ROOT / "examples"
# A wheel has a copy of docs/ here.
MANUAL = ROOT / "manual" if (ROOT / "manual").is_dir() else ROOT.parent / "docs"


def script(name: str) -> str:
    return (ROOT / "js" / f"{name}.js").read_text("utf-8")
