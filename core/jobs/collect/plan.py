"""What to collect, and how far to go."""

from msgspec import Struct

from core.recipes.recipe import Collecting, Recipe
from core.structures.signature import ListSignature


class Plan(Struct, frozen=True):
    """Two runs with equal plans are the same job, so one can resume the other."""

    url: str
    recipe: Recipe | None = None
    # A detected list, which is read in place of the recipe. With neither, the main list is.
    known: ListSignature | None = None
    how: Collecting = Collecting()
    functions: str = ""  # the user's file of functions for the recipe's template
    witness: str = ""  # a detail link that the list had when the user chose it


class Limits(Struct, frozen=True):
    pages: int = 10_000
    rows: int = 1_000_000
    seconds: float = 86_400.0  # for this run; the others count earlier runs of the job too
    delay: float | None = None  # seconds between requests; None is the polite default
    timeout: float = 30.0  # seconds to wait for the next rows
