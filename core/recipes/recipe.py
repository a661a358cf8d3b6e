"""A recipe: a template with all that it takes to run it again, as one readable TOML file."""

from __future__ import annotations

import re
import tomllib
from pathlib import Path
from typing import Annotated, Any, Literal

import msgspec
from msgspec import Meta, Struct

from core.errors import BadInput
from core.files import read_text, write_bytes
from core.table.table import Column, Row
from core.templates.evidence.model import Evidence
from core.templates.syntax.parser import parse

VERSION = 1
SUFFIX = ".toml"
Pixels = Annotated[int, Meta(ge=100, le=10_000)]


class Viewport(Struct, frozen=True, forbid_unknown_fields=True):
    width: Pixels = 1280
    height: Pixels = 800


class Expected(Struct, frozen=True, forbid_unknown_fields=True):
    """What the recipe gave when it was made. A later run is judged against it."""

    records: int
    filled: dict[str, Annotated[float, Meta(ge=0, le=1)]]  # share of the records, by field
    sample: list[Row] = []  # the first rows, to compare a repair with


class Collecting(Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True):
    """How to get from the first page to the whole list."""

    paging: Literal["auto", "scroll", "none"] = "auto"
    next: str = ""  # the text or CSS selector of the paging control; empty to find it
    link: str = ""  # the column that leads to the detail pages
    details: Recipe | None = None  # what to read from each of them


class Recipe(Struct, frozen=True, kw_only=True, omit_defaults=True, forbid_unknown_fields=True):
    url: str = ""  # the page that it was made on
    records: Literal["all", "one"] = "all"
    template: str
    viewport: Viewport = Viewport()
    columns: list[Column] = []  # order, type and use; a field that is not listed comes last
    collect: Collecting = Collecting()
    expected: Expected | None = None
    evidence: dict[str, Evidence] = {}  # by field


def load(path: Path) -> Recipe:
    """A recipe file, or a bare template as a recipe. Its template is sure to parse."""
    text = read_text(path)
    is_recipe = path.suffix.lower() == SUFFIX or re.search(r"(?m)^version *=", text)
    recipe = from_toml(text, str(path)) if is_recipe else Recipe(template=text)
    if not parse(recipe.template, f"The template in {path}" if is_recipe else str(path)).lines:
        raise BadInput(f"{path} has no template lines. Start with one such as h1{{title}}.")
    return recipe


def save(recipe: Recipe, path: Path) -> None:
    write_bytes(path, to_toml(recipe).encode())


def from_toml(text: str, origin: str) -> Recipe:
    try:
        data = tomllib.loads(text)
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        raise BadInput(f"{origin} is damaged, or is not a recipe: {error}.") from error
    version = data.pop("version", None)
    if not isinstance(version, int):
        raise BadInput(f'{origin} is not a recipe: it lacks the line "version = {VERSION}".')
    if version > VERSION:
        raise BadInput(f"{origin} is from a newer Pagelens (format {version}). Please upgrade.")
    if "viewport" not in data and data.keys() & {"expected", "evidence"}:
        raise BadInput(f"{origin} is cut short: it lacks the [viewport] that ends a saved recipe.")
    try:
        return msgspec.convert(data, Recipe)
    except msgspec.ValidationError as error:
        raise BadInput(f"{origin} is not a valid recipe: {error}.") from error


def to_toml(recipe: Recipe) -> str:
    import tomli_w

    data = _without_nulls(msgspec.to_builtins(recipe))
    url = {"url": data.pop("url")} if recipe.url else {}
    head = tomli_w.dumps({"version": VERSION, **url, "records": data.pop("records", "all")})
    template = data.pop("template")
    if re.search(r"'''|[\x00-\x08\x0b-\x1f\x7f]", template):
        body = tomli_w.dumps({"template": template}, multiline_strings=True)
    else:  # a literal string has no escapes, so it reads as it was typed
        body = f"template = '''\n{template}'''\n"
    data.pop("viewport", None)
    # The viewport comes last, so that a file which was cut short can be told.
    end = tomli_w.dumps({"viewport": msgspec.to_builtins(recipe.viewport)})
    return "\n".join(filter(None, [head + body, tomli_w.dumps(data, multiline_strings=True), end]))


def _without_nulls(value: Any) -> Any:
    """TOML has no null."""
    if isinstance(value, dict):
        return {key: _without_nulls(item) for key, item in value.items() if item is not None}
    return [_without_nulls(item) for item in value] if isinstance(value, list | tuple) else value
