"""The columns that a job adds to those of the page."""

from datetime import UTC, datetime

from msgspec.structs import replace

from core.table.table import Column


def timestamp() -> str:
    return datetime.now(UTC).isoformat(timespec="seconds")


def source_columns(columns: list[Column], with_url: bool, with_time: bool) -> tuple[str, str]:
    """Add columns for where and when each row was read, and return their names."""
    url = add_column(columns, Column("source_url", "url", with_url), "row_")
    return url, add_column(columns, Column("collected_at", enabled=with_time), "row_")


def add_column(columns: list[Column], column: Column, prefix: str) -> str:
    """Add it, with the prefix if its name is taken. Returns the name that it got."""
    while any(column.name == other.name for other in columns):
        column = replace(column, name=prefix + column.name)
    columns.append(column)
    return column.name
