"""Bringing a job store of format 1 up to date, in place."""

import json
import sqlite3
from typing import Any

import msgspec

from core.jobs.crawl.schema import SCHEMA


def migrate(db: sqlite3.Connection) -> None:
    """Call it within a transaction. A second call changes nothing."""
    from core.recipes.file import from_data  # late: a plain crawl needs neither engine

    if db.execute("PRAGMA user_version").fetchone() != (1,):
        return
    old = {name: json.loads(value) for name, value in db.execute("SELECT * FROM settings")}
    new: dict[str, object] = {}
    if old.get("recipe"):
        new["recipe"] = from_data(old["recipe"])
    if "plan" in old:
        new |= _migrate_collect(db, old)
    if db.execute("SELECT 1 FROM sqlite_schema WHERE name = 'visits'").fetchone():
        db.execute(
            "UPDATE visits SET error = json_object('url', url, 'error', error) WHERE error > ''"
        )
    if "options" in old:  # a crawl, which told its actions by this sentence alone
        acts = "might log you out or delete something"
        db.execute("UPDATE urls SET role = 'action' WHERE reason = ?", (acts,))
        for column in ("same_as", "mark"):
            db.execute(f"ALTER TABLE urls ADD COLUMN {column} TEXT DEFAULT ''")
        for statement in SCHEMA.split(";"):  # `executescript` would end the transaction
            db.execute(statement)
    encoded = [(name, msgspec.json.encode(value)) for name, value in new.items()]
    db.executemany("REPLACE INTO settings VALUES (?, ?)", encoded)


def _migrate_collect(db: sqlite3.Connection, old: dict[str, Any]) -> dict[str, object]:
    """Format 1 kept a detected list beside the recipe, and rows with the column edits made."""
    from core.recipes.file import from_data

    plan, state = old["plan"], old.get("shape", {})
    data, specs = plan["recipe"] or {"list": {}}, []
    if plan["known"]:
        data, specs = (
            {"list": {"signature": json.dumps(plan["known"])}},
            plan["known"]["arrangement"],
        )
        data["columns"] = [spec["column"] | {"from": spec["parts"]} for spec in specs]
    fields = {spec["column"]["name"]: spec["parts"][0] for spec in specs}
    how = plan["how"] | {"link": fields.get(link := plan["how"].get("link", ""), link)}
    recipe = msgspec.structs.replace(from_data(data | {"collect": how}), url=plan["url"])
    if specs and state.get("known"):
        order = [part for spec in specs for part in spec["parts"]]
        columns = {column["name"]: column for column in state["known"]["schema"]["columns"]}
        state |= {
            "columns": [columns[name] for name in dict.fromkeys([*order, *columns])],
            "dull": {},
        }
        for row, cells in db.execute("SELECT id, cells FROM rows").fetchall():
            values = {fields.get(name, name): value for name, value in json.loads(cells).items()}
            db.execute("UPDATE rows SET cells = ? WHERE id = ?", (json.dumps(values).encode(), row))
    if db.execute("SELECT 1 FROM sqlite_schema WHERE name = 'rows'").fetchone():
        db.execute("ALTER TABLE rows DROP COLUMN key")
        db.execute("DROP TABLE seen")
    extras = {"functions": plan["functions"], "sample_link": plan["witness"]}
    return {"plan": {"recipe": recipe, **extras}, "shape": state}
