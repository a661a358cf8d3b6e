"""Page scripts, icons and the bundled example sites."""

from pathlib import Path

ROOT = Path(__file__).parent
EXAMPLES = ROOT / "examples"


def script(name: str) -> str:
    return (ROOT / "js" / f"{name}.js").read_text("utf-8")
