"""One value as the text of one cell."""

from decimal import Decimal


def cell_text(value: object) -> str:
    """
    >>> cell_text(["red", "blue"]), cell_text(None)
    ('red; blue', '')
    """
    if isinstance(value, list | tuple):
        return "; ".join(map(cell_text, value))
    if isinstance(value, Decimal):
        return f"{value:f}"
    return "" if value is None else str(value)
