"""The user's own Python, for `func` types. Only a file that the user names is ever run."""

import runpy
from functools import lru_cache
from pathlib import Path

from core.errors import BadInput
from core.templates.matching.fields import Functions
from core.templates.syntax.ast import Template, walk


def load_functions(path: Path | None, template: Template) -> Functions:
    """The file's functions, which must include all that the template names."""
    functions = _run(path, _modified(path)) if path else {}
    require_functions(template, functions)
    return functions


def require_functions(template: Template, functions: Functions) -> None:
    for line in walk(template.lines):
        if line.text and line.text.type == "func" and line.text.argument not in functions:
            raise BadInput(
                f'Line {line.number} needs the function "{line.text.argument}". '
                "Give the Python file that defines it."
            )


def _modified(path: Path) -> float:
    try:
        return path.stat().st_mtime
    except OSError as error:
        raise BadInput(f"Cannot read {path}: {error.strerror}.") from error


@lru_cache(maxsize=1)
def _run(path: Path, modified: float) -> Functions:
    """Once, and again only if the file changes."""
    try:
        names = runpy.run_path(str(path))
    except (Exception, SystemExit) as error:  # the user's own code
        raise BadInput(f"Cannot run {path}: {error!r}") from error
    return {name: value for name, value in names.items() if callable(value)}
