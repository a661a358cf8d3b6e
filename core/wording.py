"""Small helpers for messages."""


def counted(number: int, thing: str, things: str = "") -> str:
    """
    >>> counted(1, "record"), counted(1200, "match", "matches")
    ('1 record', '1,200 matches')
    """
    return f"{number:,} {thing if number == 1 else things or f'{thing}s'}"
