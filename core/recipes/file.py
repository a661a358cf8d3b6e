"""A recipe as one readable TOML file. Format 2 only adds keys, so it reads format 1 as it is."""

import re
import tomllib
from pathlib import Path
from typing import Any, get_args

import msgspec

from core.errors import BadInput
from core.files import read_text, write_bytes
from core.page.source import take_password
from core.recipes.recipe import Recipe
from core.structures.facts.model import PageFacts
from core.table.table import ColumnType
from core.templates.evidence.model import TemplateSource
from core.templates.syntax.parser import parse

VERSION = 2
SUFFIX = ".toml"
Data = dict[str, Any]


def load_recipe(path: Path) -> Recipe:
    """A recipe file, or a bare template as a recipe. Its template is sure to parse."""
    text = read_text(path)
    is_recipe = path.suffix.lower() == SUFFIX or re.search(r"(?m)^version *=", text)
    recipe = from_toml(text, str(path)) if is_recipe else Recipe(source=TemplateSource(text))
    origin = f"The template in {path}" if is_recipe else str(path)
    if (
        isinstance(source := recipe.source, TemplateSource)
        and not parse(source.template, origin).lines
    ):
        raise BadInput(f"{path} has no template lines. Start with one such as h1{{title}}.")
    return recipe


def save_recipe(recipe: Recipe, path: Path) -> None:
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
    if "viewport" not in data and (data.keys() & {"expected", "evidence"} or data.get("list")):
        raise BadInput(f"{origin} is cut short: it lacks the [viewport] that ends a saved recipe.")
    try:
        return from_data(data)
    except (msgspec.DecodeError, TypeError, AttributeError) as error:  # a key of the wrong type
        raise BadInput(f"{origin} is not a valid recipe: {error}.") from error


def to_toml(recipe: Recipe) -> str:
    import tomli_w

    data = _to_data(recipe)
    data.pop("viewport", None)
    template = data.pop("template", None)
    first = [key for key in ("url", "language", "records") if key in data]
    head = {"version": VERSION} | {key: data.pop(key) for key in first}
    if template is None:
        body = ""
    elif re.search(r"'''|[\x00-\x08\x0b-\x1f\x7f]", template):
        body = tomli_w.dumps({"template": template}, multiline_strings=True)
    else:  # a literal string has no escapes, so it reads as it was typed
        body = f"template = '''\n{template}'''\n"
    # The viewport comes last, so that a file which was cut short can be told.
    end = tomli_w.dumps({"viewport": msgspec.to_builtins(recipe.viewport)})
    parts = [tomli_w.dumps(head) + body, tomli_w.dumps(data, multiline_strings=True), end]
    return "\n".join(filter(None, parts))


def from_data(data: Data) -> Recipe:
    """From the keys of a file, where a template's own stand at the top."""
    data, collect = dict(data), {**data.get("collect", {})}
    if "url" in data:  # format 1 kept a password that was in the address
        data["url"] = take_password(data["url"])
    if (inputs := data.get("inputs", {})).get("kind") == "urls":
        data["inputs"] = inputs | {"values": list(map(take_password, inputs.get("values", ())))}
    if "list" in data:
        source = {"kind": "list", **data.pop("list")}
        if "signature" in source:
            source["signature"] = msgspec.json.decode(source["signature"])
    elif "facts" in data:
        source = {"kind": "facts", **data.pop("facts")}
    else:
        keys = data.keys() & set(TemplateSource.__struct_fields__)
        source = {"kind": "template"} | {key: data.pop(key) for key in keys}
        if "expected" in source:
            url = take_password(source["expected"].get("url", data.get("url", "")))
            source["expected"] = {**source["expected"], "url": url}
    details = collect.pop("details", None)
    columns = [_column_from_data({**column}) for column in data.get("columns", ())]
    recipe = msgspec.convert(
        data | {"source": source, "columns": columns, "collect": collect}, Recipe, str_keys=True
    )
    how = msgspec.structs.replace(recipe.collect, details=from_data(details) if details else None)
    return msgspec.structs.replace(recipe, collect=how)


def _to_data(recipe: Recipe) -> Data:
    data: Data = _without_nulls(msgspec.to_builtins(recipe))
    source: Data = _without_nulls(msgspec.to_builtins(recipe.source))
    data.pop("source", None)
    del source["kind"]
    if recipe.collect.details:
        data["collect"]["details"] = _to_data(recipe.collect.details)
    if recipe.columns:
        data["columns"] = list(map(_column_to_data, data["columns"]))
    if isinstance(recipe.source, TemplateSource):
        return data | {"records": recipe.source.records} | source
    if isinstance(recipe.source, PageFacts):
        return data | {"facts": source}
    if recipe.source.signature:  # nothing that a person would edit, so it takes one line
        source["signature"] = msgspec.json.encode(recipe.source.signature).decode()
    return data | {"list": source}


def _column_from_data(column: Data) -> Data:
    parts = column.pop("from", [column.get("name")])
    if column.get("type") not in get_args(ColumnType):  # any other word has always meant text
        column.pop("type", None)
    return {"column": column, "parts": parts, "is_switched": "enabled" in column}


def _column_to_data(spec: Data) -> Data:
    column = spec["column"]
    data = {"name": column["name"], "type": column.get("type", "text")}
    data |= {"enabled": column.get("enabled", True)} if spec["is_switched"] else {}
    return data if spec["parts"] == [column["name"]] else data | {"from": spec["parts"]}


def _without_nulls(value: Any) -> Any:
    """TOML has no null."""
    if isinstance(value, dict):
        return {key: _without_nulls(item) for key, item in value.items() if item is not None}
    return [_without_nulls(item) for item in value] if isinstance(value, list | tuple) else value
